"""Every code block of the manual runs, and so do every example and every example of `help`."""

import re
import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdlang.commands import cdlang
from cdlang.language.statements import STATEMENTS

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MOST_CALLS = 5000
"""Training is cut short, but has room to find a grammar. The benchmarks judge its quality."""


def blocks(page, language):
    return "\n".join(
        re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    )


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    from cdlang.validity import training

    def briefly(network, settings, examples=(), monitor=None, train=training.train):
        short = replace(settings, budget=min(settings.budget, MOST_CALLS))
        return train(network, short, examples, monitor)

    monkeypatch.setattr(training, "train", briefly)
    monkeypatch.setattr("cdlang.validity.frontier.strategy.CATCH_UP_STEPS", 0)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


def assert_runs(*arguments):
    ran = CliRunner().invoke(cdlang, ["run", *arguments], catch_exceptions=False)
    assert ran.exit_code == 0, ran.output


@having("cd")
def test_cd_blocks(page):
    assert_runs("-c", blocks(page, "cd"))


@having("python")
def test_python_blocks(page):
    exec(compile(blocks(page, "python"), page.name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize(
    "script", [str(x.relative_to(EXAMPLES)) for x in sorted(EXAMPLES.rglob("*.cd"))]
)
def test_example_script(script):
    assert_runs(script)


@pytest.mark.parametrize(
    "program",
    [x.name for x in sorted(EXAMPLES.glob("*.py")) if "import cdlang" in x.read_text("utf-8")],
)
def test_example_program(program, capsys):
    runpy.run_path(program, run_name="__main__")
    assert capsys.readouterr().out


@pytest.mark.parametrize("keyword", STATEMENTS)
def test_example_of_help(keyword, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_runs("-c", f"help {keyword}\n{STATEMENTS[keyword].example}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert not [target for target in targets if not (page.parent / target).exists()]

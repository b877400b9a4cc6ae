"""Each script here prints its .out file. CDLANG_ACCEPT=1 rewrites those, for you to review."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdlang.commands import cdlang

HERE = Path(__file__).parent


@pytest.mark.parametrize("script", sorted(HERE.glob("*.cd")), ids=lambda script: script.stem)
def test_script_prints_what_is_expected(script, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE, tmp_path / "scripts"))
    ran = CliRunner().invoke(cdlang, ["run", script.name], catch_exceptions=False)
    printed, expected = f"{ran.output}[exit {ran.exit_code}]\n", script.with_suffix(".out")
    if os.environ.get("CDLANG_ACCEPT"):
        expected.write_text(printed, encoding="utf-8")
    assert printed == expected.read_text(encoding="utf-8")

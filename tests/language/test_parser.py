from pathlib import Path

import pytest

from cdlang.language.checker import MAX_IMPORT_DEPTH, check
from cdlang.language.parser import MAX_ERRORS, MAX_NESTING, parse
from cdlang.language.source import MAX_SCRIPT_BYTES, ScriptErrors, Source
from cdlang.support.errors import CdlangError, LimitError


def only(text):
    script = parse(Source(text, folder=Path("here")))
    assert not script.errors
    (statement,) = script.statements
    return statement


def messages(source):
    with pytest.raises(ScriptErrors) as raised:
        check(Source(source) if isinstance(source, str) else source)
    return [error.message for error in raised.value.errors]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("budget = 200_000", 200_000),
        ("budget = 1e5", 100_000),
        ("length = 25", range(25, 26)),
        ("length = 1..40", range(1, 41)),
        ("timeout = 250ms", 0.25),
        ("timeout = 1.5m", 90.0),
        ("timeout = 30", 30.0),
        ("examples = 'a\\b.txt'", Path("here/a\\b.txt")),
        ('device = "\\u0063pu"', "cpu"),
    ],
)
def test_option_values(written, value):
    assert list(only(f"train n on v over a with {written}").options.given.values()) == [value]


@pytest.mark.parametrize(
    "written",
    [
        "budget = 0",
        "budget = -5",
        "budget = 1.5",
        "budget = true",
        "budget = 5s",
        "budget = 1e999",
        f"budget = {'9' * 5000}",
        "budget = 1__0",
        "length = 9..1",
        "length = 1.5..3",
        "timeout = 0s",
        "timeout = 3days",
        'examples = ""',
        'examples = "a\\u0000"',
        'device = "\\ud800"',
        'strategy = ["active"]',
        "seed = 1, seed = 2",
    ],
    ids=lambda written: written[:24],
)
def test_wrong_option_values_are_errors(written):
    assert len(parse(Source(f"train n on v over a with {written}")).errors) == 1


def test_a_line_goes_on_after_a_comma_and_inside_a_list():
    statement = only('alphabet a from "f" with extra = [ # wide\n "Cl"\n , "Br",\n]')
    assert statement.options["extra"] == ("Cl", "Br")
    assert only("learn m from d with effort = 2, # more\n\n  cycles = 1").options["cycles"] == 1


def test_marks_inside_strings_are_text():
    assert only("""ask m "a; # ' {" """).question.cells == ("a; # ' {",)


def test_keywords_can_name_variables():
    cd = only("cd c { push = S + 1; loop = push + 1; loop += 1; push push; answer loop }")
    assert cd.written_cd.bare.size == 7


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(tmp_path, newline):
    text = 'dataset d {\n "a" -> "b" # note\n}\nshow d\n'
    path = tmp_path / "s.cd"
    path.write_text(text, encoding="utf-8-sig", newline=newline)
    first, second = check(Source.from_file(path)).statements
    assert (first.dataset, second.place.line) == (only(text[:-7]).dataset, 4)


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    path = tmp_path / "s.cd"
    path.write_text('cd c { answer "x" }\nask c "café"\n', encoding=encoding)
    with pytest.raises(CdlangError, match="not UTF-8"):
        check(Source.from_file(path))


def nested(depth):
    loops = 'while a != "x" { a += 1; ' * (depth - 1)
    return f"cd c {{ a = S + 1; {loops}{'}' * (depth - 1)}; answer a }}"


def test_nesting_has_a_limit():
    assert only(nested(MAX_NESTING)).written_cd.bare.size == 4 + 2 * (MAX_NESTING - 1)
    for depth in (MAX_NESTING + 1, 2000):
        assert messages(nested(depth)) == [f"blocks may nest at most {MAX_NESTING} deep"]


def test_a_huge_script_is_refused_unread(tmp_path):
    with (tmp_path / "huge.cd").open("wb") as file:
        file.write(b" " * 2 * MAX_SCRIPT_BYTES)
        file.truncate(64 * MAX_SCRIPT_BYTES)
    with pytest.raises(LimitError, match="16 MiB"):
        Source.from_file(tmp_path / "huge.cd")


@pytest.mark.parametrize("line", ["?\n", "show nobody\n"])
def test_errors_stop_at_a_hundred(line):
    found = messages(line * 1000)
    assert found[MAX_ERRORS:] == [f"gave up after {MAX_ERRORS} errors"]


def test_imports_nest_only_so_deep(tmp_path):
    for number in range(MAX_IMPORT_DEPTH + 2):
        (tmp_path / f"{number}.cd").write_text(f'import "{number + 1}.cd"')
    (message,) = messages(Source.from_file(tmp_path / "0.cd"))
    assert "imports may nest" in message


def test_a_script_does_not_save_over_itself(tmp_path):
    (tmp_path / "c.cd").write_text('cd c { answer "x" }\nsave c to "./c.cd"')
    assert messages(Source.from_file(tmp_path / "c.cd")) == ["this would overwrite the script"]

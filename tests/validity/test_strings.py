import pytest

from cdlang.support.errors import CdlangError
from cdlang.validity.strings import read_strings, without_editors_line_breaks, writing_strings


def texts_in(path):
    return [example.text for example in read_strings(path)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"CC\nC=O"),
        ("a.txt", b"\xef\xbb\xbfCC\r\n\r\nC=O\r\n"),
        ("a.SMI", b"# two molecules\nCC\tethane\n  C=O methanal 2\n"),
        ("a.jsonl", b'"CC"\n\n"C\\u003dO"\n'),
    ],
)
def test_files_as_people_save_them(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert texts_in(tmp_path / name) == ["CC", "C=O"]


def test_a_folder_holds_one_string_a_file(tmp_path):
    for name, content in {"a": b"one\r\n", "b": b"two\rlines\n\r\n", ".hidden": b"no"}.items():
        (tmp_path / name).write_bytes(content)
    assert texts_in(tmp_path) == ["one\r\n", "two\rlines\n\r\n"]


def test_an_editors_line_break_is_content_only_if_it_is_accepted(tmp_path):
    (tmp_path / "a").write_text("one\n")
    (tmp_path / "b").write_text("two\nlines\n")
    for accepts, first in ((str.isalpha, "one"), (bool, "one\n")):
        strings = without_editors_line_breaks(read_strings(tmp_path), accepts)
        assert [string.text for string in strings] == [first, "two\nlines\n"]


def test_other_encodings_are_declared_or_named(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("né\n", "utf-16")
    assert texts_in(path) == ["né"]
    path.write_text("né\n", "cp1252")
    assert read_strings(path, "cp1252")[0].text == "né"
    with pytest.raises(CdlangError, match='encoding = "cp1252"'):
        read_strings(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n\n", "holds no strings"),
        ("a.txt", "CC".encode("utf-16-le"), "not UTF-8"),
        ("a.jsonl", b'"a"\n{"b": 1}\n', "a.jsonl:2:1: this line is not a JSON string"),
    ],
)
def test_what_cannot_be_read_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CdlangError, match=message):
        read_strings(tmp_path / name)


@pytest.mark.parametrize("name", ["out.txt", "out.jsonl", "folder"])
def test_what_is_written_reads_back(name, tmp_path):
    texts = [" a", '"語"', "=1+1", "../x"]
    with writing_strings(tmp_path / name) as write:
        write(texts[:1])
        write(texts[1:])
    assert sorted(texts_in(tmp_path / name)) == sorted(texts)


@pytest.mark.parametrize(("name", "text"), [("out.txt", "a\n"), ("out.csv", "=1")])
def test_a_format_that_would_garble_the_strings_is_refused(name, text, tmp_path):
    with (
        pytest.raises(CdlangError, match="jsonl"),
        writing_strings(tmp_path / name) as write,
    ):
        write([text])
    assert not list(tmp_path.iterdir())

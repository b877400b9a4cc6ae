"""Quotation marks, joined files, encodings and formulas: where a file is misread in silence."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdlang.support import files
from cdlang.support.errors import CdlangError
from cdlang.tables.columns import Wanted
from cdlang.tables.formats import open_table
from cdlang.tables.formulas import guarded, may_need_guard, unguarded
from cdlang.tables.table import TableFile

EVERY_COLUMN = Wanted(labelled=False, every_column=True)


def rows_of(path, content, wanted=EVERY_COLUMN, **how):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with open_table(TableFile(path, **how), wanted) as table:
        return [row for block in table.blocks() for row in table.questions(block)]


def copied(path, content, target, answer, **how):
    """With `answer` in every row of a new column, or of one that is given by its index."""
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    copy = path.with_stem("copy")
    with (
        open_table(TableFile(path, **how), EVERY_COLUMN) as table,
        table.copy_to(copy, [target]) as w,
    ):
        for block in table.blocks():
            w(block, [[answer] * len(block.rows)])
    return copy.read_bytes()


def items(odd, delimiter):
    rows = [(str(n), odd.get(n, f"item {n}"), "x") for n in range(300)]
    return rows, "".join(delimiter.join(row) + "\n" for row in [("n", "text", "note"), *rows])


@pytest.mark.parametrize(
    "odd",
    [
        {5: '"Big', 250: 'pipe 12"'},
        {5: '"Big', 6: 'pipe 12"'},
        {150: '"Big', 299: '12"'},
        {5: '"Big" pipe'},
        {250: '"Big" pipe'},
        {299: '"Big'},
    ],
)
def test_a_stray_quote_in_a_tsv_is_text_in_whichever_row(tmp_path, odd):
    rows, content = items(odd, "\t")
    assert rows_of(tmp_path / "a.tsv", content) == rows


def test_a_stray_quote_does_not_change_how_other_rows_are_read(tmp_path):
    content = 'n\ttext\n1\t"Big\n2\tx\n3\t"a ""b"""\n4\t"two\nlines"\n'
    assert [text for _, text in rows_of(tmp_path / "a.tsv", content)] == [
        *('"Big', "x", 'a "b"', "two\nlines")
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", items({5: '"Big', 250: 'pipe 12"'}, ",")[1]),
        ("a.tsv", 'text\n"Big\nx\n12"\n'),
        ("a.tsv", 'n\ttext\tnote\n1\t"Big\n2\tx\ty\n3\t12"\n'),
    ],
    ids=["csv", "one column", "ragged"],
)
def test_where_a_quote_may_have_swallowed_rows_the_user_decides(tmp_path, name, content):
    with pytest.raises(CdlangError, match=r"closes on line.*quotes = false"):
        rows_of(tmp_path / name, content)
    assert len(rows_of(tmp_path / name, content, quotes=False)) == content.count("\n") - 1
    assert len(rows_of(tmp_path / name, content, quotes=True)) < content.count("\n") - 1


@pytest.mark.parametrize(
    "export",
    ["input,output\r\n{}\r\n", '"input","output"\r\n{}\r\n', "sep=,\nTitle,\ninput,output\n{}\n"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_two_exports_joined(tmp_path, export, encoding):
    content = "".join("\ufeff" + export.format(row) for row in ("a,1", "b,2")).encode(encoding)
    assert rows_of(tmp_path / "a.csv", content, Wanted()) == [("a",), ("b",)]


def test_joined_exports_of_one_column_and_of_other_columns(tmp_path):
    assert rows_of(tmp_path / "a.csv", "\ufeffname\na\n\ufeffname\nb\n") == [("a",), ("b",)]
    assert rows_of(tmp_path / "a.jsonl", '\ufeff{"q": "a"}\n' * 2) == [("a",), ("a",)]
    with pytest.raises(CdlangError, match="3:1: a second file was joined on"):
        rows_of(tmp_path / "a.csv", "\ufeffa,b\n1,2\n\ufeffb,a\n3,4\n")


@pytest.mark.parametrize(("mark", "encoding"), [("\ufeff", "utf-16-be"), ("", "cp1252")])
def test_a_copy_keeps_the_encoding(tmp_path, mark, encoding):
    content = f"{mark}n\tname\r\n1\tZoé\r\n".encode(encoding)
    copy = copied(tmp_path / "a.txt", content, "new", "€", encoding="cp1252")
    assert copy == f"{mark}n\tname\tnew\r\n1\tZoé\t€\r\n".encode(encoding)


def test_an_answer_that_the_encoding_lacks_is_an_error(tmp_path):
    with pytest.raises(CdlangError, match='"語", which cp1252 cannot write'):
        copied(tmp_path / "a.csv", "n\n1\n", "new", "語", encoding="cp1252")


@pytest.mark.parametrize("target", ["new", 1])
def test_a_quoted_answer_is_one_cell_under_a_spaced_header(tmp_path, target):
    copy = copied(tmp_path / "a.csv", "id, question\n1, \n", target, "Moss, Ida").decode()
    assert list(csv.reader(io.StringIO(copy)))[1][-1] == "Moss, Ida"


def test_filling_a_cell_changes_no_other_byte(tmp_path):
    content = '\ufeffT\r\n\r\na;b;c\r\n"x\n""y""";"";"3"\r\n\r\n1\n;#N/A;z;;'
    filled = '\ufeffT\r\n\r\na;b;c\r\n"x\n""y""";"p;q";"3"\r\n\r\n1;"p;q"\n;"p;q";z;;'
    assert copied(tmp_path / "a.csv", content, 1, "p;q").decode() == filled
    content = '{"a": {"b": 1}, "b" :null ,"c": 1.50}\n{"a": 1}\n'
    filled = '{"a": {"b": 1}, "b" :"x" ,"c": 1.50}\n{"a": 1, "b": "x"}\n'
    assert copied(tmp_path / "a.jsonl", content, 1, "x").decode() == filled


CELLS = st.text(' a,"\r\n語', max_size=4).map("x{}".format)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.integers(1, 20))
def test_rows_are_the_same_wherever_the_chunks_end(tmp_path_factory, rows, chunk):
    csv.writer(text := io.StringIO()).writerows([("a", "b"), *rows])
    path, wanted = tmp_path_factory.getbasetemp() / "cut.csv", Wanted(("a", "b"), labelled=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "CHUNK_BYTES", chunk)
        patch.setattr("cdlang.tables.text_table.SAMPLE_LINES", 1)
        assert rows_of(path, text.getvalue(), wanted, quotes=True) == rows


@pytest.mark.parametrize(
    ("text", "written"),
    [
        *(
            (x, f"'{x}")
            for x in ("=1+1", '"=1+1"', "\uff1d1+1", " @x", "-A1", "-1+1", "+1 2", "#N/A")
        ),
        ("x;=1+1", "x;'=1+1"),
        ("x\t@a", "x\t'@a"),
        *((x, x) for x in ("-1,234.50", "-.5", "-1e-05", "-1.234,5", "-$5", "+7%", "1;-2", "a,=b")),
    ],
)
def test_formulas_are_guarded_and_numbers_are_not(text, written):
    assert guarded(text, ",") == written


@given(st.text("'\"=-1.;,\t x", max_size=7), st.sampled_from(",;\t"))
def test_a_guard_comes_off_again(text, delimiter):
    assert unguarded(guarded(text, delimiter), delimiter) == text
    assert may_need_guard(["a", text]) or guarded(text, delimiter) == text

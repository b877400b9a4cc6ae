import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdlang.models.dataset import Dataset, Example
from cdlang.models.words import KINDS, text_of
from cdlang.support.errors import CdlangError, LimitError
from cdlang.tables import datasets
from cdlang.tables.dat import read_dat
from cdlang.tables.datasets import read_dataset
from cdlang.tables.saving import write_dataset


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(path, **options)

    return read


def pairs(dataset):
    return [(*row.question, row.answer) for row in dataset.train]


@pytest.mark.parametrize(
    "content",
    [
        'code,name\n007,"Bond, J"\n1.50,x\n',
        '\ufeffcode,name\r\n007,"Bond, J"\r\n1.50,x',
        'code,name\r007,"Bond, J"\r1.50,x\r',
        "code;name\n007;Bond, J\n1.50;x\n",
        "code\tname\n007\tBond, J\n1.50\tx\n",
        "sep=:\ncode:name\n007:Bond, J\n1.50:x\n",
        '"Code","NAME"\n"007","Bond, J"\n"1.50","x"\n',
        'Agents, "all of them\n,,\n\nid,code,name\n1,007,"Bond, J"\n\n,,\n2,1.50,x\n \n',
        'code, name\n007, "Bond, J"\n1.50, x\n',
        'code,name,\n007,"Bond, J",,\ncode,name,\n1.50,x\n',
        "code  |name    \n007   |Bond, J \n1.50  |x       \n",
    ],
)
def test_a_table_as_people_save_it(read, content):
    assert pairs(read(content, question="code", answer="name")) == [
        ("007", "Bond, J"),
        ("1.50", "x"),
    ]


def test_rows_know_their_lines_and_those_without_an_answer_are_unlabelled(read):
    dataset = read('Title\nQuestion,Answer\n"a\nb",1\nc,\n\nd,2\ne\nf,#N/A\n')
    assert [(row.place.line, row.place.text) for row in dataset.train] == [(3, '"a'), (7, "d,2")]
    assert dataset.unlabelled == (("c",), ("e",), ("f",))
    assert dataset.train[0].question == ("a\nb",)


def test_naming_one_of_two_columns_is_enough(read):
    assert pairs(read("host,url\nh,u\n", question="url")) == [("u", "h")]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_several_question_columns_are_read_and_saved(read, tmp_path, suffix):
    dataset = read("Last,First,login\nMoss,Ida,imoss\nTarn,Abe,\n", question=["first", "last"])
    assert (dataset.columns, dataset.answer_column) == (("First", "Last"), "login")
    assert (dataset.train[0].question, dataset.unlabelled) == (("Ida", "Moss"), (("Abe", "Tarn"),))
    write_dataset(dataset, tmp_path / f"saved{suffix}")
    assert read_dataset(tmp_path / f"saved{suffix}", split="tokens") == dataset


def test_quotation_marks_in_a_tsv_may_be_plain_text(read):
    assert pairs(read('input\toutput\n"a" b\ta\n', "rows.tsv")) == [('"a" b', "a")]


def test_json_lines(read):
    dataset = read(
        '\ufeff{"question": "no answer yet"}\r\n\r\n{"Question": 1.50, "answer": ""}\n'
        '{"question": [1, "a b"], "answer": true}\n{"question": "x", "answer": null}',
        "rows.jsonl",
    )
    assert pairs(dataset) == [("1.50", ""), ("1 a b", "true")]
    assert dataset.in_words().train[1].question == ("1", "a b")
    assert dataset.unlabelled == (("no answer yet",), ("x",))
    assert dataset.train[0].place.line == 3


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "url;host\na;b\n", {}, '1:1: cannot tell.*question = "url", answer = "host"'),
        (
            "a.csv",
            "T\nurl,host\na,b\n",
            {"question": "uri"},
            '2:1: no column is called "uri".*`url`',
        ),
        ("a.csv", "a,A ,b\n1,2,3\n", {"question": "A", "answer": "b"}, "1 and 2 are both called"),
        ("a.csv", "input,output\na,b,c\n", {}, "2:1: this row has 3 cells"),
        ("a.csv", 'input,output\n"a,b\nc,d\n', {}, "2:1: a quoted cell"),
        ("a.csv", "input,output\n".encode("utf-16-le"), {}, "not UTF-8"),
        ("a.csv", "input,output\né,e\n".encode("cp1252"), {}, 'encoding = "cp1252"'),
        ("a.csv", "input,output\n", {"index": 1}, "for .dat files"),
        ("a.csv", "a,b\n", {"question": "a", "answer": "a"}, "the same column"),
        ("a.xlsx", "PK", {}, "not a workbook"),
        ("a.xls", "", {}, "use .csv"),
        (
            "a.jsonl",
            '{"question": "a", "answer": "b"}\n{"question": }',
            {},
            "2:14: this is not JSON",
        ),
        ("a.jsonl", "[1, 2]", {}, "not a JSON object"),
        ("a.jsonl", "[" * 100_000, {}, "nests too deeply"),
        ("a.jsonl", '{"question": {}, "answer": "b"}', {}, "has to be text"),
        ("a.jsonl", '{"input": "a", "output": "b"}\n{"output": "b"}', {}, '2:1: .* has no "input"'),
        ("a.dat", "(0)\n2\na b\n0\n", {}, "ends before the test rows"),
        ("a.dat", "(0)\n1\na b\nc d\n0\n", {}, "4:1: expected the number of test rows"),
        ("a.dat", "(0)\n0\n0\n(1)\n0\n0\n", {}, "holds 2 datasets; say which"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_named(read, name, content, options, message):
    with pytest.raises(CdlangError, match=message):
        read(content, name, **options)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("x" * 2_000_000, "row is longer"),
        ('"\n",' * 300_000, "row is longer"),
        ("x" * 200_000 + ",a", "cell is longer"),
        ("." * 120_000 + ",a", "120,000 words"),
        ("a,b\n" * 11, "may have 10 rows"),
        ("\n" * 2_200_000, "larger than"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(read, monkeypatch, rows, message):
    monkeypatch.setattr(datasets, "MAX_ROWS", 10)
    monkeypatch.setattr(datasets, "MAX_BYTES", 2**21)
    with pytest.raises(LimitError, match=message):
        read("input,output\n" + rows)


def test_holdout_keeps_repeats_together_whatever_the_order(read):
    rows = [f"q{number % 10},a\n" for number in range(20)]
    one, other = (read("input,output\n" + "".join(x), holdout=0.2) for x in (rows, rows[::-1]))
    assert (len(one.train), len(one.test)) == (16, 4)
    assert set(one.test) == set(other.test)
    assert not set(one.test) & set(one.train)


def test_a_dat_file(read):
    dataset = read("(3)\r\n2\r\na b c\r\nd\r\n\r\n1\r\ne f\r\n", "a.dat")
    assert pairs(dataset) == [("a b", "c"), ("", "d")]
    assert dataset.test[0].place.line == 7


def test_the_published_datasets(shared_data):
    groups = [read_dat(shared_data / "cdl" / f"Group_{name}.dat") for name in "ABC"]
    assert [len(group) for group in groups] == [25, 5, 2]
    assert (len(groups[1][2].train), len(groups[1][2].test)) == (15, 4)


TEXTS = st.one_of(
    st.text(" ab1,;\t\n\r\"'=-語", max_size=5), st.sampled_from(["#N/A", "question", "answer"])
)
ROWS = st.lists(st.builds(Example, st.tuples(TEXTS), TEXTS, st.none()), max_size=3).map(tuple)
FEW = st.lists(TEXTS, max_size=1).map(tuple)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".xlsx"])
@settings(max_examples=25, deadline=None)
@given(ROWS.filter(bool), ROWS, FEW, FEW)
def test_a_saved_dataset_reads_back(tmp_path_factory, suffix, train, test, memories, unlabelled):
    path = tmp_path_factory.getbasetemp() / f"saved{suffix}"
    dataset = Dataset(train, test, memories, "tokens", tuple(zip(unlabelled)))
    write_dataset(dataset, path)
    assert read_dataset(path, split="tokens") == dataset


def test_a_plain_dataset_is_saved_plainly_and_a_formula_as_text(tmp_path):
    write_dataset(Dataset((Example(("a b,",), "b"),)), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'question,answer\n"a b,",b\n'
    write_dataset(Dataset((Example(("=1+1",), "2"),)), tmp_path / "a.csv")
    assert "\n'=1+1,2" in (tmp_path / "a.csv").read_text()
    write_dataset(Dataset((Example((text_of(("a b",), "words"),), ""),)), tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"question": ["a b"], "answer": ""}


def test_an_accent_saved_as_its_own_character_stays_in_its_word(read):
    (row,) = read("input,output\nmu\u0308nchen.de,de\n").in_words().train
    assert row.question == ("m\u00fcnchen", ".", "de")
    assert KINDS["letters"](row.question[0])

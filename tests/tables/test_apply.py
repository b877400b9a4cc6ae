import json
import tracemalloc

import pytest

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from tests.models.samples import model_of
from tests.tables.applying import apply_model


@pytest.fixture
def apply(tmp_path):
    def apply(content, suffix=".csv", model="after_id", source="", **options):
        path, target = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
        path.write_bytes(content.encode())
        applied = apply_model(model_of(model, source), path, target, **options)
        return applied, target.read_bytes().decode()

    return apply


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("n,log\n007,id 1\n", "n,log,answer\n007,id 1,1\n"),
        (
            '\ufeffTitle\r\n\r\nn;Log;x\r\n"a\nb";id 1;\r\n\r\n;;\r\n2;id a,b\r\n3;"id a;b";;;',
            '\ufeffTitle\r\n\r\nn;Log;x;answer\r\n"a\nb";id 1;;1\r\n\r\n;;\r\n2;id a,b;;a,b\r\n'
            '3;"id a;b";;"a;b"',
        ),
        ('"n","log"\n"1","id ""x"""\n', '"n","log","answer"\n"1","id ""x""","""x"""\n'),
        ("log\nlog\n", "log,answer\nlog,#N/A\n"),
        ("Log\n\nn,log\n1,id 2\n", "Log\n\nn,log,answer\n1,id 2,2\n"),
        ("log\nid 1, 2\n", "log;answer\nid 1, 2;1,\n"),
        ("n, log\n1, id 2\n", "n, log, answer\n1, id 2, 2\n"),
    ],
)
def test_the_copy_keeps_rows_columns_and_dialect(apply, before, after):
    assert apply(before, question="log")[1] == after


def test_rows_with_no_answer_are_marked_and_counted(apply):
    applied, copy = apply("question\nid 1\nnothing\n\nid\n")
    assert copy == "question,answer\nid 1,1\nnothing,#N/A\n\nid,#N/A\n"
    (column,) = applied.columns
    assert (applied.rows, column.undefined.rows, column.undefined.first.line) == (3, 2, 3)


def test_a_row_past_a_limit_does_not_end_the_job(apply):
    source = 'model m with answers = "many" { after_id; done unless after_id }'
    applied, copy = apply("text\nid 1\nx\n", model="m", source=source)
    assert copy == "text,answer\nid 1,#N/A\nx,\n"
    (column,) = applied.columns
    assert (column.undefined.rows, column.past_limit) == (1, 1)


def test_an_answer_never_becomes_a_formula(apply):
    applied, copy = apply("input\nid =1+1\nid @x\nid -5\nid -A1\nid #N/A\n", ".tsv", column="=c")
    cells = [line.split("\t")[1] for line in copy.splitlines()]
    assert cells == ["'=c", "'=1+1", "'@x", "-5", "'-A1", "'#N/A"]
    assert applied.guarded == 4


def test_json_lines_keep_their_spelling(apply):
    applied, copy = apply('{"n":1.50,"input":"id =語"}\r\n\n{ }\n', ".jsonl")
    assert copy == '{"n":1.50,"input":"id =語", "answer": "=語"}\r\n\n{ "answer": null}\n'
    assert json.loads(copy.splitlines()[0])["answer"] == "=語"
    (column,) = applied.columns
    assert (applied.rows, column.undefined.rows) == (2, 1)


def test_the_column_that_the_model_was_learned_from_is_the_default(apply):
    assert apply("n,log\n1,id 2\n", remembered=("Log",))[0].columns[0].questions == ("log",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question,Answer\na,b\n", "already has a column"),
        ("n;log\n1;id 2\n", "cannot tell where the questions are"),
        ("Title\nn;log\n1;id 2\n", "cannot tell where the questions are"),
        ("n,input\n" + "1,id 2\n" * 200 + "1,2,3\n", "202:1: this row has 3 cells"),
    ],
    ids=lambda value: value[:20],
)
def test_a_failure_leaves_what_was_there(apply, tmp_path, content, message):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(CdlangError, match=message):
        apply(content)
    assert (tmp_path / "out.csv").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_stop_leaves_no_half_file(apply, tmp_path):
    class Impatient(Monitor):
        def report(self, progress):
            self.stop_requested = True

    with pytest.raises(KeyboardInterrupt):
        apply("input\n" + "id 1\n" * 20_000, monitor=Impatient())
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_the_input_is_never_overwritten_or_converted(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("input\nid 1\n")
    (tmp_path / "link.csv").symlink_to(source)
    for name, message in [
        ("in.csv", "being read"),
        ("link.csv", "being read"),
        ("a.jsonl", "from CSV to JSON Lines"),
    ]:
        with pytest.raises(CdlangError, match=message):
            apply_model(model_of("after_id"), source, tmp_path / name)
    assert source.read_text() == "input\nid 1\n"


def test_memory_does_not_grow_with_the_file(tmp_path):
    source, model = tmp_path / "in.csv", model_of("after_id")
    source.write_text("input\n" + "".join(f"{'x' * 200} id {n}\n" for n in range(20_000)))
    tracemalloc.start()
    apply_model(model, source, tmp_path / "out.csv")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < source.stat().st_size / 4

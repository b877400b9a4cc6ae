"""Reading a dataset from a file."""

import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from cdlang.models.dataset import Dataset, Example
from cdlang.models.limits import LIMITS
from cdlang.models.words import Cells, Split, Words, question_of, split_text
from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import reading
from cdlang.support.text import counted, quoted, shortened
from cdlang.tables.columns import ROLE, Names, Wanted, as_names
from cdlang.tables.dat import read_dat
from cdlang.tables.formats import open_table, usual_split
from cdlang.tables.table import Table, TableFile

MAX_BYTES = 64 * 2**20
MAX_ROWS = 500_000
SAMPLE_HINT = "a sample of the rows is enough to learn from; `apply` takes a file of any size"
ROLES = ("train", "test", "memory", "unlabelled")


def read_dataset(
    path: Path,
    *,
    question: Names = None,
    answer: str | None = None,
    split: Split | None = None,
    holdout: float = 0.0,
    index: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    quotes: bool | None = None,
) -> Dataset:
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            most = f"the {MAX_BYTES // 2**20} MiB that a dataset may have"
            raise LimitError(f"{path} is larger than {most}", hint=SAMPLE_HINT)
    if path.suffix.lower() == ".dat":
        if question or answer or split not in (None, "words"):
            raise CdlangError("a .dat file has no columns, and its rows are words")
        return held_out(_one_of(read_dat(path, encoding), index, path), holdout)
    if index is not None:
        raise CdlangError("`index` is for .dat files, which hold several datasets")
    file = TableFile(path, encoding, sheet, quotes, split or usual_split(path))
    with open_table(file, Wanted(as_names(question), answer)) as table:
        if table.columns.answer in table.columns.question:
            raise CdlangError("the questions and the answers are the same column")
        return held_out(_dataset_of(table), holdout)


def held_out(dataset: Dataset, share: float) -> Dataset:
    """Makes a share of the questions tests. Which they are does not depend on their order."""
    if not share:
        return dataset
    questions = sorted(
        {example.question for example in dataset.train},
        key=lambda cells: _lot(question_of(cells, dataset.split)),
    )
    count = min(max(1, round(share * len(questions))), len(questions) - 1)
    held = set(questions[:count])
    return replace(
        dataset,
        train=tuple(each for each in dataset.train if each.question not in held),
        test=dataset.test + tuple(each for each in dataset.train if each.question in held),
    )


def _lot(question: Words) -> bytes:
    return blake2b(json.dumps(question).encode(), digest_size=8).digest()


def _one_of(datasets: dict[int, Dataset], index: int | None, path: Path) -> Dataset:
    if not datasets:
        raise CdlangError(f"{path} is empty")
    if index is None and len(datasets) == 1:
        index = min(datasets)
    if index not in datasets:
        problem = "say which" if index is None else f"none has the index {index}"
        raise CdlangError(
            f"{path} holds {counted(len(datasets), 'dataset')}; {problem}",
            hint=f"`index` goes from {min(datasets)} to {max(datasets)} here",
        )
    return datasets[index]


def _dataset_of(table: Table) -> Dataset:
    examples: dict[str, list[Example]] = {"train": [], "test": [], "memory": []}
    unlabelled: list[Cells] = []
    for count, (line, raw, question, answer, role) in enumerate(_rows(table), 1):
        if count > MAX_ROWS:
            problem = f"a dataset may have {MAX_ROWS:,} rows"
            raise LimitError(problem, table.place(line, raw), hint=SAMPLE_HINT)
        if len(raw) > LIMITS.words:
            _check_lengths((*question, answer or ""), table.file.split, table.place(line, raw))
        if role in ("", "unlabelled"):  # its answer may have been filled in since it was saved
            role = "unlabelled" if answer is None else "train"
        if role == "unlabelled":
            unlabelled.append(question)
        elif role in examples:
            examples[role].append(Example(question, answer or "", table.place(line, raw)))
        else:
            problem = f"{ROLE} is {quoted(shortened(role))}, and not one of {', '.join(ROLES)}"
            raise CdlangError(problem, table.place(line, raw))
    (question_at, answer_at, role_at), names = table.columns, [x.strip() for x in table.names]
    held = (*question_at, answer_at, role_at)
    return Dataset(
        tuple(examples["train"]),
        tuple(examples["test"]),
        tuple(each.question[0] for each in examples["memory"]),
        table.file.split,
        tuple(unlabelled),
        tuple(names[at] for at in question_at),
        None if answer_at is None else names[answer_at],
        tuple(name for at, name in enumerate(names) if name and at not in held),
    )


def _rows(table: Table) -> Iterator[tuple[int, str, Cells, str | None, str]]:
    """The line, the text, the question, the answer and the role of each."""
    _, answer_at, role_at = table.columns
    assert answer_at is not None
    for block in table.blocks():
        questions, answers = table.questions(block), table.answers(block, answer_at)
        roles = [""] * len(answers) if role_at is None else table.column(block, role_at)
        if any(roles):
            for at, cell in enumerate(table.column(block, answer_at)):
                if roles[at]:
                    questions[at] = tuple(map(table.as_saved, questions[at]))
                    answers[at] = table.as_saved(cell) or None
        yield from zip(block.lines, block.raw, questions, answers, roles, strict=True)


def _check_lengths(cells: Cells, split: Split, place: Place) -> None:
    words = max(len(split_text(cell, split)) for cell in cells)
    if words > LIMITS.words:
        raise LimitError(f"a cell has {words:,} words, and the limit is {LIMITS.words:,}", place)

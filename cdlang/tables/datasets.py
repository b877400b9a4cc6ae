"""Reading a dataset from a file, and writing one back."""

import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from cdlang.models.dataset import Dataset, Example
from cdlang.models.limits import LIMITS
from cdlang.models.words import ListedWords, Split, Words, question_of
from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import reading, replacing
from cdlang.support.text import counted, quoted, shortened
from cdlang.tables.columns import ROLE, Wanted
from cdlang.tables.dat import read_dat
from cdlang.tables.delimited import Dialect
from cdlang.tables.formats import USUAL_DELIMITERS, format_of, open_table, text_in, words_of
from cdlang.tables.formulas import guarded
from cdlang.tables.table import Cell, Table

MAX_BYTES = 64 * 2**20
MAX_ROWS = 500_000
SAMPLE_HINT = "a sample of the rows is enough to learn from; `apply` takes a file of any size"
ROLES = ("train", "test", "memory", "unlabelled")

Entry = tuple[str, str | None, str]
"""A question, its answer and its role."""


def read_dataset(
    path: Path,
    *,
    question: str | None = None,
    answer: str | None = None,
    split: Split | None = None,
    holdout: float = 0.0,
    index: int | None = None,
) -> Dataset:
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            most = f"the {MAX_BYTES // 2**20} MiB that a dataset may have"
            raise LimitError(f"{path} is larger than {most}", hint=SAMPLE_HINT)
    if path.suffix.lower() == ".dat":
        if question or answer or split not in (None, "words"):
            raise CdlangError("a .dat file has no columns, and its rows are words")
        return held_out(_one_of(read_dat(path), index, path), holdout)
    if index is not None:
        raise CdlangError("`index` is for .dat files, which hold several datasets")
    split = split or ("words" if format_of(path) == "JSON Lines" else "tokens")
    with open_table(path, Wanted(question, answer)) as table:
        if table.columns.question == table.columns.answer:
            raise CdlangError("the questions and the answers are the same column")
        return held_out(_dataset_of(table, split), holdout)


def held_out(dataset: Dataset, share: float) -> Dataset:
    """Makes a share of the questions tests. Which they are does not depend on their order."""
    if not share:
        return dataset
    questions = sorted(
        {example.question for example in dataset.train},
        key=lambda x: _lot(question_of(x, dataset.split)),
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


def _dataset_of(table: Table, split: Split) -> Dataset:
    examples: dict[str, list[Example]] = {role: [] for role in ROLES}
    rows = (row for row in table.rows() if row.question is not None)
    for count, row in enumerate(rows, 1):
        place = table.place(row.line, row.raw)
        if count > MAX_ROWS:
            raise LimitError(f"a dataset may have {MAX_ROWS:,} rows", place, hint=SAMPLE_HINT)
        role = row.role or ("unlabelled" if row.answer is None else "train")
        if role == "unlabelled" and row.answer:  # filled in since it was saved
            role = "train"
        if role not in ROLES:
            known = ", ".join(ROLES)
            raise CdlangError(f"{ROLE} is {quoted(shortened(role))}, and not one of {known}", place)
        cells = (_text(cell or "", split, place) for cell in (row.question, row.answer))
        examples[role].append(Example((next(cells),), next(cells), place))
    return Dataset(
        tuple(examples["train"]),
        tuple(examples["test"]),
        tuple(each.question[0] for each in examples["memory"]),
        split,
        tuple(each.question for each in examples["unlabelled"]),
        (table.names[table.columns.question],),
        None if table.columns.answer is None else table.names[table.columns.answer],
        tuple(name for at, name in enumerate(table.names) if name and at not in table.columns),
    )


def _text(cell: Cell, split: Split, place: Place) -> str:
    words = words_of(cell, split) if len(cell) > LIMITS.words else ()
    if len(words) > LIMITS.words:
        raise LimitError(
            f"a cell has {len(words):,} words, and the limit is {LIMITS.words:,}", place
        )
    return text_in(cell, split)


def write_dataset(dataset: Dataset, path: Path) -> None:
    """Writes the columns `question` and `answer`, and one for roles if those would lose any."""
    format = format_of(path)
    entries: list[Entry] = [
        *((words, None, "memory") for words in dataset.memories),
        *((each.question[0], each.answer, "train") for each in dataset.train),
        *((each.question[0], each.answer, "test") for each in dataset.test),
        *((cells[0], None, "unlabelled") for cells in dataset.unlabelled),
    ]
    if format == "JSON Lines":
        lines = _json_lines(entries, dataset.split)
    else:
        lines = _delimited_lines(entries, dataset.split, Dialect(USUAL_DELIMITERS[format]))
    try:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(lines)
    except UnicodeEncodeError as error:
        raise CdlangError("a word is not valid Unicode", hint="save it as .jsonl") from error


def _json_lines(entries: list[Entry], split: Split) -> Iterator[str]:
    def value(text: str | None) -> str:
        if isinstance(text, ListedWords):
            return f"[{', '.join(map(quoted, text.words))}]"
        return "null" if text is None else quoted(text)

    for question, answer, role in entries:
        more = f', "{ROLE}": "{role}"' if role in ("test", "memory") else ""
        yield f'{{"question": {value(question)}, "answer": {value(answer)}{more}}}\n'


def _delimited_lines(entries: list[Entry], split: Split, dialect: Dialect) -> Iterator[str]:
    rows = [("question", "answer", ROLE)]
    plain = True
    for question, answer, role in entries:
        if isinstance(question, ListedWords) or isinstance(answer, ListedWords):
            raise CdlangError(
                f"the words of {quoted(shortened(question))} would not be cut "
                "in the same way when read again",
                hint="save it as .jsonl or .cd",
            )
        texts = question, answer or ""
        cells = guarded(texts[0]), guarded(texts[1])
        shown = texts[1] if role == "train" else texts[0] if role == "unlabelled" else ""
        plain = plain and cells == texts != rows[0][:2] and bool(shown.strip())
        rows.append((*cells, role))
    for row in rows:
        yield dialect.delimiter.join(map(dialect.cell, row[:2] if plain else row)) + "\r\n"

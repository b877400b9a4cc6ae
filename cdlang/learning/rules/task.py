"""The examples as the search for rules sees them: in a fixed order, with shapes and probes."""

import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any
from zlib import crc32

from cdlang.learning.probes import vary
from cdlang.learning.rules.terms import Rows, values_of
from cdlang.learning.rules.text.lookups import memory_tables
from cdlang.learning.triage import are_number_lists
from cdlang.models.bulk import forgiving_finder
from cdlang.models.dataset import Dataset
from cdlang.models.model import Case, Model
from cdlang.models.rules.expressions import INPUT, RESERVED, Expression, Rule
from cdlang.models.rules.shapes import shape
from cdlang.models.words import Cells, split_text

WORTH_COMPILING = 200
"""Examples. Compiling a rule takes as long as evaluating it on about this many."""
PROBES = 12
VARIATIONS = 5
SCANNED = 600
"""Unlabelled rows, spread over the file, among which the probes are chosen."""
TAKEN = {*RESERVED, "item", "end"}
"""The language's own words, and the names that learned rules give to items."""


class Task:
    def __init__(self, dataset: Dataset, known: Mapping[str, Model]) -> None:
        self.dataset, self.known = dataset, known
        self.given = dataset.distinct_examples()
        self.examples = sorted(self.given, key=lambda example: _scrambled(example.question))
        self.questions = [tuple(map(str, example.question)) for example in self.examples]
        self.answers = [str(example.answer) for example in self.examples]
        self.parameters = parameter_names(dataset.columns, len(self.questions[0]))
        self.has_number_lists = are_number_lists(dataset)

    @cached_property
    def columns(self) -> list[int]:
        """Those that share some text with the answers, and so are the ones whose shapes count."""
        everyone = list(range(len(self.parameters)))
        if len(everyone) == 1:
            return everyone
        rows = list(zip(self.questions, self.answers, strict=True))[:PROBES]
        sharing = [sum(_overlap(cells[at], answer) for cells, answer in rows) for at in everyone]
        return [at for at in everyone if 2 * sharing[at] >= max(sharing)]

    @cached_property
    def shapes(self) -> list[Cells]:
        return [self.shape_of(question) for question in self.questions]

    def shape_of(self, question: Cells, exact: bool = False) -> Cells:
        return tuple([shape(question[column], exact) for column in self.columns])

    def by_shapes(self, rows: Iterable[int], questions: Sequence[Cells] = ()) -> list[int]:
        """One row of each shape, commonest first, then a second of each, and so on."""
        groups: dict[Cells, list[int]] = defaultdict(list)
        for row in sorted(rows):
            groups[self.shape_of((questions or self.questions)[row], exact=True)].append(row)
        rounds = zip_longest(*sorted(groups.values(), key=len, reverse=True))
        return [row for each in islice(rounds, 100) for row in each if row is not None]

    @cached_property
    def unlabelled(self) -> list[Cells]:
        """In such an order that any start of the list is varied."""
        rows = self.dataset.unlabelled
        distinct = set(rows[:: 1 + len(rows) // SCANNED]).difference(self.questions)
        scanned = sorted(distinct, key=_scrambled)
        return [scanned[at] for at in self.by_shapes(range(len(scanned)), scanned)]

    @cached_property
    def variations(self) -> list[Cells]:
        """Made-up questions that resemble the examples, for want of unlabelled ones."""
        columns = (
            vary([split_text(cell, "tokens") for cell in column], "tokens", VARIATIONS)
            for column in zip(*self.questions[:PROBES], strict=True)
        )
        return [tuple(map("".join, cells)) for cells in zip(*columns, strict=False)]

    def rows(self, sample: Sequence[int]) -> Rows:
        probes = self.unlabelled[:PROBES] or self.variations
        memories = [split_text(memory, self.dataset.split) for memory in self.dataset.memories]
        return Rows(
            self.parameters,
            [self.questions[row] for row in sample] + probes,
            [self.answers[row] for row in sample],
            memory_tables(memories),
            bool(self.unlabelled),
            self.known,
        )

    def values_on_examples(self, expression: Expression) -> list[Any]:
        return values_of(expression, self.parameters, self.questions)

    def answers_of(self, body: Expression) -> list[str | None]:
        """What a rule with this body answers to each example."""
        if len(self.questions) < WORTH_COMPILING:
            return self.values_on_examples(body)
        find = forgiving_finder(Model((Case(Rule("rule", body, self.parameters)),)))
        return [answer for answer, _ in map(find, self.questions)]


def members(rows: int) -> Iterator[int]:
    return (match.start() for match in re.finditer("1", f"{rows:b}"[::-1]))


def as_set(flags: Iterable[object]) -> int:
    return int("0" + "".join(["1" if flag else "0" for flag in flags])[::-1], 2)


def parameter_names(columns: Sequence[str], count: int) -> tuple[str, ...]:
    """One cell is `input`. Several are called after their columns, as far as a name can be."""
    if count == 1:
        return (INPUT.name,)
    names: list[str] = []
    for number, column in zip_longest(range(1, count + 1), columns[:count], fillvalue=""):
        name = "_".join(re.findall(r"\w+", str(column).lower()))
        is_fit = name.isidentifier() and not keyword.iskeyword(name) and name not in TAKEN
        name = name if is_fit else f"cell{number}"
        names.append(name + "_" * sum(each.rstrip("_") == name.rstrip("_") for each in names))
    return tuple(names)


def _scrambled(question: Cells) -> tuple[int, Cells]:
    return crc32("\t".join(question).encode(errors="replace")), question


def _overlap(cell: str, answer: str) -> int:
    """How many of the answer's pairs of characters the cell has."""
    cell, answer = cell.lower(), answer.lower()
    return sum(answer[at : at + 2] in cell for at in range(min(len(answer), 100)))

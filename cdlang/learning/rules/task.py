"""The examples as the search for rules sees them: in a fixed order, with shapes and probes."""

import keyword
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, zip_longest
from zlib import crc32

from cdlang.learning.probes import vary
from cdlang.learning.rules.costs import EXCEPTION, SLIP, TABLE_OF_FACTS, text_cost
from cdlang.learning.rules.terms import Cells, Rows
from cdlang.learning.rules.text.lookups import memory_tables
from cdlang.models.dataset import Dataset
from cdlang.models.rules.expressions import INPUT
from cdlang.models.rules.shapes import shape
from cdlang.models.words import split_text

PROBES = 12
VARIATIONS = 5
SCANNED = 2_000
"""Unlabelled rows, spread over the file, among which the probes are chosen."""
RESERVED = {"if", "else", "and", "or", "not", "true", "false", "with", "item", "end"}


class Task:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.given = dataset.distinct_examples()
        self.examples = sorted(self.given, key=lambda example: _scrambled(example.question))
        self.questions = [example.question for example in self.examples]
        self.answers = [str(example.answer) for example in self.examples]
        self.all_rows = (1 << len(self.examples)) - 1
        self.parameters = parameter_names(dataset.columns, len(self.questions[0]))
        self.lone_case = round(14 * math.log2(len(self.examples)))

    @cached_property
    def unlabelled(self) -> list[Cells]:
        """Some of each shape first, so that any start of the list is varied."""
        rows = self.dataset.unlabelled
        distinct = set(rows[:: 1 + len(rows) // SCANNED]).difference(self.questions)
        scanned = sorted(distinct, key=_scrambled)
        return [scanned[at] for at in by_shapes(scanned, range(len(scanned)))]

    @cached_property
    def variations(self) -> list[Cells]:
        """Made-up questions that resemble the examples, for want of unlabelled ones."""
        columns = (
            vary([split_text(cell, "tokens") for cell in column], "tokens", VARIATIONS)
            for column in zip(*self.questions[:PROBES], strict=True)
        )
        return [tuple(map("".join, cells)) for cells in zip(*columns, strict=False)]

    def rows(self, sample: Sequence[int]) -> Rows:
        questions = [self.questions[row] for row in sample] + (self.unlabelled[:PROBES] or self.variations)
        memories = [split_text(memory, self.dataset.split) for memory in self.dataset.memories]
        answers = [self.answers[row] for row in sample]
        return Rows(self.parameters, questions, answers, memory_tables(memories), bool(self.unlabelled))

    def of_facts(self, rows: int, slips: int) -> int:
        """A few exceptions are each dear. Many are a table, where a fact costs what it tells."""
        told = sum(self._told[row] for row in members(rows))
        return SLIP * slips.bit_count() + told + min(EXCEPTION * rows.bit_count(), TABLE_OF_FACTS)

    @cached_property
    def _told(self) -> list[int]:
        counts, total = Counter(self.answers), len(self.answers)
        return [
            round(text_cost(answer) / counts[answer] + 3 * math.log2(total / counts[answer]))
            for answer in self.answers
        ]


def members(rows: int) -> Iterator[int]:
    return (match.start() for match in re.finditer("1", f"{rows:b}"[::-1]))


def as_set(flags: Iterable[object]) -> int:
    return int("0" + "".join(["1" if flag else "0" for flag in flags])[::-1], 2)


def by_shapes(questions: Sequence[Cells], rows: Iterable[int]) -> list[int]:
    """One row of each shape, commonest first, then a second of each, and so on."""
    groups: dict[Cells, list[int]] = defaultdict(list)
    for row in rows:
        groups[tuple([shape(cell, exact=True) for cell in questions[row]])].append(row)
    rounds = zip_longest(*sorted(groups.values(), key=len, reverse=True))
    return [row for each in islice(rounds, 100) for row in each if row is not None]


def parameter_names(columns: Sequence[str], count: int) -> tuple[str, ...]:
    """One cell is `input`. Several are called after their columns, as far as a name can be."""
    if count == 1:
        return (INPUT.name,)
    names: list[str] = []
    for number, column in zip_longest(range(1, count + 1), columns[:count], fillvalue=""):
        name = "_".join(re.findall(r"\w+", str(column).lower()))
        is_fit = name.isidentifier() and not keyword.iskeyword(name) and name not in RESERVED
        name = name if is_fit else f"cell{number}"
        names.append(name + "_" * sum(each.rstrip("_") == name.rstrip("_") for each in names))
    return tuple(names)


def _scrambled(question: Cells) -> tuple[int, Cells]:
    return crc32("\t".join(question).encode(errors="replace")), question

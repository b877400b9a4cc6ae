"""Turns the rows of a `dataset` block, and the facts of a `model` block, into examples."""

from cdlang.language import literals, syntax
from cdlang.language.literals import Node, place_of
from cdlang.language.options import Options
from cdlang.language.source import Source
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Fact
from cdlang.models.words import Cells, Split, text_of
from cdlang.support.errors import CdlangError
from cdlang.support.text import counted


class RowBuilder:
    def __init__(self, source: Source, errors: list[CdlangError], options: Options) -> None:
        self.source, self.errors, self.options = source, errors, options
        self.split: Split = options["split"]
        self.columns: tuple[str, ...] = options["question"] or ()

    def dataset(self, name: syntax.Name, rows: list[Node]) -> Dataset:
        """Adds what is wrong with single rows to `errors`, and goes on."""
        if all(row.data == "memory_row" for row in rows):
            hint = 'add a row: `"question" -> "answer"`'
            raise CdlangError(f"dataset `{name.text}` is empty", name.place, hint=hint)
        train, test, memories, unlabelled = [], [], [], []
        for row in rows:
            try:
                if row.data == "memory_row":
                    memories.append(self._text(row.children[0]))
                elif row.data == "unlabelled_row":
                    unlabelled.append(self._question(row.children[0]))
                elif row.data == "example":
                    train.append(self._example(row))
                else:
                    test.append(self._example(row))
            except CdlangError as error:
                self.errors.append(error)
        dataset = Dataset(
            tuple(train),
            tuple(test),
            tuple(memories),
            self.split,
            tuple(unlabelled),
            self.columns,
            self.options["answer"],
        )
        try:
            self._check_cells([row for row in rows if row.data != "memory_row"])
            dataset.distinct_examples()
        except CdlangError as error:
            self.errors.append(error)
        return dataset

    def facts(self, rows: list[Node]) -> tuple[Fact, ...]:
        self._check_cells(rows)
        examples = Dataset(tuple(map(self._example, rows)), split=self.split).distinct_examples()
        return tuple(Fact.of(example, self.split) for example in examples)

    def _text(self, node: Node) -> str:
        written = literals.words(self.source, node)
        return written if isinstance(written, str) else text_of(written, self.split)

    def _question(self, node: Node) -> Cells:
        return tuple(map(self._text, _cells(node)))

    def _example(self, node: Node) -> Example:
        question, answer = node.children
        return Example(self._question(question), self._text(answer), place_of(self.source, node))

    def _check_cells(self, rows: list[Node]) -> None:
        """Every question has a cell for each column, or else as many cells as the first."""
        wanted = len(self.columns)
        for question in (row.children[0] for row in rows):
            cells = len(_cells(question))
            if cells != (wanted := wanted or cells):
                others = "`question` names" if self.columns else "the first has"
                message = f"this question has {counted(cells, 'cell')}, and {others} {wanted}"
                raise CdlangError(message, place_of(self.source, question))


def _cells(question: Node) -> list[Node]:
    return literals.items(question) if question.data == "cells" else [question]

"""A model: cases that must agree, and facts that are consulted first."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cdlang.models.cd.program import CD, FIXED_NODES
from cdlang.models.dataset import Example, WordExample
from cdlang.models.rules.expressions import INPUT, Rule
from cdlang.models.words import (
    Cells,
    Question,
    Split,
    Words,
    cells_of,
    composed,
    join_words,
    question_of,
    split_text,
)
from cdlang.support.errors import CdlangError
from cdlang.support.text import counted, listed, quoted

Program = CD | Rule
"""What a case is made of. Each has a `name` and a `size`, and says whether it `is_deep`."""


@dataclass(frozen=True, slots=True)
class Case:
    """Answers as `positive` where every negative is undefined."""

    positive: Program
    negatives: tuple[Program, ...] = ()

    @property
    def programs(self) -> tuple[Program, ...]:
        return (self.positive, *self.negatives)

    @property
    def size(self) -> int:
        return sum(program.size for program in self.programs)

    @property
    def source(self) -> str:
        """Its line in a `model` block."""
        negatives = ", ".join(program.name for program in self.negatives)
        return f"{self.positive.name} unless {negatives}" if negatives else self.positive.name

    @property
    def checks(self) -> tuple[tuple[Program, bool], ...]:
        """Each program, with whether it has to be defined, in the order in which they are run.

        Deep CDs come last, so that a shallow negative can be the base case of a recursion.
        """
        wanted = ((self.positive, True), *((program, False) for program in self.negatives))
        return tuple(sorted(wanted, key=lambda check: check[0].is_deep))


@dataclass(frozen=True, slots=True)
class Fact:
    """A question with its answer. `Fact.of` and `as_text` keep cells and spacing as they are."""

    question: Words
    answer: Words

    @classmethod
    def of(cls, example: Example, split: Split) -> Fact:
        words = split_text(example.answer, split)
        answer = words if join_words(words, split) == example.answer else (example.answer,)
        return cls(question_of(example.question, split), answer)

    def as_text(self, split: Split) -> Example:
        row = WordExample(self.question, self.answer).as_text(split)
        plain = Example(row.question, str(row.answer))
        return plain if Fact.of(plain, split) == self else row

    @property
    def size(self) -> int:
        """The nodes of the CD that would check the question word by word."""
        return FIXED_NODES + 2 * len(self.question)


@dataclass(frozen=True)
class Model:
    cases: tuple[Case, ...]
    facts: tuple[Fact, ...] = ()
    split: Split = "words"
    many: bool = False
    """Whether the model is asked again and again, a word a round, until it answers `end`."""
    columns: tuple[str, ...] = ()
    """What a file calls the cells of a question, if that is known."""
    answer_column: str | None = None
    shapes: tuple[str, ...] = field(default=(), compare=False)
    """Those of the questions that it was learned from, if they are known."""

    @cached_property
    def programs(self) -> tuple[Program, ...]:
        """The distinct CDs and rules, in order of first use."""
        return tuple(dict.fromkeys(each for case in self.cases for each in case.programs))

    @property
    def cds(self) -> tuple[CD, ...]:
        return tuple([program for program in self.programs if isinstance(program, CD)])

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple([program for program in self.programs if isinstance(program, Rule)])

    @cached_property
    def has_rules(self) -> bool:
        """If so, the spacing of questions and answers matters."""
        return any(isinstance(each, Rule) for case in self.cases for each in case.programs)

    @property
    def only_rule(self) -> Rule | None:
        """Its rule, if it is nothing more than one rule."""
        match self:
            case Model(cases=[Case(Rule() as rule, ())], facts=(), many=False):
                return rule
        return None

    @property
    def is_deep(self) -> bool:
        return any(program.is_deep for program in self.programs)

    @cached_property
    def size(self) -> int:
        return sum(each.size for each in self.programs) + sum(fact.size for fact in self.facts)

    @cached_property
    def cell_names(self) -> tuple[str, ...]:
        """A name for each cell of a question."""
        return self.columns or next((rule.parameters for rule in self.rules), (INPUT.name,))

    @cached_property
    def fact_tables(self) -> tuple[Mapping[Words, Words], Mapping[Cells, Words]]:
        """The facts that go by a question's words, and those that go by its text and come first."""
        exact = [x for x in self.facts if isinstance(x.question, Question)]
        if self.has_rules:
            return {}, {cells_of(x.question, self.split): x.answer for x in self.facts}
        plain = [x for x in self.facts if not isinstance(x.question, Question)]
        return (
            {x.question: x.answer for x in exact + plain},
            {cells_of(x.question, self.split): x.answer for x in exact},
        )

    def check_cells(self, cells: Cells) -> None:
        """Refuses a question with more or fewer cells than the model reads."""
        names = self.cell_names
        if len(cells) != len(names) and (self.columns or self.has_rules):
            which = f" ({listed(map(quoted, names), 'and')})" if len(names) > 1 else ""
            raise CdlangError(
                f"the model reads {counted(len(names), 'cell')}{which}, "
                f"and this question has {len(cells)}",
                hint='several cells go in round brackets: ("Ida", "Moss")',
            )

    def is_right(self, found: str | None, wanted: str) -> bool:
        """Whether an answer is the wanted one. The text counts, and not its pieces."""
        if found is None:
            return False
        return composed(found) == composed(wanted) or (
            not self.has_rules and found == join_words(split_text(wanted, self.split), self.split)
        )

"""What a model costs. The learner picks the cheapest, so these weights are its whole taste.

A cost is a description length, in whole numbers: ten are one node of a CD, or about three bits.
Each operator's own cost stands in its declaration, and `rules/costs.py` adds up those of a rule.
"""

import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence, Set
from dataclasses import dataclass, field

from cdlang.models.cd.program import (
    CD,
    FIXED_NODES,
    Assign,
    Compare,
    Constant,
    IsKind,
    Loop,
    Move,
    Push,
    Require,
    Solve,
    Statement,
    Until,
)
from cdlang.models.dataset import WordExample
from cdlang.models.model import Case, Fact
from cdlang.models.words import KINDS, Split, Words

# The parts of a rule

VARIABLE, LIST, CONDITION, FALLBACK, KNOWN_MODEL = 3, 2, 10, 8, 10
SIGN, WORD, LETTER, DIGITS, DIGIT = 2, 9, 2, 16, 5
"""Of constant text. Digits are the dearest, since they are mostly a row's data."""
CALENDAR_WORD = 16
"""More for a constant such as `May` or `PM`, which is more likely worked out from a date."""
SMALL_NUMBERS = {0: 6, 1: 5, 2: 6, 3: 7, 4: 8, 5: 8, 100: 14, 1000: 14}
SMALL_NUMBERS |= dict.fromkeys(range(6, 11), 10)
TWO_FIGURES, FIGURE, DECIMAL_PLACE, MINUS = 16, 11, 3, 2
"""Of the other numbers."""
ROUND_STEPS = {"1": 4, "5": 7, "25": 10, "2": 10}
"""What people round to, by the figures of the step."""
OCCURRENCES = {1: 1, -1: 2, 2: 6, -2: 7}
"""People count from either end, and seldom far."""
FAR_OCCURRENCE, DOUBLING = 4, 3
LONE_SPACE = 2
"""More for a mark that is one space, since `word` says the same and minds stray spaces less."""
KINDS_OF_MARK = {"digits": 5, "letters": 6, "number": 6, "space": 6, "word": 7, "capital": 7}
KINDS_OF_MARK |= {"digit": 8, "letter": 9, "alphanumerics": 8, "name": 9, "capitals": 9, "hump": 11}
KINDS_OF_MARK |= {"email": 5, "url": 5}
RARE_KIND = 12
FIELD, MIXED_PADDING, ISO_DATE = 2, 5, -2
"""Each field of a date's style; `d/MM`, which people seldom write; and `yyyy-MM-dd`."""
RARE_FIELDS = {"yy": 2, "HH": 1, "hh": 1, "m": 6, "s": 6, "do": 1, "fff": 2}
RARE_FIELDS |= {"q": 10, "W": 12, "ww": 10, "w": 11, "YYYY": 3, "DDD": 10}
"""More for these fields of a date's style."""
USUAL_ORDERS = {"ymd": 0, "mdy": 0, "dmy": 1, "md": 1, "dm": 2, "my": 1, "ym": 1}
"""Of year, month and day. Month first wins a tie, which any row with a 13th overrules."""
RARE_ORDER = 6
ODD_CLOCK = 9
"""Twelve hours without AM, or twenty-four with it."""
PATTERN, LEADING_ZEROS, ALIGNING, OPTIONAL_DIGITS = 3, 4, 8, 2
"""Of a pattern for numbers. Any number of decimals but two costs a little more."""
SHAPE, FILL = 4, 3
PERIODS = {"1 hour": 4, "30 minutes": 4, "15 minutes": 5, "2 hours": 6, "1 minute": 4, "1 day": 5}
PERIODS |= {"1 second": 5, "1 month": 5, "1 year": 6, "10 minutes": 6, "5 minutes": 7}
RARE_PERIOD = 9

# Doubts about a rule: signs that it fits by coincidence

INSIDE_WORD, INSIDE_NUMBER = 2, 14
"""Two terms meet inside a word or a number of the answer."""
LETTER_IN_CONSTANT = 60
"""A letter or two are copied, and the rest of their word is constant."""
CONSTANT_ANSWER = 12
UNLIKE, UNLIKE_IN_LENGTH = 16, 6
"""A term looks otherwise on all unlabelled rows than on the examples, or only its numbers do."""
MOSTLY_UNDEFINED = 30
"""More if it is undefined on all of them. This goes by the square of their share."""
UNSEEN_PROBES = 2
"""Rows that are taken to agree with any term, so that one unlabelled row decides little."""

# Cases and facts

FURTHER_CASE, FURTHER_CASE_IN_LISTS = 22, 150
"""Times the number of cases before it: each is a free choice, with which chance can be fitted.
In a list of small numbers, almost any place holds the answer of a few rows."""
FACTS_IN_LISTS = 0.25
"""For the same reason, rules on such lists may leave only this share of the rows to facts."""
EXCEPTION, TABLE_OF_FACTS = 75, 150
"""More for each of a few facts. Many are a table, which costs this once."""
PLAIN_SLIP, SLIP, SLIP_IN_LISTS = 12, 35, 50
"""A fact that hides a wrong answer: a stray space, a typo or a note; any other mistake in text;
and one in lists of numbers, where a wrong rule is often right on most rows."""
DROPPED_ROW = 40
"""What the search expects to pay elsewhere for a row that a rule gives up."""
PLAIN_CASE = 24
"""Some dear rule fits any two rows. In such a case, what it costs above this counts again."""
CHANCE_CONDITION = 90
"""A constant answer has only its condition for evidence. This is times the odds of one by luck."""
GOOD_RIVAL = 10
"""How much dearer than the best a model may be, and still cast doubt on it."""
AS_GOOD = 4
"""The same, for doubt about a row whose shape the examples have."""
SETTLED_CASE = 3
"""The rows that each case needs before their conditions are trusted on new shapes."""

# CDs

NODE = 10
UNCROWDED = 2
"""How many CDs a model may have before each further one costs more."""
PLAIN_TABLE = 22
"""The cost as memory of an example that is likelier to be a table than all others together."""
DATA_WORD = 16
"""More for a constant that is seldom a mark: an example's answer, or a name among tokens."""


@dataclass(frozen=True, slots=True)
class FactCosts:
    """One way to charge for facts. The default counts their nodes."""

    entry: int = 0
    first_word: int | None = None
    per_word: int = 0
    """For each further word of the answer."""
    looked_up: int = 0
    """In place of that, for a fact that subproblems ask for: it is knowledge, not noise."""

    def each(self, facts: Sequence[WordExample], looked_up: Container[Words]) -> list[int]:
        if self.first_word is None:
            return [NODE * Fact(each.question, each.answer).size for each in facts]
        return [
            self.looked_up
            if each.question in looked_up
            else self.first_word + self.per_word * len(each.answer[1:])
            for each in facts
        ]


@dataclass(frozen=True, slots=True)
class Costs:
    """The defaults count nodes."""

    cd: int = FIXED_NODES * NODE
    assign: int = NODE
    move: int = NODE
    test: int = NODE
    push: int = NODE
    solve: int = NODE
    backward: int = 0
    """More for a step to the left, so that ties go to the first match."""
    skipping: int = 0
    """More for a cycle that skips words which are alike."""
    nested: int = 0
    """More for a cycle or a requirement inside a cycle."""
    kind: int = 0
    constants: Mapping[str, int] = field(default_factory=dict)
    rarest_constant: int = 0
    constant_answer: int = 0
    memories: Mapping[Words, int] = field(default_factory=dict)
    negative: int = 0
    """Each use of a CD as a negative."""
    lone_case: int = 0
    """A case that is right on a single example."""
    override: int = 0
    """Each example on which a case is wrong, and a fact hides it."""
    crowding: int = 0
    """Each CD after the second."""
    fact_costs: tuple[FactCosts, ...] = (FactCosts(),)
    """The facts of a model are charged by whichever is cheapest."""
    tables: Set[Words] = frozenset()
    """The examples that are plainly there to be looked things up in, by their questions."""

    def of_model(
        self,
        cases: Sequence[Case],
        rows_answered: Sequence[int],
        facts: Sequence[WordExample],
        overrides: int = 0,
        looked_up: Container[Words] = (),
        known: Container[CD] = (),
    ) -> int:
        """The cost of a whole model. Every choice between models comes down to this.

        `rows_answered` has a count for each case, and `overrides` counts the facts that hide a
        wrong answer. Facts that are `looked_up` cost less, and `known` CDs nothing.
        """
        used = {cd for case in cases for cd in case.programs if isinstance(cd, CD)}
        new = [cd for cd in used if cd not in known]
        lone_cases = sum(
            rows < 2 and case.positive not in known
            for case, rows in zip(cases, rows_answered, strict=True)
        )
        return (
            sum(map(self.of_cd, new))
            + self.crowding * max(0, len(new) - UNCROWDED)
            + self.negative * sum(len(case.negatives) for case in cases)
            + self.lone_case * lone_cases
            + self.override * overrides
            + self.of_facts(facts, looked_up)
        )

    def of_constant(self, word: str) -> int:
        return self.constants.get(word, self.rarest_constant)

    def of_facts(self, facts: Sequence[WordExample], looked_up: Container[Words] = ()) -> int:
        return min(scheme.entry + sum(scheme.each(facts, looked_up)) for scheme in self.fact_costs)

    def of_cd(self, cd: CD) -> int:
        return (
            self.cd
            + self.of_body(cd.body)
            + sum(self.memories.get(memory.words, 0) for memory in cd.memories)
            + (self.constant_answer if isinstance(cd.answer, Constant) else 0)
        )

    def of_body(self, body: Sequence[Statement], in_cycle: bool = False) -> int:
        return sum(
            self._of_statement(statement)
            + (self.nested if in_cycle and isinstance(statement, Loop | Require) else 0)
            for statement in body
        )

    def _of_statement(self, statement: Statement) -> int:
        match statement:
            case Assign(_, _, step):
                return self.assign + self.backward * (step < 0)
            case Move(_, step):
                return self.move + self.backward * (step < 0)
            case Require(condition):
                return self.test + self._of_comparand(condition)
            case Until(condition):
                return self.test + self._of_comparand(condition)
            case Push(Constant(word)):
                return self.push + self.of_constant(word)
            case Push():
                return self.push
            case Solve():
                return self.solve
            case Loop(body):
                return self.of_body(body, in_cycle=True) + self.skipping * _skips(body)

    def _of_comparand(self, condition: Compare | IsKind) -> int:
        if isinstance(condition, IsKind):
            return self.kind if condition.kind in KINDS else 0
        return (
            self.of_constant(condition.right.word) if isinstance(condition.right, Constant) else 0
        )


def _skips(cycle: Sequence[Statement]) -> bool:
    """Whether it runs over words that are alike, unlike a search or a comparison of two runs."""
    moved = {each.target for each in cycle if isinstance(each, Move)}
    test = next(each.condition for each in cycle if isinstance(each, Until))
    return test.negated and not (isinstance(test, Compare) and test.right in moved)


NODES = Costs()


def lone_case_cost(examples: int) -> int:
    """Among many examples, one that has a case to itself is likely a slip."""
    return round(14 * math.log2(examples))


def bits(examples: Sequence[WordExample], declared: Sequence[Words], split: Split) -> Costs:
    """Description length: what is rare in these examples, or arbitrary, takes longer to say."""

    def surprise(rows: int) -> int:
        return round(2 + 7 * math.log2(len(examples) / rows))

    rows_with = Counter(word for example in examples for word in set(example.question))
    answers = len({example.answer[:1] for example in examples})
    told = round(12 + 4 * math.log2(answers))
    one_word = [example for example in examples if len(example.answer) == 1]
    given = {example.answer[0] for example in one_word}
    memories = _row_memories(one_word, declared)

    def is_data(word: str) -> bool:
        return word in given or (split == "tokens" and word.isalnum())

    return Costs(
        cd=25,
        assign=10,
        move=4,
        test=8,
        push=5,
        solve=8,
        backward=1,
        skipping=5,
        nested=2,
        # Between spaces, words are mostly names, and a rule should not hang on their spelling.
        kind=22 if split == "words" else 6,
        constants={
            word: surprise(rows) + DATA_WORD * is_data(word) for word, rows in rows_with.items()
        },
        rarest_constant=surprise(1),
        constant_answer=4,
        memories=memories,
        negative=4,
        lone_case=lone_case_cost(len(examples)),
        override=10,
        crowding=15,
        # A few exceptions are unlikely, so each is dear. Many mean that the examples are partly a
        # table, where a fact costs only what its answer tells, and chance rules stop paying.
        fact_costs=(FactCosts(0, 85, told, 24), FactCosts(150, told, told, 12)),
        tables={row[:-1] for row, cost in memories.items() if cost <= PLAIN_TABLE},
    )


def _row_memories(examples: Sequence[WordExample], declared: Sequence[Words]) -> dict[Words, int]:
    """An example is likelier to be a table to look words up in, the more of them it shares."""
    rows = [example.question + example.answer for example in examples]
    rows_with = Counter(word for row in rows for word in set(row))
    weights = {row: sum(rows_with[word] > 1 for word in set(row)) ** 3 + 1 for row in rows}
    total = sum(weights.values()) * (8 if declared else 2)
    return {
        row: round(11 * math.log2(total / weight))
        for row, weight in weights.items()
        if row not in declared
    }

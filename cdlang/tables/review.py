"""Finding the rows that may be wrong: they are grouped, and the most doubtful group comes first."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag, auto
from itertools import repeat
from typing import NamedTuple

from cdlang.models.bulk import Answered, Origin, forgiving_finder
from cdlang.models.dataset import Example
from cdlang.models.model import Model
from cdlang.models.resemblance import is_blank, question_shapes, sample_of, text_shapes
from cdlang.models.words import Cells
from cdlang.support.progress import Monitor, Progress


class Doubt(Flag):
    """A reason to look at a row."""

    CHANGED = auto()
    """It had another answer until a row of another shape was corrected."""
    NO_ANSWER = auto()
    ODD_ANSWER = auto()
    """Its answer is shaped like no example's, and not like most others."""
    DISPUTED = auto()
    """Another model fits the examples as well, and answers it differently."""
    UNSEEN = auto()
    """No example has its shape."""
    UNEXPLAINED = auto()
    """It is an example, and no rule explains its answer."""


WEIGHTS = {
    Doubt.CHANGED: 200,  # it may have been right, so it has to be seen before going on
    Doubt.NO_ANSWER: 100,  # it is certainly not right
    Doubt.ODD_ANSWER: 4,
    Doubt.DISPUTED: 3,
    Doubt.UNSEEN: 2,
    Doubt.UNEXPLAINED: 1,
}
USUAL_SHARE = 0.5
"""An answer's shape is not odd if this share of the answers have it."""
RIVALS_ROWS = 1_000
"""How many rows the rival models are asked about."""
STEP = 1_000
"""The rows between two looks at whether to stop."""
LEAST_SHOWN = 3
CAPITALISED_WORD = re.compile(r"A(?:['\u2019-]?[Aa])*a")


@dataclass(frozen=True)
class Group:
    shape: str
    origin: Origin
    doubts: Doubt
    seen: bool
    """Whether some example has its shape."""
    rows: list[int]
    """The most doubtful first."""


@dataclass(frozen=True)
class Review:
    answers: list[str | None]
    groups: list[Group]

    def first_rows(self) -> list[list[int]]:
        """The first row of each group. Where groups are few, their next rows make up three."""
        shown = [group.rows[:1] for group in self.groups]
        for depth in range(1, LEAST_SHOWN):
            for rows, group in zip(shown[:LEAST_SHOWN], self.groups, strict=False):
                if sum(map(len, shown[:LEAST_SHOWN])) < LEAST_SHOWN:
                    rows += group.rows[depth : depth + 1]
        return shown

    def rows_with(self, doubt: Doubt) -> int:
        return sum(len(group.rows) for group in self.groups if group.doubts & doubt)


class Correction(NamedTuple):
    """What a review follows on."""

    row: int
    answers_before: Sequence[str | None]


class _Kind(NamedTuple):
    """All that is known against a row. Rows of one kind are judged once."""

    question_shape: str
    answer_shape: str
    """Both are exact: they tell the lengths of numbers apart."""
    origin: Origin
    is_example: bool
    disputes: int
    """How many rival models answer it differently."""
    has_changed: bool


def review(
    model: Model,
    questions: Sequence[Cells],
    examples: Sequence[Example] = (),
    rivals: Sequence[Model] = (),
    after: Correction | None = None,
    monitor: Monitor | None = None,
) -> Review:
    """Answers every question, and groups them. A stop raises `KeyboardInterrupt`."""
    answered = _answered(model, questions, monitor or Monitor())
    answers = [answer for answer, _ in answered]
    given = {example.question for example in examples}
    shapes = question_shapes(model, questions, exact=True)
    before = after.answers_before if after else answers
    facts = zip(
        shapes,
        text_shapes([answer or "" for answer in answers], exact=True),
        [origin for _, origin in answered],
        map(given.__contains__, questions),
        _disputes(model, questions, shapes, answers, rivals),
        [old is not None and old != new for old, new in zip(before, answers, strict=True)],
        strict=True,
    )
    rows_of = defaultdict(list)
    for row, kind in enumerate(facts):
        rows_of[kind].append(row)
    kinds = {_Kind(*kind): rows for kind, rows in rows_of.items()}
    judge = _Judge(model, examples, questions, answers, kinds, after)
    return Review(answers, judge.groups())


def _answered(model: Model, questions: Sequence[Cells], monitor: Monitor) -> list[Answered]:
    find, distinct = forgiving_finder(model), list(dict.fromkeys(questions))
    found: list[Answered] = []
    for start in range(0, len(distinct), STEP):
        if start:
            monitor.report(Progress("review", start, len(distinct), "rows"))
        if monitor.stop_requested:
            raise KeyboardInterrupt
        found += map(find, distinct[start : start + STEP])
    return list(map(dict(zip(distinct, found, strict=True)).__getitem__, questions))


def _disputes(
    model: Model,
    questions: Sequence[Cells],
    shapes: list[str],
    answers: list[str | None],
    rivals: Sequence[Model],
) -> list[int]:
    """How many rivals differ on each row. One that they were not asked goes by its shape."""
    finders = list(map(forgiving_finder, rivals))
    asked: dict[Cells, int] = {}
    least: dict[str, int] = {}
    for row in sample_of(questions, model, RIVALS_ROWS) if rivals else ():
        count = sum(find(questions[row])[0] not in (None, answers[row]) for find in finders)
        asked[questions[row]] = count
        least[shapes[row]] = min(count, least.get(shapes[row], count))
    return list(map(asked.get, questions, map(least.get, shapes, repeat(0))))


class _Judge:
    def __init__(
        self,
        model: Model,
        examples: Sequence[Example],
        questions: Sequence[Cells],
        answers: list[str | None],
        kinds: dict[_Kind, list[int]],
        after: Correction | None,
    ) -> None:
        self.kinds = kinds
        firsts = [rows[0] for rows in kinds.values()]
        self.shapes = question_shapes(model, [questions[row] for row in firsts])
        self.answer_shapes = _outlines([answers[row] or "" for row in firsts])
        self.corrected = question_shapes(model, [questions[after.row]] if after else [])
        asked, given = [x.question for x in examples], [x.answer for x in examples]
        self.seen = {*question_shapes(model, asked), *model.shapes}
        self.seen_exactly = set(question_shapes(model, asked, exact=True))
        self.given, self.given_exactly = set(_outlines(given)), set(text_shapes(given, True))
        self.answer_counts = Counter[str]()
        for shape, (kind, rows) in zip(self.answer_shapes, kinds.items(), strict=True):
            self.answer_counts[shape] += len(rows) * (kind.origin is not None)
        self.answered = self.answer_counts.total()

    def groups(self) -> list[Group]:
        members = defaultdict(list)
        for kind, shape, answer in zip(self.kinds, self.shapes, self.answer_shapes, strict=True):
            members[shape, kind.origin, self._doubts(kind, shape, answer)].append(kind)
        groups = []
        for (shape, origin, doubts), kinds in members.items():
            kinds.sort(key=self._novelty, reverse=True)
            rows = [row for kind in kinds for row in self.kinds[kind]]
            groups.append(Group(shape, origin, doubts, shape in self.seen, rows))
        return sorted(groups, key=_urgency, reverse=True)

    def _doubts(self, kind: _Kind, shape: str, answer_shape: str) -> Doubt:
        doubts = Doubt(0)
        if kind.is_example:
            return Doubt.UNEXPLAINED if kind.origin == "fact" else doubts
        if kind.has_changed and shape not in self.corrected:
            doubts |= Doubt.CHANGED
        if is_blank(shape):
            return doubts
        if self.seen and shape not in self.seen:
            doubts |= Doubt.UNSEEN
        if kind.origin is None:
            return doubts | Doubt.NO_ANSWER
        is_usual = self.answer_counts[answer_shape] >= USUAL_SHARE * self.answered
        if answer_shape not in self.given and not is_usual:
            doubts |= Doubt.ODD_ANSWER
        return doubts | Doubt.DISPUTED if kind.disputes else doubts

    def _novelty(self, kind: _Kind) -> tuple[int, ...]:
        return (
            not kind.is_example,
            kind.has_changed,
            kind.disputes,
            kind.answer_shape not in self.given_exactly,
            kind.question_shape not in self.seen_exactly,
        )


def _outlines(answers: list[str]) -> list[str]:
    """Their shapes, in which O'Neill, McAllister and Baker-Reyes are words like any other."""
    return [CAPITALISED_WORD.sub("Aa", shape) for shape in text_shapes(answers)]


def _urgency(group: Group) -> tuple[int, bool, int]:
    """Of groups that are equally doubtful, correcting the largest mends the most."""
    return sum(map(WEIGHTS.__getitem__, group.doubts)), not is_blank(group.shape), len(group.rows)

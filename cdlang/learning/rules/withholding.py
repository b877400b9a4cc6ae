"""Failing closed: an unlabelled row gets no answer where the examples do not settle it.

The doubt is written into the model, so that a saved or exported one withholds the same answers.
"""

from collections.abc import Iterator
from dataclasses import replace

from cdlang.learning.costs import AS_GOOD, SETTLED_CASE, UNLIKE
from cdlang.learning.cover import Candidate, Cover
from cdlang.learning.rules.conditions import has_shape, negated
from cdlang.learning.rules.evidence import READERS, Likeness, outline
from cdlang.learning.rules.rivals import Comparison
from cdlang.learning.rules.terms import values_of
from cdlang.learning.rules.text.edges import places_in
from cdlang.models.rules.expressions import Call, Expression, Variable, call
from cdlang.models.rules.marks import occurrences
from cdlang.models.rules.operators.pieces import find_all
from cdlang.models.rules.operators.text import squeeze
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.signs import both
from cdlang.models.words import Cells

MOST_SHAPES = 8
"""That one condition lists. With more the text is free, and its shapes say nothing."""


class Withholding:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.task = comparison, comparison.task
        self.best, self.questions = comparison.best, comparison.questions
        read = {each.name for each in self.best.rule.walk() if isinstance(each, Variable)}
        self.columns = [at for at, x in enumerate(self.task.parameters) if x in read] or [0]
        seen = set(map(self._shape, self.task.questions))
        self.novel = {
            row: answer
            for row, answer in enumerate(self.best.answers)
            if answer is not None and self._shape(self.questions[row]) not in seen
        }
        """The answers to the rows whose shape no example has."""

    def cover(self) -> Cover:
        """The best, kept away from doubtful shapes, or else joined by rivals that are as good."""
        cover = self._tidied()
        doubted = {
            *self._blanks(),
            *self._oddities(),
            *self._losses(),
            *self._tears(),
            *self._between_cases(),
        }
        for column in self.columns if doubted else ():
            if condition := self._shapes_without(doubted, column):
                cases = (self._narrowed(case, condition, doubted) for case in cover.cases)
                return cover._replace(cases=tuple(cases))
        return cover._replace(cases=(*cover.cases, *self._equals()))

    def _tidied(self) -> Cover:
        """Stray spaces that no example's answer has come from untidy rows, and are not meant."""
        cover = self.best.cover
        is_tidy = all(answer == squeeze(answer) for answer in self.task.answers)
        has_strays = any(x and "\n" not in x and x != squeeze(x) for x in self.best.answers)
        if not (is_tidy and has_strays):
            return cover
        bodies = (replace(case, condition=None).body for case in cover.cases)
        tidied = (
            replace(x, program=call(squeeze, body))
            for x, body in zip(cover.cases, bodies, strict=True)
        )
        return cover._replace(cases=tuple(tidied))

    def _blanks(self) -> Iterator[int]:
        """Rows that have an answer though they say nothing, or the other way round."""
        for row, answer in self.novel.items():
            is_blank = not "".join(self._shape(self.questions[row])).strip()
            if bool(answer) == is_blank and (answer or "" not in self.task.answers):
                yield row

    def _oddities(self) -> Iterator[int]:
        """Rows whose answer breaks the examples' pattern, or is odd where a rival's is not."""
        if _readings(self.best.rule):
            return
        answers, column = self.task.answers, self.columns[0]
        likeness = Likeness(answers, [question[column] for question in self.task.questions])
        pattern, *others = set(map(_outline, answers))
        has_pattern = not others and pattern.count("9") + len(answers) > 2 and "9" in pattern
        for row, answer in self.novel.items():
            cell = self.questions[row][column]
            usual = (
                other and not likeness.oddness(other, cell) and not _cuts_a_name(other, cell)
                for other in (rival.answers[row] for rival in self.comparison.near)
            )
            is_outdone = likeness.oddness(answer, cell) == UNLIKE and any(usual)
            if is_outdone or (has_pattern and _outline(answer) != pattern):
                yield row

    def _tears(self) -> Iterator[int]:
        """Rows whose answer is torn out of a word or a number, where the examples' stand whole."""
        column, task = self.columns[0], self.task
        cells = [question[column] for question in task.questions]
        if all(
            x in cell and not _is_torn(x, cell) for x, cell in zip(task.answers, cells, strict=True)
        ):
            yield from (
                row for row, x in self.novel.items() if _is_torn(x, self.questions[row][column])
            )

    def _losses(self) -> Iterator[int]:
        """Rows that lose a word, such as a middle name, which no example does and a rival keeps."""
        if all(map(self._keeps_words, self.task.questions, self.task.answers)):
            for row, answer in self.novel.items():
                question, rivals = self.questions[row], self.comparison.near
                kept = (self._keeps_words(question, rival.answers[row] or "") for rival in rivals)
                if not self._keeps_words(question, answer) and any(kept):
                    yield row

    def _keeps_words(self, question: Cells, answer: str) -> bool:
        words = (word for at in self.columns for word in find_all(question[at], "{alphanumerics}"))
        return all(word.lower() in answer.lower() for word in words)

    def _between_cases(self) -> Iterator[int]:
        """Rows whose answer hangs on a condition that few examples chose."""
        cases = self.best.cover.cases
        is_settled = all(case.right.bit_count() >= SETTLED_CASE for case in cases)
        if len(cases) > 1 and cases[0].condition and not is_settled:
            bodies = [self.comparison.answers(replace(x, condition=None).body) for x in cases]
            yield from (row for row in self.novel if len({x[row] for x in bodies} - {None}) > 1)

    def _equals(self) -> Iterator[Candidate]:
        """Rivals that read the same number or date, and that several examples did not rule out.

        No shape tells which rows they dispute. They join the model, whose cases have to agree.
        """
        best, read, settled = self.best, _readings(self.best.rule), set[int]()
        if not read or len(self.task.answers) < SETTLED_CASE or len(best.cover.cases) > 1:
            return
        for rival in self.comparison.near:
            rows, (case, *more) = self.comparison.disputed(rival), rival.cover.cases
            is_twin = not more and case.condition == best.cover.cases[0].condition
            is_close = is_twin and rival.cover.cost <= best.cover.cost + AS_GOOD
            if is_close and rows - settled and _readings(rival.rule) == read:
                settled |= rows
                yield case

    def _shapes_without(self, doubted: set[int], column: int) -> Expression | None:
        """Names the shapes that are claimed, or else those that are not, whichever are fewer."""
        name = self.task.parameters[column]
        seen = {shape(question[column]) for question in self.task.questions}
        refused = {shape(self.questions[row][column]) for row in doubted}
        claimed = seen | {shape(self.questions[row][column]) for row in self.novel} - refused
        if refused & seen or min(len(claimed), len(refused)) > MOST_SHAPES:
            return None
        if len(claimed) <= len(refused):
            return has_shape(name, claimed)
        return negated(has_shape(name, refused))

    def _narrowed(self, case: Candidate, condition: Expression, doubted: set[int]) -> Candidate:
        answers = values_of(case.body, self.task.parameters, [self.questions[x] for x in doubted])
        if set(answers) == {None}:
            return case
        return replace(
            case, condition=call(both, case.condition, condition) if case.condition else condition
        )

    def _shape(self, question: Cells) -> Cells:
        return tuple([shape(question[column]) for column in self.columns])


def _readings(rule: Expression) -> set[Expression]:
    return {x for x in rule.walk() if isinstance(x, Call) and x.operator.function in READERS}


def _outline(answer: str) -> str:
    return outline(answer).lower()


def _is_torn(answer: str, cell: str) -> bool:
    """Whether it is a piece of the cell that starts or ends inside a word or a number."""
    if answer not in cell:
        return False
    runs = occurrences(cell, "{alphanumerics}") + occurrences(cell, "{number}")
    inside = {at for start, end in runs for at in range(start + 1, end)}
    return all(at in inside or at + len(answer) in inside for at in places_in(cell, answer))


def _cuts_a_name(answer: str, cell: str) -> bool:
    """`Neill` looks more usual than `O'Neill`, and is no better for it."""
    names = (name for name in find_all(cell, "{name}") if name.lower() not in answer.lower())
    humps = {hump.lower() for name in names for hump in find_all(name, "{hump}")}
    return any(word.lower() in humps for word in find_all(answer, "{letters}"))

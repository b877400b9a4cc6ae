"""Every step of one evaluation of a rule: its value, and where in the question that comes from."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, SupportsIndex

from cdlang.models.rules.evaluation import Evaluator, Scope
from cdlang.models.rules.expressions import Expression, Lambda, Rule
from cdlang.models.rules.hoisting import Once
from cdlang.models.rules.outline import Outline
from cdlang.models.rules.values import Undefined, Value
from cdlang.models.words import Cells

MOST_STEPS = 20_000
"""Past these, the steps within lambdas are worked out and not kept."""
MOST_SPANS = 200


class Span(NamedTuple):
    cell: int
    start: int
    end: int


Followed = tuple[Any, tuple[Span, ...]]
"""A value, with its spans."""


class Step(NamedTuple):
    line: int
    """In the rule's outline."""
    value: Value | None
    """None where it is undefined."""
    reason: str
    spans: tuple[Span, ...]
    """The parts of the question that the value was made from, or that it was sought in."""
    names: tuple[tuple[str, Value], ...]
    """The parameters of the innermost lambda, with their values."""


class Piece(str):
    """Text that knows its spans. Operators cut pieces by slicing or `split`, which are followed."""

    spans: tuple[Span, ...]
    is_exact: bool

    @classmethod
    def of(cls, text: str, spans: tuple[Span, ...], is_exact: bool = False) -> Piece:
        piece = cls(text)
        piece.spans, piece.is_exact = spans, is_exact
        return piece

    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return list(_located(tuple(str.split(self, sep, maxsplit)), self))

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        text = str.__getitem__(self, key)
        if not (self.is_exact and isinstance(key, slice) and key.step is None):
            return text
        cell, offset, _ = self.spans[0]
        start = offset + key.indices(len(self))[0]
        return Piece.of(text, (Span(cell, start, start + len(text)),), is_exact=True)


class RuleRecording:
    def __init__(self, rule: Rule) -> None:
        self.outline = Outline(rule.body)
        self.steps: list[Step] = []
        self.path = array("i")
        """The line of each step."""
        self.solves: tuple[int, ...] = ()
        """A rule asks no subproblem."""


class Recorder(Evaluator):
    def __init__(self, rule: Rule, steps: int) -> None:
        super().__init__(steps)
        self.recording = RuleRecording(rule)
        self._lines = dict(self.recording.outline.lines)
        self._arguments: list[list[Followed]] = [[]]
        """For each expression under way, the values of its parts so far, with their spans."""
        self._noted: Undefined | None = None

    def answer(self, rule: Rule, cells: Cells) -> str:
        pieces = (Piece.of(x, (Span(at, 0, len(x)),), True) for at, x in enumerate(cells))
        scope = dict(zip(rule.parameters, pieces, strict=True))
        return str(self.value(self.recording.outline.body, scope))

    def value(self, expression: Expression, scope: Scope, own: tuple[str, ...] = ()) -> Any:
        if own and len(self.recording.steps) >= MOST_STEPS:
            return super().value(expression, scope, own)
        arguments: list[Followed] = []
        self._arguments.append(arguments)
        try:
            value = super().value(expression, scope, own)
        except Undefined as undefined:
            if undefined is not self._noted:
                self._note(expression, None, str(undefined), _united(arguments), scope, own)
            self._noted = undefined
            raise
        finally:
            self._arguments.pop()
        value, spans = _followed(value, arguments)
        if len(self._arguments[-1]) < MOST_SPANS:
            self._arguments[-1].append((value, spans))
        self._note(expression, value, "", spans, scope, own)
        return value

    def function(self, function: Lambda, scope: Scope, own: tuple[str, ...]) -> Callable[..., Any]:
        is_new = id(function) not in self.hoisted
        apply = super().function(function, scope, own)
        if is_new:  # its body was copied, and each copy keeps the line of its original
            for original, copy in _pairs(function.body, self.hoisted[id(function)][1]):
                if id(original) in self._lines:
                    self._lines[id(copy)] = self._lines[id(original)]
        return apply

    def _note(
        self,
        expression: Expression,
        value: Any,
        reason: str,
        spans: tuple[Span, ...],
        scope: Scope,
        own: tuple[str, ...],
    ) -> None:
        line, recording = self._lines.get(id(expression)), self.recording
        if line is not None:
            names = tuple((name, scope[name]) for name in own)
            recording.steps.append(Step(line, value, reason, spans, names))
            recording.path.append(line)


def _pairs(original: Expression, copy: Expression) -> Iterator[tuple[Expression, Expression]]:
    if not isinstance(copy, Once):
        yield original, copy
        for pair in zip(original.children, copy.children, strict=True):
            yield from _pairs(*pair)


def _followed(value: Any, arguments: list[Followed]) -> Followed:
    """The value with its spans: its own, or else those of what it was made from."""
    if isinstance(value, Piece):
        return value, value.spans
    spans = _united(arguments)
    if isinstance(value, str):
        return Piece.of(value, spans), spans
    if isinstance(value, tuple) and arguments and isinstance(whole := arguments[0][0], Piece):
        value = tuple(_located(value, whole))
    if isinstance(value, tuple) and value and isinstance(value[0], Piece):
        spans = _united((x, getattr(x, "spans", ())) for x in value[:MOST_SPANS])
    return value, spans


def _located(items: tuple[Any, ...], whole: Piece) -> Iterator[Any]:
    """The items of a list that was cut from a text, each found after the one before it."""
    start = 0
    for item in items:
        if type(item) is str and (found := whole.find(item, start)) >= 0:
            start = found + len(item)
            item = whole[found:start] if whole.is_exact else Piece.of(item, whole.spans)
        yield item


def _united(arguments: Iterable[Followed]) -> tuple[Span, ...]:
    united: list[Span] = []
    for span in sorted({span for _, spans in arguments for span in spans}):
        if united and united[-1].cell == span.cell and span.start <= united[-1].end:
            united[-1] = united[-1]._replace(end=max(span.end, united[-1].end))
        else:
            united.append(span)
    return tuple(united[:MOST_SPANS])

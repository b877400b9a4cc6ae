"""What a lambda can see at each item of a list, and what a condition can see on each row."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from cdlang.learning.rules.lists.bank import Bank, Term
from cdlang.learning.rules.lists.lambdas.formulas import Atom, Formulas
from cdlang.learning.rules.lists.lambdas.predicates import Predicates
from cdlang.learning.rules.lists.programs import (
    ITEM,
    NUMBER,
    NUMBERS,
    POSITION,
    TEXT,
    Kind,
    applied,
    constant,
    list_kind,
    priced,
)
from cdlang.learning.rules.lists.running import on_each
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import Call, Literal, Variable
from cdlang.models.rules.operators import arithmetic, lists, logic, summaries, text
from cdlang.models.rules.signs import opposite

DEAREST_ATOM = 30
USUAL_POINTS = 64
"""With more points than this there are fewer formulas, so that the work stays the same."""
MOST_FORMULAS = 70_000
MOST_MARKS = 8
USUAL_SUBJECTS: dict[Function, int] = {
    lists.list_length: -9,
    lists.first_item: -3,
    lists.last_item: -3,
    lists.item: -7,
}
UNUSUAL_SUBJECT = 4
UNUSUAL_TEST = 9
BESIDE = -12
"""For the item at the same position of another list, which is written as a mere name in `zip`."""


class Points:
    """Formulas and tests over the same atoms. Atoms that lack a value somewhere are left out."""

    def __init__(
        self, bank: Bank, numbers: Sequence[Atom], tests: Sequence[Atom], size: int, fractions: bool
    ) -> None:
        self.size = size
        self._tests = [atom for atom in tests if None not in atom[1]]
        atoms = [atom for atom in numbers if None not in atom[1]]
        count = len(atoms[0][1])
        bank.work.spend(100 + (len(numbers) + len(tests)) * (5 + count // 4))
        self._afforded = min(size, MOST_FORMULAS) * USUAL_POINTS // max(USUAL_POINTS, count)
        self.formulas = Formulas(atoms, self._afforded, fractions, bank.work)

    @cached_property
    def predicates(self) -> Predicates:
        return Predicates(self.formulas, self._tests, 1000 + 2 * self._afforded)


def at_rows(bank: Bank, rows: Sequence[int], size: int, fractions: bool) -> Points:
    terms = [x for x in bank.shelves[NUMBER].terms[: 40 + size // 12] if not _is_negative(x)]
    return Points(bank, [_on(rows, term) for term in terms], (), size, fractions)


def conditions_on(bank: Bank, rows: Sequence[int]) -> Predicates:
    """A few rows can be parted in few ways, and many tests do it by chance. So these are priced
    by what people ask about a list: its length above all, and then how its items compare."""
    tests = []
    for item in NUMBER, TEXT:
        own = [_on(rows, term) for term in bank.shelves[list_kind(item)].terms[:12]]
        for items in own[:1]:
            others = [_on(rows, term) for term in _cheapest(bank, item, 8)]
            tests += [_apply(summaries.contains_item, items, other) for other in others]
            tests += [_apply(logic.equal, items, other) for other in own[1:]]
    tests = [_repriced(atom, UNUSUAL_TEST) for atom in tests if None not in atom[1]]
    numbers = [_on(rows, term) for term in _cheapest(bank, NUMBER, 40)]
    numbers = [_in_condition(atom) for atom in numbers if None not in atom[1]]
    bank.work.spend(500)
    return Predicates(Formulas(numbers, 0, False, bank.work), tests, 3000, UNUSUAL_TEST)


def _in_condition(atom: Atom) -> Atom:
    match atom[0].expression:
        case Call(operator, (Variable(),)) if operator.function in USUAL_SUBJECTS:
            return _repriced(atom, USUAL_SUBJECTS[operator.function])
        case Call(operator, (Variable(), Literal(position))) if operator.function is lists.item:
            return _repriced(atom, USUAL_SUBJECTS[lists.item] if position in (2, 3) else -3)
    return _repriced(atom, UNUSUAL_SUBJECT)


def _repriced(atom: Atom, change: int) -> Atom:
    return atom[0]._replace(cost=atom[0].cost + change), atom[1]


def _on(rows: Sequence[int], term: Term) -> Atom:
    return term.program, [term.values[row] for row in rows]


def _is_negative(term: Term) -> bool:
    """Negative constants are in the bank to be positions. In arithmetic they only confuse."""
    return term.is_constant and not isinstance(term.values[0], str) and term.values[0] < 0


def at_items(
    bank: Bank, source: Term, item: Kind, rows: Sequence[int], size: int, fractions: bool
) -> Points:
    own = [source.values[row] for row in rows]
    row_of = [row for row, items in zip(rows, own, strict=True) for _ in items]

    spread = partial(_on, row_of)
    here: Atom = priced(ITEM), [each for items in own for each in items]
    position: Atom = priced(POSITION), [at + 1 for items in own for at in range(len(items))]
    numbers = [here] * (item == NUMBER)
    numbers += [position, *map(spread, _cheapest(bank, NUMBER, 22 + size // 400))]
    tests = []
    for items in map(spread, dict.fromkeys([source, *bank.shelves[list_kind(item)].terms[:2]])):
        numbers.append(_apply(summaries.count_item, items, here))
        tests.append(_apply(summaries.contains_item, items, here))
    in_order = dict(zip(rows, on_each(summaries.sort_items, own), strict=True))
    ranked = applied(summaries.sort_items, source.program), [in_order[row] for row in row_of]
    numbers += [_apply(summaries.position_of_item, x, here) for x in (spread(source), ranked)]
    for other in _beside(bank, source, rows, 2 + size // 1000):
        beside = _apply(lists.item, spread(other), position)
        numbers.append(_repriced(beside, max(BESIDE, 4 - beside[0].cost)))
    if item == NUMBER:
        digits = _apply(arithmetic.digits_of_number, here)
        backward = _apply(lists.reverse_items, digits)
        numbers += [
            _apply(summaries.sum_items, digits),
            _repriced(_apply(lists.first_item, digits), UNUSUAL_SUBJECT),
        ]
        numbers += [_apply(lists.list_length, digits), _apply(arithmetic.from_digits, backward)]
        for items in map(spread, bank.shelves[NUMBERS].terms[:1]):
            numbers.append(_apply(lists.item, items, here))
    else:
        numbers.append(_apply(text.text_length, here))
        tests += _tests_of_text(here, list(map(spread, _cheapest(bank, TEXT, 12))))
    return Points(bank, sorted(numbers, key=lambda atom: atom[0].cost), tests, size, fractions)


def _cheapest(bank: Bank, kind: Kind, count: int) -> list[Term]:
    """Every constant, and so many other terms."""
    terms = [term for term in bank.shelves[kind].terms[: 8 * count] if term.cost <= DEAREST_ATOM]
    varying = [term for term in terms if not term.is_constant]
    return [x for x in terms if x.is_constant and not _is_negative(x)] + varying[:count]


def _beside(bank: Bank, source: Term, rows: Sequence[int], count: int) -> list[Term]:
    """Other lists of numbers that have an item wherever the source has one."""
    return [
        term
        for term in bank.shelves[NUMBERS].terms[: 12 * count]
        if term is not source
        and all(len(term.values[row] or ()) == len(source.values[row]) for row in rows)
    ][:count]


def _tests_of_text(here: Atom, others: Sequence[Atom]) -> Iterator[Atom]:
    for other in others:
        yield from (_apply(test, here, other) for test in (logic.equal, logic.unequal))
    signs = sorted({each for word in here[1] for each in word if not each.isalnum()})
    for mark in (*signs[:MOST_MARKS], "{digit}", "{capital}"):
        for test in text.contains_mark, text.starts_with, text.ends_with:
            found = _apply(test, here, (constant(mark), [mark] * len(here[1])))
            found = priced(found[0].expression), found[1]
            yield from (found, _apply(opposite, found))


def _apply(function: Function, *atoms: Atom) -> Atom:
    programs, columns = zip(*atoms, strict=True)
    return applied(function, *programs), on_each(function, *columns)

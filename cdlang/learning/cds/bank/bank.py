"""The bank: every pointer, word and test that cheap programs compute, each kept once.

Items are built bottom-up in order of price and compared by what they give on the examples, so the
many programs that reach the same positions cost one entry. A CD is an answer or a filter together
with the items behind it.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank import kernel as k
from cdlang.learning.cds.bank.cycles import (
    Form,
    carrying_forms,
    pairing_forms,
    seeking_forms,
    write_cycle,
    write_move,
)
from cdlang.learning.cds.bank.usage import (
    PRICE,
    PRICE_BITS,
    RANK,
    TALLY_BITS,
    headroom,
    pack,
    tally_of,
)
from cdlang.learning.cds.compiled import Array, rows_of
from cdlang.learning.cds.tapes import MAX_ROWS, Origin, Tapes, kind_number
from cdlang.learning.cds.task import Task
from cdlang.learning.costs import Costs
from cdlang.learning.settings import Capacities
from cdlang.models.cd.program import Assign, Compare, Require, Statement, Step, Variable
from cdlang.models.words import Kind

MEMORY_CAP = 250 * 2**20
"""For items. While they move to a larger array, there are two copies."""
ROUND = 8
SHORT_ROUNDS_FROM = 1_000_000
BATCH = 1 << 16
SHARED_BATCH = 1 << 12
"""The fewest combinations that are worth handing to threads."""
NOTHING = 0
"""The item that stands for the missing operand of a one-operand production."""
MEMORY_REBATE = 24
CHAIN_REBATE = 4
RARITY = 6
INNER_DELAY = 4
MOST_CONSTANTS = 200
INNER_WORDS = 6
"""How many of the commonest words an inner cycle or a fence may name."""


@dataclass(frozen=True, slots=True)
class Grammar:
    """What a search may build, and at what cost."""

    costs: Costs
    prices: Costs
    capacities: Capacities
    support: int
    """The fewest examples on which anything worth keeping is defined."""
    kinds: Sequence[Kind]
    counts_nodes: bool
    thrifty: bool
    """Whether to skip cycles that the examples give no reason for."""
    slack: int = 0
    """How much dearer than the best a derivation may be, if probes tell the two apart."""
    focus: int = -1
    """The rows that count toward support."""

    @classmethod
    def of(cls, task: Task, slack: int = 0) -> "Grammar":
        thrifty = task.support > 1 and not slack
        return cls(
            task.costs,
            task.bits,
            task.capacities,
            task.support,
            task.kinds,
            task.counts_nodes,
            thrifty,
            slack,
        )


@dataclass(slots=True)
class _Production:
    operation: int
    sort: int
    lefts: tuple[int, ...]
    right: int | None
    forms: range
    lead: int
    """How far it runs ahead of the limit: far where it is quick to try and rarely gives news."""
    limit: int = -1
    count: int = 0


class Bank:
    def __init__(self, tapes: Tapes, grammar: Grammar) -> None:
        self.tapes = tapes
        self.grammar = grammar
        self.items = np.zeros(1 << 10, k.ITEM)
        self.vectors = np.zeros((len(self.items), tapes.height), np.int32)
        self.slots = np.zeros(2 * len(self.items), np.int32)
        self.count = 1
        self.limit = 0
        self.full = False
        self.items[NOTHING]["sort"], self.items[NOTHING]["defined"] = k.RETIRED, tapes.all_examples
        self._item_bytes = k.ITEM.itemsize + self.vectors[0].nbytes + 2 * self.slots.itemsize
        self.origins: dict[int, Origin] = {}
        self.forms: list[Form] = []
        self._priced: list[tuple[Form, int, int]] = []
        self._rules = self._make_rules()
        self.vectors[NOTHING] = 1
        self._due = np.empty((BATCH, 3), np.int32)
        self._seed()
        self._productions = list(self._plan())
        self._priced_forms = np.array(self._priced, k.PRICED_FORM)

    def grow(self, ceiling: int, budget: Budget) -> None:
        """Raises the limit on prices, and adds all that falls due and costs at most `ceiling`."""
        limit = self.limit = self.limit + (
            ROUND if budget.spent < SHORT_ROUNDS_FROM else ROUND // 2
        )
        for production in self._productions:
            before = self.count
            for due in self._list_due(production, limit + production.lead):
                self.full = (self.count + len(due)) * self._item_bytes > MEMORY_CAP
                if self.full:
                    return
                budget.spend(self._combine(production, due, ceiling))
            production.limit, production.count = limit + production.lead, before

    def of_sort(self, sort: int, limit: int = PRICE) -> Array:
        """The items of a sort up to a price, cheapest first."""
        stored = self.items[: self.count]
        found = np.flatnonzero(stored["sort"] == sort)
        prices = self.prices(found).astype(np.int16)
        order = np.argsort(prices, kind="stable")
        return found[order[: np.count_nonzero(prices <= limit)]].astype(np.int32)

    def prices(self, items: Array) -> Array:
        prices: Array = self.items["tally"][items] & PRICE
        return prices

    def costs(self, items: Array | int) -> Array:
        costs: Array = (self.items["tally"][items] & RANK) >> PRICE_BITS
        return costs

    def _make_rules(self) -> Array:
        grammar = self.grammar
        examples = (grammar.focus & self.tapes.all_examples).bit_count()
        rules = np.zeros(1, k.RULES)
        rules["support"], rules["headroom"] = grammar.support, headroom(grammar.capacities)
        rules["thrifty"] = grammar.thrifty
        rules["focus"] = grammar.focus
        rules["slack"] = grammar.slack << PRICE_BITS
        rules["second_variable"] = self._tally([Assign(_A, _B, 1)])
        rules["chain_rebate"] = CHAIN_REBATE
        rules["rarity"][0, 1 : examples + 1] = RARITY * np.log2(
            examples / np.arange(1, examples + 1)
        )
        rules["weights"] = _WEIGHTS
        return rules

    def _seed(self) -> None:
        tapes, costs, prices = self.tapes, self.grammar.costs, self.grammar.prices
        memories = [origin.memory for origin in tapes.origins if origin.memory]
        likeliest = min([MEMORY_REBATE, *(prices.memories.get(memory, 0) for memory in memories)])
        for index, origin in enumerate(tapes.origins):
            item = self._add_seed(_FORWARD if origin.step > 0 else _BACKWARD, origin.positions, 0)
            self.origins[item] = origin
            if origin.memory:
                # Using a memory is dear, but waiting for the likeliest one would only waste work.
                price = prices.memories.get(origin.memory, 0) - likeliest
                tally = pack(price, costs.memories.get(origin.memory, 0), memories=1)
                stored = self.items[item]
                stored["tally"], stored["part_count"] = tally, 1
                stored["parts"][0] = index // 2 << TALLY_BITS | tally
        for word in self._constants():
            tally = pack(prices.of_constant(word), costs.of_constant(word))
            self._add_seed(CONSTANT, tapes.ids[word], tally)
        for kind in map(kind_number, self.grammar.kinds):
            self._add_seed(CONSTANT, kind, pack(prices.kind, costs.kind))

    def _constants(self) -> list[str]:
        rows = rows_of(self.grammar.focus & self.tapes.all_examples)
        rows_with = Counter(
            word for row in rows for word in dict.fromkeys(self.tapes.questions[row])
        )
        common = rows_with.most_common(MOST_CONSTANTS)
        return [word for word, rows in common if rows >= self.grammar.support]

    def _add_seed(self, sort: int, vector: Array | int, tally: int) -> int:
        self.reserve(1)
        item, self.count = self.count, self.count + 1
        stored = self.items[item]
        stored["sort"], stored["tally"], stored["defined"] = sort, tally, self.tapes.all_examples
        stored["left"] = item
        self.vectors[item] = vector
        return item

    def _plan(self) -> Iterator[_Production]:
        words = self.tapes.words
        steps = self.grammar.capacities.steps
        inner = [self.tapes.ids[word] for word in self._constants()[:INNER_WORDS]]

        def assignments(*steps: Step) -> range:
            return self._add_forms((Form(step), [Assign(_A, _B, step)]) for step in steps)

        def cycles(forms: Iterable[Form]) -> range:
            return self._add_forms(
                ((form, [write_cycle(words, form, _A, _B)]) for form in forms), True
            )

        seeking, pairing = cycles(seeking_forms(steps, inner)), cycles(pairing_forms(steps))
        carrying = self._add_forms(
            (form, write_move(words, form, _A)) for form in carrying_forms(steps, inner)
        )
        requiring = self._add_forms([(Form(), [Require(Compare(_A, _B))])])
        free = self._add_forms([(Form(), [])])
        pointers, anything = (k.POINTER,), PRICE

        yield _Production(k.START, k.POINTER, (_FORWARD,), None, assignments(1), 0)
        yield _Production(k.START, k.POINTER, (_BACKWARD,), None, assignments(*steps[1:]), 0)
        yield _Production(k.CYCLE, k.POINTER, pointers, CONSTANT, seeking, 0)
        yield _Production(k.CYCLE, k.POINTER, pointers, k.WORD, seeking, 0)
        yield _Production(k.CYCLE, k.POINTER, pointers, k.POINTER, pairing, 0)
        yield _Production(k.CYCLE, k.LAPS, pointers, CONSTANT, seeking, -10)
        yield _Production(k.CYCLE, k.LAPS, pointers, k.WORD, seeking, -10)
        yield _Production(k.CYCLE, k.LAPS, pointers, k.POINTER, pairing, -10)
        yield _Production(k.CARRY, k.POINTER, pointers, k.LAPS, carrying, 5)
        yield _Production(k.STEP, k.POINTER, pointers, None, assignments(*steps), 5)
        yield _Production(k.READ, k.WORD, pointers, None, free, 0)
        yield _Production(k.DEFINED, k.FILTER, pointers, None, free, anything)
        yield _Production(k.GIVE, k.ANSWER, pointers, None, free, anything)
        yield _Production(k.REQUIRE, k.FILTER, (k.WORD,), CONSTANT, requiring, 5)
        yield _Production(k.REQUIRE, k.FILTER, (k.WORD,), k.WORD, requiring, 5)
        yield _Production(k.RESTRICT, k.FILTER, (k.FILTER,), k.FILTER, free, 0)
        yield _Production(k.RESTRICT, k.ANSWER, (k.ANSWER,), k.FILTER, free, 0)

    def _add_forms(
        self, written: Iterable[tuple[Form, Sequence[Statement]]], drives: bool = False
    ) -> range:
        first = len(self.forms)
        for form, statements in written:
            # Moving before the test saves a node, and reaches nothing that a step would not.
            folded = (form.early and not (form.scan and drives)) + form.partner_early
            if folded and not self.grammar.counts_nodes:
                continue
            delay = folded * self.grammar.prices.assign + INNER_DELAY * bool(
                form.scan or form.fence
            )
            self._priced.append((form, self._tally(statements) + delay, len(self.forms)))
            self.forms.append(form)
        return range(first, len(self.forms))

    def _tally(self, statements: Sequence[Statement]) -> int:
        return tally_of(statements, self.grammar.prices, self.grammar.costs)

    def _list_due(self, production: _Production, limit: int) -> Iterator[Array]:
        lefts = self.of_sort(production.lefts[0], limit)
        if not len(lefts):
            return
        ranges = np.zeros((len(lefts), 2, 2), np.int64)
        if production.right is None:
            rights = np.array([NOTHING], np.int32)
            ranges[:, 0, 1] = 1
        else:
            rights = self.of_sort(production.right, limit)
            roots = self.items["root"]
            by_root = rights[np.argsort(roots[rights], kind="stable")]
            by_root = by_root[np.count_nonzero(roots[rights] == 0) :]
            ranges[:, 0, 1] = len(rights)
            ranges[:, 1] = len(rights) + np.searchsorted(
                roots[by_root], roots[lefts, None] + (0, 1)
            )
            rights = np.concatenate([rights, by_root])
        forms = production.forms
        window = np.array([forms.start, forms.stop, limit, production.limit, production.count])
        cursor = np.zeros(3, np.int64)
        runs = ranges.reshape(-1, 2)
        while count := k.list_due(
            self.items, self._priced_forms, lefts, rights, runs, window, cursor, self._due
        ):
            yield self._due[:count]

    def _combine(self, production: _Production, due: Array, ceiling: int) -> int:
        tapes, rules = self.tapes, self._rules
        rules["operation"], rules["sort"], rules["ceiling"] = (
            production.operation,
            production.sort,
            ceiling,
        )

        def run(some: Array, count: int) -> tuple[int, int]:
            stored = self.items, self.vectors, self.slots, self._priced_forms
            rows = tapes.text, tapes.kinds, tapes.answers
            scratch = np.empty(tapes.height, np.int32), np.empty(2 * k.MAX_PARTS + 1, np.int64)
            return k.combine(*stored, *rows, some, rules, count, *scratch)

        if len(due) < SHARED_BATCH:
            self.reserve(len(due))
            self.count, work = run(due, self.count)
            return work
        shares = np.array_split(due, len(due) * 2 // SHARED_BATCH)
        screened = list(_threads().map(run, shares, [0] * len(shares)))
        promising = np.concatenate(
            [share[:kept] for share, (kept, _) in zip(shares, screened, strict=True)]
        )
        self.reserve(len(promising))
        self.count, _ = run(promising, self.count)
        return sum(work for _, work in screened)

    def reserve(self, more: int) -> None:
        size = len(self.items)
        while size < self.count + more:
            size *= 2
        if size == len(self.items):
            return
        items, vectors, slots = self.items, self.vectors, self.slots
        self.items = np.zeros(size, k.ITEM)
        self.items[: self.count].view(np.uint8)[:] = items[: self.count].view(np.uint8)
        self.vectors = np.empty((size, self.tapes.height), np.int32)
        self.vectors[: self.count] = vectors[: self.count]
        self.slots = np.zeros(2 * size, np.int32)
        k.refill_slots(self.items, slots, self.slots)


_FORWARD, _BACKWARD, CONSTANT = range(k.RETIRED + 1, k.RETIRED + 4)
_WEIGHTS = np.random.default_rng(0).integers(2**63, size=MAX_ROWS)
_A, _B = Variable("a"), Variable("b")


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(8, os.cpu_count() or 1), thread_name_prefix="learn")

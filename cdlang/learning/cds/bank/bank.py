"""The bank: every pointer, word and test that cheap programs compute, each kept once.

This is bottom-up enumeration with observational equivalence. Items are built level by level and
compared by what they give on the examples, so the many programs that reach the same positions
cost one entry. A CD is an answer or a filter together with the items behind it.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank import enumeration
from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.combining import refill_slots
from cdlang.learning.cds.bank.cycles import Movement
from cdlang.learning.cds.bank.grammar import Grammar
from cdlang.learning.cds.bank.lookahead import windows_of
from cdlang.learning.cds.bank.usage import LEVEL, LEVEL_BITS, RANK, USAGE_BITS, headroom, pack
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.lexicon import kind_number
from cdlang.learning.cds.masks import WEIGHTS, rows_of
from cdlang.learning.cds.tapes import MAX_ROWS, Origin, Tapes

MEMORY_CAP = 250 * 2**20
"""For items. While they move to a larger array, there are two copies."""
FIRST_ROOM = 1 << 12
SLICE = 1 << 22
"""Work between two looks at the clock."""
ROUND = 8
SHORT_ROUNDS_FROM = 1_000_000
"""The work from which a round rises by half as many levels, so that it overshoots less."""
MEMORY_REBATE = 24
"""Using a memory is dear, but waiting for the likeliest one would only waste work."""
CHAIN_REBATE, RARITY = 4, 6
"""See `items.CONFIG`."""
MOST_CONSTANTS = 200
INNER_WORDS = 6
"""How many of the commonest words an inner cycle or a fence may name."""


class Recipe(NamedTuple):
    operation: int
    left: int
    right: int
    form: int


class Bank:
    def __init__(self, tapes: Tapes, grammar: Grammar) -> None:
        self.tapes = tapes
        self.grammar = grammar
        self.items = np.empty(FIRST_ROOM, k.ITEM)
        self.vectors = np.empty((FIRST_ROOM, tapes.height), np.int32)
        self._parts = np.empty((FIRST_ROOM, k.MAX_PARTS + 1), np.int64)
        self._slots = np.zeros(2 * FIRST_ROOM, np.int32)
        self._lists = np.zeros((enumeration.LISTS, FIRST_ROOM), np.int32)
        self._windows = windows_of(tapes.text)
        self._cursor = np.zeros(1, enumeration.CURSOR)
        self._config = self._make_config()
        self._recipes: dict[int, Recipe] = {}
        self.level = 0
        self.full = False
        self.origins: dict[int, Origin] = {}
        constants = self._constants()
        self._seed(constants)
        inner = [tapes.ids[word] for word in constants[:INNER_WORDS]]
        usages = [self._usage_of(word) for word in constants[:INNER_WORDS]]
        self._productions, self._forms = grammar.productions(inner, usages)

    @property
    def count(self) -> int:
        return int(self._config["count"][0])

    @property
    def verdicts(self) -> Array:
        """The filters and answers, retired or not."""
        return self._lists[enumeration.VERDICTS, : self._cursor["verdicts"][0]]

    def grow(self, ceiling: int, budget: Budget) -> None:
        """Raises the level, and adds all that falls due and costs at most `ceiling`."""
        self.level += ROUND if budget.spent < SHORT_ROUNDS_FROM else ROUND // 2
        tapes, config, cursor = self.tapes, self._config, self._cursor
        config["ceiling"], cursor["level"], cursor["production"] = ceiling, self.level, 0
        while not self.full:
            config["work"] = 0
            finished = enumeration.run_round(
                *(self.items, self.vectors, self._parts, self._slots, self._lists),
                *(self._forms, self._productions, tapes.text, tapes.kinds, tapes.answers),
                *(self._windows, config, cursor, SLICE),
            )
            budget.spend(int(config["work"][0]))
            if finished:
                return
            self._make_room(self.count + int(cursor["rights"][0]) + 1)

    def of_sort(self, sort: int, level: int = LEVEL) -> Array:
        """The items of a sort up to a level, lowest first."""
        found = np.flatnonzero(self.items["sort"][: self.count] == sort).astype(np.int32)
        levels = self.levels(found)
        low = levels <= level
        return found[low][np.argsort(levels[low], kind="stable")]

    def levels(self, items: Array) -> Array:
        levels: Array = self.items["usage"][items] & LEVEL
        return levels

    def costs(self, items: Array) -> Array:
        costs: Array = (self.items["usage"][items] & RANK) >> LEVEL_BITS
        return costs

    def recipe(self, item: int) -> Recipe:
        if item not in self._recipes:
            stored = self.items[item]
            self._recipes[item] = Recipe(*[int(stored[field]) for field in Recipe._fields])
        return self._recipes[item]

    def form(self, number: int) -> Movement:
        return Movement(*self._forms["how"][number].tolist())

    def _make_config(self) -> Array:
        grammar = self.grammar
        examples = (grammar.focus & self.tapes.all_examples).bit_count()
        config = np.zeros(1, k.CONFIG)
        config["support"], config["headroom"] = grammar.support, headroom(grammar.capacities)
        config["thrifty"], config["focus"] = grammar.thrifty, grammar.focus
        config["slack"] = grammar.slack << LEVEL_BITS
        config["second_variable"], config["chain_rebate"] = grammar.second_variable, CHAIN_REBATE
        rarity = RARITY * np.log2(examples / np.arange(1, examples + 1))
        config["rarity"][0, 1 : examples + 1] = rarity
        config["still_to_pay"][0, [k.LAPS, k.WORD]] = grammar.costs.move, grammar.costs.test
        config["weights"] = WEIGHTS[:MAX_ROWS].view(np.int64)
        return config

    def _seed(self, constants: list[str]) -> None:
        """Stores `NOTHING`, the boundaries of the tapes, and the constants."""
        tapes, costs, levels = self.tapes, self.grammar.costs, self.grammar.levels
        memories = [origin.memory for origin in tapes.origins if origin.memory]
        rebate = min([MEMORY_REBATE, *(levels.memories.get(memory, 0) for memory in memories)])
        seeds: list[tuple[int, Array | int, int, int]] = [(k.RETIRED, 1, 0, 0)]
        for index, origin in enumerate(tapes.origins):
            self.origins[len(seeds)] = origin
            usage = part = 0
            if memory := origin.memory:
                level = levels.memories.get(memory, 0) - rebate
                usage = pack(level, costs.memories.get(memory, 0), memories=1)
                part = index // 2 << USAGE_BITS | usage
            sort = k.TAPE_START if origin.step > 0 else k.TAPE_END
            seeds.append((sort, origin.positions, usage, part))
        seeds += ((k.CONSTANT, tapes.ids[word], self._usage_of(word), 0) for word in constants)
        usage = pack(levels.kind, costs.kind)
        seeds += ((k.CONSTANT, kind_number(kind), usage, 0) for kind in self.grammar.kinds)

        self._make_room(len(seeds) + 1)
        self._config["count"] = len(seeds)
        stored = self.items[: len(seeds)]
        stored.view(np.uint8)[:] = 0
        stored["sort"], vectors, stored["usage"], parts = zip(*seeds, strict=True)
        self._parts[: len(seeds), 0], stored["part_count"] = parts, np.not_equal(parts, 0)
        stored["defined"], stored["left"] = tapes.all_examples, np.arange(len(seeds))
        for item, vector in enumerate(vectors):
            self.vectors[item] = vector

    def _constants(self) -> list[str]:
        rows = rows_of(self.grammar.focus & self.tapes.all_examples)
        rows_with = Counter(
            word for row in rows for word in dict.fromkeys(self.tapes.questions[row])
        )
        common = rows_with.most_common(MOST_CONSTANTS)
        return [word for word, rows in common if rows >= self.grammar.support]

    def _usage_of(self, word: str) -> int:
        return pack(self.grammar.levels.of_constant(word), self.grammar.costs.of_constant(word))

    def _make_room(self, needed: int) -> None:
        size, count = len(self.items), self.count
        if needed <= size:
            return
        while size < needed:
            size *= 4 if size < 1 << 16 else 2
        stored = self.items, self.vectors, self._parts
        each = sum(array[0].nbytes for array in stored) + 4 * (2 + enumeration.LISTS)
        if size * each > MEMORY_CAP:
            self.full = True
            return
        self.items, self.vectors, self._parts = (_longer(array, count, size) for array in stored)
        lists, self._lists = self._lists, np.zeros((enumeration.LISTS, size), np.int32)
        self._lists[:, :count] = lists[:, :count]
        slots, self._slots = self._slots, np.zeros(2 * size, np.int32)
        refill_slots(self.items, slots, self._slots)


def _longer(array: Array, count: int, size: int) -> Array:
    longer = np.empty((size, *array.shape[1:]), array.dtype)
    longer[:count].view(np.uint8)[:] = array[:count].view(np.uint8)
    return longer

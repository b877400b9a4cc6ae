"""What a list repeats for each of its items, read off the end of an answer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cdlang.learning.costs import Costs
from cdlang.models.words import Words

LONGEST = 6
REACH = 2
DISTANCES = sorted(range(-REACH, REACH + 1), key=lambda distance: (abs(distance), -distance))
ITEMS_READ = 3
OFF_THE_RUN = ("",) * REACH

Slot = str | int
"""A constant, or the word so many places after the chosen one."""


class Pattern(NamedTuple):
    item: tuple[Slot, ...]
    joint: Words = ()
    """What stands between two items."""

    @property
    def slots(self) -> tuple[Slot, ...]:
        return self.item + self.joint

    @property
    def looks_back(self) -> bool:
        return any(isinstance(slot, int) and slot < 0 for slot in self.item)

    def spell(self, run: Words, chosen: Sequence[int]) -> Words:
        padded, slots = run + OFF_THE_RUN, self.slots  # a negative index wraps into the padding
        words = [x if isinstance(x, str) else padded[at + x] for at in chosen for x in slots]
        return tuple(words[: len(words) - len(self.joint)])

    def cost(self, costs: Costs) -> int:
        """Beyond that of writing the chosen word itself."""
        return costs.cd * (len(self.slots) - 1) + sum(
            costs.constant_answer if isinstance(slot, str) else costs.move * abs(slot)
            for slot in self.slots
        )


ITSELF = Pattern((0,))


def patterns_in(answer: Words, run: Words, chosen: Sequence[int]) -> Sequence[Pattern]:
    """The patterns, other than `ITSELF`, that the last few chosen words of a run fit."""
    if not 2 <= len(chosen) <= len(answer):
        return ()
    padded = OFF_THE_RUN + run + OFF_THE_RUN
    return _fitting(answer, tuple(padded[at : at + 2 * REACH + 1] for at in chosen[-ITEMS_READ:]))


@lru_cache(1024)
def _fitting(answer: Words, windows: tuple[Words, ...]) -> list[Pattern]:
    around = dict(zip(range(-REACH, REACH + 1), zip(*windows, strict=True), strict=True))
    copies = {around[distance]: distance for distance in reversed(DISTANCES)}
    found = []
    for period in range(1, LONGEST + 1):
        for joint in range(period):
            start = len(answer) + joint - period * len(windows)
            if start >= 0:
                columns = (answer[start + slot :: period] for slot in range(period))
                slots = tuple(_slots(columns, copies))
                if len(slots) == period and any(isinstance(slot, int) for slot in slots):
                    between = answer[start + period - joint : start + period]
                    found.append(Pattern(slots[: period - joint], between))
    return [pattern for pattern in found if pattern != ITSELF]


def _slots(columns: Iterator[Words], copies: dict[Words, int]) -> Iterator[Slot]:
    """What gives each column of words, up to the first that nothing does."""
    for column in columns:
        if copies.get(column) != 0 and len(set(column)) == 1:
            yield column[0]
        elif column in copies:
            yield copies[column]
        else:
            return

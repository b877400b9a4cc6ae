"""A coarser grammar for people to read, in which slots that take much the same take the same."""

from collections.abc import Iterable

from cdlang.validity.structure.grammar import Grammar, members
from cdlang.validity.structure.records import copied

ALIKE = 0.7
"""Two sets are alike if they have this share of their members in common."""


def merged(grammar: Grammar) -> Grammar:
    coarse = copied(grammar)
    rows = [slot.fillers for slot in grammar.slots.values() if slot.fillers.bit_count() > 1]
    unions = unions_of_alike(rows)
    for number, slot in grammar.slots.items():
        for filler in members(unions.get(slot.fillers, 0) & ~slot.fillers):
            coarse.settle(number, filler, True)
    return coarse


def unions_of_alike(sets: Iterable[int]) -> dict[int, int]:
    """For each set, the union of its group. The largest sets found the groups."""
    groups: dict[int, list[int]] = {}
    for bits in sorted(set(sets), key=lambda bits: (-bits.bit_count(), bits)):
        nearest = max(groups, key=lambda founder: _overlap(founder, bits), default=0)
        groups.setdefault(nearest if _overlap(nearest, bits) >= ALIKE else bits, []).append(bits)
    unions: dict[int, int] = {}
    for group in groups.values():
        union = 0
        for bits in group:
            union |= bits
        unions |= dict.fromkeys(group, union)
    return unions


def _overlap(first: int, second: int) -> float:
    return (first & second).bit_count() / max(1, (first | second).bit_count())

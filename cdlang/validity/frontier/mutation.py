"""Edits that turn a valid string into a neighbour. They know nothing of network or validator."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.outline import Span, kinds_of, outline, pairs_in
from cdlang.validity.frontier.replay import NOWHERE
from cdlang.validity.space import Space, from_numbers, to_numbers

TRIES = 8
FOCUS = 0.5
"""The share of edits that land beside a string's focus, if it has one."""
BY_PARTS = ("nest", "swap_part", "lend_part", "swap_pieces")
FIXED_PARTS = 0.25
"""Parts differ in length, so where it is fixed they are swapped this much less often."""
WEIGHTS = {
    **dict.fromkeys(("replace", "insert", "delete", "swap_part"), 2.0),
    **dict.fromkeys(("insert_two", "edit_twice", "bracket", "move", "cut", "splice"), 1.0),
    **dict.fromkeys(("nest", "lend_part", "swap_pieces"), 1.0),
}
"""The edits, each a method of `Mutator`, and how often each is used at first."""


class Mutator:
    def __init__(self, space: Space, rng: np.random.Generator) -> None:
        self.space = space
        self.rng = rng
        self.random = random.Random(int(rng.integers(2**63))).random
        self.shortest, self.longest = space.shortest, space.longest
        self.fixed = self.shortest == self.longest
        self.donors: Sequence[Coded] = ()
        self.valid: set[Coded] = set()
        self.symbols = from_numbers(np.arange(space.end))
        kinds = kinds_of(space.alphabet)
        self.outline = lru_cache(4096)(partial(outline, kinds=kinds))
        self.pairs = pairs_in(kinds)
        self.subject, self.focus = "", NOWHERE
        self.single_edits = (self.replace, self.insert, self.delete)
        self.weights: dict[Callable[[Coded], Coded], float] = {
            getattr(self, name): weight * (FIXED_PARTS if self.fixed and name in BY_PARTS else 1)
            for name, weight in WEIGHTS.items()
            if weight
        }
        self.edits = tuple(self.weights)

    def learn_from(self, valid: Sequence[Coded]) -> None:
        """Borrows pieces from these strings from now on, and favours the symbols that they lack."""
        self.donors = valid
        counts = np.bincount(to_numbers("".join(valid)), minlength=self.space.end)
        rarity = 1 / (counts + 1 + 0.02 * counts.mean())
        shares = 0.6 / self.space.end + 0.4 * rarity / rarity.sum()
        self.symbols = from_numbers(self.rng.choice(self.space.end, 4096, p=shares))

    def mutate(self, string: Coded, edit: int, focus: int = NOWHERE) -> Coded:
        self.subject, self.focus = string, focus
        for _ in range(1 if self.fixed else 3):
            mutant = self.edits[edit](string)
            if self.shortest <= len(mutant) <= self.longest and mutant != string:
                return mutant
        return self.fit(mutant)

    def fit(self, string: Coded) -> Coded:
        """Brings a string to an allowed length, disturbing it as little as it can."""
        excess = len(string) - self.longest
        if excess > 0:
            at = self._below(len(string) - excess + 1)
            return string[:at] + string[at + excess :]
        while (lack := self.shortest - len(string)) > 0:
            at = self._below(len(string))
            filler = string[at : at + lack] or self._symbol()
            string = string[:at] + filler + string[at:]
        return string

    def edit_once(self, string: Coded) -> Coded:
        """Replaces, inserts or deletes a symbol; only the first, if the length is fixed."""
        return self.single_edits[self._below(1 if self.fixed else 3)](string)

    def replace(self, string: Coded) -> Coded:
        at = self._spot(string, len(string))
        return string[:at] + self._symbol() + string[at + 1 :]

    def insert(self, string: Coded) -> Coded:
        at = self._gap(string)
        return string[:at] + self._symbol() + string[at:]

    def delete(self, string: Coded) -> Coded:
        at = self._spot(string, len(string))
        return string[:at] + string[at + 1 :]

    def insert_two(self, string: Coded) -> Coded:
        """Two symbols apart, as brackets and quotes come."""
        start, stop = sorted((self._gap(string), self._gap(string)))
        room = self._room(1)
        inside = string[start + room : max(stop - room, 0)]
        return string[:start] + self._symbol() + inside + self._symbol() + string[stop:]

    def edit_twice(self, string: Coded) -> Coded:
        return self.edit_once(self.edit_once(string))

    def nest(self, string: Coded) -> Coded:
        """Where a piece is a valid string by itself, another valid string may fit as well."""
        pieces = [self._span(string) for _ in range(TRIES)]
        start, stop = next((p for p in pieces if string[p[0] : p[1]] in self.valid), pieces[0])
        donor = self._donor()
        room = self.longest - len(string) + stop - start
        parts = (donor[first:last] for first, last in (self._span(donor) for _ in range(TRIES)))
        fitting = [part for part in (donor, *parts) if len(part) <= room and part in self.valid]
        return string[:start] + max(fitting, key=len, default=donor) + string[stop:]

    def move(self, string: Coded) -> Coded:
        start, stop = self._span(string)
        rest = string[:start] + string[stop:]
        at = self._gap(rest)
        return rest[:at] + string[start:stop] + rest[at:]

    def cut(self, string: Coded) -> Coded:
        if self.random() < 0.3:
            at = self._gap(string)
            return string[:at] if self.random() < 0.5 else string[at:]
        start, stop = self._span(string)
        return string[:start] + string[stop:]

    def splice(self, string: Coded) -> Coded:
        donor = self._donor()
        start, stop = self._span(donor)
        at = start if self.random() < 0.3 else self._gap(string)
        return string[:at] + donor[start:stop] + string[at + self._room(stop - start) :]

    def swap_part(self, string: Coded) -> Coded:
        donor = string if self.random() < 0.25 else self._donor()
        return _transplant(donor, self._part(donor), string, self._part(string))

    def lend_part(self, string: Coded) -> Coded:
        """Puts a part, or the whole, in place of another's part, which deepens any nesting."""
        host = self._donor()
        span = self._part(string) if self.random() < 0.7 else (0, len(string))
        return _transplant(string, span, host, self._part(host))

    def swap_pieces(self, string: Coded) -> Coded:
        donor = self._donor()
        span = self._pieces(string) if self.random() < 0.5 else self._part(string)
        return _transplant(donor, self._pieces(donor), string, span)

    def bracket(self, string: Coded) -> Coded:
        if not self.pairs:
            return string
        pair, room = self.pairs[self._below(len(self.pairs))], self._room(1)
        start, stop = self._part(string) if self.random() < 0.5 else self._pieces(string)
        inside = string[start + room : max(stop - room, 0)]
        return string[:start] + pair[0] + inside + pair[1] + string[stop:]

    def _part(self, string: Coded) -> Span:
        parts = self.outline(string).parts
        return parts[self._below(len(parts))]

    def _pieces(self, string: Coded) -> Span:
        """A run of neighbours at one depth, mostly short."""
        levels = self.outline(string).levels
        gaps = levels[self._below(len(levels))]
        size = min(int(len(gaps) ** self.random() + 0.5), len(gaps) - 1)
        first = self._below(len(gaps) - size)
        return gaps[first], gaps[first + size]

    def _below(self, bound: int) -> int:
        return int(self.random() * bound)

    def _spot(self, string: Coded, bound: int) -> int:
        if self.focus != NOWHERE and string is self.subject and self.random() < FOCUS:
            return max(0, min(self.focus - 2 + self._below(4), bound - 1))
        return int(self.random() * bound)

    def _symbol(self) -> Coded:
        return self.symbols[self._below(len(self.symbols))]

    def _donor(self) -> Coded:
        return self.donors[self._below(len(self.donors))]

    def _gap(self, string: Coded) -> int:
        """The two ends are chosen more often: every format treats them specially."""
        return min(max(self._spot(string, len(string) + 3) - 1, 0), len(string))

    def _span(self, string: Coded) -> tuple[int, int]:
        """Mostly short."""
        size = min(int((len(string) + 1) ** self.random()), len(string))
        start = self._spot(string, len(string) - size + 1)
        return start, start + size

    def _room(self, size: int) -> int:
        """How much new symbols overwrite: all that they need if the length is fixed."""
        return size if self.fixed or self.random() < 0.4 else 0


def _transplant(donor: Coded, piece: Span, host: Coded, place: Span) -> Coded:
    return host[: place[0]] + donor[piece[0] : piece[1]] + host[place[1] :]

"""Filling in the table of slots against fillers: what can stand where.

Each cell is one question: the slot's home, with the filler put in.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

from cdlang.validity.structure.explanation import is_fixed
from cdlang.validity.structure.grammar import ROOT, Lexemes, Place, as_set, members, spell
from cdlang.validity.structure.questions import Questioner, fresh_spelling

CELLS_TRIED = 3
"""Of a block of like slots and like fillers. If they agree, the rest is assumed to."""
CELLS_AT_ONCE = 256
ALIKE = 0.6
"""A slot is like another if it takes this share of the other's phrases, numbers and names."""
WRAPPINGS, WRAPPINGS_NEEDED = 6, 2

Cell = tuple[int, int]


class Substitutions:
    def __init__(self, questioner: Questioner, rng: random.Random) -> None:
        self.questioner = questioner
        self.grammar = questioner.grammar
        self.rng = rng
        self.dependent: dict[int, bool] = {}
        self._linked_up_to = max(self.grammar.slots)

    def fill_in(self) -> None:
        """Tries in each slot whatever has stood in the same place as one of its fillers."""
        self._find_links()
        while blocks := self._open_blocks():
            tried = [self.rng.sample(block, min(len(block), CELLS_TRIED)) for block in blocks]
            self._try([cell for cells in tried for cell in cells])
            disputed = []
            for block, cells in zip(blocks, tried, strict=True):
                verdicts = {bool(self.grammar.slots[slot].fillers >> f & 1) for slot, f in cells}
                rest = [cell for cell in block if cell not in cells]
                if len(verdicts) > 1:
                    disputed += rest
                    continue
                for slot, filler in rest:
                    self.grammar.settle(slot, filler, True in verdicts)
                    self.grammar.slots[slot].assumed |= 1 << filler
            self._try(disputed)

    def check_assumptions(self, most: int) -> None:
        cells = [(n, f) for n, slot in self.grammar.slots.items() for f in members(slot.assumed)]
        self._try(self.rng.sample(cells, min(most, len(cells))))
        self.fill_in()

    def spread_dependents(self) -> None:
        """Lets a filler that needs something elsewhere in the string stand wherever its like can.

        A column fits no test string that lacks its table, so the answers say nothing of where
        columns go. The network is left to learn which tables they need.
        """
        grammar = self.grammar
        general = ~grammar.family("keyword", "mark")
        can_depend = grammar.family("keyword") | as_set(list(grammar.phrases))
        for filler, (home, _) in grammar.homes.items():
            if self.dependent.get(filler) is False or not can_depend >> filler & 1:
                continue
            core = grammar.slots[home].fillers & general
            needed = max(3.0, ALIKE * core.bit_count())
            alike = as_set(
                [n for n, s in grammar.slots.items() if (s.fillers & core).bit_count() >= needed]
            )
            refusing = alike & ~grammar.holders[filler] & ~(1 << ROOT)
            if filler not in self.dependent:
                self._test_dependence(filler, refusing)
            if self.dependent.get(filler):
                for slot in members(refusing):
                    grammar.settle(slot, filler, True)
        words = as_set([n for n, yes in self.dependent.items() if yes]) & ~general
        for word in members(words):
            for other in members(grammar.slots[grammar.homes[word][0]].fillers & words):
                for slot in members(grammar.holders[word] & ~grammar.holders[other]):
                    grammar.settle(slot, other, True)

    def _find_links(self) -> None:
        """Marks the new slots whose names can only be changed together with another."""
        grammar, names = self.grammar, self.grammar.family("name")
        new = {n: slot for n, slot in grammar.slots.items() if n > self._linked_up_to}
        self._linked_up_to = max(grammar.slots)
        for number, slot in new.items():
            lexemes, name = slot.home.lexemes, slot.home.inside[0]
            if not names >> slot.default & 1 or [x.text for x in lexemes].count(name.text) < 2:
                continue
            other = name._replace(text=fresh_spelling(name.text, lexemes, grammar.characters))
            if not self.questioner.valid([grammar.splice(slot.home, (other,))])[0]:
                slot.linked = True
                twins = (
                    n for n, s in new.items() if s.linked and s.home.inside[0].text == name.text
                )
                if earlier := [n for n in twins if n < number and n not in grammar.naming]:
                    grammar.echo(number, earlier[-1])

    def _open_blocks(self) -> list[list[Cell]]:
        """The cells that are worth a question, grouped by what is known of slot and filler."""
        grammar = self.grammar
        mobile = as_set([filler for filler in grammar.homes if grammar.holders[filler]])
        marks = grammar.family("mark")
        rows = {slot.fillers for slot in grammar.slots.values()}
        numbers = {token.name: n for n, token in grammar.tokens.items() if not token.is_literal}
        needs = {
            n: as_set([numbers[name] for name in grammar.tokens[n].widens])
            for n in numbers.values()
        }
        wanted = {}
        for row in rows:
            siblings = as_set([n for n, narrower in needs.items() if row & narrower == narrower])
            for other in rows:
                if other & row:
                    siblings |= other & mobile
            wanted[row] = siblings
        blocks: dict[object, list[Cell]] = defaultdict(list)
        for number, slot in grammar.slots.items():
            unknown = wanted[slot.fillers] & ~slot.settled
            if slot.linked:
                unknown &= grammar.family("name")
            if not unknown or slot.default < 0:
                continue
            if marks >> slot.default & 1 and is_fixed(grammar, number):
                continue
            sort = (slot.fillers, slot.settled) if slot.settled.bit_count() > 12 else number
            for filler in members(unknown):
                blocks[sort, grammar.holders[filler] or -filler].append((number, filler))
        return list(blocks.values())

    def _try(self, cells: Sequence[Cell]) -> None:
        for start in range(0, len(cells), CELLS_AT_ONCE):
            chunk = cells[start : start + CELLS_AT_ONCE]
            covered = [cell for cell in chunk if self._is_covered(*cell)]
            asked = [cell for cell in chunk if cell not in covered]
            verdicts = self.questioner.fit([self._trial(*cell) for cell in asked]) + [False] * len(
                covered
            )
            for cell, fits in zip(asked + covered, verdicts, strict=True):
                self.grammar.settle(*cell, fits)

    def _is_covered(self, slot: int, filler: int) -> bool:
        """Free text takes nearly anything, which says nothing."""
        texts = self.grammar.slots[slot].fillers & self.grammar.family("text")
        if not texts or self.grammar.family("text") >> filler & 1:
            return False
        text = spell(self.questioner.specimen(filler))
        return any(self.grammar.tokens[n].pattern.fullmatch(text) for n in members(texts))

    def _trial(self, slot: int, filler: int) -> tuple[Place, Lexemes]:
        kept, inside = self.grammar.slots[slot], self.questioner.specimen(filler)
        if not kept.linked:
            return kept.home, inside
        name, other = kept.home.inside[0].text, inside[0].text
        lexemes = tuple(x._replace(text=other) if x.text == name else x for x in kept.home.lexemes)
        return kept.home._replace(lexemes=lexemes), inside

    def _test_dependence(self, filler: int, refusing: int) -> None:
        """At its own home, wraps it in phrases that refused it at theirs."""
        home, place = self.grammar.homes[filler]
        at_home = self.grammar.slots[home].fillers
        slots = [n for n in members(refusing) if n and at_home >> self.grammar.slots[n].phrase & 1]
        # At the edge of a phrase, another phrase would pass by accident.
        slots = [n for n in slots if self.grammar.is_enclosed(n) or filler in self.grammar.tokens]
        if len(slots) >= WRAPPINGS_NEEDED:
            slots = self.rng.sample(slots, min(len(slots), WRAPPINGS))
            verdicts = self.questioner.fit(
                [(place, self.questioner.nested(slot, place.inside)) for slot in slots]
            )
            self.dependent[filler] = 2 * sum(verdicts) >= len(slots)

"""How inference asks the checker: in plain text, and within its share of the budget."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.oracle import Oracle
from cdlang.validity.space import Bools, Space
from cdlang.validity.structure.grammar import Grammar, Lexeme, Lexemes, Place, spell
from cdlang.validity.structure.parser import Parser
from cdlang.validity.structure.tokens import is_word


class OutOfCalls(Exception):
    """The budget or the time is up. Whatever step it stops leaves the grammar usable."""


class Ask:
    """Says whether texts are valid. One that is outside the alphabet or the lengths is not."""

    def __init__(
        self, oracle: Oracle, space: Space, keep: Callable[[list[Coded], Bools], None]
    ) -> None:
        self.oracle = oracle
        self.space = space
        self.keep = keep
        """Is given every new verdict."""
        self.share = 1.0
        """How much of the budget may be used. Past it, a question raises `OutOfCalls`."""
        self._known: dict[str, bool] = {}

    @property
    def left(self) -> int:
        allowed = self.share * self.oracle.budget - self.oracle.tally.calls
        return int(max(0, min(allowed, self.oracle.room)))

    def __call__(self, texts: Sequence[str]) -> list[bool]:
        if self.oracle.halted:
            raise OutOfCalls
        new = {}
        for text in texts:
            if text not in self._known:
                coded = self.space.alphabet.encode(text)
                if coded is None or len(coded) not in self.space.lengths:
                    self._known[text] = False
                else:
                    new[text] = coded
        if new:
            self._ask(new)
        return [self._known[text] for text in texts]

    def _ask(self, new: dict[str, Coded]) -> None:
        strings = list(new.values())
        unseen = self.oracle.unseen(strings)
        if len(unseen) > self.left:
            raise OutOfCalls
        verdicts = self.oracle.ask(strings)
        answered = [row for row in unseen if verdicts[row] != UNKNOWN]
        self.keep([strings[row] for row in answered], verdicts[answered] == 1)
        if np.any(verdicts == UNKNOWN):
            raise OutOfCalls
        self._known.update(zip(new, (verdicts == 1).tolist(), strict=True))


class Questioner:
    """What every step of inference works with: the grammar so far, its parser and the checker."""

    def __init__(self, grammar: Grammar, ask: Ask) -> None:
        self.grammar = grammar
        self.ask = ask
        self.neighbours: set[tuple[int | str, int | str]] = set()
        """The tokens that have stood side by side in a valid string."""
        self._parser = Parser(grammar)

    @property
    def parser(self) -> Parser:
        if self._parser.version != self.grammar.version:
            self._parser = Parser(self.grammar)
        return self._parser

    def valid(self, strings: Sequence[Lexemes]) -> list[bool]:
        """A string whose tokens would run together is another string, so it does not count."""
        rows = [row for row, lexemes in enumerate(strings) if self._keeps_apart(lexemes)]
        verdicts = [False] * len(strings)
        for row, valid in zip(rows, self.ask([spell(strings[row]) for row in rows]), strict=True):
            verdicts[row] = valid
            if valid:
                self.note(strings[row])
        return verdicts

    def specimen(self, filler: int) -> Lexemes:
        if filler in self.grammar.tokens:
            return (Lexeme(self.grammar.tokens[filler].specimen, filler),)
        return self.grammar.homes[filler][1].inside

    def nested(self, slot: int, inside: Lexemes) -> Lexemes:
        """The slot's phrase by itself, with something in the slot."""
        kept = self.grammar.slots[slot]
        phrase = self.grammar.homes[kept.phrase][1]
        place = Place(phrase.inside, kept.home.start - phrase.start, kept.home.stop - phrase.start)
        return self.grammar.splice(place, inside)

    def fit(self, trials: Sequence[tuple[Place, Lexemes]]) -> list[bool]:
        """Whether each can stand in its place: as it is, or with other names."""
        splice = self.grammar.splice
        verdicts = self.valid([splice(*trial) for trial in trials])
        renamed = {
            row: splice(place, other)
            for row, (place, inside) in enumerate(trials)
            if not verdicts[row] and (other := self._renamed(inside, place)) != inside
        }
        for row, valid in zip(renamed, self.valid(list(renamed.values())), strict=True):
            verdicts[row] = valid
        return verdicts

    def _renamed(self, inside: Lexemes, place: Place) -> Lexemes:
        around = place.lexemes[: place.start] + place.lexemes[place.stop :]
        taken = {lexeme.text for lexeme in around}
        characters, tokens = self.grammar.characters, self.grammar.tokens
        return tuple(
            lexeme._replace(text=fresh_spelling(lexeme.text, around + inside, characters))
            if lexeme.text in taken and tokens[lexeme.token].family == "name"
            else lexeme
            for lexeme in inside
        )

    def note(self, valid: Lexemes) -> None:
        sorts = self.sorts(valid)
        self.neighbours.update(zip(["", *sorts], [*sorts, ""], strict=True))

    def sorts(self, lexemes: Lexemes) -> list[int | str]:
        """All numbers are of one sort, and so are all names, and all texts."""
        tokens = self.grammar.tokens
        return [n if tokens[n].is_literal else tokens[n].family for _, n, _ in lexemes]

    def _keeps_apart(self, lexemes: Lexemes) -> bool:
        tokens, spaced = self.grammar.tokens, self.grammar.blanks
        for left, right in pairwise(lexemes):
            if tokens[left.token].takes(right.text[0]) or tokens[right.token].takes(
                left.text[-1], True
            ):
                return False
            if not spaced and is_word(left.text[-1]) and is_word(right.text[0]):
                families = {tokens[left.token].family, tokens[right.token].family}
                if families != {"keyword", "number"}:  # as in `10px`
                    return False
        return True


def fresh_spelling(name: str, lexemes: Lexemes, characters: str) -> str:
    """A name like this one that the string lacks, since many formats refuse a name twice."""
    taken = {lexeme.text for lexeme in lexemes}
    letters = "QZWKVYGHMNPST" if name[0].isupper() else "qzwkvyghmnpst"
    others = [c + name[1:] for c in letters if c in characters and name[0].isalpha()]
    return next((other for other in (name, *others) if other not in taken), name)

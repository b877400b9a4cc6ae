"""Following all of a grammar's tokens at once, a character at a time."""

from cdlang.validity.structure.grammar import Grammar, as_set, members
from cdlang.validity.structure.tokens import Token


class Steps:
    """The position automaton (Glushkov's) of all the tokens: a bit for each step of each."""

    def __init__(self, grammar: Grammar) -> None:
        self.places = {character: n for n, character in enumerate(grammar.characters)}
        self.matching = [0] * len(self.places)
        """For each character, the steps that take it."""
        self.takes: list[int] = []
        """For each step, its characters."""
        self.successors: list[int] = []
        self.of_token: dict[int, tuple[int, int, int]] = {}
        """Its first steps, its last steps, and all of them."""
        for number, token in grammar.tokens.items():
            self.of_token[number] = self._add(token)
        self._following: dict[int, int] = {}
        self._characters: dict[int, int] = {}
        self._finished: dict[int, int] = {}

    def firsts(self, tokens: int) -> int:
        return sum(self.of_token[token][0] for token in members(tokens))

    def all(self, tokens: int) -> int:
        return sum(self.of_token[token][2] for token in members(tokens))

    def following(self, steps: int) -> int:
        return _gathered(steps, self.successors, self._following)

    def characters(self, steps: int) -> int:
        return _gathered(steps, self.takes, self._characters)

    def finished(self, steps: int) -> int:
        """The tokens that may end with one of these steps."""
        if steps not in self._finished:
            ending = [n for n, (_, lasts, _) in self.of_token.items() if lasts & steps]
            self._finished[steps] = as_set(ending)
        return self._finished[steps]

    def _add(self, token: Token) -> tuple[int, int, int]:
        begun, firsts, lasts = len(self.takes), 0, 0
        for run in token.runs:
            starts = stops = 0
            for option in run.options:
                starts |= 1 << len(self.takes)
                for characters in option:
                    self._add_step(characters)
                self.successors[-1] = 0
                stops |= 1 << len(self.takes) - 1
            for step in members(lasts | stops * run.repeated):
                self.successors[step] |= starts
            firsts = firsts or starts
            lasts = lasts | stops if run.repeated else stops
        return firsts, lasts, (1 << len(self.takes)) - (1 << begun)

    def _add_step(self, characters: str) -> None:
        codes = [self.places[c] for c in characters if c in self.places]
        for code in codes:
            self.matching[code] |= 1 << len(self.takes)
        self.takes.append(as_set(codes))
        self.successors.append(1 << len(self.takes))


def _gathered(steps: int, table: list[int], known: dict[int, int]) -> int:
    if steps not in known:
        union = 0
        for step in members(steps):
            union |= table[step]
        known[steps] = union
    return known[steps]

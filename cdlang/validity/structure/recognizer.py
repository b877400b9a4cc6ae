"""Following a text through a grammar one character at a time, as the LSTM reads it.

There is no separate lexer: every way of cutting the text into tokens is followed at once.
"""

import itertools
import random
from array import array
from functools import cached_property, lru_cache
from typing import NamedTuple

from cdlang.validity.structure.adjacency import Adjacency
from cdlang.validity.structure.automaton import Steps
from cdlang.validity.structure.grammar import Grammar, as_set, members
from cdlang.validity.structure.parser import Column, Parser
from cdlang.validity.structure.tokens import is_word

HINTS = 256
"""Bits that tell the LSTM where it is: half for the token just read, half for the open slots."""
STATES_KEPT = 150_000
"""Past this many, about 150 MB, the states are forgotten and worked out afresh."""
MOST_THREADS = 20
"""Ways of cutting a text that are followed at once. In free text they could double at each word."""
STRINGS_KEPT = 60_000
LONGEST_FINISH = 200


class Thread(NamedTuple):
    """One way of reading the text so far."""

    column: Column
    """The parse before the token under way."""
    steps: int
    """The steps of tokens that the last character may have been; none between tokens."""
    text: str
    """The token so far, if it is a name that has to be echoed."""


class State:
    """What a grammar makes of a prefix. It is *lost* if no string of the grammar starts so."""

    __slots__ = ("allowed", "last", "successors", "threads", "view")

    def __init__(self, threads: tuple[Thread, ...], last: str, allowed: int, view: int) -> None:
        self.threads = threads
        self.last = last
        """A character of the same sort as the last one."""
        self.allowed = allowed
        """A bit for each character that may come next, and then one for the end."""
        self.view = view
        """The number of what the network is shown of it."""
        self.successors: dict[str, State] = {}

    @property
    def lost(self) -> bool:
        return not self.threads


class Recognizer:
    """Characters are coded as their places in `grammar.characters`."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.characters = grammar.characters
        self.end = 1 << len(self.characters)
        self.steps = Steps(grammar)
        self._blanks = as_set([self.characters.index(c) for c in grammar.blanks])
        self._ranks = {token: rank for rank, token in enumerate(grammar.tokens)}
        self._names = grammar.family("name")
        greedy = [n for n, token in grammar.tokens.items() if token.is_bare or token.ends_line]
        self._greedy = as_set(greedy)
        self._keywords = self.steps.firsts(grammar.family("keyword"))
        self._apart = {
            last: as_set([n for n, c in enumerate(self.characters) if not grammar.joins(last, c)])
            for last in "a0 +"
        }
        self._sorts = [
            "0" if c.isdigit() else "a" if is_word(c) else " " if c.isspace() else "+"
            for c in self.characters
        ]
        self.shown: dict[int, bytes] = {}
        """Each view: the hints, and then the characters allowed, eight bits to a byte."""
        self._views: dict[int, int] = {}
        self._numbers = itertools.count()
        self._read: dict[str, array[int]] = {}
        self._forget()

    def __reduce__(self) -> tuple[type[Recognizer], tuple[Grammar]]:
        return Recognizer, (self.grammar,)  # what it remembers is too deep to copy

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency(self.grammar)

    def advance(self, state: State, code: str) -> State:
        successor = state.successors.get(code)
        if successor is None:
            successor = state.successors[code] = self._step(state, ord(code))
        return successor

    def trail(self, coded: str) -> list[State]:
        """The state before each character, and after the last."""
        if len(self._states) > STATES_KEPT:
            self._forget()
        state = self.start
        states = [state]
        for code in coded:
            state = state.successors.get(code) or self.advance(state, code)
            states.append(state)
        return states

    def views(self, coded: str) -> array[int]:
        """What the network is shown of each prefix. Training reads the same strings many times."""
        views = self._read.get(coded)
        if views is None:
            if len(self._read) > STRINGS_KEPT:
                self._read = {}
            views = self._read[coded] = array("i", [state.view for state in self.trail(coded)])
        return views

    def derives(self, coded: str) -> bool:
        state = self.trail(coded)[-1]
        return not state.lost and bool(state.allowed & self.end)

    def expected(self, column: Column) -> int:
        """The tokens that may come next."""
        return self._opening(column)[0]

    def between_tokens(self, thread: Thread) -> Column | None:
        """The parse if the token under way ends here."""
        if not thread.steps:
            return thread.column
        tokens = self.steps.finished(thread.steps)
        if tokens & self.grammar.reserved:
            tokens &= ~self._names
        return self.parser.scan(thread.column, tokens, thread.text) if tokens else None

    def finish_token(self, state: State, rng: random.Random) -> tuple[str, Column] | None:
        """Some way to end the token under way, and the parse after it."""
        for thread in rng.sample(state.threads, len(state.threads)):
            text = ""
            for _ in range(LONGEST_FINISH):
                column = self.between_tokens(thread)
                steps = self.steps.following(thread.steps) & self._opening(thread.column)[2]
                codes = self.steps.characters(steps) & self._echoing(thread.column, thread.text)
                if column and (not codes or rng.random() < 0.7):
                    return text, column
                if not codes:
                    break
                # The last step of a token is the one that ends it, as a closing quote does.
                step = rng.choice([steps.bit_length() - 1, rng.choice(list(members(steps)))])
                code = rng.choice(list(members(self.steps.takes[step] & codes or codes)))
                text += self.characters[code]
                spelled = thread.text and thread.text + self.characters[code]
                thread = Thread(thread.column, steps & self.steps.matching[code], spelled)
        return None

    def _forget(self) -> None:
        self.parser = Parser(self.grammar)
        self._states: dict[tuple[tuple[Thread, ...], str], State] = {}
        self._openings: dict[int, tuple[int, int, int]] = {}
        self.start = self._state((Thread(self.parser.start, 0, ""),), "")

    def _step(self, state: State, code: int) -> State:
        if not state.allowed >> code & 1 or state.lost or code == len(self.characters):
            return self._state((), " ")
        character, matching = self.characters[code], self.steps.matching[code]
        threads: dict[Thread, None] = {}
        for thread in state.threads:
            if thread.steps and (steps := self.steps.following(thread.steps) & matching):
                text = thread.text and thread.text + character
                threads[Thread(thread.column, steps, text)] = None
            if self._may_part(state.last, thread) >> code & 1 and (
                column := self.between_tokens(thread)
            ):
                # Keywords are followed even where none is expected, since they may be reserved.
                if steps := (self._opening(column)[1] | self._keywords) & matching:
                    named = column.expected & (self.parser.naming | self.parser.echoing)
                    threads[Thread(column, steps, character if named else "")] = None
                if self._blanks >> code & 1:
                    threads[Thread(column, 0, "")] = None
        live = tuple(t for t in threads if not t.steps or t.steps & self._opening(t.column)[2])
        return self._state(live[:MOST_THREADS], self._sorts[code])

    def _may_part(self, last: str, thread: Thread) -> int:
        """The characters before which the token under way may end. Text takes all that it can."""
        finished = self.steps.finished(thread.steps) & self._opening(thread.column)[0]
        if not finished & self._greedy:
            return self._apart[last or " "]
        characters = self._apart[last] if finished & ~self._greedy else 0
        for token in members(finished & self._greedy):
            steps = thread.steps & self.steps.of_token[token][2]
            characters |= ~self.steps.characters(self.steps.following(steps))
        return characters

    def _state(self, threads: tuple[Thread, ...], last: str) -> State:
        if (state := self._states.get((threads, last))) is None:
            allowed, hints = self._outlook(threads, last) if threads else (2 * self.end - 1, 1)
            if not last:
                allowed |= self.end * self.grammar.empty
            bits = hints | allowed << HINTS
            if bits not in self._views:
                number = next(self._numbers)  # safe though two threads read at once
                self.shown[number] = bits.to_bytes(
                    (HINTS + len(self.characters)) // 8 + 1, "little"
                )
                self._views[bits] = number
            state = self._states[threads, last] = State(threads, last, allowed, self._views[bits])
        return state

    def _outlook(self, threads: tuple[Thread, ...], last: str) -> tuple[int, int]:
        allowed = tokens = slots = 0
        for thread in threads:
            wanted, firsts, steps = self._opening(thread.column)
            if thread.steps:
                onward = self.steps.characters(self.steps.following(thread.steps) & steps)
                allowed |= onward & self._echoing(thread.column, thread.text)
                tokens |= self.steps.finished(thread.steps) & (wanted | ~self._names)
            if column := self.between_tokens(thread):
                firsts = self._opening(column)[1]
                onward = self.steps.characters(firsts) & self._echoing(column, "") | self._blanks
                allowed |= onward & self._may_part(last, thread) | self.end * column.accepts
            slots |= thread.column.expected & ~thread.column.predicted
        return allowed, self._token_hints(tokens) | _folded(slots) << HINTS // 2

    def _token_hints(self, tokens: int) -> int:
        return _folded(as_set([self._ranks[token] for token in members(tokens)]))

    def _echoing(self, column: Column, text: str) -> int:
        """Where only an echo can stand: the characters that go on with it."""
        if column.expected & ~self.parser.echoing:
            return -1
        names = [
            name
            for origin, waiting in column.items.items()
            for slots, name in origin.names
            if slots & waiting and name.startswith(text)
        ]
        return as_set([self.characters.index(n[len(text)]) for n in names if n != text])

    def _opening(self, column: Column) -> tuple[int, int, int]:
        """The tokens that the column expects, their first steps, and all their steps."""
        if column.expected not in self._openings:
            holders = self.parser.holders
            tokens = as_set([n for n in self.steps.of_token if holders[n] & column.expected])
            opening = tokens, self.steps.firsts(tokens), self.steps.all(tokens)
            self._openings[column.expected] = opening
        return self._openings[column.expected]


@lru_cache(50_000)
def _folded(bits: int) -> int:
    """Numbers stay as the grammar grows, so each keeps its hint. Hint 0 means lost."""
    size, folded = HINTS // 2 - 1, 0
    while bits:
        folded |= bits & (1 << size) - 1
        bits >>= size
    return folded << 1

"""An Earley parser over tokens, in which one integer holds all the items with the same origin.

An item is a slot that waits to be filled, so filling it is a shift by one bit. Columns with the
same items are one object and remember their successors, so most steps are one look-up.
"""

from collections.abc import Iterable, Sequence

from cdlang.validity.structure.grammar import ROOT, Grammar, Lexemes, as_set, members

ACCEPT = 2 << ROOT

Items = dict["Column", int]
Names = tuple[tuple[int, str], ...]


class Column:
    """Where a parse stands between two tokens."""

    __slots__ = ("completions", "depth", "expected", "items", "names", "predicted", "scans")

    def __init__(self, items: Items, predicted: int, names: Names = ()) -> None:
        self.items = items
        """The phrases under way, by the column in which each began."""
        self.predicted = predicted
        """The first slots of the phrases that may begin here."""
        self.names = names
        """As an origin: texts that its phrases must echo, each after the slots that may do so."""
        self.expected = predicted | _union(items.values())
        self.depth: int = max((origin.depth for origin in items), default=0) + 1
        self.scans: dict[tuple[int, str], Column | None] = {}
        self.completions: dict[int, Items] = {}

    @property
    def accepts(self) -> bool:
        return bool(self.expected & ACCEPT)


class Parser:
    """It holds for the grammar as it was when the parser was made."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.version = grammar.version
        self.holders = list(grammar.holders)
        self.firsts = {n: 1 << phrase.slots.start for n, phrase in grammar.phrases.items()}
        self.phrase_ending = {phrase.slots.stop: n for n, phrase in grammar.phrases.items()}
        self.ends = as_set(list(self.phrase_ending))
        self.echo_of = {s.echoes: n for n, s in grammar.slots.items() if s.echoes is not None}
        self.echoing, self.naming = as_set(list(self.echo_of.values())), as_set(list(self.echo_of))
        self.columns: dict[tuple[object, ...], Column] = {}
        self._predictions: dict[int, int] = {}
        self._taking: dict[int, int] = {}
        self._awaiting: dict[int, int] = {}
        self.start = self._column({Column({}, 0): 1 << ROOT})
        self._anywhere = Column({}, _union(self.firsts.values()))

    def parses(self, lexemes: Lexemes) -> bool:
        if not lexemes:
            return self.grammar.empty
        column = self.follow(self.start, lexemes)
        return column is not None and column.accepts

    def follow(self, column: Column | None, lexemes: Lexemes) -> Column | None:
        for text, token, _ in lexemes:
            if column is None:
                break
            column = self.scan(column, self.grammar.readings(text, token), text)
        return column

    def scan(self, column: Column, tokens: int, text: str) -> Column | None:
        """The column after a text that is any of these tokens."""
        if tokens not in self._taking:
            self._taking[tokens] = _union(self.holders[token] for token in members(tokens))
        return self.fill(column, self._taking[tokens], text)

    def fill(self, column: Column, slots: int, text: str = "") -> Column | None:
        """The column after something that fills any of these slots."""
        slots &= column.expected
        key = slots, text if slots & (self.naming | self.echoing) else ""
        if key not in column.scans:
            items = self._filled(column, *key)
            column.scans[key] = self._column(items) if items else None
        return column.scans[key]

    def phrases_in(self, lexemes: Lexemes) -> dict[tuple[int, int], int]:
        """For each span that is a phrase, which it is."""
        found = {}
        for start in range(len(lexemes)):
            column: Column | None = self._anywhere
            for stop in range(start + 1, len(lexemes) + 1):
                if (column := self.follow(column, lexemes[stop - 1 : stop])) is None:
                    break
                if ends := column.items.get(self._anywhere, 0) & self.ends:
                    found[start, stop] = as_set([self.phrase_ending[e] for e in members(ends)])
        return found

    def _filled(self, column: Column, slots: int, text: str) -> Items:
        items: Items = {}
        for origin, waiting in (*column.items.items(), (column, column.predicted)):
            filled = waiting & slots
            if filled & self.echoing:
                filled &= ~self.echoing | _union(n for n, name in origin.names if name == text)
            if naming := filled & self.naming:
                _add(items, self._named(origin, naming, text), naming << 1)
            filled = (filled & ~naming) << 1
            _add(items, origin, filled & ~self.ends)
            if filled & self.ends:
                for earlier, resumed in self._complete(origin, filled & self.ends).items():
                    _add(items, earlier, resumed)
        return _thinned(items)

    def _complete(self, column: Column, ends: int) -> Items:
        """All that follows from the end of phrases that began in the column.

        One end may lead to another thousands of times, which is too deep for recursion.
        """
        pending = [(column, ends)]
        while pending:
            here, ended = pending[-1]
            if ended in here.completions:
                pending.pop()
                continue
            awaiting = self._awaiting_any(ended)
            moved = [(origin, (slots & awaiting) << 1) for origin, slots in here.items.items()]
            further = [(origin, slots & self.ends) for origin, slots in moved if slots & self.ends]
            if unknown := [(o, e) for o, e in further if e not in o.completions]:
                pending += unknown
                continue
            items: Items = {}
            _add(items, here, (here.predicted & awaiting) << 1)
            if here.predicted == self._anywhere.predicted and not here.items:
                _add(items, self._anywhere, ended)
            for origin, slots in moved:
                _add(items, origin, slots & ~self.ends)
            for origin, more in further:
                for earlier, slots in origin.completions[more].items():
                    _add(items, earlier, slots)
            here.completions[ended] = _thinned(items)
        return column.completions[ends]

    def _awaiting_any(self, ends: int) -> int:
        if ends not in self._awaiting:
            self._awaiting[ends] = _union(
                self.holders[self.phrase_ending[e]] for e in members(ends)
            )
        return self._awaiting[ends]

    def _column(self, items: Items) -> Column:
        key = tuple(items.items())
        if key not in self.columns:
            self.columns[key] = Column(items, self._predict(_union(items.values())))
        return self.columns[key]

    def _named(self, origin: Column, naming: int, name: str) -> Column:
        key = origin, naming, name
        if key not in self.columns:
            echoes = as_set([self.echo_of[slot] for slot in members(naming)])
            names = (*origin.names, (echoes, name))
            self.columns[key] = Column(origin.items, origin.predicted, names)
        return self.columns[key]

    def _predict(self, waiting: int) -> int:
        if waiting not in self._predictions:
            predicted, before = 0, -1
            while predicted != before:
                before = predicted
                for phrase, first in self.firsts.items():
                    if self.holders[phrase] & (waiting | predicted):
                        predicted |= first
            self._predictions[waiting] = predicted
        return self._predictions[waiting]


def _add(items: Items, origin: Column, slots: int) -> None:
    if slots:
        items[origin] = items.get(origin, 0) | slots


def _thinned(items: Items) -> Items:
    """Oldest first. An item keeps only its two oldest origins and its two newest.

    The others differ only in how `1+2+3+...` is grouped, and would make the time cubic.
    """
    ordered = sorted(items, key=lambda origin: origin.depth)
    if len(ordered) <= 4:
        return {origin: items[origin] for origin in ordered}
    oldest, newest = _first_seen(ordered, items), _first_seen(ordered[::-1], items)[::-1]
    kept = zip(ordered, oldest, newest, strict=True)
    return {origin: old | new for origin, old, new in kept if old | new}


def _first_seen(origins: Sequence[Column], items: Items) -> list[int]:
    """For each origin, its items that fewer than two of those before it have."""
    once = twice = 0
    kept = []
    for origin in origins:
        slots = items[origin]
        kept.append(slots & ~twice)
        once, twice = once | slots, twice | once & slots
    return kept


def _union(sets: Iterable[int]) -> int:
    union = 0
    for bits in sets:
        union |= bits
    return union

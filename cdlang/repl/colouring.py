"""A network's opinion of a text that is being typed: colours, next symbols, an ending, a status."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Self

from prompt_toolkit.completion import Completion
from prompt_toolkit.formatted_text import StyleAndTextTuples

from cdlang.display.levels import Level, level_of, levels, status
from cdlang.repl.adapters import Span
from cdlang.repl.prompt import toolkit_style
from cdlang.runtime.scope import Scope
from cdlang.support.text import printable, spelled
from cdlang.validity.reading import Reading
lazy from cdlang.validity.network import Network
lazy from cdlang.validity.reader import Reader

MOST_OFFERED = 40
STYLES = {level: toolkit_style(level.style) for level in Level}


class Colourer:
    """`quote` is that of the string being typed."""

    def __init__(self, network: Network) -> None:
        self.network, self._reader = network, Reader(network)
        # One keystroke asks three times. The version changes when the network learns.
        self._read = lru_cache(4)(lambda text, _version: self._reader.read(text))

    def read(self, text: str) -> Reading:
        return self._read(text, self.network.version)

    @classmethod
    def of(cls, scope: Scope, name: str) -> Self:
        return cls(scope.value(name, Network))

    def spans(self, text: str) -> Iterator[Span]:
        start = 0
        for symbol, level in levels(self.read(text)):
            yield start, start + len(symbol), STYLES[level]
            start += len(symbol)

    def status(self, text: str) -> StyleAndTextTuples:
        reading = self.read(text)
        is_lost = reading.dead_at is not None or reading.unknown
        return [
            ("ansired" if is_lost else "ansigreen" if reading.accepted else "", status(reading))
        ]

    def completions(self, text: str, quote: str = "") -> Iterator[Completion]:
        """The symbols that may come next, best first."""
        for step in self.read(text).next[:MOST_OFFERED]:
            level, typed = level_of(step.health), spelled(step.symbol, quote)
            if typed and level is not Level.DEAD:
                viable = "" if step.viable is None else f"viable {step.viable:.2f}  "
                shown = printable(step.symbol).replace(" ", "␣")
                note = f"{viable}chance {step.chance:.2g}"
                yield Completion(typed, 0, [(level.emphasis, shown)], note)

    def ending(self, text: str, quote: str = "") -> str | None:
        ending = self._reader.ending(text)
        typed = None if ending is None else spelled(ending, quote)
        return None if typed is None else typed + quote

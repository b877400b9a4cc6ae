"""Lets prompt-toolkit call plain functions for colours and suggestions."""

import asyncio
from collections.abc import Callable, Hashable, Iterable
from itertools import groupby

from prompt_toolkit.auto_suggest import AutoSuggest, Suggestion
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer

Span = tuple[int, int, str]
"""A start, an end and a style. A later span paints over an earlier one."""

PAUSE_SECONDS = 0.06


class SpanLexer(Lexer):
    def __init__(
        self, spans: Callable[[str], Iterable[Span]], version: Callable[[], Hashable] = int
    ) -> None:
        """The toolkit keeps the colours of a text until `version` changes."""
        self.spans, self.version = spans, version

    def invalidation_hash(self) -> Hashable:
        return self.version()

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        text = document.text
        styles = [""] * len(text)
        for start, end, style in self.spans(text):
            styles[start:end] = [style] * len(styles[start:end])

        def line(number: int) -> StyleAndTextTuples:
            if number >= document.line_count:
                return []
            characters = document.lines[number]
            start = document.translate_row_col_to_index(number, 0)
            painted = zip(styles[start : start + len(characters)], characters, strict=True)
            runs = groupby(painted, key=lambda pair: pair[0])
            return [(style, "".join(character for _, character in run)) for style, run in runs]

        return line


class FunctionCompleter(Completer):
    def __init__(self, complete: Callable[[Document], Iterable[Completion]]) -> None:
        self.complete = complete

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        return self.complete(document) if document.text or event.completion_requested else ()


class PausedSuggester(AutoSuggest):
    """Looks for grey text on a thread, once typing pauses, so that no keystroke waits for it."""

    def __init__(self, suggest: Callable[[Buffer, Document], str | None]) -> None:
        self.suggest = suggest
        self.shown = ""

    def get_suggestion(self, buffer: Buffer, document: Document) -> Suggestion | None:
        ending = self.suggest(buffer, document)
        self.shown = document.text + ending if ending else ""
        return Suggestion(ending) if ending else None

    async def get_suggestion_async(self, buff: Buffer, document: Document) -> Suggestion | None:
        if self.shown.startswith(document.text) and self.shown != document.text:
            return Suggestion(self.shown[len(document.text) :])  # it stays while it is followed
        await asyncio.sleep(PAUSE_SECONDS)
        if buff.document != document:
            return None
        return await asyncio.to_thread(self.get_suggestion, buff, document)

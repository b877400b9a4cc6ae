"""All that the prompt knows about the text being typed: errors, answers and colours."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from lark import Token
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from cdlang.display.trace import why_no_answer
from cdlang.language.checker import errors_in
from cdlang.language.source import Source
from cdlang.language.statements import STATEMENTS
from cdlang.language.tokens import open_brackets
from cdlang.language.unfinished import Subject, statements_of, subjects_of, wanted_depth
from cdlang.models.cd.notation import words_text
from cdlang.models.interpreter import Interpreter
from cdlang.models.limits import Limits
from cdlang.models.words import Cells, question_of
from cdlang.repl.adapters import Span
from cdlang.repl.colouring import Colourer
from cdlang.repl.commands import COMMANDS, as_command
from cdlang.repl.completion import completions
from cdlang.runtime.scope import Scope
from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.text import printable
lazy from cdlang.models.rules.catalogue import BY_NAME, usage

MOST_EXAMINED = 20_000
"""A longer text, which will have been pasted, is not examined until Enter."""
WHILE_TYPING = Limits(steps=20_000, rounds=1_000)

Mistake = tuple[int, int, CdlangError]


class Assistant:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.depth = wanted_depth
        self.refresh()

    def refresh(self) -> None:
        """Forgets what it worked out, as a statement has run and values may have changed."""
        self._mistakes = lru_cache(4)(self._find_mistakes)
        self._subjects = lru_cache(4)(subjects_of)
        self._colourer = lru_cache(8)(self._find_colourer)
        self._answer = lru_cache(4)(self._find_answer)

    def spans(self, text: str) -> list[Span]:
        if len(text) > MOST_EXAMINED:
            return []
        spans = [(start, end, "class:mistake") for start, end, _ in self._mistakes(text)]
        for subject in self._subjects(text):
            if subject.is_prefix and (colourer := self._colourer(subject.name)):
                at = subject.offsets
                spans += [(at[a], at[b], style) for a, b, style in colourer.spans(subject.text)]
        return spans

    def status(self, document: Document) -> StyleAndTextTuples:
        text, cursor = document.text, document.cursor_position
        if len(text) > MOST_EXAMINED:
            return []
        subject = self._subject_at(document)
        if subject and subject.is_prefix and (colourer := self._colourer(subject.name)):
            return colourer.status(subject.text)
        if subject and not subject.is_prefix and subject.name in self.scope.names("model", "cd"):
            return self._answer(subject.name, subject.cells)
        if mistakes := self._mistakes(text):
            *_, error = min(mistakes, key=lambda mistake: abs(mistake[0] - cursor))
            hint = f"  {error.hint}" if error.hint else ""
            return [("ansired", printable(error.message)), ("dim", printable(hint))]
        return [("dim", forms)] if (forms := _usage(document.text_before_cursor)) else []

    def completions(self, document: Document) -> Iterable[Completion]:
        if len(document.text) > MOST_EXAMINED:
            return ()
        subject = self._subject_at(document)
        if subject and subject.is_prefix and (colourer := self._colourer(subject.name)):
            if document.cursor_position > subject.offsets[-1]:
                return ()
            typed = subject.text[: sum(at < document.cursor_position for at in subject.offsets)]
            return colourer.completions(typed, subject.quote)
        return completions(document.text_before_cursor, self.scope)

    def suggestion(self, buffer: Buffer, document: Document) -> str | None:
        subject = self._subject_at(document) if len(document.text) <= MOST_EXAMINED else None
        if subject and subject.is_prefix and (colourer := self._colourer(subject.name)):
            is_open = subject.offsets[-1] == len(document.text)
            return colourer.ending(subject.text, subject.quote) if is_open else None
        earlier = AutoSuggestFromHistory().get_suggestion(buffer, document)
        return earlier.text if earlier else None

    def _subject_at(self, document: Document) -> Subject | None:
        subjects = self._subjects(document.text)
        return next((x for x in subjects if x.holds(document.cursor_position)), None)

    def _find_mistakes(self, text: str) -> list[Mistake]:
        """The errors that further typing will not put right."""
        if as_command(text):
            return []
        found = self._settled_errors(text)
        *_, tokens = statements_of(text)
        breaks = [token.start_pos for token in tokens[2:] if token in (",", "with")]
        if breaks and not found:  # a half-typed option must not hide the errors before it
            return self._settled_errors(text[: breaks[-1]] + " ")
        return found

    def _settled_errors(self, text: str) -> list[Mistake]:
        document, found = Document(text), []
        for error in errors_in(Source(text), self.scope.symbols()):
            if place := error.place:
                start = document.translate_row_col_to_index(place.line - 1, place.column - 1)
                end = start + place.length
                # A word is not judged until it is finished, nor a statement or a block until Enter.
                is_whole = " " in text[start:end] and not text[end:].strip()
                if end < len(text) and text[start:end] not in ("", "{") and not is_whole:
                    found.append((start, end, error))
        return found

    def _find_colourer(self, name: str) -> Colourer | None:
        try:
            return Colourer.of(self.scope, name) if name in self.scope.names("network") else None
        except CdlangError:  # Enter will say what is wrong with this network
            return None

    def _find_answer(self, name: str, cells: Cells) -> StyleAndTextTuples:
        model = self.scope.model(name)
        try:
            model.check_cells(cells)
            trace = Interpreter(model, WHILE_TYPING).ask(question_of(cells, model.split))
        except LimitError:
            return [("dim", "this takes too long to answer while you type; Enter asks it")]
        except CdlangError as error:
            return [("dim", printable(error.message))]
        if trace.answer is not None:
            return [("", "-> "), ("ansigreen bold", words_text(trace.answer, model.split))]
        reasons = printable("; ".join(why_no_answer(trace, model)))
        return [("", "-> "), ("ansiyellow", trace.outcome), ("dim", f"  {reasons}")]


def _usage(text: str) -> str | None:
    *_, tokens = statements_of(text)
    if tokens and tokens[0] in COMMANDS:
        return COMMANDS[tokens[0]].usage
    if not tokens or tokens[0] not in STATEMENTS:
        return None
    if tokens[0] == "rule" and (operator := _operator_usage(tokens)):
        return operator
    first, *others = (form.usage for form in STATEMENTS[tokens[0]].forms)
    return "  |  ".join(
        [first, *(other.split(maxsplit=2)[-1].removeprefix("= ") for other in others)]
    )


def _operator_usage(tokens: Sequence[Token]) -> str | None:
    """That of the innermost operator whose brackets are still open."""
    for at in reversed(open_brackets(tokens)):
        if tokens[at - 2] == "." and (operators := BY_NAME.get(tokens[at - 1])):
            usages = dict.fromkeys(map(usage, operators))
            advice = f"  {operators[0].help.replace('`', '')}" if len(usages) == 1 else ""
            return "  |  ".join(usages) + advice
    return None

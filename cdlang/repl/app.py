"""The `cd>` prompt. It is drawn first, and the rest loads while the user reads it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf
from threading import RLock, Thread
from time import monotonic

from prompt_toolkit.application import get_app
from prompt_toolkit.completion import Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from cdlang.display.colours import colour_of
from cdlang.language.highlighting import MOST_HIGHLIGHTED, CdLexer
from cdlang.repl.adapters import FunctionCompleter, PausedSuggester, Span, SpanLexer
from cdlang.repl.pasting import take_lines
from cdlang.repl.prompt import KeptHistory, line_editing, new_prompt, toolkit_style
lazy from cdlang.repl.shell import Shell

INDENT, TAB = "    ", "\t"
PASTE_SECONDS = 0.5
"""A paste arrives in parts. For so long after one, a long text is not examined."""
MOST_IN_A_PASTE = 1_000
WELCOME: StyleAndTextTuples = [
    ("dim", "`help` lists the statements.  Tab completes.  Ctrl-D leaves.")
]


def run_repl() -> None:
    with line_editing(on=False):
        Repl().run()


def _continuation(width: int, _line: int, is_soft_wrap: int) -> StyleAndTextTuples:
    return [("class:continuation", " " * width if is_soft_wrap else "..> ")]


class Repl:
    def __init__(self) -> None:
        self._shell: Shell | None = None
        self._loading = RLock()
        self.inputs = 0
        self._pasted_at = -inf
        self.suggester = PausedSuggester(lambda *at: self.shell.assistant.suggestion(*at))
        self.prompt = new_prompt(
            "cd> ",
            self.status,
            multiline=True,
            prompt_continuation=_continuation,
            lexer=SpanLexer(
                self.spans, lambda: (self._shell is None, self.inputs, self._is_pasting())
            ),
            completer=FunctionCompleter(self._completions),
            auto_suggest=self.suggester,
            history=KeptHistory(),
            key_bindings=self._keys(),
            enable_open_in_editor=True,
            enable_suspend=True,
            tempfile_suffix=".cd",
        )

    @property
    def shell(self) -> Shell:
        """Waits for the loading, if the user was quicker."""
        with self._loading:
            if self._shell is None:
                self._shell = Shell()
            return self._shell

    @cached_property
    def _lexer(self) -> CdLexer:
        return CdLexer()

    def run(self) -> None:
        self.prompt.app.after_render += self._load_in_background
        draft: str | None = ""
        try:
            while draft is not None:
                try:
                    text = self._read(draft)
                    draft = self.shell.take(text) if text.strip() else ""
                except KeyboardInterrupt:
                    draft = ""
        finally:
            self.shell.session.close()

    def _read(self, draft: str) -> str:
        self.inputs, self.suggester.shown, self._pasted_at = self.inputs + 1, "", -inf
        try:
            return self.prompt.prompt(default=draft)
        except EOFError:
            return "quit"

    def spans(self, text: str) -> Iterator[Span]:
        if 0 < len(text) <= (MOST_IN_A_PASTE if self._is_pasting() else MOST_HIGHLIGHTED):
            for start, token, value in self._lexer.get_tokens_unprocessed(text):
                yield start, start + len(value), toolkit_style(colour_of(token))
            if self._shell:
                yield from self._shell.assistant.spans(text)

    def status(self) -> StyleAndTextTuples:
        document = self.prompt.default_buffer.document
        shell = None if self._is_pasting() else self._shell
        return (shell and shell.assistant.status(document)) or WELCOME

    def _completions(self, document: Document) -> Iterable[Completion]:
        return () if self._is_pasting() else self.shell.assistant.completions(document)

    def _is_pasting(self) -> bool:
        return monotonic() - self._pasted_at < PASTE_SECONDS

    def _load_in_background(self, _: object) -> None:
        def load() -> None:
            self.shell.assistant.spans("")  # which loads the grammar too
            self.prompt.app.invalidate()

        self.prompt.app.after_render -= self._load_in_background
        Thread(target=load).start()

    def _keys(self) -> KeyBindings:
        keys, typing = KeyBindings(), has_focus("DEFAULT_BUFFER")

        @Condition
        def in_indentation() -> bool:
            document = get_app().current_buffer.document
            return (
                document.cursor_position_row > 0 and not document.current_line_before_cursor.strip()
            )

        in_a_paste = Condition(self._is_pasting)

        @keys.add("enter", filter=typing)
        def submit_or_go_on(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if self.shell.assistant.depth(buffer.text):
                take_pasted_lines(event)
                new_line(event)
            else:
                buffer.validate_and_handle()

        def take_pasted_lines(event: KeyPressEvent) -> None:
            """Inserts at once those that leave the statement unfinished."""
            buffer, depth = event.current_buffer, self.shell.assistant.depth
            if waiting := event.key_processor.input_queue:
                block = "{\n" if depth(f"{buffer.text}\nx") else ""
                lines = take_lines(waiting, lambda line: depth(block + line) > 0)
                pasted = "".join(f"\n{INDENT}{x.removeprefix(INDENT).lstrip(TAB)}" for x in lines)
                buffer.insert_text(pasted, fire_event=False)
                self._pasted_at = monotonic() if lines else self._pasted_at

        @keys.add("escape", "enter", filter=typing)
        def new_line(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            depth = self.shell.assistant.depth(buffer.document.text_before_cursor)
            buffer.insert_text("\n" + INDENT * depth, fire_event=False)

        @keys.add("tab", filter=typing & (in_indentation | in_a_paste))
        def keep_tab(event: KeyPressEvent) -> None:
            """A pasted tab must not complete anything. Lines are indented as they begin."""
            if not in_indentation():
                event.current_buffer.insert_text(TAB, fire_event=False)

        @keys.add("}", filter=typing & in_indentation)
        def close_block(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            buffer.delete_before_cursor(len(buffer.document.current_line_before_cursor))
            depth = self.shell.assistant.depth(buffer.document.text_before_cursor)
            buffer.insert_text(INDENT * (depth - 1) + "}")

        return keys

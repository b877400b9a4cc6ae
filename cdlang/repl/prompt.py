"""What the prompts share: their colours, their history, and the status line beneath them."""

import os
import sys
import termios
import tty
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.filters import Condition, has_selection, is_done
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import Style

# The terminal's own colours and attributes only, so that light and dark ones both read well.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "continuation": "dim",
        "mistake": "ansired underline",
        "auto-suggestion": "noinherit dim",
        "completion-menu": "noinherit bg:ansigray fg:ansiblack",
        "completion-menu.completion.current": "noinherit reverse bold",
        "completion-menu.meta.completion": "noinherit bg:ansigray fg:ansibrightblack",
        "completion-menu.meta.completion.current": "noinherit reverse",
        "scrollbar.background": "bg:ansigray",
        "scrollbar.button": "bg:ansibrightblack",
        "rule": "dim",
    }
)
MENU_ROWS, TOOLBAR_ROWS = 7, 2
ROWS_OF_OUTPUT = 3
"""What a low terminal keeps for the last result, at the cost of the menu."""
_COLOURS = ("red", "green", "yellow", "blue", "magenta", "cyan")
_KEYS = KeyBindings()


@_KEYS.add("backspace", filter=~has_selection)
def _delete_and_offer(event: KeyPressEvent) -> None:
    """Whoever deletes a dead symbol wants to see what may stand there."""
    event.current_buffer.delete_before_cursor(max(event.arg, 0))
    event.current_buffer.insert_text("")  # the toolkit completes and suggests only on insertion


def toolkit_style(style: str) -> str:
    """A style as `cdlang.display` spells it, in the spelling of prompt-toolkit."""
    return " ".join(f"ansi{word}" if word in _COLOURS else word for word in style.split())


def new_prompt(
    label: str, status: Callable[[], StyleAndTextTuples], **settings: Any
) -> PromptSession[str]:
    prompt: PromptSession[str] = PromptSession([("class:prompt", label)], style=STYLE, **settings)

    def spare_rows() -> int:
        return prompt.output.get_size().rows - TOOLBAR_ROWS - ROWS_OF_OUTPUT

    def fit_the_menu(_: object) -> None:
        prompt.reserve_space_for_menu = max(0, min(MENU_ROWS, spare_rows()))

    prompt.app.before_render += fit_the_menu
    # The toolkit's own toolbar stays hidden in a terminal that does not report its cursor.
    toolbar = HSplit(
        [
            Window(height=1, char="─", style="class:rule"),
            Window(FormattedTextControl(status), height=1),
        ]
    )
    has_room = Condition(lambda: spare_rows() > 0)
    parts = [prompt.layout.container, ConditionalContainer(toolbar, ~is_done & has_room)]
    prompt.app.layout = prompt.layout = Layout(
        HSplit(parts, key_bindings=_KEYS), prompt.default_buffer
    )
    prompt.app.renderer.cpr_not_supported_callback = None
    return prompt


@contextmanager
def line_editing(on: bool) -> Iterator[None]:
    """Off, keys typed ahead wait unechoed and whole for the next prompt, Ctrl-D included."""
    before = termios.tcgetattr(sys.stdin)
    mode, flags = list(before), termios.ECHO | termios.ICANON
    mode[tty.LFLAG] = mode[tty.LFLAG] | flags if on else mode[tty.LFLAG] & ~flags
    termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
    try:
        yield
    finally:
        with suppress(termios.error):  # the terminal has hung up
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


class KeptHistory(FileHistory):
    """History in a file that only its owner reads. Without a place for it, the REPL goes on."""

    def __init__(self) -> None:
        self.path: Path = user_state_path("cdlang") / "history"
        super().__init__(self.path)

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return list(super().load_history_strings())
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            super().store_string(string)

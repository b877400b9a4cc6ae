"""A paste that the terminal does not announce arrives as keys, which are slow to take singly."""

from collections import deque
from collections.abc import Callable

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

LINE_ENDS = (Keys.ControlM, Keys.ControlJ)


def take_lines(waiting: deque[KeyPress], wanted: Callable[[str], bool]) -> list[str]:
    """Removes whole lines of plain text from the keys that wait, for as long as they are wanted."""
    lines = []
    while (line := _first_line(waiting)) is not None and wanted(line):
        lines.append(line)
        for _ in range(len(line) + 1):
            waiting.popleft()
    return lines


def _first_line(waiting: deque[KeyPress]) -> str | None:
    characters: list[str] = []
    for press in waiting:
        if press.key in LINE_ENDS:
            return "".join(characters)
        if isinstance(press.key, Keys) and press.key != Keys.Tab:
            break
        characters.append(press.data)
    return None

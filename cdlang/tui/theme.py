"""The colours. Results are styled with the sixteen terminal colours, which get these values."""

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

BACKGROUND, FOREGROUND, GREY = "#16181f", "#d5d9e2", "#4b5266"
RED, GREEN, YELLOW = "#f2777f", "#98d17f", "#f0c674"
BLUE, MAGENTA, CYAN = "#6cb0f5", "#c792ea", "#66cdd6"

THEME = Theme(
    name="cdlang",
    primary=BLUE,
    secondary=CYAN,
    accent=YELLOW,
    warning=YELLOW,
    error=RED,
    success=GREEN,
    foreground=FOREGROUND,
    background=BACKGROUND,
    surface="#20242f",
    panel="#2b3142",
    variables={"footer-background": "#20242f", "footer-key-foreground": YELLOW},
)

_HUES = [Color.parse(each).rgb for each in (RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, FOREGROUND)]
TERMINAL_COLOURS = TerminalTheme(
    Color.parse(BACKGROUND).rgb,
    Color.parse(FOREGROUND).rgb,
    [Color.parse(BACKGROUND).rgb, *_HUES],
    [Color.parse(GREY).rgb, *_HUES],
)

"""Takes the manual's pictures from the real program, in tmux.

python docs/images/capture.py [grid] [rule] [recursion] [validity]
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import blend_rgb
from rich.console import Console
from rich.style import Style
from rich.text import Text

from cdlang.tui.theme import TERMINAL_COLOURS

HERE = Path(__file__).resolve().parent
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
WIDTH, HEIGHT, MARGIN = 12, 23, 14
"""Of a cell and around the screen, in pixels."""
PLAIN, BOLD, SYMBOLS = (
    ImageFont.truetype(FONTS / f"DejaVu{name}.ttf", 20)
    for name in ("SansMono", "SansMono-Bold", "Sans")
)
PATIENCE = 120

DATASETS = HERE.parents[1] / "tests" / "tui" / "deep.cd"
RULE = 'rule signature = input.before(" <").word(-1).upper() + " at " + input.between("@", ">")'
CONTACT, RULE_STEPS = "Ada King Lovelace <ada@example.org>", 5
NESTED = "% ~ * / ripe tomato / a b * ~ c % d"
ARITHMETIC = 'alphabet arith = "0123456789-*+/=<>()!"; validator expr = python_expression'
TRAIN = "train net on expr over arith with length = 1..20, budget = 100000"
PREFIX = "(8-3)*(41"


def picture(screen: str, columns: int) -> Image.Image:
    """Draws what `tmux capture-pane -e` printed."""
    lines, console = Text.from_ansi(screen).split(), Console()
    size = (columns * WIDTH + 2 * MARGIN, len(lines) * HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, TERMINAL_COLOURS.background_color)
    for row, line in enumerate(lines):
        x = MARGIN
        for text, style, _ in line.render(console):
            for character in text:
                draw_cell(image, x, MARGIN + row * HEIGHT, character, style or Style())
                x += WIDTH * cell_len(character)
    return image


def draw_cell(image: Image.Image, x: int, y: int, character: str, style: Style) -> None:
    theme, draw = TERMINAL_COLOURS, ImageDraw.Draw(image)
    ink = style.color.get_truecolor(theme) if style.color else theme.foreground_color
    paper = style.bgcolor.get_truecolor(theme, False) if style.bgcolor else theme.background_color
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    ink = blend_rgb(ink, paper, 0.45) if style.dim else ink
    right = x + WIDTH * max(1, cell_len(character)) - 1
    draw.rectangle((x, y, right, y + HEIGHT - 1), paper)
    font = SYMBOLS if "⠀" <= character <= "⣿" else BOLD if style.bold else PLAIN
    draw.text((x, y), character, ink, font)
    for wanted, height in ((style.underline, HEIGHT - 2), (style.strike, HEIGHT // 2)):
        if wanted:
            draw.line((x, y + height, right, y + height), ink)


class Terminal:
    def __init__(self, folder: Path, arguments: str, columns: int, rows: int) -> None:
        self.socket, self.columns = str(folder / f"tmux-{columns}"), columns
        command = f"{shlex.quote(sys.executable)} -m cdlang {arguments}"
        self.tmux("new-session", "-d", "-c", str(folder), f"-x{columns}", f"-y{rows}", command)

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self.tmux("kill-server")

    def tmux(self, *arguments: str) -> str:
        settings = {"COLORTERM": "truecolor", "XDG_STATE_HOME": str(Path(self.socket).parent)}
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments]
        return subprocess.check_output(command, text=True, env=os.environ | settings)

    def type(self, keys: str, until: str = "") -> None:
        self.tmux("send-keys", "-l", keys)
        deadline = time.monotonic() + PATIENCE
        while until not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.2)
        time.sleep(1)

    def save(self, name: str) -> None:
        image = picture(self.tmux("capture-pane", "-epN"), self.columns)
        image.quantize(128, dither=Image.Dither.NONE).save(HERE / name, optimize=True)


def take_the_grid(folder: Path) -> None:
    shutil.copy(HERE.parents[1] / "examples" / "data" / "customers.csv", folder)
    with Terminal(folder, "tui customers.csv", 90, 26) as terminal:
        terminal.type("", until="Enter fills")
        terminal.type("\x1b[D" * 4 + "\r", until="no rule yet")
        terminal.type("212-555-0182\r", until="got an answer")
        terminal.type("404-555-01")
        terminal.save("grid.png")


def take_a_rule(folder: Path) -> None:
    (folder / "rule.cd").write_text(f'{RULE}\ndebug signature "{CONTACT}"')
    with Terminal(folder, "run rule.cd", 100, 16) as terminal:
        terminal.type("", until="graph of")
        terminal.type("s" * RULE_STEPS)
        terminal.save("rule_debugger.png")


def take_a_recursion(folder: Path) -> None:
    (folder / "brackets.cd").write_text(DATASETS.read_text("utf-8") + "learn peel from brackets")
    with Terminal(folder, "tui brackets.cd", 132, 34) as terminal:
        terminal.type("", until="learned peel")
        terminal.save("workbench.png")
        terminal.type(f':debug peel "{NESTED}"\r', until="subproblems")
        terminal.type("Xcc" + "s" * 11)
        terminal.save("debugger.png")


def take_validity(folder: Path) -> None:
    (folder / "sums.cd").write_text(f'{ARITHMETIC}; {TRAIN}; save net to "net.safetensors"')
    with Terminal(folder, "tui sums.cd", 132, 34) as terminal:
        terminal.type("", until="saved net")
        terminal.type(":live net\r")
        terminal.type(PREFIX)
        terminal.type("\x1b")
        terminal.type("s", until="distinct")
        terminal.type("i")
        terminal.save("validity.png")
    with Terminal(folder, "", 80, 19) as terminal:
        terminal.type(f'{ARITHMETIC}; load net from "net.safetensors" on expr\r', until="cd>")
        terminal.type("names\r", until="network")
        terminal.type("\x0c")
        terminal.type("live net\r", until="net>")
        for text in ("(12+7)*3>=40", "12*(3+*4)-5", "7=5"):
            terminal.type(text)
            terminal.type("\r")
        terminal.type(PREFIX, until="not complete")
        terminal.save("repl.png")


SCENES = {
    "grid": take_the_grid,
    "rule": take_a_rule,
    "recursion": take_a_recursion,
    "validity": take_validity,
}

if __name__ == "__main__":
    for scene in sys.argv[1:] or SCENES:
        with tempfile.TemporaryDirectory() as scratch:
            SCENES[scene](Path(scratch))

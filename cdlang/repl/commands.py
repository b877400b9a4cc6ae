"""The commands that only the prompt has. Scripts cannot use them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    usage: str
    summary: str


COMMANDS = {
    "edit": Command("edit [NAME]", "opens a named value, or the last input, in $EDITOR"),
    "write": Command(
        'write "file.cd"', "saves the statements that ran, as a script in the file that you name"
    ),
    "quit": Command("quit", "leaves, as Ctrl-D does"),
}
ALIASES = {"exit": "quit"}
KEYS = "Tab completes, Ctrl-R searches, Alt-Enter adds a line, Ctrl-C stops"


def as_command(text: str) -> tuple[str, str] | None:
    """The command and its argument, if `text` is one."""
    word, _, argument = text.strip().partition(" ")
    name = ALIASES.get(word, word)
    return (name, argument.strip()) if name in COMMANDS and "\n" not in argument else None

"""What the panes ask of the workbench. All that they do is done by statements."""

from dataclasses import dataclass

from textual.message import Message


@dataclass
class RunWanted(Message):
    text: str


@dataclass
class DraftWanted(Message):
    """A statement for the user to finish on the command line."""

    text: str

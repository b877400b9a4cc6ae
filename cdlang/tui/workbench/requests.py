"""What the panes ask of the workbench."""

from dataclasses import dataclass

from textual.message import Message


@dataclass
class RunWanted(Message):
    text: str


@dataclass
class DraftWanted(Message):
    """A statement for the user to finish on the command line."""

    text: str


@dataclass
class Corrected(Message):
    """A value has learned from a typed text, and so holds work that is not saved."""

    value: object

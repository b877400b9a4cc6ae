"""Small parsers of four formats, each with three planted bugs. All of it is model-written.

A parser raises `ParseError` for an invalid text. Each bug is in the stage after parsing, so only a
valid text reaches it, and no example does. bugs.json maps the function that fails to the
shortest text that does it. It is not Python, since Hypothesis tries the constants in a program.
"""

import json
from pathlib import Path


def bugs_of(parser):
    planted = json.loads(Path(__file__).with_name("bugs.json").read_text("utf-8"))
    return planted[parser.__name__.rpartition(".")[2]]

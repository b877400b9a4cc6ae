"""Shows any result, loading only as many displays as it takes to find the one for it."""

from importlib import import_module

from rich.console import RenderableType

from cdlang.display.render import render as registered
from cdlang.runtime.results import Result

DISPLAYS = ("models", "values", "tables", "learned", "help", "validity")
"""The modules of this package that register results, the most used first."""


def render(result: Result) -> RenderableType:
    for name in DISPLAYS:
        if type(result) in registered.registry:
            break
        import_module(f"cdlang.display.{name}")
    return registered(result)

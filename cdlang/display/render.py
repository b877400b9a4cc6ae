"""The one function that shows a result. Each kind of result registers with it."""

from functools import singledispatch

from rich.console import RenderableType

from cdlang.runtime.results import Result


@singledispatch
def render(result: Result) -> RenderableType:
    """Call the one in `cdlang.display.results`, which first loads the display of the result."""
    raise TypeError(f"no display for {type(result).__name__}")

"""Keeping what was done in the grid: a copy of the file with its answers, or the model."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import App

from cdlang.display.applied import warnings_of
from cdlang.display.text import plain
from cdlang.runtime.correcting import ReviewedColumn, write_columns
from cdlang.runtime.values import write_value
from cdlang.support.errors import CdlangError
from cdlang.support.files import is_stream
from cdlang.support.text import counted, printable
from cdlang.tui.background import in_background
from cdlang.tui.dialogs import Choice, Prompt

Say = Callable[[Text], None]


async def write_file(app: App[Any], columns: Sequence[ReviewedColumn], say: Say) -> bool:
    """Asks where, and says whether the file was written."""
    source = columns[0].rows.file.path
    earlier = [path for column in columns for path in column.written_to]
    offer = earlier[-1] if earlier else source.with_stem(f"{source.stem}_clean")
    names = ", ".join(column.heading for column in columns)
    if path := await _ask_where(
        app, f"Write a copy of {source.name} with {names} to", offer, earlier
    ):
        say(Text("writing…", "cyan"))
        try:
            applied = await in_background(partial(write_columns, columns, path))
        except CdlangError as error:
            return await _failed(app, error, say)
        remarks = "".join(f"; {x.partition(', ')[0]}" for x in warnings_of(applied))
        say(plain(f"wrote {counted(applied.rows, 'row')} to {path.name}{remarks}", "green"))
    return bool(path)


async def save_model(app: App[Any], column: ReviewedColumn, say: Say) -> None:
    offer = column.rows.file.path.with_name(f"{column.name}.cd")
    if path := await _ask_where(app, f"Save the model of {column.heading} to", offer):
        try:
            if path.suffix.lower() not in (".cd", ".py"):
                raise CdlangError("a model is saved as .cd, or exported as .py")
            write_value(column.version.model, column.name, path)
        except CdlangError as error:
            await _failed(app, error, say)
        else:
            say(plain(f"saved the model to {path.name}", "green"))


async def _ask_where(
    app: App[Any], message: str, offer: Path, ours: Sequence[Path] = ()
) -> Path | None:
    typed = await app.push_screen_wait(
        Prompt(plain(message), "enter writes   esc cancels", str(offer))
    )
    if not typed or "\0" in typed:
        return None
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (it never raises)
    if os.path.lexists(path) and path not in ours:
        if is_stream(path):
            await app.push_screen_wait(Choice(f"{printable(typed)} is not a file.", "OK"))
            return None
        warning = Choice(f"{printable(typed)} exists already.", "Cancel", "Replace it")
        return path if await app.push_screen_wait(warning) == "Replace it" else None
    return path


async def _failed(app: App[Any], error: CdlangError, say: Say) -> bool:
    say(Text("Nothing was written.", "red"))
    await app.push_screen_wait(Choice(printable(str(error)), "OK"))
    return False

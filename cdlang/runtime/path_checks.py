"""Finds a mistyped path below a `train` before the training, which the error would throw away."""

from collections.abc import Iterator, Sequence
from os.path import lexists, realpath
from pathlib import Path

from cdlang.language import syntax
from cdlang.support.errors import CdlangError

WRITTEN_OPTIONS = ("into", "checkpoint", "failures")
HINT = "this was found before `train` began, and nothing has run"


def check_paths(statements: Sequence[syntax.Statement]) -> None:
    keywords = [statement.keyword for statement in statements]
    if "train" not in keywords:
        return
    first_training, written = keywords.index("train"), set[Path]()
    for index, statement in enumerate(statements):
        needed = [("file", file.path, file.place) for file in _inputs(statement)]
        needed += [("folder", file.path.parent, file.place) for file in _outputs(statement)]
        for kind, path, place in needed if index > first_training else ():
            real = Path(realpath(path))
            if not lexists(path) and written.isdisjoint([real, *real.parents]):
                raise CdlangError(f"there is no {kind} {path}", place, hint=HINT)
        paths = [file.path for file in _outputs(statement)]
        paths += statement.options.only(*WRITTEN_OPTIONS).values()
        written.update(Path(realpath(path)) for path in paths)


def _inputs(statement: syntax.Statement) -> Iterator[syntax.File]:
    if not isinstance(statement, syntax.Save) and (file := getattr(statement, "file", None)):
        yield file
    if isinstance(path := statement.options.given.get("examples"), Path):
        yield syntax.File(path, statement.options.places["examples"])


def _outputs(statement: syntax.Statement) -> Iterator[syntax.File]:
    if isinstance(statement, syntax.Save):
        yield statement.file
    elif isinstance(statement, syntax.Apply):
        yield statement.into

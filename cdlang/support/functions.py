"""Finding the function that a user names as "module:fn" or "file.py:fn"."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from cdlang.support.errors import CdlangError, did_you_mean


def split_reference(reference: str) -> tuple[str, str]:
    """The module or file, and the name in it. This runs nothing."""
    source, _, name = reference.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise CdlangError(
            f"`{reference}` does not name a function", hint='write "module:fn" or "file.py:fn"'
        )
    return source, name


def load_function(reference: str, folder: Path) -> Callable[[str], Any]:
    """Imports a function of one argument, which runs its module. Files are relative to `folder`."""
    source, name = split_reference(reference)
    found: Any = _load_module(source, folder)
    for part in name.split("."):
        if not hasattr(found, part):
            raise CdlangError(f"{source} has no `{name}`", hint=did_you_mean(part, dir(found)))
        found = getattr(found, part)
    require_one_argument(found, reference)
    function: Callable[[str], Any] = found
    return function


def require_one_argument(function: Any, label: str) -> None:
    if not callable(function):
        raise CdlangError(f"`{label}` is not a function")
    try:
        inspect.signature(function).bind("text")
    except TypeError as error:
        raise CdlangError(f"`{label}` cannot be called with one string: {error}") from error
    except ValueError:
        pass  # many compiled functions publish no signature


def describe_exception(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def find_file(source: str, folder: Path) -> Path | None:
    """The file that `source` names, or None if it names a module."""
    if not source.endswith(".py"):
        return None
    if not (folder / source).is_file():
        raise CdlangError(f"cannot find {folder / source}")
    return (folder / source).resolve()


def _load_module(source: str, folder: Path) -> ModuleType:
    path = find_file(source, folder)
    # Last, so that a user's `json.py` beside the script cannot shadow a library.
    neighbours = str(path.parent if path else folder.resolve())
    if neighbours not in sys.path:
        sys.path.append(neighbours)
    try:
        return _run_file(path) if path else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise CdlangError(f"cannot import {source}: {describe_exception(error)}") from error


def _run_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"cdlang_user_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Compiled afresh: cached bytecode misses an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
    return module

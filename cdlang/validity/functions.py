"""Validators that call a Python function, and what its results and exceptions mean."""

import builtins
import inspect
import pkgutil
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdlang.support.errors import CdlangError
from cdlang.support.functions import (
    describe_exception,
    find_file,
    load_function,
    require_one_argument,
    split_reference,
)
from cdlang.validity.validators import Validator, describe_place
from cdlang.validity.verdict import ACCEPTED, EXCEPTION, INVALID, Answer, Judge

Function = Callable[[str], Any]
ExceptionType = type[BaseException]


@dataclass(frozen=True)
class FunctionValidator(Validator):
    function: str | Function
    """A callable, or its name as "module:fn" or "file.py:fn"."""
    folder: Path = Path()
    raises: tuple[str | ExceptionType, ...] | None = None
    """The exceptions that mean "invalid". Any other is a finding."""
    in_process: bool = False

    @property
    def label(self) -> str:
        if isinstance(self.function, str):
            return self.function
        return str(getattr(self.function, "__qualname__", type(self.function).__name__))

    def require_files(self) -> None:
        if isinstance(self.function, str):
            find_file(split_reference(self.function)[0], self.folder)

    def load(self) -> Function:
        function = self.function
        if isinstance(function, str):
            function = load_function(function, self.folder)
        require_one_argument(function, self.label)
        return function

    def expected(self, function: Function) -> tuple[ExceptionType, ...]:
        return tuple(_exception_type(name, function) for name in self.raises or ())

    def require_run(self, result: object) -> None:
        """Calling an `async def` or a generator runs none of it, so every string would pass."""
        if inspect.iscoroutine(result):
            result.close()
            raise CdlangError(
                f"`{self.label}` is an `async def`, so calling it checks nothing",
                hint="wrap it in a plain function that calls `asyncio.run`",
            )
        if inspect.isgenerator(result) or inspect.isasyncgen(result):
            raise CdlangError(
                f"`{self.label}` is a generator, so calling it checks nothing",
                hint="wrap it in a plain function that reads it to the end, as `list` does",
            )

    def answer_to(
        self, error: BaseException, text: str, expected: tuple[ExceptionType, ...]
    ) -> Answer:
        reason, name = describe_exception(error), type(error).__name__
        if isinstance(error, ModuleNotFoundError) and str(error.name) not in text:
            raise CdlangError(f"`{self.label}` raised {reason} on {text!r}") from error
        if isinstance(error, expected):
            return Answer(INVALID, reason, name)
        return Answer(EXCEPTION, reason, name, _place_of(error))


class Predicate(FunctionValidator):
    """Valid if the result is true."""

    must_return = True

    @property
    def description(self) -> str:
        return f'python "{self.label}"'

    def open(self) -> Judge:
        function = self.load()
        expected = self.expected(function)

        def judge(text: str) -> Answer:
            try:
                result = function(text)
                if not result:
                    return Answer(INVALID, f"returned {result!r}")
            except Exception as error:
                return self.answer_to(error, text, expected)
            if result is not True:
                self.require_run(result)
            return ACCEPTED

        return judge


class Parses(FunctionValidator):
    """Valid unless it raises."""

    if_all_are_valid = (
        "`parses` only asks whether the function raises; "
        "if it returns None or False for an invalid string, declare it with `python`"
    )

    @property
    def description(self) -> str:
        return f'parses "{self.label}"'

    def open(self) -> Judge:
        function = self.load()
        expected = (BaseException,) if self.raises is None else self.expected(function)

        def judge(text: str) -> Answer:
            try:
                result = function(text)
            except (Exception, SystemExit) as error:
                return self.answer_to(error, text, expected)
            self.require_run(result)
            return ACCEPTED

        return judge


def _place_of(error: BaseException) -> str:
    """The innermost line of Python. Where the stack happens to run out says nothing."""
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    if not frames or isinstance(error, RecursionError | MemoryError):
        return ""
    frame, line = frames[-1]
    return describe_place(frame.f_code.co_filename, line, frame.f_code.co_name)


def _exception_type(name: str | ExceptionType, function: Function) -> ExceptionType:
    found = _look_up(name, function) if isinstance(name, str) else name
    if not (isinstance(found, type) and issubclass(found, BaseException)):
        raise CdlangError(
            f"`raises` names `{name}`, which is not a type of exception",
            hint='name it as the checker\'s file does, or with its module, as in "sqlite3.Error"',
        )
    return found


def _look_up(name: str, function: Function) -> object:
    """As the function's own module would, so that its file is not imported a second time."""
    module = inspect.getmodule(function)
    first, *rest = name.replace(".py:", ".").replace(":", ".").split(".")
    own_name = Path(getattr(module, "__file__", None) or "").stem
    names = {**vars(builtins), own_name: module, **(vars(module) if module else {})}
    for found in (names.get(first), module if first == own_name else None):
        for part in rest:
            found = getattr(found, part, None)
        if found is not None:
            return found
    try:
        return pkgutil.resolve_name(name)
    except ImportError, AttributeError, ValueError:
        return None

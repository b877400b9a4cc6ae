"""The kinds of validator. Each is a picklable description; `open` makes it ready to judge."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cdlang.support.errors import CdlangError
from cdlang.support.files import read_text
from cdlang.support.functions import (
    describe_exception,
    find_file,
    load_function,
    require_one_argument,
    split_reference,
)
from cdlang.validity import expression
from cdlang.validity.settings import CALL_TIMEOUT
from cdlang.validity.verdict import Verdict

SCRIPT_NAME = re.compile(r"[\w./-]+\.(py|sh|js|mjs|rb|pl|lua|php|jar|awk|R)")
CRASH_SIGNALS = (signal.SIGILL, signal.SIGABRT, signal.SIGFPE, signal.SIGSEGV, signal.SIGBUS)


Answer = tuple[int, str]
"""A verdict, and the reason for it."""
Judge = Callable[[str], Answer]
INVALID, VALID, TIMEOUT, CRASH = map(int, Verdict)
ACCEPTED: Answer = (VALID, "")


@dataclass(frozen=True)
class Validator(ABC):
    timeout: float = field(default=CALL_TIMEOUT, kw_only=True)
    """Seconds for one string."""

    @property
    @abstractmethod
    def description(self) -> str:
        """How a script would declare it."""

    def require_files(self) -> None:  # noqa: B027 (most need none)
        """Raises if something that it names is missing. This runs nothing."""

    @abstractmethod
    def open(self) -> Judge:
        """May run the user's code. A checker that is broken raises CdlangError, here or later."""


@dataclass(frozen=True)
class PythonExpression(Validator):
    @property
    def description(self) -> str:
        return "python_expression"

    def open(self) -> Judge:
        def judge(text: str) -> Answer:
            reason = expression.reason_against(text)
            return ACCEPTED if reason is None else (INVALID, reason)

        return judge


@dataclass(frozen=True)
class Regex(Validator):
    pattern: str

    def __post_init__(self) -> None:
        try:
            re.compile(self.pattern)
        except (re.error, RecursionError, OverflowError) as error:
            raise CdlangError(f"this is not a regular expression: {error}") from error

    @property
    def description(self) -> str:
        return f"regex '{self.pattern}'"

    def open(self) -> Judge:
        matches = re.compile(self.pattern).fullmatch
        return lambda text: ACCEPTED if matches(text) else (INVALID, "the pattern does not match")


@dataclass(frozen=True)
class Grammar(Validator):
    path: Path

    @property
    def description(self) -> str:
        return f'grammar "{self.path.name}"'

    def require_files(self) -> None:
        read_text(self.path)

    def open(self) -> Judge:
        import lark

        source = read_text(self.path)
        try:
            # Earley with the complete lexer accepts exactly the grammar's language.
            parser = lark.Lark(
                source, lexer="dynamic_complete", ambiguity="forest", source_path=str(self.path)
            )
        except (lark.LarkError, OSError, re.error) as error:
            raise CdlangError(f"{self.path} is not a Lark grammar: {error}".strip()) from error

        def judge(text: str) -> Answer:
            try:
                parser.parse(text)
            except lark.UnexpectedInput as error:
                return INVALID, str(error).strip()
            return ACCEPTED

        return judge


@dataclass(frozen=True)
class FunctionValidator(Validator):
    function: str | Callable[[str], Any]
    """A callable, or its name as "module:fn" or "file.py:fn"."""
    folder: Path = Path()

    @property
    def label(self) -> str:
        if isinstance(self.function, str):
            return self.function
        return str(getattr(self.function, "__qualname__", type(self.function).__name__))

    def require_files(self) -> None:
        if isinstance(self.function, str):
            find_file(split_reference(self.function)[0], self.folder)

    def load(self) -> Callable[[str], Any]:
        if isinstance(self.function, str):
            return load_function(self.function, self.folder)
        require_one_argument(self.function, self.label)
        return self.function

    def broken_by(self, error: Exception, text: str, hint: str | None = None) -> CdlangError:
        return CdlangError(
            f"`{self.label}` raised {describe_exception(error)} on {text!r}", hint=hint
        )


class Predicate(FunctionValidator):
    """Valid if the result is true."""

    @property
    def description(self) -> str:
        return f'python "{self.label}"'

    def open(self) -> Judge:
        function = self.load()

        def judge(text: str) -> Answer:
            try:
                result = function(text)
                return ACCEPTED if result else (INVALID, f"returned {result!r}")
            except Exception as error:
                hint = "if raising means invalid, declare it with `parses`"
                raise self.broken_by(error, text, hint) from error

        return judge


class Parses(FunctionValidator):
    """Valid unless it raises."""

    @property
    def description(self) -> str:
        return f'parses "{self.label}"'

    def open(self) -> Judge:
        function = self.load()

        def judge(text: str) -> Answer:
            try:
                function(text)
            except (Exception, SystemExit) as error:
                if isinstance(error, ModuleNotFoundError) and str(error.name) not in text:
                    raise self.broken_by(error, text) from error  # no string could pass
                return INVALID, describe_exception(error)
            return ACCEPTED

        return judge


class Key(FunctionValidator):
    """Says which samples count as the same. The key comes back in place of a reason."""

    @property
    def description(self) -> str:
        return f'key "{self.label}"'

    def open(self) -> Judge:
        function = self.load()

        def judge(text: str) -> Answer:
            try:
                return VALID, repr(function(text))
            except Exception as error:
                raise self.broken_by(error, text) from error

        return judge


@dataclass(frozen=True)
class Command(Validator):
    """Valid if it exits with 0. `{}` stands for a file that holds the text; else it is on stdin."""

    arguments: tuple[str, ...]
    folder: Path = Path()
    suffix: str = ""

    def __post_init__(self) -> None:
        if not self.arguments or not self.arguments[0]:
            raise CdlangError("a command needs the name of a program")
        if "/" in self.suffix or "\0" in self.suffix + "".join(self.arguments):
            raise CdlangError("a suffix cannot hold `/`, nor a command a NUL character")

    @property
    def description(self) -> str:
        return f"command {shlex.join(self.arguments)}"

    def open(self) -> Judge:
        self.require_files()
        candidate = Path(os.environ["CDLANG_SCRATCH"], f"candidate{self.suffix}")
        arguments = [part.replace("{}", str(candidate)) for part in self.arguments]
        feed = candidate if tuple(arguments) == self.arguments else Path(os.devnull)

        def judge(text: str) -> Answer:
            try:
                candidate.write_bytes(text.encode(errors="surrogatepass"))
                with feed.open("rb") as stdin:
                    status = subprocess.call(arguments, stdin=stdin, cwd=self.folder)
            except OSError as error:
                raise CdlangError(f"cannot run `{arguments[0]}`: {error.strerror}") from error
            if status < 0 or status - 128 in CRASH_SIGNALS:  # a shell reports 128 + the signal
                return CRASH, describe_exit(status if status < 0 else 128 - status)
            return (INVALID, describe_exit(status)) if status else ACCEPTED

        return judge

    def require_files(self) -> None:
        """An interpreter that cannot find its script would only seem to reject every string."""
        program, *rest = self.arguments
        if not shutil.which(self.folder.absolute() / program if "/" in program else program):
            hint = "give the program and its arguments as a list" if " " in program else None
            raise CdlangError(f"cannot run `{program}`: not found, or not executable", hint=hint)
        if rest and SCRIPT_NAME.fullmatch(rest[0]) and not (self.folder / rest[0]).exists():
            raise CdlangError(f"cannot find {self.folder / rest[0]}")


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    return f"killed by signal {-status} ({signal.strsignal(-status)})"

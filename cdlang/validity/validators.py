"""The kinds of validator. Each is a picklable description; `open` makes it ready to judge."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

lazy import lark

from cdlang.support.errors import CdlangError
from cdlang.support.files import read_text
from cdlang.validity import expression
from cdlang.validity.settings import CALL_TIMEOUT
from cdlang.validity.verdict import ACCEPTED, CRASH, INVALID, Answer, Judge

SCRIPT_NAME = re.compile(r"[\w./-]+\.(py|sh|js|mjs|rb|pl|lua|php|jar|awk|R)")
CRASH_SIGNALS = (signal.SIGILL, signal.SIGABRT, signal.SIGFPE, signal.SIGSEGV, signal.SIGBUS)


@dataclass(frozen=True)
class Validator(ABC):
    timeout: float = field(default=CALL_TIMEOUT, kw_only=True)
    """Seconds for one string."""

    steady: ClassVar[bool] = False
    """Whether its verdicts cannot change, so that no string needs asking twice."""
    must_return: ClassVar[bool] = False
    """Whether raising is never its way of saying "invalid", unless `raises` says so."""
    one_process: ClassVar[bool] = False
    if_all_are_valid: ClassVar[str] = "see whether it can reject a string at all"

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
    steady = True

    @property
    def description(self) -> str:
        return "python_expression"

    def open(self) -> Judge:
        def judge(text: str) -> Answer:
            reason = expression.reason_against(text)
            return Answer(INVALID, reason, reason.partition(":")[0]) if reason else ACCEPTED

        return judge


@dataclass(frozen=True)
class Regex(Validator):
    pattern: str

    steady = True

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
        rejected = Answer(INVALID, "the pattern does not match")
        return lambda text: ACCEPTED if matches(text) else rejected


@dataclass(frozen=True)
class Grammar(Validator):
    path: Path

    @property
    def description(self) -> str:
        return f'grammar "{self.path.name}"'

    def require_files(self) -> None:
        read_text(self.path)

    def open(self) -> Judge:
        source = read_text(self.path)
        try:
            # Lark's own defaults, so that the verdict is that of `lark.Lark(source).parse`.
            parser = lark.Lark(source, ambiguity="forest", source_path=str(self.path))
        except (lark.LarkError, OSError, re.error) as error:
            raise CdlangError(f"{self.path} is not a Lark grammar: {error}".strip()) from error

        def judge(text: str) -> Answer:
            try:
                parser.parse(text)
            except lark.UnexpectedInput as error:
                return Answer(INVALID, str(error).strip())
            return ACCEPTED

        return judge


@dataclass(frozen=True)
class Command(Validator):
    """Valid if it exits with 0. `{}` stands for a file that holds the text; else it is on stdin."""

    arguments: tuple[str, ...]
    folder: Path = Path()
    suffix: str = ""

    if_all_are_valid = "the program must exit with a status other than 0 for an invalid string"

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
                return Answer(CRASH, describe_exit(status if status < 0 else 128 - status))
            return Answer(INVALID, describe_exit(status)) if status else ACCEPTED

        return judge

    def require_files(self) -> None:
        """An interpreter that cannot find its script would only seem to reject every string."""
        program, *rest = self.arguments
        if not shutil.which(self.folder.absolute() / program if "/" in program else program):
            hint = "give the program and its arguments as a list" if " " in program else None
            raise CdlangError(f"cannot run `{program}`: not found, or not executable", hint=hint)
        if rest and SCRIPT_NAME.fullmatch(rest[0]) and not (self.folder / rest[0]).exists():
            raise CdlangError(f"cannot find {self.folder / rest[0]}")


def describe_place(file: str, line: int | str, function: str) -> str:
    return f"{Path(file).name}:{line} in {function}"


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    return f"killed by signal {-status} ({signal.strsignal(-status)})"

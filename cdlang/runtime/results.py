"""What running a statement gives back, and the results that any statement may use."""

from collections.abc import Mapping
from typing import Literal

from cdlang.language.declaration import Declaration
from cdlang.language.syntax import Statement
from cdlang.models.model import Model
from cdlang.runtime.scope import Binding
from cdlang.support.records import record


class Result:
    """What a statement has to tell. `cdlang.display` knows how to show each subclass."""

    def fields(self) -> Mapping[str, object] | None:
        """What `--json` prints, or None if it prints no line for this result."""
        return None

    @property
    def failed(self) -> bool:
        """Whether the script, though it goes on, is to exit with status 1."""
        return False


@record
class Record:
    statement: Statement
    result: Result

    def fields(self) -> dict[str, object] | None:
        """Those of the result, with the keyword and the line of its statement."""
        fields, where = self.result.fields(), self.statement
        if fields is None:
            return None
        return {"statement": where.keyword, "line": where.place.line, **fields}


@record
class Remark(Result):
    """One line about something that went as asked, such as a file that was written."""

    message: str


@record
class NotOpened(Remark):
    """A `live` that had no terminal. It still has its line of JSON."""

    def fields(self) -> Mapping[str, object]:
        return {}


@record
class Code(Result):
    text: str
    language: Literal["cd", "python", "dot", "mermaid"] = "cd"


@record
class Drawing(Result):
    model: Model
    unless_piped: Code | None = None
    """What to print instead where the output is not a terminal."""


@record
class Names(Result):
    bindings: Mapping[str, Binding]


@record
class Help(Result):
    topic: Declaration | None
    operator: str | None = None

    @property
    def is_overview(self) -> bool:
        return not (self.topic or self.operator)

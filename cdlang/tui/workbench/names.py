"""The list of what is defined."""

from rich.text import Text

from cdlang.display.values import summary
from cdlang.runtime.scope import Scope
from cdlang.support.text import printable
from cdlang.tui.rows import Rows

UNSAVED = "*"


class NameList(Rows):
    def __init__(self) -> None:
        super().__init__("defined", "names")
        self.names: list[str] = []
        self._scope, self._picked = Scope(), ""

    @property
    def under_cursor(self) -> str | None:
        return self.names[self.cursor] if self.names else None

    def view(self, scope: Scope, picked: str) -> None:
        self._scope, self._picked, self.names = Scope(scope), picked, list(scope)
        if not self.names:
            self.show_lines([Text(" nothing yet", "dim")])
            return
        each = 2 if 2 * len(self.names) <= self.size.height and self.room > 24 else 1
        self.show(
            each * len(self.names),
            lambda line: self._line(self.names[line // each], line % each),
            range(0, each * len(self.names), each),
            self.names.index(picked) if picked in self.names else None,
        )

    def on_resize(self) -> None:
        self.view(self._scope, self._picked)

    def _line(self, name: str, line: int) -> Text:
        binding = self._scope[name]
        if line:
            return Text(f"   {printable(summary(binding))}", "dim")
        text = Text.assemble((UNSAVED if binding.unsaved else " ", "bold yellow"), (name, "bold"))
        text.truncate(self.room - len(binding.kind) - 1, overflow="ellipsis", pad=True)
        return text.append(f" {binding.kind}", "magenta")

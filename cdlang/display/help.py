"""Shows the declarations of the statements, as `help`."""

from collections.abc import Mapping

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from cdlang.display.render import render
from cdlang.display.text import source_text
from cdlang.language.declaration import Declaration
from cdlang.language.statements import GROUPS
from cdlang.runtime.results import Help


@render.register
def _help(result: Help) -> RenderableType:
    return _topic(result.topic) if result.topic else overview({})


def overview(more: Mapping[str, list[tuple[str, str]]]) -> RenderableType:
    """Every statement, and `more` groups of words with their summaries."""
    groups = {title: [(x.keyword, x.summary) for x in group] for title, group in GROUPS.items()}
    parts: list[RenderableType] = []
    for title, rows in {**groups, **more}.items():
        parts += [Text(title, "bold"), _table([(word, _prose(text)) for word, text in rows])]
    example = source_text('cd last { a = E - 1; answer a }; ask last "one two three"')
    tip = _prose("`help learn` explains one statement, with an example. Or try this:")
    return Group(tip, Text("  ") + example, Text(), *parts)


def _topic(declared: Declaration) -> RenderableType:
    parts: list[RenderableType] = [source_text(form.usage) for form in declared.forms]
    parts.append(Text("  ") + _prose(declared.summary))
    if declared.options:
        rows = []
        for option in declared.options:
            default = f"; default {option.default_source}" if option.default_source else ""
            details = Text(f" ({option.type.description}{default})", "dim")
            rows.append((option.key, _prose(option.help) + details))
        parts += [Text("\nOptions", "bold"), _table(rows, key_width=11)]
    example = "\n".join(f"  {line}" for line in declared.example.split("\n"))
    return Group(*parts, Text("\nExample", "bold"), source_text(example))


def _table(rows: list[tuple[str, Text]], key_width: int = 9) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="magenta", min_width=key_width, no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return Padding(table, (0, 0, 0, 2), expand=False)


def _prose(text: str) -> Text:
    """Sets off what stands in backticks."""
    return Text.assemble(*((x, "cyan" if i % 2 else "") for i, x in enumerate(text.split("`"))))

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
lazy from cdlang.models.rules import catalogue, marks


@render.register
def _help(result: Help) -> RenderableType:
    if result.operator:
        return _operator(result.operator)
    return _topic(result.topic) if result.topic else overview({})


def overview(more: Mapping[str, list[tuple[str, str]]]) -> RenderableType:
    """Every statement, and `more` groups of words with their summaries."""
    groups = {title: [(x.keyword, x.summary) for x in group] for title, group in GROUPS.items()}
    parts: list[RenderableType] = []
    for title, rows in {**groups, **more}.items():
        parts += [Text(title, "bold"), _table([(word, _prose(text)) for word, text in rows])]
    example = source_text('dataset d { "ida@a.org" -> "a.org" }; learn m from d; ask m "abe@b.net"')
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
    if declared.keyword == "rule":
        parts += _all_operators()
    example = "\n".join(f"  {line}" for line in declared.example.split("\n"))
    return Group(*parts, Text("\nExample", "bold"), source_text(example))


def _all_operators() -> list[RenderableType]:
    parts: list[RenderableType] = [
        Text("\nOperators", "bold") + _prose(" (`help after` explains one)")
    ]
    rows = [
        (title, Text(" ".join(dict.fromkeys(operator.name for operator in operators))))
        for title, operators in catalogue.GROUPS.items()
    ]
    return [*parts, _table(rows)]


def _operator(name: str) -> RenderableType:
    parts: list[RenderableType] = []
    for operator in catalogue.BY_NAME[name]:
        types = Text(f"   {catalogue.types_text(operator)}", "dim")
        parts += [
            source_text(catalogue.usage(operator)) + types,
            Padding(_prose(operator.help), (0, 0, 0, 2), expand=False),
        ]
    taken = {name for each in catalogue.BY_NAME[name] for name in each.signature.parameters}
    if "mark" in taken:
        kinds = [(f"{{{kind}}}", _prose(entry[1])) for kind, entry in marks.KINDS.items()]
        parts += [Text("\nA mark is text to look for, and may hold these", "bold"), _table(kinds)]
    if taken & {"style", "styles"}:
        fields = [(name, Text(f"{meaning}: {x}")) for name, meaning, x in catalogue.date_fields()]
        parts += [Text("\nA style is made of these fields", "bold"), _table(fields)]
    return Group(*parts)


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

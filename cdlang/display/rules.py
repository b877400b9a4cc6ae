"""A rule drawn as the column of its operations, and what each step of it gave."""

from rich.text import Text

from cdlang.display.text import source_text
from cdlang.models.rules.notation import value_text
from cdlang.models.rules.outline import Operation, Outline
from cdlang.models.rules.recording import Span, Step
from cdlang.models.rules.values import Value
from cdlang.support.text import printable, shortened

LABEL_WIDTH = 48
LONGEST_VALUE = 40
MOST_SPANS = 3
MOST_INDENT = 8


def label_of(operation: Operation) -> str:
    return "  " * min(operation.indent, MOST_INDENT) + shortened(operation.label, LABEL_WIDTH)


def outline_lines(outline: Outline) -> list[Text]:
    """Each operation beside a marker. The last gives the answer."""
    lines = []
    for line, operation in enumerate(outline.operations, 1):
        marker = "■ " if line == len(outline.operations) else "● "
        margin = ("│ " * min(operation.indent, MOST_INDENT), "dim")
        label = source_text(shortened(operation.label, LABEL_WIDTH))
        lines.append(Text.assemble(margin, (marker, "cyan"), label))
    return lines


def brief_value(value: Value, most: int = LONGEST_VALUE) -> str:
    if isinstance(value, str):
        return value_text(shortened(str(value), most))
    return shortened(value_text(_start_of(value, most)), most + 2)


def _start_of(value: Value, most: int) -> Value:
    if isinstance(value, tuple):
        return tuple([_start_of(item, most) for item in value[:most]])
    return value[:most] if isinstance(value, str) else value


def step_result(step: Step, cell_names: tuple[str, ...]) -> Text:
    """The value, where it comes from, and the item that a function was given."""
    if step.value is None:
        result = Text(f"undefined: {printable(shortened(step.reason, 2 * LONGEST_VALUE))}", "red")
    else:
        result = Text(brief_value(step.value))
    given = [f"{name} is {brief_value(value, 20)}" for name, value in step.names]
    spans = tuple(span for span in step.spans if span.end > span.start)
    where = [spans_text(spans, cell_names)] if spans and step.value is not None else []
    remarks = "; ".join(where + given)
    return result.append(f"  {remarks}", "dim") if remarks else result


def spans_text(spans: tuple[Span, ...], cell_names: tuple[str, ...]) -> str:
    """As in `from 1-3, 10-17`. Characters count from 1."""
    parts, named = [], None
    for cell, start, end in spans[:MOST_SPANS]:
        name = f"{cell_names[cell]} " if len(cell_names) > 1 and cell != named else ""
        between = f"{start + 1}-{end}" if end - start > 1 else f"{end}"
        parts.append(name + between)
        named = cell
    return f"from {', '.join(parts)}{', …' * (len(spans) > MOST_SPANS)}"

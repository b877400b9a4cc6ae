"""A model as a diagram for Graphviz or Mermaid: a box for each CD and rule, and one for cases."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cdlang.models.cd.graph import graph_of
from cdlang.models.cd.notation import condition_text, node_text, words_text
from cdlang.models.cd.program import CD, Answer, Require, Until
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Rule
from cdlang.models.rules.outline import Outline
from cdlang.support.text import printable

Shape = Literal["terminal", "test", "step", "note"]

DOT_SHAPES = {"terminal": "oval", "test": "diamond", "step": "box", "note": "note"}
MERMAID_SHAPES = {"terminal": "([{}])", "test": "{{{}}}", "step": "[{}]", "note": "[/{}/]"}
MERMAID_MARKUP = re.compile(r"[^\w =+,.!?-]|(?<![^\W_])_|_(?![^\W_])")
"""An underscore within a word is no emphasis."""


class Box(NamedTuple):
    id: str
    label: str
    shape: Shape


class Arrow(NamedTuple):
    start: str
    end: str
    label: str = ""


class Group(NamedTuple):
    id: str
    title: str
    boxes: list[Box]
    arrows: list[Arrow]


def to_dot(model: Model, name: str) -> str:
    lines = [f"digraph {_dot_text(name)} {{", '    node [fontname="monospace"];']
    for group in _groups(model, name):
        lines += [f"    subgraph cluster_{group.id} {{", f"        label={_dot_text(group.title)};"]
        for box in group.boxes:
            look = f"label={_dot_text(box.label)}, shape={DOT_SHAPES[box.shape]}"
            lines.append(f"        {box.id} [{look}];")
        for start, end, label in group.arrows:
            look = f" [label={_dot_text(label)}]" if label else ""
            lines.append(f"        {start} -> {end}{look};")
        lines.append("    }")
    return "\n".join([*lines, "}", ""])


def to_mermaid(model: Model, name: str) -> str:
    lines = ["flowchart TD"]
    for group in _groups(model, name):
        lines.append(f"    subgraph {group.id}[{_mermaid_text(group.title)}]")
        for box in group.boxes:
            shaped = MERMAID_SHAPES[box.shape].format(_mermaid_text(box.label))
            lines.append(f"        {box.id}{shaped}")
        for start, end, label in group.arrows:
            lines.append(f"        {start} -->{f'|{label}|' if label else ''} {end}")
        lines.append("    end")
    return "\n".join([*lines, ""])


def _dot_text(text: str) -> str:
    escaped = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


def _mermaid_text(text: str) -> str:
    """Mermaid reads labels as Markdown and HTML, so most punctuation goes in as an entity."""
    safe = MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", printable(text))
    return f'"{safe}"'


def _groups(model: Model, name: str) -> Iterator[Group]:
    labels = [case.source for case in model.cases] + [
        f"fact {words_text(fact.question, model.split)} -> {words_text(fact.answer, model.split)}"
        for fact in model.facts
    ]
    boxes = [Box(f"case{index}", label, "note") for index, label in enumerate(labels)]
    yield Group("cases", f"model {name}", boxes, [])
    for index, cd in enumerate(model.cds):
        yield _cd_group(cd, f"cd{index}", model)
    for index, rule in enumerate(model.rules):
        yield _rule_group(rule, f"rule{index}")


def _rule_group(rule: Rule, prefix: str) -> Group:
    """Values flow along the arrows."""
    outline = Outline(rule.body)
    last = len(outline.operations) - 1
    boxes = [
        Box(f"{prefix}_{line}", operation.label, "terminal" if line == last else "step")
        for line, operation in enumerate(outline.operations)
    ]
    arrows = [
        Arrow(f"{prefix}_{start}", f"{prefix}_{end}")
        for end in range(len(boxes))
        for start in outline.inputs(end)
    ]
    return Group(prefix, f"{rule.name}({', '.join(rule.parameters)})", boxes, arrows)


def _cd_group(cd: CD, prefix: str, model: Model) -> Group:
    source, sink = f"{prefix}_source", f"{prefix}_sink"
    boxes = [Box(source, "source", "terminal")]
    arrows = [Arrow(source, f"{prefix}_0")]
    for index, memory in enumerate(cd.memories):
        label = f"memory {memory.name} = {words_text(memory.words, model.split)}"
        boxes.append(Box(f"{prefix}_memory{index}", label, "note"))
    for index, vertex in enumerate(graph_of(cd)):
        here, following, node = f"{prefix}_{index}", f"{prefix}_{vertex.next}", vertex.node
        if isinstance(node, Require | Until):
            boxes.append(Box(here, condition_text(node.condition), "test"))
            until = isinstance(node, Until)
            yes, no = (f"{prefix}_{vertex.exit}", following) if until else (following, sink)
            arrows += [Arrow(here, yes, "yes"), Arrow(here, no, "no")]
        elif isinstance(node, Answer):
            boxes.append(Box(here, node_text(node), "terminal"))
        else:
            boxes.append(Box(here, node_text(node), "step"))
            arrows.append(Arrow(here, following))
    if any(arrow.end == sink for arrow in arrows):
        boxes.append(Box(sink, "undefined", "terminal"))
    return Group(prefix, cd.name, boxes, arrows)

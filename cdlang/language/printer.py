"""Values as .cd source that parses back to the same values."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from cdlang.language.template import CDTemplate
from cdlang.models.cd import program
from cdlang.models.cd.notation import case_text, condition_text, node_text
from cdlang.models.cd.program import CD
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Case, Fact, Model
from cdlang.models.words import Split, Words, join_words, split_text
from cdlang.support.text import quoted

INDENT = "    "

Line = tuple[str, program.Node | program.Answer | None]
"""A line of a CD's source, with the node that it shows."""


def words_source(words: Words, split: Split) -> str:
    """A string if `split` cuts it into these words again, and else a list."""
    text = join_words(words, split)
    return quoted(text) if split_text(text, split) == words else list_source(words)


def list_source(items: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, items))}]"


def row_source(row: Example | Fact, split: Split) -> str:
    return f"{words_source(row.question, split)} -> {words_source(row.answer, split)}"


def dataset_source(dataset: Dataset, name: str) -> str:
    split = dataset.split
    lines = [f"memory {words_source(words, split)}" for words in dataset.memories]
    lines += [row_source(example, split) for example in dataset.train]
    lines += [f"test {row_source(example, split)}" for example in dataset.test]
    return _block(f"dataset {name}{_options(split)}", lines)


def model_source(model: Model, name: str) -> str:
    """Its CDs, then the model. CDs keep their names, unless two would share one."""
    model = with_distinct_names(model)
    lines = [case_text(case) for case in model.cases]
    lines += [f"fact {row_source(fact, model.split)}" for fact in model.facts]
    blocks = [cd_source(cd, model.split) for cd in model.cds]
    blocks.append(_block(f"model {name}{_options(model.split, model.many)}", lines))
    return "\n\n".join(blocks)


def cd_source(cd: CD, split: Split = "words") -> str:
    return "\n".join(text for text, _ in cd_lines(cd, split))


def template_source(template: CDTemplate, name: str) -> str:
    """A CD on its own. Its memories stay as they were written, for a model to cut."""
    _, *body = cd_source(template.bare).split("\n")
    memories = (
        f"{INDENT}memory {memory} = {quoted(text) if isinstance(text, str) else list_source(text)}"
        for memory, text in template.memories
    )
    return "\n".join([f"cd {name} {{", *memories, *body])


def cd_lines(cd: CD, split: Split = "words") -> list[Line]:
    """One node a line, in the order of `program.nodes`. The answer comes last."""
    lines: list[Line] = [(f"cd {cd.name} {{", None)]
    for memory in cd.memories:
        lines.append((f"{INDENT}memory {memory.name} = {words_source(memory.words, split)}", None))
    lines += _body_lines(cd.body, INDENT)
    answer = program.Answer(cd.answer)
    return [*lines, (INDENT + node_text(answer), answer), ("}", None)]


def renamed(model: Model, names: dict[CD, str]) -> Model:
    """`model` with new names for some of its CDs."""
    new = {cd: replace(cd, name=names.get(cd, cd.name)) for cd in model.cds}
    cases = (Case(new[x.positive], tuple(new[cd] for cd in x.negatives)) for x in model.cases)
    return replace(model, cases=tuple(cases))


def with_distinct_names(model: Model) -> Model:
    taken = {cd.name for cd in model.cds}
    owners: dict[str, CD] = {}
    names = {}
    for cd in model.cds:
        if owners.setdefault(cd.name, cd) is not cd:
            names[cd] = next(x for n in count(2) if (x := f"{cd.name}_{n}") not in taken)
            taken.add(names[cd])
    return renamed(model, names) if names else model


def _body_lines(body: tuple[program.Statement, ...], indent: str) -> Iterator[Line]:
    for statement in body:
        if not isinstance(statement, program.Loop):
            yield indent + node_text(statement), statement
            continue
        first, *rest = statement.body
        if isinstance(first, program.Until):
            opposite = replace(first.condition, negated=not first.condition.negated)
            yield f"{indent}while {condition_text(opposite)} {{", first
            yield from _body_lines(tuple(rest), indent + INDENT)
        else:
            yield f"{indent}loop {{", None
            yield from _body_lines(statement.body, indent + INDENT)
        yield f"{indent}}}", None


def _options(split: Split, many: bool = False) -> str:
    options = [f'split = "{split}"'] * (split != "words") + ['answers = "many"'] * many
    return f" with {', '.join(options)}" if options else ""


def _block(header: str, lines: list[str]) -> str:
    return "\n".join([f"{header} {{", *(INDENT + line for line in lines), "}"])

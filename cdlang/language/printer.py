"""Values as .cd source that parses back to the same values."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdlang.language.written_cd import WrittenCD
from cdlang.models.cd import program
from cdlang.models.cd.notation import condition_text, node_text
from cdlang.models.cd.program import CD
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Fact, Model
from cdlang.models.renaming import unused_name, with_distinct_names
from cdlang.models.rules.expressions import INPUT, RESERVED, Ask, Expression, Rule
from cdlang.models.rules.notation import expression_text
from cdlang.models.words import Cells, ListedWords, Split, text_of
from cdlang.support.text import quoted

INDENT = "    "

Line = tuple[str, program.Node | program.Answer | None]
"""A line of a CD's source, with the node that it shows."""


def text_source(text: str) -> str:
    return list_source(text.words) if isinstance(text, ListedWords) else quoted(text)


def list_source(items: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, items))}]"


def cells_source(cells: Cells) -> str:
    text = ", ".join(map(text_source, cells))
    return text if len(cells) == 1 else f"({text})"


def row_source(row: Example) -> str:
    return f"{cells_source(row.question)} -> {text_source(row.answer)}"


def fact_source(fact: Fact, split: Split) -> str:
    return f"fact {row_source(fact.as_text(split))}"


def dataset_source(dataset: Dataset, name: str) -> str:
    lines = [f"memory {text_source(text)}" for text in dataset.memories]
    lines += map(row_source, dataset.train)
    lines += [f"test {row_source(example)}" for example in dataset.test]
    lines += [f"unlabelled {cells_source(cells)}" for cells in dataset.unlabelled]
    options = _split_option(dataset.split) + _column_options(dataset.columns, dataset.answer_column)
    return _block(f"dataset {name}{_with(options)}", lines)


def model_source(model: Model, name: str, shapes: bool = False) -> str:
    """Its CDs and rules, then the model. They keep their names, unless two would share one.

    A model of one rule is that rule, under the model's name. Models that its rules ask come first.
    """
    return _ModelPrinter(shapes).source(model, name)


class _ModelPrinter:
    def __init__(self, shapes: bool) -> None:
        self.shapes = shapes
        self.blocks: list[str] = []
        self.asked: dict[Model, str] = {}
        self.taken: set[str] = set()
        self.waiting: dict[Rule, bool] = {}
        """The rules that are cases, and whether each is still to be printed."""

    def source(self, model: Model, name: str) -> str:
        self.taken.add(name)
        self._model(model, name, self.shapes)
        text = ""
        for block in self.blocks:
            is_close = block.startswith("rule ") and text.rpartition("\n")[2].startswith("rule ")
            text += ("\n" if is_close else "\n\n") + block
        return text.lstrip("\n")

    def _model(self, model: Model, name: str, shapes: bool = False) -> None:
        rules = model.rules
        columns = () if rules and model.columns == rules[0].parameters else model.columns
        options = _column_options(columns, model.answer_column)
        options += [f"shapes = {list_source(model.shapes)}"] * bool(shapes and model.shapes)
        if rule := model.only_rule:
            self.blocks.append(self._rule(replace(rule, name=name)) + _with(options))
            return
        model = with_distinct_names(model, self.taken - {name})
        self.taken.update(each.name for each in model.programs)
        self.waiting |= dict.fromkeys(model.rules, True)
        for each in model.programs:
            if isinstance(each, Rule):
                self._case_rule(each)
            else:
                self.blocks.append(cd_source(each, model.split))
        options[:0] = _split_option(model.split) + ['answers = "many"'] * model.many
        lines = [case.source for case in model.cases]
        lines += [fact_source(fact, model.split) for fact in model.facts]
        self.blocks.append(_block(f"model {name}{_with(options)}", lines))

    def _case_rule(self, rule: Rule) -> None:
        if self.waiting[rule]:
            self.waiting[rule] = False
            self.blocks.append(self._rule(rule))

    def _rule(self, rule: Rule) -> str:
        return rule_source(replace(rule, body=self._asking(rule.body)))

    def _asking(self, expression: Expression) -> Expression:
        """Prints the models that it asks, and calls them by the names that they were given."""
        expression = expression.with_children(*map(self._asking, expression.children))
        if not isinstance(expression, Ask):
            return expression
        rule = expression.model.only_rule
        if rule in self.waiting and rule and rule.name not in RESERVED:
            self._case_rule(rule)
            return replace(expression, name=rule.name)
        if expression.model not in self.asked:
            name = self.asked[expression.model] = unused_name(
                expression.name, self.taken | RESERVED
            )
            self.taken.add(name)
            self._model(expression.model, name)
        return replace(expression, name=self.asked[expression.model])


def rule_source(rule: Rule) -> str:
    return rule_head(rule) + expression_text(rule.body)


def rule_head(rule: Rule) -> str:
    parameters = "" if rule.parameters == (INPUT.name,) else f"({', '.join(rule.parameters)})"
    return f"rule {rule.name}{parameters} = "


def cd_source(cd: CD, split: Split = "words") -> str:
    return "\n".join(text for text, _ in cd_lines(cd, split))


def written_cd_source(written_cd: WrittenCD, name: str) -> str:
    """A CD on its own. Its memories stay as they were written, for a model to cut."""
    _, *body = cd_source(written_cd.bare).split("\n")
    memories = (
        f"{INDENT}memory {memory} = {quoted(text) if isinstance(text, str) else list_source(text)}"
        for memory, text in written_cd.memories
    )
    return "\n".join([f"cd {name} {{", *memories, *body])


def cd_lines(cd: CD, split: Split = "words") -> list[Line]:
    """One node a line, in the order of `program.nodes`. The answer comes last."""
    lines: list[Line] = [(f"cd {cd.name} {{", None)]
    for memory in cd.memories:
        lines.append(
            (f"{INDENT}memory {memory.name} = {text_source(text_of(memory.words, split))}", None)
        )
    lines += _body_lines(cd.body, INDENT)
    answer = program.Answer(cd.answer)
    return [*lines, (INDENT + node_text(answer), answer), ("}", None)]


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


def _split_option(split: Split) -> list[str]:
    return [f'split = "{split}"'] * (split != "words")


def _column_options(columns: tuple[str, ...], answer: str | None) -> list[str]:
    question = quoted(columns[0]) if len(columns) == 1 else list_source(columns)
    options = [f"question = {question}"] * bool(columns)
    return options + [f"answer = {quoted(answer or '')}"] * (answer is not None)


def _with(options: list[str]) -> str:
    return f" with {', '.join(options)}" if options else ""


def _block(header: str, lines: list[str]) -> str:
    return "\n".join([f"{header} {{", *(INDENT + line for line in lines), "}"])

"""Turns the tree of a `rule` into a rule, choosing each operator by the types of its arguments."""

from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from lark import Token

from cdlang.language import literals, syntax, type_errors
from cdlang.language.literals import Node, place_of
from cdlang.language.source import Source
from cdlang.models.model import Model
from cdlang.models.rules.catalogue import BY_NAME
from cdlang.models.rules.declaration import Operator
from cdlang.models.rules.expressions import (
    INPUT,
    MAX_DEPTH,
    RESERVED,
    Ask,
    Call,
    Expression,
    Fallback,
    If,
    Lambda,
    ListOf,
    Literal,
    Rule,
    Variable,
)
from cdlang.models.rules.types import (
    ANY,
    NUMBER,
    TABLE,
    TEXT,
    TRUTH,
    Bindings,
    Type,
    common,
    list_of,
    match,
    resolved,
)
from cdlang.models.rules.values import Lookup, Number
from cdlang.models.words import composed
from cdlang.support.errors import CdlangError, LimitError, did_you_mean
from cdlang.support.text import listed, quoted, shortened

MOST_FIGURES = 200
NOT_YET_KNOWN = Model(())
"""Stands for an asked model until the statement runs."""

Variables = Mapping[str, Type]


class Typed(NamedTuple):
    expression: Expression
    type: Type


class RuleBuilder:
    """Raises the first error that it finds, since later ones mostly follow from it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.asked: list[syntax.Asking] = []

    def build(self, name: str, parameters: Node | None, body: Node) -> Rule:
        names = self._names(parameters.children) if parameters else (INPUT.name,)
        self._check_depth(body)
        expression, type = self.typed(body, dict.fromkeys(names, TEXT))
        if type == NUMBER:
            write = next(each for each in BY_NAME["text"] if each.parameters == (NUMBER,))
            expression = Call(write, (expression,))
        elif not common(type, TEXT):
            message = f"a rule has to give text, and this is {type.with_article}"
            raise self._error(message, body, type_errors.how_to_write(type))
        return Rule(name, expression, names)

    def typed(self, node: Node, variables: Variables) -> Typed:
        match node.data, node.children:
            case "text", _:
                return Typed(Literal(self._string(node)), TEXT)
            case "numeral", [digits]:
                return Typed(Literal(self._number(digits)), NUMBER)
            case "boolean", [word]:
                return Typed(Literal(word == "true"), TRUTH)
            case "variable", [name]:
                return self.variable(name, variables)
            case "bracketed", [_, inside, _]:
                return self.typed(inside, variables)
            case "list_of", _:
                return self._list(literals.items(node), variables)
            case "table", _:
                return self._table(literals.items(node))
            case "unary", ["-", operand] if operand.data == "numeral":
                return Typed(Literal(self._number(operand.children[0], "-")), NUMBER)
            case "unary", [name, operand]:
                return self.call(name, [operand], variables)
            case "binary", [left, name, right]:
                return self.call(name, [left, right], variables)
            case "method", [_, _, name, *_]:
                return self.call(name, literals.items(node), variables)
            case "asking", [name, *_]:
                return self._ask(name, literals.items(node), variables)
            case "conditional", [then, _, condition, *rest]:
                test = self._of_type(condition, TRUTH, variables, "after `if` comes")
                outcomes, type = self._alike([then, *rest[1:]], variables, "the two outcomes")
                return Typed(If(test, *outcomes), type)
            case "fallback", [first, _, second]:
                outcomes, type = self._alike([first, second], variables, "the two outcomes")
                return Typed(Fallback(*outcomes), type)
        raise self._error("no function is taken here", node, "`map` and `filter` take one")

    def variable(self, name: Token, variables: Variables) -> Typed:
        if name in variables:
            return Typed(Variable(str(name)), variables[name])
        known = listed((f"`{each}`" for each in variables), "and")
        hint = f'the rule knows {known}; text goes in quotes: "{name}"'
        raise self._error(f"unknown name `{name}`", name, did_you_mean(name, variables) or hint)

    def call(self, name: Token, nodes: Sequence[Node], variables: Variables) -> Typed:
        """Functions are typed last, as the other arguments say what their parameters are."""
        plain = [None if x.data == "function" else self.typed(x, variables) for x in nodes]
        given = [
            each.type if each else Type("function", (ANY,) * (len(_parameters(node)) + 1))
            for node, each in zip(nodes, plain, strict=True)
        ]
        for operator in BY_NAME.get(name, ()):
            wanted, bindings = operator.parameters_for(len(nodes)), Bindings()
            if wanted and all(match(*pair, bindings) for pair in zip(wanted, given, strict=True)):
                break
        else:
            position, message, hint = type_errors.no_operator(name, given)
            raise self._error(message, name if position is None else nodes[position], hint)
        arguments = [
            each.expression if each else self._lambda(node, type, operator, bindings, variables)
            for node, each, type in zip(nodes, plain, wanted, strict=True)
        ]
        return Typed(Call(operator, tuple(arguments)), resolved(operator.result, bindings))

    def _lambda(
        self, node: Node, wanted: Type, operator: Operator, bindings: Bindings, outer: Variables
    ) -> Lambda:
        names, body_node = self._names(_parameters(node)), node.children[-1]
        *types, result = resolved(wanted, bindings).of
        body = self.typed(body_node, {**outer, **dict(zip(names, types, strict=True))})
        if not match(wanted.of[-1], body.type, bindings):
            message = f"the function of `{operator.name}` has to give {result.with_article}"
            raise self._error(f"{message}, and this is {body.type.with_article}", body_node)
        if list(resolved(wanted, bindings).of[:-1]) != types:
            raise self._error("cannot tell what the empty list is a list of", node)
        return Lambda(names, body.expression)

    def _ask(self, name: Token, nodes: list[Node], variables: Variables) -> Typed:
        cells = tuple(self._of_type(x, TEXT, variables, f"`{name}` is asked") for x in nodes)
        place = place_of(self.source, name)
        self.asked.append(syntax.Asking(str(name), place, "model", len(cells)))
        return Typed(Ask(str(name), NOT_YET_KNOWN, cells), TEXT)

    def _list(self, nodes: list[Node], variables: Variables) -> Typed:
        items, type = self._alike(nodes, variables, "the items of a list")
        values = tuple(item.value for item in items if isinstance(item, Literal))
        return Typed(Literal(values) if len(values) == len(items) else ListOf(items), list_of(type))

    def _table(self, entries: list[Node]) -> Typed:
        table = Lookup()
        for key_node, value_node in (entry.children for entry in entries):
            key, value = self._string(key_node), self._string(value_node)
            if table.setdefault(key, value) != value:
                raise self._error(f"the table already has {quoted(shortened(key))}", key_node)
        return Typed(Literal(table), TABLE)

    def _alike(
        self, nodes: list[Node], variables: Variables, what: str
    ) -> tuple[tuple[Expression, ...], Type]:
        expressions, shared = [], ANY
        for node in nodes:
            expression, type = self.typed(node, variables)
            if (both := common(shared, type)) is None:
                message = f"{what} have to be alike: this is {type.with_article}"
                hint = type_errors.how_to_convert(type, shared)
                raise self._error(f"{message}, after {shared.with_article}", node, hint)
            expressions.append(expression)
            shared = both
        return tuple(expressions), shared

    def _of_type(self, node: Node, wanted: Type, variables: Variables, what: str) -> Expression:
        expression, type = self.typed(node, variables)
        if not common(type, wanted):
            message = f"{what} {wanted.with_article}, and this is {type.with_article}"
            raise self._error(message, node, type_errors.how_to_convert(type, wanted))
        return expression

    def _names(self, tokens: Sequence[Token]) -> tuple[str, ...]:
        for at, name in enumerate(tokens):
            if name in RESERVED:
                raise self._error(f"the keyword `{name}` cannot be a name in a rule", name)
            if name in tokens[:at]:
                raise self._error(f"`{name}` is named twice", name)
        return tuple(map(str, tokens))

    def _string(self, node: Node) -> str:
        return composed(literals.string(self.source, node))

    def _number(self, digits: Token, sign: str = "") -> Number:
        try:
            number = Decimal(sign + digits)
        except InvalidOperation:
            number = None
        if number is None or not number.is_finite():
            raise self._error(f"`{shortened(digits)}` is not a number", digits)
        if len(digits) > MOST_FIGURES or abs(number.adjusted()) >= MOST_FIGURES:
            raise self._error(f"a number may have {MOST_FIGURES} digits", digits)
        return number if "." in f"{number:f}" else int(number)

    def _check_depth(self, body: Node) -> None:
        """Without recursion, which all later work on the rule is then free to use."""
        pending = [(body, 1, 0)]
        while pending:
            node, depth, brackets = pending.pop()
            if max(depth, brackets) > MAX_DEPTH:
                raise LimitError(
                    f"a rule may nest {MAX_DEPTH} deep, and each step of a chain counts as one",
                    place_of(self.source, body),
                    hint='join many pieces as a list: [a, b, c].join("")',
                )
            below = (depth, brackets + 1) if node.data == "bracketed" else (depth + 1, brackets)
            pending += ((child, *below) for child in literals.items(node))

    def _error(self, message: str, where: Token | Node, hint: str | None = None) -> CdlangError:
        return CdlangError(message, place_of(self.source, where), hint=hint)


def _parameters(function: Node) -> list[Token]:
    return [x for x in function.children if isinstance(x, Token) and x.type == "NAME"]

"""Random well-typed rules over the whole table of operators, for property tests."""

from decimal import Decimal

from hypothesis import strategies as st

from cdlang.models.dataset import Example
from cdlang.models.model import Case, Fact, Model
from cdlang.models.rules.catalogue import BY_NAME
from cdlang.models.rules.expressions import (
    Ask,
    Call,
    Fallback,
    If,
    Lambda,
    ListOf,
    Literal,
    Rule,
    Variable,
)
from cdlang.models.rules.types import (
    DATE,
    NUMBER,
    TABLE,
    TEXT,
    TRUTH,
    TypeVariable,
    list_of,
    match,
    resolved,
)
from cdlang.models.rules.values import Lookup
from tests.strategies import random_model

OPERATORS = [operator for named in BY_NAME.values() for operator in named]
CELLS = [
    *("Ada King Lovelace", "a b 1", "3 1 2", "-1,234.50", "7", "0", "a@b.c", "x,y,,z", "b", ""),
    *(
        "4 Mar 2021",
        "2021-03-04 17:06",
        " two  spaces ",
        "one\r\ntwo\n",
        "Mu\u0308ller",
        "राहुल शर्मा",
    ),
]
TEXTS = ["a", " ", ",", "", "1", '"\\', "{", "語\n"]
TEXTS_FOR = {
    "mark": [" ", ",", "a", "{digits}", "{letters}", "{word}", "{2 digits}"],
    "style": ["yyyy-MM-dd", "do MMM, h:mm am"],
    "styles": ["d MMM yyyy", "yyyy-MM-dd HH:mm"],
    "pattern": ["#,##0.00", "000", "0.#"],
    "period": ["1 day", "15 minutes", "0 hours"],
    "point": [".", ","],
    "shapes": ["a", "Aa Aa Aa", "9"],
}
NUMBERS = [1, 1, 1, 2, 2, -1, 0, 3, 10**30, Decimal("0.5"), Decimal("2.0"), Decimal("-1.25")]
NAMES = ["x", "first", "to", "sum", "words", "rule", "lambda", "語"]
TYPES = [TEXT, TEXT, NUMBER, NUMBER, TRUTH, DATE, list_of(TEXT), list_of(NUMBER)]


def _variables_in(type):
    own = [type.name] * isinstance(type, TypeVariable)
    return own + [name for part in type.of for name in _variables_in(part)]


class _Grower:
    def __init__(self, random, askable=()):
        self.random, self.askable = random, askable

    def expression(self, type, scope, depth, role=""):
        random = self.random
        if depth <= 0 or type == TABLE or (role in TEXTS_FOR and random.random() < 0.9):
            return self.leaf(type, scope, role)

        def part(wanted=type):
            return self.expression(wanted, scope, depth - random.randint(1, 2))

        chance = random.random()
        if chance < 0.07:
            return If(part(TRUTH), part(), part() if random.random() < 0.8 else None)
        if chance < 0.2:
            return Fallback(part(), part())
        if chance < 0.25 and type == TEXT and self.askable:
            other = random.choice(self.askable)
            return Ask(random.choice(NAMES), other, tuple(part() for _ in other.cell_names))
        if chance < 0.3 and type.name == "list":
            return self.listed([part(type.of[0]) for _ in range(random.randint(1, 3))])
        return self.call(type, scope, depth)

    def call(self, type, scope, depth):
        operator = self.random.choice([x for x in OPERATORS if match(x.result, type, {})])
        free = (name for each in operator.parameters for name in _variables_in(each))
        bindings = {name: self.random.choice(TYPES) for name in free}
        match(operator.result, type, fixed := {})
        count = self.random.choice([n for n in range(1, 5) if operator.parameters_for(n)])
        roles = [*operator.signature.parameters] + [*operator.signature.parameters][-1:] * count
        arguments = (
            self.argument(resolved(each, bindings | fixed), scope, depth - 1 - bool(at), roles[at])
            for at, each in enumerate(operator.parameters_for(count))
        )
        return Call(operator, tuple(arguments))

    def argument(self, type, scope, depth, role):
        if type.name != "function":
            return self.expression(type, scope, depth, role)
        *types, result = type.of
        names = tuple(self.random.sample(NAMES, len(types)))
        inner = scope | dict(zip(names, types, strict=True))
        return Lambda(names, self.expression(result, inner, depth + 1))

    def leaf(self, type, scope, role=""):
        random = self.random
        names = [name for name in scope if scope[name] == type]
        if names and role not in TEXTS_FOR and random.random() < 0.8:
            return Variable(random.choice(names))
        if type == DATE:
            return Call(BY_NAME["date"][0], (Literal("4 Mar 2021"), Literal("d MMM yyyy")))
        if type.name == "list":
            return self.listed([self.leaf(type.of[0], scope) for _ in range(random.randint(1, 3))])
        tables = [Lookup({"a": "1", "7": '"'}), Lookup()]
        values = {TEXT: TEXTS_FOR.get(role, TEXTS), NUMBER: NUMBERS, TRUTH: [True, False]}
        return Literal(random.choice(values.get(type, tables)))

    def listed(self, items):
        if all(isinstance(item, Literal) for item in items):
            return Literal(tuple(item.value for item in items))
        return ListOf(tuple(items))


def random_rule(random, name="m", parameters=("input",), askable=()):
    grower = _Grower(random, askable)
    body = grower.expression(TEXT, dict.fromkeys(parameters, TEXT), random.randint(1, 5))
    return Rule(name, body, parameters)


def random_rule_model(random):
    """One rule, several, or rules among CDs. They may ask other models."""
    parameters = random.choice([("input",), ("input",), ("first", "sum")])
    columns = () if len(parameters) == 1 else parameters
    askable = [Model((Case(random_rule(random)),)), random_model(random)]
    rules = [random_rule(random, name, parameters, askable) for name in ("one", "upper")]
    if random.random() < 0.5:
        return Model((Case(random_rule(random, "m", parameters, askable)),), columns=columns)
    mixed = random_model(random) if random.random() < 0.6 else Model(())
    others = [rules[1], *mixed.cds]
    cases = [Case(rules[0]), Case(rules[1], (rules[0],))]
    cases += (Case(x.positive, (*x.negatives, *random.sample(rules, 1))) for x in mixed.cases)
    cases[0] = Case(rules[0], tuple(random.sample(others, random.randint(0, 1))))
    rows = [Example(random_cells(random, len(parameters)), random.choice(CELLS))]
    facts = tuple(Fact.of(row, mixed.split) for row in rows)
    return Model(tuple(cases), facts, mixed.split, mixed.many, columns)


def random_cells(random, count):
    return tuple(random.choices(CELLS, k=count))


def rule_models():
    return st.randoms(use_true_random=True).map(random_rule_model)

"""Spreadsheet formulas, compiled to instructions for a stack machine."""

from benchmarks.uses.parsers.tokens import ParseError, Tokens

FUNCTIONS = ("sum", "max", "round", "now")
EXAMPLES = [
    "price * 1.2",
    "(a + b) / 2",
    "sum(north, south, west)",
    "max(low, 10) - fee",
    "round(total / count, 2)",
    "now() - start",
    "-balance",
    "base ^ 2 + 1",
    "rate * (1 + tax) * 100",
    "sum(x, max(y, z)) / 3",
]


def parse(text):
    return emit(Tokens(text, r"\d+(?:\.\d+)?|[a-z]+|[-+*/^(),]").whole(total))


def total(tokens):
    tree = product(tokens)
    while sign := tokens.take("+", "-"):
        tree = (sign, tree, product(tokens))
    return tree


def product(tokens):
    tree = power(tokens)
    while sign := tokens.take("*", "/"):
        tree = (sign, tree, power(tokens))
    return tree


def power(tokens):
    chain = tokens.separated(atom, "^")
    return chain[0] if len(chain) == 1 else ("^", *chain)


def atom(tokens):
    token = tokens.next()
    if token == "-":
        return ("negate", atom(tokens))
    if token == "(":
        tree = total(tokens)
        tokens.need(")")
        return tree
    if token in FUNCTIONS:
        tokens.need("(")
        arguments = [] if tokens.peek() == ")" else tokens.separated(total)
        tokens.need(")")
        if {"round": 2, "now": 0}.get(token, len(arguments)) != len(arguments):
            raise ParseError(f"wrong number of arguments for {token}")
        return (token, *arguments)
    if not token[0].isalnum():
        raise ParseError(f"unexpected {token}")
    return token


def emit(tree):
    if isinstance(tree, str):
        return [tree]
    operator, *operands = tree
    parts = [emit(operand) for operand in operands]
    if operator == "max":
        widest(parts)
    if operator == "^":
        parts = powers(parts)
    if operator == "round":
        scale(parts[1])
    return [step for part in parts for step in part] + [operator]


def widest(parts):
    return max(map(len, parts))


def powers(parts):
    base, exponent = parts
    return [base, exponent]


def scale(digits):
    if digits[0].isdigit() and digits[1:] in ([], ["negate"]):
        return 1 << (-1 if digits[1:] else 1) * min(int(digits[0][:3]), 64)
    return None

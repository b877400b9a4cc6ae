"""JSON, turned into rows of paths and values."""

from benchmarks.uses.parsers.tokens import ParseError, Tokens

TOKEN = r'"(?:[ !#-\[\]-~]|\\["\\nt])*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|[a-z]+|[][{}:,]'
INDENTS = ["", " ", "  ", "   ", "    ", "     "]
EXAMPLES = [
    '{"name": "Ada", "age": 36}',
    "[1, 2, 3]",
    '{"tags": ["red", "green"], "sold": false}',
    '{"size": {"w": 2.5, "h": 4}}',
    "[]",
    '[{"id": 1}, {"id": 2, "note": null}]',
    '"line\\nbreak"',
    '{"mass": 6.1e24, "charge": -1}',
    "[[0, 1], [1, 0]]",
    '{"open": true, "extra": {}}',
]


def parse(text):
    return rows(Tokens(text, TOKEN).whole(value), 0)


def value(tokens):
    token = tokens.next()
    if token in "[{":
        closer = "]" if token == "[" else "}"
        item = value if token == "[" else member
        items = [] if tokens.peek() == closer else tokens.separated(item)
        tokens.need(closer)
        return items if token == "[" else tuple(items)
    if token[0] in '"-0123456789' or token in ("true", "false", "null"):
        return token
    raise ParseError(f"unexpected {token}")


def member(tokens):
    if not (key := tokens.next()).startswith('"'):
        raise ParseError("expected a key")
    tokens.need(":")
    return key, value(tokens)


def rows(tree, depth):
    if isinstance(tree, tuple):
        tree = merge(tree)
    if isinstance(tree, list):
        return [row for item in tree for row in rows(item, depth + 1)]
    return [indent(depth) + (number(tree) if tree[0] in "-0123456789" else tree)]


def merge(members):
    waiting = dict(members)
    values = []
    for key, _ in members:
        values.append(waiting.pop(key))
    return values


def indent(depth):
    return INDENTS[depth]


def number(token):
    amount = float(token)
    return str(int(amount)) if amount == int(amount) else token

"""A small query language, turned into a plan."""

from benchmarks.uses.parsers.tokens import ParseError, Tokens

KEYWORDS = {"select", "distinct", "from", "where", "and", "or", "not", "in"}
KEYWORDS |= {"group", "order", "by", "desc", "limit"}
EXAMPLES = [
    "select * from users",
    "select name, age from users where age > 30",
    "select distinct city from shops",
    "select title from books order by year desc",
    "select id from orders limit 10",
    "select kind from parts group by kind",
    "select * from staff where role = 'cook' and not retired = 1",
    "select name from pets where age in (1, 2, 3)",
    "select id from logs where (level > 3 or code = 7) and day < 20",
    "select name from towns order by size limit 5",
]


def parse(text):
    query = Tokens(text, r"\d+|[a-z]+|'[ -&(-~]*'|[*,()=<>]").whole(select)
    if "limit" in query:
        pages(query["limit"])
    if "where" in query:
        push_not(query["where"], False)
    return stages(query)


def select(tokens):
    tokens.need("select")
    query = {"distinct": True} if tokens.take("distinct") else {}
    query["columns"] = tokens.take("*") or tokens.separated(name)
    tokens.need("from")
    query["table"] = name(tokens)
    if tokens.take("where"):
        query["where"] = condition(tokens)
    for clause in ("group", "order"):
        if tokens.take(clause):
            tokens.need("by")
            query[clause] = tokens.separated(name)
    if "order" in query:
        tokens.take("desc")
    if tokens.take("limit"):
        if not (count := tokens.next()).isdigit():
            raise ParseError("expected a number")
        query["limit"] = int(count[:9])
    return query


def name(tokens):
    if not (token := tokens.next()).isalpha() or token in KEYWORDS:
        raise ParseError(f"expected a name, not {token}")
    return token


def literal(tokens):
    if (token := tokens.next())[0] not in "'0123456789":
        raise ParseError(f"expected a value, not {token}")
    return token


def condition(tokens):
    choices = tokens.separated(lambda tokens: ["and", *tokens.separated(test, "and")], "or")
    return choices[0] if len(choices) == 1 else ["or", *choices]


def test(tokens):
    if tokens.take("not"):
        return ["not", test(tokens)]
    if tokens.take("("):
        inner = condition(tokens)
    else:
        column = name(tokens)
        if sign := tokens.take("=", "<", ">"):
            return (sign, column, literal(tokens))
        tokens.need("in")
        tokens.need("(")
        inner = ("in", column, tokens.separated(literal))
    tokens.need(")")
    return inner


def pages(limit):
    return 1000 // limit


def push_not(tree, negated):
    if isinstance(tree, tuple):
        return tree
    operator, *operands = tree
    if operator == "not":
        return push_not(operands[0], not negated)
    flipped = {"and": "or"}[operator] if negated else operator
    return [flipped, *map(push_not, operands, [negated] * len(operands))]


def stages(query):
    buffers, plan = ["left", "right"], []
    for clause in ("distinct", "group", "order"):
        if clause in query:
            plan.append((clause, buffers.pop()))
    return plan

"""Python's verdict on evaluating an expression, reached quickly and safely for any text.

Python parses the text; we walk the tree and leave each operation to Python, after making sure
that its result will be small. There are no built-in names, and nothing is ever called.
"""

import ast
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

from cdlang.support.functions import describe_exception

MAX_BITS = 65_536
MAX_ITEMS = MAX_BITS // 8

SEQUENCES = (str, bytes, tuple, list)
PLAIN_ARITHMETIC = re.compile(r"[-0-9+*/=<>()!]*")
"""Text for which the parser finds every syntax error, and gives no warning."""
FORMAT_FIELD = re.compile(r"%(?:\([^)]*\))?[-#+ 0]*(\*|\d*)(?:\.(\*|\d*))?")


def reason_against(text: str) -> str | None:
    """What evaluating the text raises, or None."""
    source = text.lstrip(" \t")  # as `eval` does
    try:
        if PLAIN_ARITHMETIC.fullmatch(source):
            tree = _parse(source)
        else:
            with warnings.catch_warnings(action="ignore"):
                compile(source, "<text>", "eval")  # finds more, as in `1>2>3(a=1,a=2)`
                tree = _parse(source)
            if ":=" in source:
                _share_scope(tree)
        _value(tree.body)
    except SyntaxError as error:
        return f"SyntaxError: {error.msg}"
    except Exception as error:
        return describe_exception(error)
    return None


def _parse(source: str) -> Any:
    return compile(source, "<text>", "eval", ast.PyCF_ONLY_AST)


def _value(node: Any) -> Any:
    kind = type(node)
    if kind is ast.Constant:
        return node.value
    return EVALUATORS[kind](node) if kind in EVALUATORS else _refuse(node)


def _refuse(node: ast.AST) -> Any:
    raise ValueError(f"{type(node).__name__} expressions are not evaluated")


def _share_scope(tree: Any) -> None:
    scope: dict[str, Any] = {}
    for node in ast.walk(tree):
        vars(node)["scope"] = scope


def _name(node: Any) -> Any:
    if node.id not in getattr(node, "scope", ()):
        raise NameError(f"name {node.id!r} is not defined")
    return node.scope[node.id]


def _assignment(node: Any) -> Any:
    value = node.scope[node.target.id] = _value(node.value)
    _require_small(_size(value) <= MAX_ITEMS)
    return value


def _attribute(node: ast.Attribute) -> Any:
    value = _value(node.value)
    if node.attr.startswith("_") and hasattr(value, node.attr):
        raise ValueError("attributes that start with `_` are not evaluated")
    return getattr(value, node.attr)


def _lambda(node: ast.Lambda) -> Any:
    for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
        _value(default)
    return lambda: None


def _size(value: Any) -> int:
    """Items, counted through nesting, since comparing or hashing visits them all."""
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, dict):
        return _size(list(value.items()))
    if isinstance(value, tuple | list | set):
        return sum(max(1, _size(item)) for item in value)
    return value.bit_length() // 8 if isinstance(value, int) else 1


def _require_small(small: bool) -> None:
    if not small:
        raise OverflowError(f"a value is larger than {MAX_BITS:,} bits")


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int) and exponent > 0:
        _require_small((base.bit_length() - 1) * exponent < MAX_BITS)
    return base**exponent


def _shift_left(number: Any, places: Any) -> Any:
    if isinstance(number, int) and isinstance(places, int) and number:
        _require_small(places <= MAX_BITS)
    return number << places


def _multiply(left: Any, right: Any) -> Any:
    if isinstance(left, SEQUENCES) and isinstance(right, int):
        _require_small(_size(left) * right <= MAX_ITEMS)
    elif isinstance(right, SEQUENCES) and isinstance(left, int):
        _require_small(_size(right) * left <= MAX_ITEMS)
    return left * right


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str | bytes):
        template = left if isinstance(left, str) else left.decode("latin-1")
        arguments = right if isinstance(right, tuple) else (right,)
        widest = max((abs(a) for a in arguments if isinstance(a, int)), default=0)
        for field in FORMAT_FIELD.finditer(template):
            for width in filter(None, field.groups()):
                _require_small((widest if width == "*" else int(width)) <= MAX_ITEMS)
    return left % right


BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _remainder,
    ast.Pow: _power,
    ast.LShift: _shift_left,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
}
UNARY: dict[type, Callable[[Any], Any]] = {
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}


def _binary(node: ast.BinOp) -> Any:
    # A long sum leans left, and recursing down it would overflow the stack before Python's does.
    spine = [node]
    while isinstance(spine[-1].left, ast.BinOp):
        spine.append(spine[-1].left)
    result = _value(spine[-1].left)
    for step in reversed(spine):
        result = BINARY[type(step.op)](result, _value(step.right))
        if type(result) is int:
            _require_small(result.bit_length() <= MAX_BITS)
        elif type(result) is not float:
            _require_small(_size(result) <= MAX_ITEMS)
    return result


def _unary(node: ast.expr) -> Any:
    signs = []
    while isinstance(node, ast.UnaryOp):
        signs.append(UNARY[type(node.op)])
        node = node.operand
    result = _value(node)
    for sign in reversed(signs):
        result = sign(result)
    return result


def _compare(node: ast.Compare) -> bool:
    left = _value(node.left)
    for comparison, operand in zip(node.ops, node.comparators, strict=True):
        right = _value(operand)
        if not COMPARISONS[type(comparison)](left, right):
            return False
        left = right
    return True


def _boolean(node: ast.BoolOp) -> Any:
    for operand in node.values:
        result = _value(operand)
        if bool(result) == isinstance(node.op, ast.Or):
            break
    return result


def _items(node: ast.Tuple | ast.List | ast.Set) -> list[Any]:
    items: list[Any] = []
    for item in node.elts:
        items += _value(item.value) if isinstance(item, ast.Starred) else [_value(item)]
    return items


def _dictionary(node: ast.Dict) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    for key, value in zip(node.keys, node.values, strict=True):
        result |= {**_value(value)} if key is None else {_value(key): _value(value)}
    return result


def _slice(node: ast.Slice) -> slice:
    return slice(*(part and _value(part) for part in (node.lower, node.upper, node.step)))


def _call(node: ast.Call) -> Any:
    if callable(function := _value(node.func)):
        _refuse(node)
    raise TypeError(f"{type(function).__name__!r} object is not callable")


def _formatted(node: ast.FormattedValue) -> str:
    value = _value(node.value)
    if node.conversion > 0:
        value = {"r": repr, "a": ascii}.get(chr(node.conversion), "{!s}".format)(value)
    layout = _value(node.format_spec) if node.format_spec else ""
    _require_small(all(int(width) <= MAX_ITEMS for width in re.findall(r"\d+", layout)))
    return format(value, layout)


EVALUATORS: dict[type, Callable[[Any], Any]] = {
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.Compare: _compare,
    ast.BoolOp: _boolean,
    ast.IfExp: lambda node: _value(node.body if _value(node.test) else node.orelse),
    ast.Tuple: lambda node: tuple(_items(node)),
    ast.List: _items,
    ast.Set: lambda node: set(_items(node)),
    ast.Dict: _dictionary,
    ast.Subscript: lambda node: _value(node.value)[_value(node.slice)],
    ast.Slice: _slice,
    ast.Call: _call,
    ast.Name: _name,
    ast.NamedExpr: _assignment,
    ast.Attribute: _attribute,
    ast.Lambda: _lambda,
    ast.JoinedStr: lambda node: "".join(map(_value, node.values)),
    ast.FormattedValue: _formatted,
}

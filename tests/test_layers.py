"""Imports point one way: front ends, display, runtime, language and the engines, support."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "cdlang"
BELOW_RUNTIME = {"support", "models", "tables", "language", "learning", "validity"}
MAY_IMPORT = {
    "support": set(),
    "models": {"support"},
    "tables": {"support", "models"},
    "language": {"support", "models", "learning", "validity"},  # for the defaults of their options
    "learning": {"support", "models"},
    "validity": {"support"},
    "runtime": BELOW_RUNTIME,
    "display": BELOW_RUNTIME | {"runtime"},
    "api": BELOW_RUNTIME | {"runtime", "display"},
    "repl": BELOW_RUNTIME | {"runtime", "display", "tui"},
    "tui": BELOW_RUNTIME | {"runtime", "display"},
}
HEAVY = {"torch", "numba"}
TERMINAL = {"rich", "textual", "prompt_toolkit", "click"}
MAY_NOT_USE = {
    "support": HEAVY | TERMINAL,
    "models": HEAVY | TERMINAL | {"lark"},
    "tables": HEAVY | TERMINAL | {"lark"},
    "language": HEAVY | TERMINAL,
    "learning": TERMINAL | {"torch", "lark"},
    "validity": TERMINAL,
    "runtime": TERMINAL,
    "display": {"textual", "prompt_toolkit"},
}


def imports_of(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ((path, [*node.module.split("."), alias.name]) for alias in node.names)


def test_every_package_has_a_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= MAY_IMPORT.keys()


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    allowed = MAY_IMPORT[layer] | {layer}
    wrong = [
        f"{path.name} imports {'.'.join(parts)}"
        for path, parts in imports_of(layer)
        if parts[0] in MAY_NOT_USE.get(layer, ())
        or (parts[0] == "cdlang" and not allowed.intersection(parts[1:2]))
    ]
    assert not wrong

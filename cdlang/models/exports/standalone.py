"""A model as a Python module that needs nothing but the standard library.

The module holds the source of every function of cdlang that the model calls, and of all that
those refer to in turn, so an operator is written once and its export cannot differ from it.
"""

import ast
import builtins
import inspect
import sys
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from importlib import import_module
from symtable import SymbolTable, symtable
from typing import Any

from cdlang.models.exports.linking import Linker, PythonNames
from cdlang.models.exports.python import OWN_NAMES, Block, ModelWriter
from cdlang.models.exports.python_cd import BUILTINS_USED, indented
from cdlang.models.limits import LIMITS, Limits
from cdlang.models.model import Model


def to_python(model: Model, name: str, limits: Limits = LIMITS) -> str:
    """Source in which a function of the model's name takes the cells of a question."""
    names = PythonNames([*OWN_NAMES, *BUILTINS_USED])
    name = names.fresh(name)
    linker, asked = _SourceLinker(names), dict[Model, str]()
    helpers: list[Block] = []

    def asker(wanted: str, other: Model) -> str:
        """Another model is built inside a function, so that its constants are its own."""
        if other not in asked:
            own = asked[other] = names.fresh(wanted + "_" * hasattr(builtins, wanted))
            blocks = ModelWriter(other, own, limits, linker, asker).blocks()
            if other.only_rule:  # it has none
                helpers.extend(blocks)
                return own
            maker = names.fresh(f"make_{wanted}")
            body = [line for block in blocks for line in (*indented(block), "")]
            helpers.extend(
                [[f"def {maker}():", *body, f"    return {own}"], [f"{own} = {maker}()"]]
            )
        return asked[other]

    writer = ModelWriter(model, name, limits, linker, asker)
    own = writer.blocks()
    imports = linker.imports | (
        {"import sys"} if any(x.is_deep for x in (model, *asked)) else set()
    )
    heading = [f'"""A model exported by cdlang. Call {name}({", ".join(writer.cells)})."""', ""]
    heading += sorted(imports, key=lambda line: (line.startswith("from"), line))
    blocks = [heading, *linker.definitions, *helpers, *own]
    return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"


class _SourceLinker(Linker):
    """Copies definitions out of cdlang's modules, renaming those whose names are taken."""

    def __init__(self, names: PythonNames) -> None:
        super().__init__(names)
        self.imports: set[str] = set()
        self.definitions: list[Block] = []
        self._copied: dict[tuple[str, str], str] = {}

    def link(self, thing: Any) -> str:
        return self._name_of(thing.__module__, thing.__name__)

    def _name_of(self, module: str, name: str) -> str:
        """The export's name for what `name` means in `module`."""
        if (module, name) not in self._copied:
            self._copy(module, name)
        return self._copied[module, name]

    def _copy(self, module: str, name: str) -> None:
        if not module.startswith("cdlang."):
            self._import(module, name)
            return
        match _definitions(module).get(name):
            case None:
                self._copied[module, name] = self._name_of("builtins", name)
            case (str(origin), str(there)):
                self._copied[module, name] = self._name_of(origin, there)
            case ast.Module(body=[first, *_]) as written:
                defined = _assigned(first.targets[0]) if isinstance(first, ast.Assign) else [name]
                for each in defined:
                    self._copied[module, each] = self.names.fresh(each)
                definition = _Stripped().visit(deepcopy(written))
                used = _outer_names(definition, module)
                new = {each: self._name_of(module, each) for each in (*defined, *used)}
                self.definitions.append([ast.unparse(_renamed(definition, new))])

    def _import(self, module: str, name: str) -> None:
        """Of a name from the standard library or, with no `module`, of one of its modules."""
        if (module or name).partition(".")[0] not in sys.stdlib_module_names:
            raise ImportError(
                f"an operator may use only the standard library, not {module or name}"
            )
        reserved = (name in BUILTINS_USED and module == "builtins") or name == "sys"
        own = self._copied[module, name] = name if reserved else self.names.fresh(name)
        if module != "builtins" or own != name:
            line = f"from {module} import {name}" if module else f"import {name}"
            self.imports.add(line if own == name else f"{line} as {own}")


@cache
def _definitions(module: str) -> dict[str, ast.Module | tuple[str, str]]:
    """For each name of a module, the statements that define it, or where it is imported from."""
    found: dict[str, ast.Module | tuple[str, str]] = {}
    for statement in ast.parse(inspect.getsource(import_module(module))).body:
        match statement:
            case ast.Import(names=names):
                found |= {each.asname or each.name: ("", each.name) for each in names}
            case ast.ImportFrom(module=str(origin), names=names):
                found |= {each.asname or each.name: (origin, each.name) for each in names}
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found[name] = ast.Module([statement], [])
            case ast.AugAssign(target=ast.Name(id=name)):
                earlier = found[name]
                assert isinstance(earlier, ast.Module)
                earlier.body.append(statement)
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                found |= {name: ast.Module([statement], []) for name in _assigned(target)}
    return found


def _assigned(target: ast.expr) -> list[str]:
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]


def _outer_names(definition: ast.Module, module: str) -> list[str]:
    """Those of its module and of Python that a definition refers to.

    The variable of a comprehension at the top level passes for a global too.
    """
    found = _globals(symtable(ast.unparse(definition), module, "exec"))
    return [name for name in found if name in _definitions(module) or hasattr(builtins, name)]


def _globals(table: SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _globals(inner)


def _renamed(definition: ast.Module, names: dict[str, str]) -> ast.AST:
    for node in ast.walk(definition):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
    if isinstance(first := definition.body[0], ast.FunctionDef | ast.ClassDef):
        first.name = names[first.name]
    return definition


class _Stripped(ast.NodeTransformer):
    """Drops `@operator` and the annotations, which would bring in much that never runs."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns, node.type_params = None, []
        node.decorator_list = [
            each for each in node.decorator_list if not ast.unparse(each).startswith("operator(")
        ]
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        for each in node.body:
            if isinstance(each, ast.FunctionDef):
                self.visit(each)
        return node  # the annotations of a class may be its fields

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.Pass()
        return ast.copy_location(ast.Assign([node.target], node.value), node)

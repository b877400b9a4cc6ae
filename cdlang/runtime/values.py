"""The statements that take any value, and those about the session itself."""

from collections.abc import Callable
from os.path import realpath
from pathlib import Path

from cdlang.language import printer, syntax
from cdlang.language.checker import check
from cdlang.language.source import MAX_SCRIPT_BYTES, Source
from cdlang.language.statements import STATEMENTS
from cdlang.language.written_cd import WrittenCD
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.runtime import models
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.host import Host
from cdlang.runtime.results import Code, Drawing, Help, Names, NotOpened, Remark, Result
from cdlang.runtime.scope import Binding
from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.files import replacing
from cdlang.support.text import listed, quoted, shortened
lazy from cdlang.models.exports.diagrams import to_dot, to_mermaid
lazy from cdlang.models.exports.standalone import to_python
lazy from cdlang.runtime.networks import load_network, save_network, show_network
lazy from cdlang.runtime.validators import define_alphabet, show_alphabet, show_validator
lazy from cdlang.tables.saving import write_dataset
lazy from cdlang.validity.alphabet import Alphabet

TABLE_SUFFIXES: tuple[str, ...] = (".csv", ".tsv", ".jsonl", ".xlsx")
EXPORT_SUFFIXES = {".py": "python", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid"}
EXPORT_SUFFIXES |= {".mermaid": "mermaid"}
FOREIGN_SUFFIXES: tuple[str, ...] = (
    ".json",
    ".xls",
    ".ods",
    ".parquet",
    ".pkl",
    ".pickle",
    ".pt",
    ".onnx",
    ".png",
)
FOREIGN_SUFFIXES += (".svg", ".pdf", ".html", ".js", ".sql", ".xml", ".yaml", ".yml", ".ipynb")
"""A file of .cd text under such a name would not be what its name says."""


def show(statement: syntax.Show, context: Context) -> Result | None:
    name, format = statement.value.text, statement.options["format"]
    binding = context.scope[name]
    match binding.kind:
        case "network":
            return show_network(statement, context)
        case "validator":
            return show_validator(statement, context)
        case "alphabet":
            return show_alphabet(statement, context)
    if format == "cd" or (format is None and binding.kind == "dataset"):
        return Code(source_of(binding.value, name))
    model = context.scope.model(statement.value)
    if format is None and model.has_rules and not model.cds:  # its source is the clearer picture
        return Code(source_of(model, name))
    if format in (None, "graph"):
        return Drawing(model, None if format else Code(source_of(binding.value, name)))
    return Code(export(model, name, format), format)


def export(model: Model, name: str, format: str) -> str:
    writers: dict[str, Callable[[Model, str], str]]
    writers = {"python": to_python, "dot": to_dot, "mermaid": to_mermaid}
    return writers.get(format, printer.model_source)(model, name).rstrip("\n")


def source_of(value: object, name: str, shapes: bool = False) -> str:
    match value:
        case Model():
            return printer.model_source(value, name, shapes)
        case WrittenCD():
            return printer.written_cd_source(value, name)
        case Dataset():
            return printer.dataset_source(value, name)
    if isinstance(value, Alphabet):
        return f"alphabet {name} = {printer.list_source(value.symbols)}"
    raise CdlangError(
        "a validator cannot be saved", hint="keep the line that defines it in a script to import"
    )


def save(statement: syntax.Save, context: Context) -> Result:
    name, path = statement.value.text, statement.file.path
    binding = context.scope[name]
    with blaming(statement.file.place):
        if binding.kind == "network":
            save_network(statement, context)
        else:
            _spare_the_source(binding, path)
            write_value(binding.value, name, path)
    if path.suffix.lower() in (*EXPORT_SUFFIXES, ".lark"):  # `load` cannot read these back
        return Remark(f"exported {name} to {path}")
    binding.unsaved = False
    return Remark(f"saved {name} to {path}")


def _spare_the_source(binding: Binding, path: Path) -> None:
    read, value = binding.statement, binding.value
    is_source = isinstance(read, syntax.ReadDataset) and realpath(read.file.path) == realpath(path)
    if is_source and isinstance(value, Dataset) and value.other_columns:
        lost = shortened(listed(map(quoted, value.other_columns), "and"), 100)
        raise CdlangError(
            f"{path} would lose {lost}, which the dataset does not hold",
            hint="save the dataset to a new file",
        )


def write_value(value: object, name: str, path: Path) -> None:
    if path.suffix.lower() in (*TABLE_SUFFIXES, ".dat"):
        if not isinstance(value, Dataset):
            raise CdlangError(f"only a dataset can be saved as {path.suffix}", hint="use .cd")
        write_dataset(value, path)
        return
    if path.suffix.lower() == syntax.NETWORK_SUFFIX:
        raise CdlangError(f"only a network can be saved as {path.suffix}", hint="use .cd")
    format = EXPORT_SUFFIXES.get(suffix := path.suffix.lower())
    if suffix in FOREIGN_SUFFIXES or (format and not isinstance(value, Model | WrittenCD)):
        kinds = TABLE_SUFFIXES if isinstance(value, Dataset) else ()
        kinds = (".py", ".dot", ".mmd") if isinstance(value, Model | WrittenCD) else kinds
        raise CdlangError(
            f"`{name}` cannot be saved as {suffix}", hint=f"use {listed(['.cd', *kinds])}"
        )
    if format and isinstance(value, Model | WrittenCD):
        text = export(value if isinstance(value, Model) else value.as_model(), name, format)
    else:
        text = source_of(value, name, shapes=True)
    data = f"{text}\n".encode()
    if len(data) > MAX_SCRIPT_BYTES and not format:
        raise LimitError(f"`{name}` is too large to load again as .cd", hint="use .csv or .jsonl")
    with replacing(path) as draft:
        draft.write_bytes(data)


def load(statement: syntax.Load, context: Context) -> None:
    with blaming(statement.file.place):
        if statement.is_network:
            load_network(statement, context)
            return
        _, binding = read_value(statement.file.path, statement.options["encoding"])
    context.define(statement, binding.kind, binding.value)


def read_value(path: Path, encoding: str | None = None) -> tuple[str, Binding]:
    """The last value that a file defines. A file that would do more than define is refused."""
    if path.suffix.lower() in (*TABLE_SUFFIXES, ".dat"):
        raise CdlangError(
            f"`load` reads .cd and {syntax.NETWORK_SUFFIX} files",
            hint=f"read rows with `dataset NAME from {quoted(path.name)}`",
        )
    if path.suffix.lower() in EXPORT_SUFFIXES:
        hint = "save the model as .cd too, to load it again"
        raise CdlangError(f"a {path.suffix} file is an export, which `load` cannot read", hint=hint)
    statements = check(Source.from_file(path, encoding)).statements
    scratch = Context(Host())
    for statement in statements:
        if isinstance(statement, syntax.DefineAlphabet):
            define_alphabet(statement, scratch)
        elif statement.rule in models.DEFINITIONS:
            getattr(models, statement.rule)(statement, scratch)
        else:
            raise CdlangError(
                f"`load` only reads definitions, and this file would run `{statement.keyword}`",
                statement.place,
                hint="run a script with `import`",
            )
    if not statements or not isinstance(last := statements[-1], syntax.Definition):
        raise CdlangError(f"{path} defines nothing")
    return last.name.text, scratch.scope[last.name.text]


def live(statement: syntax.UseNetwork, context: Context) -> Result | None:
    opened = context.host.open_live(statement.network.text)
    return None if opened else NotOpened("`live` needs a terminal, so it was passed over")


def names(statement: syntax.Statement, context: Context) -> Names:
    return Names(dict(context.scope))


def help(statement: syntax.Help, context: Context) -> Help:
    topic = statement.topic.text if statement.topic else None
    return Help(STATEMENTS.get(topic or ""), None if topic in STATEMENTS else topic)

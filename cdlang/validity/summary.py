"""What a network has found out about its language, in words and as a Lark grammar."""

from collections import defaultdict
from dataclasses import dataclass

from cdlang.support.errors import CdlangError
from cdlang.support.text import quoted
from cdlang.validity.network import Network
from cdlang.validity.structure.explanation import is_open
from cdlang.validity.structure.grammar import Grammar, members
from cdlang.validity.structure.lark_export import reachable_rows, to_lark
from cdlang.validity.structure.merging import merged, unions_of_alike


@dataclass(frozen=True, slots=True)
class Summary:
    keywords: tuple[str, ...] = ()
    classes: tuple[tuple[str, ...], ...] = ()
    """Words that can stand for each other."""
    tokens: tuple[tuple[str, str], ...] = ()
    """The kinds of name, number and text, each with its regular expression."""
    brackets: tuple[str, ...] = ()
    free_space: bool = False
    phrases: tuple[str, ...] = ()
    """With `_` for each part that can be swapped, as in `_ WHERE _`."""
    precision: float | None = None
    """The share of the grammar's own strings that the checker accepted."""
    recall: float | None = None
    """The share of valid strings, one edit from an example, that the grammar derived."""
    no_grammar: str = ""
    """Why there is no grammar, if there is none."""


def summarise(network: Network) -> Summary:
    if (grammar := network.grammar) is None:
        return Summary(no_grammar=network.no_grammar)
    rows = reachable_rows(grammar)
    used = sorted({filler for row in rows.values() for filler in members(row)})
    tokens = {n: grammar.tokens[n] for n in used if n in grammar.tokens}
    classes = defaultdict(list)
    places = unions_of_alike(grammar.holders[number] for number in tokens)
    for number, token in tokens.items():
        if token.family == "keyword":
            classes[places[grammar.holders[number]]].append(token.name)
    phrases = [_outline(grammar, rows, n) for n in used if n in grammar.phrases]
    return Summary(
        tuple(token.name for token in tokens.values() if token.family == "keyword"),
        tuple(tuple(words) for words in classes.values() if len(words) > 1),
        tuple((t.name, t.pattern.pattern) for t in tokens.values() if not t.is_literal),
        grammar.brackets,
        bool(grammar.blanks),
        tuple(dict.fromkeys(phrases)),
        grammar.precision,
        grammar.recall,
    )


def export(network: Network, format: str) -> str:
    if format != "lark":
        raise CdlangError(f"a network cannot be written as {quoted(format)}", hint='use "lark"')
    if (grammar := network.grammar) is None:
        raise CdlangError(f"this network has no grammar: {network.no_grammar}")
    precision, recall = grammar.precision or 0, grammar.recall or 0
    if grammar.merged_precision is not None:
        precision = grammar.merged_precision
        grammar = merged(grammar)
    head = [
        f"Inferred by cdlang from {len(network.examples):,} examples and the checker's verdicts.",
        f"Precision: the checker accepted {precision:.0%} of the strings drawn from it.",
        f"Recall: it derived {recall:.0%} of the valid strings one edit from an example.",
        "Keywords and phrases that are in no example may be missing.",
    ]
    if any(slot.echoes for slot in grammar.slots.values()):
        head.append("Some names must match each other. Lark cannot say so, and accepts any.")
    return "".join(f"// {line}\n" for line in head) + "\n" + to_lark(grammar)


def _outline(grammar: Grammar, rows: dict[int, int], phrase: int) -> str:
    parts = []
    for slot in grammar.phrases[phrase].slots:
        is_hole = is_open(grammar, slot) or rows[slot].bit_count() > 1
        parts.append("_" if is_hole else grammar.slots[slot].home.inside[0].text)
    return (" " if grammar.blanks else "").join(parts)

"""A grammar as Lark text: slots with the same fillers become one rule."""

import json
import re
from collections import Counter
from itertools import pairwise

from cdlang.validity.structure.grammar import ROOT, Grammar, as_set, members
from cdlang.validity.structure.tokens import Token

WIDTH = 100
CHOICES = 8
"""On one line."""
MANY = 4
"""A rule with more phrases, or used in more places, is not named after the first."""
MARKS = {
    **{"(": "parens", "[": "brackets", "{": "braces", "<": "angle", '"': "quote", ",": "comma"},
    **{";": "semicolon", ":": "colon", ".": "dot", "=": "equals", "+": "plus", "-": "minus"},
}
"""What marks are called in the names of rules."""
NO_WIDER = ("DECIMAL", "FRACTION", "SCIENTIFIC", "HEX_NUMBER")
"""These are tried only beside other numbers, but do not match them."""
# Kinds that match nothing more than a wider one, though they are not among what it `widens`.
ALSO_WITHIN = {"HEX": ("DIGIT",), "ALNUM": ("ID", "HEX_NUMBER")}


def to_lark(grammar: Grammar) -> str:
    return _Writer(grammar).text()


def reachable_rows(grammar: Grammar) -> dict[int, int]:
    """The fillers of each slot that the root leads to."""
    rows: dict[int, int] = {}
    pending = [ROOT]
    for slot in pending:  # it grows
        if slot not in rows:
            rows[slot] = _essential(grammar, grammar.slots[slot].fillers)
            for filler in members(rows[slot]):
                pending += grammar.phrases[filler].slots if filler in grammar.phrases else ()
    return rows


def _essential(grammar: Grammar, fillers: int) -> int:
    """Without the tokens that a wider one among them matches too."""
    numbers = {t.name: n for n, t in grammar.tokens.items() if not t.is_literal}
    tokens = {n: grammar.tokens[n] for n in members(fillers) if n in grammar.tokens}
    narrower = [name for token in tokens.values() for name in _within(token)]
    for name in narrower:  # it grows
        narrower += _within(grammar.tokens[numbers[name]]) if name in numbers else ()
    kinds = as_set([n for n, token in tokens.items() if not token.is_literal])
    texts = kinds & grammar.family("text")
    spelled = [
        n
        for n, token in tokens.items()
        if grammar.matching(token.specimen) & ~(1 << n) & (kinds if token.is_literal else texts)
        and token.family != "text"
    ]
    return fillers & ~as_set([numbers[name] for name in narrower if name in numbers] + spelled)


def _within(token: Token) -> tuple[str, ...]:
    return () if token.name in NO_WIDER else token.widens + ALSO_WITHIN.get(token.name, ())


class _Writer:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.rows = reachable_rows(grammar)
        self.names = {self.rows[ROOT]: "start"}
        self.taken = {"start"}
        self.terminals: dict[str, str] = {}
        choices = [row for row in dict.fromkeys(self.rows.values()) if row.bit_count() > 1]
        self.groups = self._groups([self.rows[ROOT], *choices])
        for row in [*choices, *self.groups]:
            if row not in self.names and (row.bit_count() > 1 or row in self.groups):
                self.names[row] = self._name(row)

    def text(self) -> str:
        rules = [self._rule(row, name) for row, name in self.names.items()]
        lines = [*rules, "", *(f"{name}: /{regex}/" for name, regex in self.terminals.items())]
        if self.grammar.blanks:
            lines += ["", f"%ignore /[{self.grammar.blanks.encode('unicode_escape').decode()}]+/"]
        return "\n".join(lines).rstrip() + "\n"

    def _groups(self, rows: list[int]) -> list[int]:
        """Sets of fillers that always occur together, in more than one rule."""
        together: dict[tuple[int, ...], int] = {}
        for filler in range(len(self.grammar.fillers)):
            holders = tuple(row for row in set(rows) if row >> filler & 1)
            together[holders] = together.get(holders, 0) | 1 << filler
        phrases = as_set(list(self.grammar.phrases))
        shared = [group for holders, group in together.items() if len(holders) > 1]
        return [group for group in shared if group.bit_count() > 2 or group & phrases]

    def _rule(self, row: int, name: str) -> str:
        """Made of the largest other rules that it includes, and then of what is left."""
        options, left = [], row
        for other in sorted(self.names, key=lambda other: -other.bit_count()):
            if other != row and other & ~row == 0 and other & ~left == 0:
                options.append(self.names[other])
                left &= ~other
        options += self._alternatives(left)
        options += [""] * (name == "start" and self.grammar.empty)
        line = f"{name}: {' | '.join(options)}".rstrip()
        if len(line) <= WIDTH:
            return line
        lines = [f"{name}: {options[0]}"]
        for before, option in pairwise(options):  # single words share a line
            if " " not in before + option and len(lines[-1] + option) + 3 <= WIDTH:
                lines[-1] += f" | {option}"
            else:
                lines.append(f"    | {option}")
        return "\n".join(lines)

    def _alternatives(self, fillers: int) -> list[str]:
        """Phrases that differ in one fixed token are written once, with a choice of tokens."""
        sequences = [self._parts(filler) for filler in members(fillers)]
        blanked = Counter(_blanked(s, at) for s in sequences for at in range(len(s)) if len(s) > 1)
        merged: dict[tuple[str, ...], list[str]] = {}
        for parts in sequences:
            fixed = [at for at, part in enumerate(parts) if part[0] == '"']
            at = max(fixed, key=lambda at: blanked[_blanked(parts, at)], default=0)
            alike = fixed and blanked[_blanked(parts, at)] > 1
            merged.setdefault(_blanked(parts, at) if alike else parts, []).append(parts[at])
        return [
            " ".join(part or _choice(options) for part in parts)
            for parts, options in merged.items()
        ]

    def _parts(self, filler: int) -> tuple[str, ...]:
        if filler in self.grammar.tokens:
            return (self._token(self.grammar.tokens[filler]),)
        parts: list[str] = []
        for row in map(self.rows.__getitem__, self.grammar.phrases[filler].slots):
            for part in (
                (self.names[row],) if row in self.names else self._parts(row.bit_length() - 1)
            ):
                if not self.grammar.blanks and parts and parts[-1][-1] == part[0] == '"':
                    parts[-1] = (
                        parts[-1][:-1] + part[1:] if part[-1] == '"' else f"{parts[-1]} {part}"
                    )
                else:
                    parts.append(part)
        return tuple(parts)

    def _token(self, token: Token) -> str:
        if token.is_literal:
            return json.dumps(token.name, ensure_ascii=False) + "i" * token.any_case
        self.terminals[token.name] = token.pattern.pattern
        return token.name

    def _name(self, row: int) -> str:
        """After what it holds, as `number` or `order_by`; or else after where it stands."""
        grammar, first = self.grammar, next(members(row))
        if first in grammar.phrases:
            words = [word for slot in grammar.phrases[first].slots if (word := self._word(slot))]
            words = words[:2] if row.bit_count() <= MANY else ["operation"]
        elif not row & as_set(list(grammar.phrases)):
            token = grammar.tokens[first]
            words = [token.name, "etc"] if token.family == "keyword" else [token.family]
        else:
            slots = [slot for slot, fillers in self.rows.items() if fillers == row]
            beside = [["after", self._word(slot - 1)] for slot in slots]
            beside += [["before", self._word(slot + 1)] for slot in slots]
            named = [pair for pair in beside if pair[1]]
            words = named[0] if named and len(slots) <= MANY else ["value"]
        stem = re.sub(r"[^a-z0-9_]|^[^a-z]+", "", "_".join(words).lower()) or "phrase"
        numbered = (f"{stem}_{n}" if n > 1 else stem for n in range(1, len(self.taken) + 2))
        name = next(name for name in numbered if name not in self.taken)
        self.taken.add(name)
        return name

    def _word(self, slot: int) -> str:
        """The keyword that is always in the slot, or the name of its mark."""
        row = self.rows.get(slot, 0)
        token = self.grammar.tokens.get(row.bit_length() - 1)
        if token is None or not token.is_literal or row.bit_count() > 1 or token.name.isspace():
            return ""
        return token.name if token.family == "keyword" else MARKS.get(token.name[0], "")


def _blanked(parts: tuple[str, ...], at: int) -> tuple[str, ...]:
    return (*parts[:at], "", *parts[at + 1 :])


def _choice(options: list[str]) -> str:
    options = list(dict.fromkeys(options))
    rows = [" | ".join(options[at : at + CHOICES]) for at in range(0, len(options), CHOICES)]
    return "({})".format("\n        | ".join(rows)) if len(options) > 1 else options[0]

"""A grammar as JSON values, for the header of a saved network."""

from typing import Any

from cdlang.validity.structure.grammar import Grammar, Lexeme, Lexemes, Phrase, Place, Slot
from cdlang.validity.structure.tokens import Run, Token

PLAIN = (
    "characters",
    "blanks",
    "units",
    "empty",
    "precision",
    "merged_precision",
    "recall",
    "thorough",
    "open_vocabulary",
)


def to_record(grammar: Grammar) -> dict[str, Any]:
    strings: dict[Lexemes, int] = {}

    def place(kept: Place) -> list[int]:
        return [strings.setdefault(kept.lexemes, len(strings)), kept.start, kept.stop]

    return {
        **{name: getattr(grammar, name) for name in PLAIN},
        "brackets": grammar.brackets,
        "reserved": hex(grammar.reserved),
        "fillers": [
            [f.name, f.family, f.runs, f.specimen, f.widens]
            if isinstance(f, Token)
            else [f.slots.start, f.slots.stop]
            for f in grammar.fillers
        ],
        "slots": [
            [
                n,
                s.phrase,
                place(s.home),
                s.default,
                list(map(hex, (s.fillers, s.settled, s.assumed))),
                s.linked,
                s.echoes,
            ]
            for n, s in grammar.slots.items()
        ],
        "homes": [[n, slot, place(home)] for n, (slot, home) in grammar.homes.items()],
        "derivations": grammar.derivations,
        "strings": list(strings),
    }


def from_record(record: dict[str, Any]) -> Grammar:
    strings = [tuple(Lexeme(*lexeme) for lexeme in lexemes) for lexemes in record["strings"]]

    def place(string: int, start: int, stop: int) -> Place:
        return Place(strings[string], start, stop)

    def slot(
        phrase: int,
        home: list[int],
        default: int,
        sets: list[str],
        linked: bool,
        echoes: int | None,
    ) -> Slot:
        fillers, settled, assumed = (int(bits, 16) for bits in sets)
        return Slot(phrase, place(*home), default, fillers, settled, assumed, linked, echoes)

    return Grammar(
        **{name: record[name] for name in PLAIN},
        brackets=tuple(record["brackets"]),
        reserved=int(record["reserved"], 16),
        fillers=[Phrase(range(*f)) if len(f) == 2 else _token(f) for f in record["fillers"]],
        slots={number: slot(*rest) for number, *rest in record["slots"]},
        homes={number: (home, place(*where)) for number, home, where in record["homes"]},
        derivations=[tuple(map(tuple, parts)) for parts in record["derivations"]],
    )


def copied(grammar: Grammar) -> Grammar:
    return from_record(to_record(grammar))


def _token(record: list[Any]) -> Token:
    name, family, runs, specimen, widens = record
    runs = tuple(Run(tuple(map(tuple, options)), repeated) for options, repeated in runs)
    return Token(name, family, runs, specimen, tuple(widens))

"""Turning a user's examples into strings that a network can take, and saying which it cannot."""

from collections.abc import Iterable
from dataclasses import dataclass

from cdlang.support.text import quoted
from cdlang.validity.alphabet import Alphabet, Coded
from cdlang.validity.strings import Sourced

REJECTED = "rejected by the validator"
UNCHECKED = "not checked, for lack of budget or time"
TOO_LONG = "too long"
TOO_SHORT = "too short"
UNSPELLABLE = "cannot be spelled with the alphabet"
TRAINED_ON = "seen in training"


@dataclass(frozen=True, slots=True)
class Skipped:
    example: Sourced
    why: str
    detail: str = ""


def spell_examples(
    examples: Iterable[Sourced], alphabet: Alphabet, lengths: range
) -> tuple[dict[Coded, Sourced], list[Skipped]]:
    spelled: dict[Coded, Sourced] = {}
    skipped = []
    for example in examples:
        coded = alphabet.encode(example.text)
        if coded is None:
            unknown = next(s for s in alphabet.split(example.text) if s not in alphabet.index)
            skipped.append(Skipped(example, UNSPELLABLE, f"no symbol {quoted(unknown)}"))
        elif len(coded) not in lengths:
            why = TOO_SHORT if len(coded) < lengths.start else TOO_LONG
            skipped.append(Skipped(example, why, f"{len(coded):,} symbols"))
        else:
            spelled.setdefault(coded, example)
    return spelled, skipped

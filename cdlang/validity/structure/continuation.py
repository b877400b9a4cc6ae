"""Finishing a prefix: walking out of an Earley parse through all the phrases that are open."""

from cdlang.validity.structure.derivation import write
from cdlang.validity.structure.generation import Generator
from cdlang.validity.structure.grammar import ROOT, members
from cdlang.validity.structure.parser import ACCEPT, Column
from cdlang.validity.structure.recognizer import Recognizer, State


def draw_ending(
    generator: Generator, recognizer: Recognizer, state: State, length: int, growth: float
) -> str | None:
    if not (finished := recognizer.finish_token(state, generator.rng)):
        return None
    text, column = finished
    slots, names = _way_out(generator, column)
    last = text[-1:] or state.last
    return text + write(generator.grammar, generator.draw(length, growth, slots), last, names)


def _way_out(generator: Generator, column: Column) -> tuple[tuple[int, ...], list[tuple[int, str]]]:
    """Slots that will close every open phrase, and the names to be echoed, the innermost last."""
    grammar = generator.grammar
    slots, names = list[int](), list[tuple[int, str]]()
    options = [(origin, n) for origin, waiting in column.items.items() for n in members(waiting)]
    if column.expected >> ROOT & 1:  # there have been only blanks
        return (ROOT,), []
    while True:
        origin, slot = _likely(generator, options)
        if 1 << slot == ACCEPT:
            return tuple(slots), names[::-1]
        phrase = grammar.slots[slot - 1].phrase
        for number in range(slot, grammar.phrases[phrase].slots.stop):
            slots.append(number)
            if earlier := grammar.slots[number].echoes:
                names += [(earlier, name) for echoes, name in origin.names if echoes >> number & 1]
        resumed = [*origin.items.items(), (origin, origin.predicted)]
        holders = grammar.holders[phrase]
        options = [(o, n + 1) for o, waiting in resumed for n in members(waiting & holders)]


def _likely(generator: Generator, options: list[tuple[Column, int]]) -> tuple[Column, int]:
    """Closing what is open is at least as likely as beginning a further phrase."""
    slots, phrases = generator.grammar.slots, generator.grammar.phrases
    weights = []
    for _, slot in options:
        phrase = slots[slot - 1].phrase
        begins = phrase >= 0 and slot - 1 == phrases[phrase].slots.start
        weights.append(generator.fame[phrase] ** 2 if begins else 0.0)
    closing = (1 + sum(weights)) / max(1, weights.count(0.0))
    return generator.rng.choices(options, [weight or closing for weight in weights])[0]

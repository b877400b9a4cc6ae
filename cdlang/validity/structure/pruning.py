"""Taking back what fitted only by accident."""

from collections import defaultdict
from itertools import compress

from cdlang.validity.structure.grammar import Grammar, Lexemes, Place, members
from cdlang.validity.structure.questions import Questioner
from cdlang.validity.structure.substitution import Cell

HOSTS_TRIED = 4
LONG_PHRASE = 3
NAME_SLOTS_TRIED = 3


def prune_edges(questioner: Questioner) -> None:
    """A slot at the edge of a phrase seems to take whatever may stand around the whole phrase.

    `1 + 2 AS x` is valid after `SELECT`, but not because `2 AS x` can be added to. So such a
    filler is tried again where it cannot stand by itself. If it fails there, and the grammar
    can derive in another way the strings in which it passed, it is dropped.
    """
    grammar = questioner.grammar
    blocks: dict[object, list[Cell]] = defaultdict(list)
    for number, phrase in grammar.phrases.items():
        for side, slot in enumerate((phrase.slots[0], phrase.slots[-1])):
            kept = grammar.slots[slot]
            for filler in members(kept.fillers & ~(1 << kept.default)):
                if filler in grammar.phrases and grammar.homes[filler][0] != slot:
                    sort = grammar.holders[number], kept.fillers, grammar.holders[filler]
                    blocks[side, sort].append((slot, filler))
    suspects: dict[Cell, tuple[Place, ...]] = {}
    for cells in blocks.values():
        hosts = _hosts(grammar, *cells[0])
        verdicts = questioner.fit([(host, _filled(questioner, *cells[0])) for host in hosts])
        if not all(verdicts):
            suspects |= dict.fromkeys(cells, tuple(compress(hosts, verdicts)))
    for slot, filler in suspects:
        grammar.settle(slot, filler, False)
    # Put back in the order of finding, since one that is put back may make the next needless.
    for cell, passed in suspects.items():
        witnesses = (grammar.splice(host, _filled(questioner, *cell)) for host in passed)
        if not (_is_derived(questioner, *cell) and all(map(questioner.parser.parses, witnesses))):
            grammar.settle(*cell, True)


def _hosts(grammar: Grammar, slot: int, filler: int) -> list[Place]:
    """Places of different sorts that take the slot's phrase, but not the filler by itself."""
    hosts = grammar.holders[grammar.slots[slot].phrase] & ~grammar.holders[filler]
    enclosed_first = sorted(members(hosts), key=lambda host: not grammar.is_enclosed(host))
    sorts: dict[int, Place] = {}
    for host in enclosed_first:
        sorts.setdefault(grammar.slots[host].fillers, grammar.slots[host].home)
    return list(sorts.values())[:HOSTS_TRIED]


def _filled(questioner: Questioner, slot: int, filler: int) -> Lexemes:
    return questioner.nested(slot, questioner.specimen(filler))


def prune_phrases(questioner: Questioner) -> None:
    """Drops the phrases that others can make up, such as early ones that were taken whole."""
    grammar = questioner.grammar
    for number, phrase in sorted(grammar.phrases.items(), key=lambda pair: -len(pair[1].slots)):
        hosts = list(members(grammar.holders[number]))
        if not hosts or len(phrase.slots) < LONG_PHRASE:
            continue
        uses = [(host, number) for host in hosts]
        uses += [(n, filler) for n in phrase.slots for filler in members(grammar.slots[n].fillers)]
        for host in hosts:
            grammar.settle(host, number, False)
        if not all(_is_derived(questioner, *cell) for cell in uses):
            for host in hosts:
                grammar.settle(host, number, True)


def _is_derived(questioner: Questioner, slot: int, filler: int) -> bool:
    witness = questioner.grammar.splice(
        questioner.grammar.slots[slot].home, questioner.specimen(filler)
    )
    return questioner.parser.parses(witness)


def reserve_keywords(questioner: Questioner) -> None:
    """Finds the keywords that cannot stand where other names can."""
    grammar = questioner.grammar
    names = grammar.family("name")
    for keyword in members(grammar.family("keyword") & ~grammar.reserved):
        readings = grammar.matching(grammar.tokens[keyword].name) & names
        slots = [s for s in grammar.slots.values() if s.fillers & readings and not s.linked]
        slots = [s for s in slots if not s.fillers >> keyword & 1]
        slots = slots[:: len(slots) // NAME_SLOTS_TRIED + 1]
        if slots and not any(
            questioner.fit([(s.home, questioner.specimen(keyword)) for s in slots])
        ):
            grammar.reserve(keyword)

"""Taking back what fitted only by accident."""

from collections import defaultdict

from cdlang.validity.structure.grammar import members
from cdlang.validity.structure.questions import Questioner
from cdlang.validity.structure.substitution import Cell

HOSTS_TRIED = 3
LONG_PHRASE = 3
NAME_SLOTS_TRIED = 3


def prune_edges(questioner: Questioner) -> None:
    """A slot at the edge of a phrase seems to take whatever may stand around the whole phrase.

    `1 + 2 AS x` is valid after `SELECT`, but not because `2 AS x` can be added to. So such a
    filler is tried again where it cannot stand by itself. If it fails there, and the grammar
    can derive the first string in another way, it is dropped.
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
    suspects = [
        cell
        for cells in blocks.values()
        if _fails_elsewhere(questioner, *cells[0])
        for cell in cells
    ]
    for slot, filler in suspects:
        grammar.settle(slot, filler, False)
    # Put back in the order of finding, since one that is put back may make the next needless.
    for slot, filler in suspects:
        if not _is_derived(questioner, slot, filler):
            grammar.settle(slot, filler, True)


def _fails_elsewhere(questioner: Questioner, slot: int, filler: int) -> bool:
    grammar = questioner.grammar
    hosts = grammar.holders[grammar.slots[slot].phrase] & ~grammar.holders[filler]
    kinds = {
        grammar.slots[host].fillers: host for host in members(hosts) if grammar.is_enclosed(host)
    }
    kinds = kinds or {grammar.slots[host].fillers: host for host in members(hosts)}
    inside = questioner.nested(slot, questioner.specimen(filler))
    places = [grammar.slots[host].home for host in list(kinds.values())[:HOSTS_TRIED]]
    return not all(questioner.fit([(place, inside) for place in places]))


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

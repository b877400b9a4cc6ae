"""The smallest change to a grammar that lets it derive one more string."""

from itertools import compress
from typing import NamedTuple

from cdlang.validity.structure.grammar import (
    ROOT,
    Grammar,
    Lexemes,
    Place,
    as_set,
    levels,
    members,
)
from cdlang.validity.structure.parser import Column
from cdlang.validity.structure.questions import Questioner, fresh_spelling
from cdlang.validity.structure.tokens import is_word

# An explanation costs one for each part of the new phrase that it needs, and these besides.
REFUSED_PHRASE = 2.5
"""For putting a known phrase in a slot that refused it. A new phrase of two parts is better."""
CLOSED_SLOT = 0.6
"""For a slot that has had one filler only: `~true` is a better phrase than `while ~`."""
AT_A_SPACE = 1.5
"""For the slot of a space, which is the last resort, as for the attributes of a tag."""
LIST_BONUS = 0.5
"""Taken off if the phrase joins two things that could each stand in its place, as `a; b` does."""
UNRELATED = 1.5
"""For a phrase with no part that could stand in its place. `1 FROM t` extends `1`, and so is
better than `FROM t` in the place of an alias."""
LONE_MARK = 1.6
"""For a mark by itself where words can stand. `*` may be a value, but `;` is not an alias."""
FRAGILE = 3.0
"""Times the share of other surroundings of the slot in which the span is not valid."""
SPACE = 0.1
"""What a space counts as a part."""
SIBLINGS_TRIED, SURROUNDINGS_TRIED, REFUSED_TRIED = 4, 3, 8

Parts = list[tuple[int, Place]]


class Explanation(NamedTuple):
    cost: float
    size: int
    slot: int
    parts: Parts


def explain(questioner: Questioner, lexemes: Lexemes, warily: bool) -> bool:
    """Finds the span that is new, and lets a slot take it: as it is, or as a new phrase.

    `warily`, it does nothing, and gives False, if the slot's home would not take the span.
    """
    grammar = questioner.grammar
    phrases = questioner.parser.phrases_in(lexemes)
    while True:
        best = _cheapest(questioner, lexemes, phrases)
        groups = [(f, place) for f, place in best.parts if f in grammar.phrases]
        whole = Place(lexemes, best.parts[0][1].start, best.parts[-1][1].stop)
        false = [p for f, p in groups if p != whole and not _is_part(questioner, f, p, whole)]
        if not false:
            break
        for place in false:
            del phrases[place.start, place.stop]
    slot = grammar.slots[best.slot]
    if warily and not questioner.fit([(slot.home, whole.inside)])[0]:
        return False
    filler = best.parts[0][0] if len(best.parts) == 1 else grammar.add_phrase(best.parts)
    if slot.default < 0:
        slot.home, slot.default = whole, filler
    grammar.homes.setdefault(slot.default, (best.slot, slot.home))
    grammar.homes.setdefault(filler, (best.slot, whole))
    grammar.settle(best.slot, filler, True)
    return True


def is_open(grammar: Grammar, slot: int) -> bool:
    """Whether it takes more than fixed words."""
    return bool(grammar.slots[slot].fillers & ~grammar.family("keyword", "mark"))


def is_fixed(grammar: Grammar, slot: int) -> bool:
    """Whether its token is what makes its phrase what it is, as a bracket or an operator is.

    `1, 2` and `1 + 2` differ in one token, yet they are different phrases, for different places.
    """
    kept = grammar.slots[slot]
    if slot == ROOT or is_open(grammar, slot) or kept.home.inside[0].text == " ":
        return False
    if kept.home.inside[0].text in "".join(grammar.brackets):
        return True
    parts = grammar.phrases[kept.phrase].slots
    parts_but_spaces = [
        n for n in parts if n == slot or grammar.slots[n].home.inside[0].text != " "
    ]
    at = parts_but_spaces.index(slot)
    return any(is_open(grammar, n) for n in parts_but_spaces[max(at - 1, 0) : at + 2])


def _cheapest(
    questioner: Questioner, lexemes: Lexemes, phrases: dict[tuple[int, int], int]
) -> Explanation:
    grammar, parser = questioner.grammar, questioner.parser
    level = levels(lexemes, grammar.brackets)
    columns: list[Column] = [parser.start]
    while len(columns) < len(lexemes):
        at = len(columns) - 1
        if (column := parser.follow(columns[-1], lexemes[at : at + 1])) is None:
            break
        columns.append(column)
    spans = [
        (start, stop, _parts(grammar, Place(lexemes, start, stop), phrases))
        for start in range(len(columns))
        for stop in range(start + 1, len(lexemes) + 1)
        if level[start] == level[stop] or stop - start == len(lexemes)
    ]
    # A span that is a known phrase may also be a new one that only looks the same.
    spans += [
        (start, stop, _parts(grammar, Place(lexemes, start, stop), phrases, whole=False))
        for start, stop, parts in spans
        if len(parts) == 1 and stop - start > 1
    ]

    def mends(start: int, stop: int, slots: int) -> bool:
        column = parser.follow(parser.fill(columns[start], slots), lexemes[stop:])
        return column is not None and column.accepts

    usable = sum(1 << n for n in grammar.slots if not is_fixed(grammar, n))
    best: Explanation | None = None
    for start, stop, parts in sorted(spans, key=lambda span: _size(span[2])):
        if best and _size(parts) - LIST_BONUS > best.cost:
            break
        slots = usable & ~(parser.naming | parser.echoing)
        if mends(start, stop, slots):
            for slot in members(slots & columns[start].expected):
                found = Explanation(_cost(grammar, slot, parts), stop - start, slot, parts)
                if (not best or found[:2] < best[:2]) and mends(start, stop, 1 << slot):
                    fragility = _fragility(questioner, slot, Place(lexemes, start, stop))
                    fragility += len(parts) > 1 and _changes_neighbours(
                        questioner, slot, lexemes[start:stop]
                    )
                    found = found._replace(cost=found.cost + FRAGILE * fragility)
                    best = found if not best or found[:2] < best[:2] else best
    assert best is not None  # the whole string can always fill the root
    return best


def _cost(grammar: Grammar, slot: int, parts: Parts) -> float:
    kept = grammar.slots[slot]
    first = parts[0][0]
    closed = CLOSED_SLOT * (slot != ROOT and kept.fillers.bit_count() == 1)
    closed += AT_A_SPACE * (slot != ROOT and not kept.home.inside[0].text.strip())
    if len(parts) == 1:
        refused = first in grammar.phrases and (kept.settled & ~kept.assumed) >> first & 1
        mark = first in grammar.tokens and (
            grammar.tokens[first].family == "mark" or grammar.tokens[first].ends_line
        )
        return closed + (REFUSED_PHRASE if refused else 1 + LONE_MARK * mark)
    related = [
        kept.fillers >> part & 1 or _reads_as(grammar, part, at) & kept.fillers
        for part, at in parts
    ]
    listing = LIST_BONUS * bool(related[0] and related[-1])
    return closed + _size(parts) + UNRELATED * (not any(related)) - listing


def _reads_as(grammar: Grammar, filler: int, place: Place) -> int:
    is_kind = filler in grammar.tokens and not grammar.tokens[filler].is_literal
    return grammar.matching(place.inside[0].text) if is_kind else 0


def _size(parts: Parts) -> float:
    return sum(SPACE if place.inside[0].text == " " else 1 for _, place in parts)


def _fragility(questioner: Questioner, slot: int, place: Place) -> float:
    """If the span belongs in the slot, it stays valid wherever the slot's phrase is put.

    If it fails even at the slot's home, its words may need something that the home lacks.
    """
    grammar = questioner.grammar
    kept, inside = grammar.slots[slot], place.inside
    if slot == ROOT:
        return 0.0
    if not questioner.fit([(kept.home, inside)])[0]:
        return float(
            not any(is_word(lexeme.text[0]) for lexeme in inside)
            or not _suits(questioner, kept.fillers, place)
        )
    hosts = {
        grammar.slots[n].fillers: grammar.slots[n].home
        for n in members(grammar.holders[kept.phrase])
    }
    places = list(hosts.values())[:SURROUNDINGS_TRIED]
    own = (n for n in grammar.phrases[kept.phrase].slots if grammar.holders[kept.phrase] >> n & 1)
    places += [grammar.slots[n].home for n in own]
    before = questioner.fit([(host, questioner.specimen(kept.phrase)) for host in places])
    nested = questioner.nested(slot, inside)
    after = questioner.fit([(host, nested) for host in compress(places, before)])
    return after.count(False) / max(1, len(after))


def _changes_neighbours(questioner: Questioner, slot: int, inside: Lexemes) -> bool:
    """Whether the phrase's other slots take new things with it. `if x` is no `x` in `x: int`."""
    grammar = questioner.grammar
    if slot == ROOT:
        return False
    home = grammar.slots[slot].home
    changed = grammar.splice(home, inside)
    trials = []
    for other in grammar.phrases[grammar.slots[slot].phrase].slots:
        kept = grammar.slots[other]
        shift = (other > slot) * (len(changed) - len(home.lexemes))
        place = Place(changed, kept.home.start + shift, kept.home.stop + shift)
        refused = [
            n for n in members(kept.settled & ~kept.fillers & ~kept.assumed) if n in grammar.phrases
        ]
        if other != slot and is_open(grammar, other):
            trials += [(place, questioner.specimen(n)) for n in refused[:REFUSED_TRIED]]
    return any(questioner.fit(trials))


def _parts(
    grammar: Grammar, place: Place, phrases: dict[tuple[int, int], int], whole: bool = True
) -> Parts:
    """The span as the fewest tokens and known phrases."""
    lexemes, start, stop = place
    fewest: dict[int, Parts] = {start: []}
    for end in range(start + 1, stop + 1):
        fewest[end] = [*fewest[end - 1], (lexemes[end - 1].token, Place(lexemes, end - 1, end))]
        for begin in range(start, end - 1):
            found = phrases.get((begin, end)) if whole or (begin, end) != (start, stop) else 0
            if found and len(fewest[begin]) + 1 < len(fewest[end]):
                fewest[end] = [*fewest[begin], (next(members(found)), Place(lexemes, begin, end))]
    return fewest[stop]


def _is_part(questioner: Questioner, phrase: int, place: Place, whole: Place) -> bool:
    """Whether a span is that phrase here, or only looks like it, as `x in y` does after `for`.

    If it is, then most of what can stand for the phrase elsewhere can stand for it here.
    """
    grammar = questioner.grammar
    first, last = place.inside[0].text, place.inside[-1].text
    if first == last and first + last in grammar.brackets:
        return True
    beside = {
        x.text
        for x in (
            *whole.lexemes[whole.start : place.start],
            *whole.lexemes[place.stop : whole.stop],
        )
    }
    renamed = tuple(
        x._replace(text=fresh_spelling(x.text, whole.lexemes, grammar.characters))
        if x.text in beside and grammar.tokens[x.token].family == "name"
        else x
        for x in place.inside
    )
    if not questioner.fit([(place, renamed)])[0]:
        return False  # it holds a name that the new phrase must echo
    return _suits(
        questioner, grammar.slots[grammar.homes[phrase][0]].fillers & ~(1 << phrase), place
    )


def _suits(questioner: Questioner, fillers: int, place: Place) -> bool:
    """Whether most of these can stand in the place. Keywords count only if alone."""
    grammar = questioner.grammar
    fillers &= as_set(list(grammar.homes))
    fillers = fillers & ~grammar.family("keyword", "mark") or fillers
    shown = [grammar.homes[n][1].inside for n in members(fillers)]
    shown = shown[:: len(shown) // SIBLINGS_TRIED + 1]
    fitting = questioner.valid([grammar.splice(place, inside) for inside in shown])
    return 2 * sum(fitting) >= len(fitting)

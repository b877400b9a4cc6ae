"""Which tokens can stand side by side anywhere in a grammar's strings."""

from cdlang.validity.structure.grammar import Grammar, as_set, members


class Adjacency:
    def __init__(self, grammar: Grammar) -> None:
        firsts, lasts = _edge_tokens(grammar, 0), _edge_tokens(grammar, -1)
        self.seams = {
            (lasts[slot], firsts[slot + 1])
            for number, phrase in grammar.phrases.items()
            for slot in phrase.slots[:-1]
            if grammar.holders[number]
        }

    def allows(self, left: int, right: int) -> bool:
        """Whether one of the `right` tokens can follow one of the `left`."""
        return any(before & left and after & right for before, after in self.seams)


def _edge_tokens(grammar: Grammar, side: int) -> dict[int, int]:
    """For each slot, the tokens that what fills it can begin with (side 0) or end with (-1)."""
    tokens = as_set(list(grammar.tokens))
    edges: dict[int, int] = {}
    for row in {slot.fillers for slot in grammar.slots.values()}:
        reached, pending = 0, row
        while pending:
            reached |= pending
            for phrase in members(pending & ~tokens):
                pending |= grammar.slots[grammar.phrases[phrase].slots[side]].fillers
            pending &= ~reached
        edges[row] = reached & tokens
    return {number: edges[slot.fillers] for number, slot in grammar.slots.items()}

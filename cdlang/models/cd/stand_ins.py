"""Answering each pattern of question once, which pays where a question takes many rounds.

Of a word that the model does not hold, a CD sees only its kind and where else it occurs. So
questions that are alike in these have answers that are alike, and a column has few patterns.
"""

from collections.abc import Callable
from functools import lru_cache

from cdlang.models.cd.program import Answer, Constant, IsKind, Variable, nodes, operands
from cdlang.models.model import Model
from cdlang.models.words import KINDS, Kind, Words

LONGEST_PATTERN = 200
REMEMBERED_WORDS = 200_000

STAND_INS = [
    (f"\0{place}", chr(0x20000 + place), f"{place:030}", "\u2028" * (place + 9))
    for place in range(LONGEST_PATTERN)
]
"""For each place in a question, a word of each sort that stands nowhere else."""
SORTS: tuple[Kind, ...] = ("letters", "digits", "space")

Pattern = tuple[str | int, ...]
"""Each word that the model holds, and a number for each other one."""


def through_stand_ins(
    answer: Callable[[Words], Words | None], model: Model
) -> Callable[[Words], Words | None]:
    patterns = _Patterns(model)
    pattern_of, sees_repeats = patterns.of, patterns.sees_repeats
    templates: dict[Pattern, list[str | int] | None] = {}
    """The answers, as words of the model and places in the question."""
    remembered = 0

    def patternd_answer(question: Words) -> Words | None:
        nonlocal remembered
        if len(question) > LONGEST_PATTERN:
            return answer(question)
        pattern = pattern_of(question)
        if pattern not in templates:
            asked = question if sees_repeats else _all_different(pattern)
            result = answer(asked)
            remembered += 1 + len(question) + len(result or ())
            if remembered > REMEMBERED_WORDS:
                templates.clear()
                remembered = 0
            templates[pattern] = (
                None
                if result is None
                else [word if word in patterns.known else asked.index(word) for word in result]
            )
        template = templates[pattern]
        if template is None:  # cases that differ on different words may agree on a repeated one
            return None if sees_repeats else answer(question)
        return tuple([question[each] if isinstance(each, int) else each for each in template])

    return patternd_answer


class _Patterns:
    """What a model can see of a question. The less that is, the fewer patterns there are."""

    def __init__(self, model: Model) -> None:
        steps = [node for cd in model.cds for node in (*nodes(cd.body), Answer(cd.answer))]
        self.known = {
            *(word for fact in model.facts for word in (*fact.question, *fact.answer)),
            *(word for cd in model.cds for memory in cd.memories for word in memory.words),
            *(each.word for node in steps for each in operands(node) if isinstance(each, Constant)),
        }
        tests = [node.condition for node in steps if hasattr(node, "condition")]
        self.kinds = {test.kind for test in tests if isinstance(test, IsKind)}
        self.sees_repeats = (
            any(cd.is_deep for cd in model.cds)
            or any(isinstance(getattr(test, "right", None), Variable) for test in tests)
            or not self.known.isdisjoint(word for words in STAND_INS for word in words)
        )
        self._sort = lru_cache(4096)(self._sort_of)

    def of(self, question: Words) -> Pattern:
        sorts = map(self._sort, question)
        if not self.sees_repeats:
            return tuple(sorts)
        return tuple(
            [
                sort if isinstance(sort, str) else 4 * question.index(word) + sort
                for word, sort in zip(question, sorts, strict=True)
            ]
        )

    def _sort_of(self, word: str) -> str | int:
        if word in self.known:
            return word
        for sort, kind in enumerate(SORTS, 1):
            if kind in self.kinds and KINDS[kind](word):
                return sort
        return 0


def _all_different(pattern: Pattern) -> Words:
    return tuple(x if isinstance(x, str) else STAND_INS[at][x] for at, x in enumerate(pattern))

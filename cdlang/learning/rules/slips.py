"""Which of the rows that a rule gets Wrong look like mistakes in the examples."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from cdlang.learning.costs import PLAIN_SLIP, SLIP, SLIP_IN_LISTS
from cdlang.learning.rules.task import Task, members
from cdlang.models.rules.shapes import shape

RIGHT_ROWS_PER_SLIP = 3
RIGHT_ROWS_PER_CONSTANT_SLIP = 9
"""Where the answer is always the same, a few others are more likely a class of their own."""
LONGEST_COMPARED = 200


def slips_among(task: Task, right: int, wrong: int, values: Sequence[str | None]) -> int:
    """A slip is rare. It is nearly right, or a note, or its question is like the right ones."""
    if not wrong or right.bit_count() < 2:
        return 0
    is_constant = len({values[row] for row in members(right)}) == 1
    if is_constant and right.bit_count() < RIGHT_ROWS_PER_CONSTANT_SLIP * wrong.bit_count():
        return 0
    if right.bit_count() < RIGHT_ROWS_PER_SLIP * wrong.bit_count():
        row = wrong.bit_length() - 1
        is_plain = _is_spacing_or_note(values[row] or "", task.answers[row])
        return wrong if wrong.bit_count() == 1 and is_plain else 0
    agreeing = Counter(task.shapes[row] for row in members(right))
    differing = Counter(task.shapes[row] for row in members(wrong))
    slips = 0
    for row in members(wrong):
        found, wanted, kind = values[row] or "", task.answers[row], task.shapes[row]
        is_typical = agreeing[kind] + 1 >= RIGHT_ROWS_PER_SLIP * differing[kind]
        if is_typical or _is_spacing_or_note(found, wanted) or _is_typo(found, wanted):
            slips |= 1 << row
    return slips


def cost_per_slip(task: Task, slips: int, values: Sequence[str | None]) -> int:
    if slips and task.has_number_lists:
        return SLIP_IN_LISTS
    pairs = [(values[row] or "", task.answers[row]) for row in members(slips)]
    is_plain = all(_is_spacing_or_note(*pair) or _is_typo(*pair) or not pair[1] for pair in pairs)
    return PLAIN_SLIP if is_plain else SLIP


def _is_spacing_or_note(found: str, wanted: str) -> bool:
    return found.split() == wanted.split() or len(wanted.split()) > len(found.split()) + 2


def _is_typo(found: str, wanted: str) -> bool:
    """One letter differs. Another digit is more likely another rule, such as a rounding."""
    if re.findall(r"\d", found) != re.findall(r"\d", wanted):
        return False
    longer = max(len(found), len(wanted))
    if not 4 <= longer <= LONGEST_COMPARED or shape(found).lower() != shape(wanted).lower():
        return False
    alike = SequenceMatcher(None, found, wanted).get_matching_blocks()
    return longer - sum(block.size for block in alike) <= 1

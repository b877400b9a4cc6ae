"""The compiled half of the bank: which combinations are due, and what each one gives."""

from typing import Any

import numpy as np

from cdlang.learning.compiled import Array, count_bits, find_slot, helper, kernel, mix
from cdlang.learning.cycles import FORM, advance, carry, drive
from cdlang.learning.tally import OVERFLOW, PRICE, RANK, TALLY, TALLY_BITS, cost_in

# What an item's vector holds for each row. It is 0 wherever the item is undefined.
POINTER = 0  # a position
LAPS = 1  # the laps of a cycle, plus one
WORD = 2  # a word, or a kind
FILTER = 3  # 1
ANSWER = 4  # WRONG or RIGHT, and on probes the word
RETIRED = 5  # a cheaper item has the same vector
WRONG, RIGHT = 1, 2

# How an item is made from its operands `left` and `right`.
SEED, START, STEP, CYCLE, CARRY, READ, REQUIRE, DEFINED, GIVE, RESTRICT = range(10)

MAX_PARTS = 13
MAX_TWINS = 4
ITEM = np.dtype(
    [
        ("digest", np.int64),
        ("tally", np.int64),
        ("defined", np.int64),
        ("right_on", np.int64),
        ("sort", np.int8),
        ("operation", np.int8),
        ("part_count", np.int16),
        ("form", np.int32),
        ("left", np.int32),
        ("right", np.int32),
        ("root", np.int32),  # the first cycle behind it, which its relatives share
        ("twin", np.int32),  # the next item that only probes tell from it
        # A hashed name above a tally, for each statement behind it, so that sharing is seen.
        ("parts", np.int64, (MAX_PARTS,)),
    ]
)
PRICED_FORM = np.dtype([("how", FORM), ("tally", np.int64), ("name", np.int64)])


@kernel
def list_due(
    items: Array,
    forms: Array,
    lefts: Array,
    rights: Array,
    ranges: Array,
    window: Array,
    cursor: Array,
    due: Array,
) -> int:
    """Fills `due` with (left, right, form) whose summed price has just come within the limit.

    `lefts` are sorted by price. For each, `ranges` gives two runs of `rights`, each sorted by
    price: all of them, then its relatives, for which their common root is paid once.
    """
    first_form, last_form, limit, old_limit, old_count = (
        window[0],
        window[1],
        window[2],
        window[3],
        window[4],
    )
    count = 0
    while first_form + cursor[0] < last_form:
        form = first_form + cursor[0]
        while cursor[1] < 2 * len(lefts):
            left, relatives = lefts[cursor[1] // 2], cursor[1] % 2
            root = items[left].root
            paid = (forms[form].tally & PRICE) + (items[left].tally & PRICE)
            if paid > limit:
                break
            if relatives:
                paid -= items[root].tally & PRICE
            start, stop = ranges[cursor[1], 0], ranges[cursor[1], 1]
            for index in range(start + cursor[2], stop):
                right = rights[index]
                price = paid + (items[right].tally & PRICE)
                if price > limit:
                    break
                if price <= old_limit and left < old_count and right < old_count:
                    continue
                if root and root == items[right].root and not relatives:
                    continue
                if count == len(due):
                    cursor[2] = index - start
                    return count
                due[count, 0], due[count, 1], due[count, 2] = left, right, form
                count += 1
            cursor[1] += 1
            cursor[2] = 0
        cursor[0] += 1
        cursor[1] = 0
    return count


@helper
def evaluate(
    operation: int,
    sort: int,
    how: Any,
    left: Array,
    right: Array,
    text: Array,
    kinds: Array,
    answers: Array,
    out: Array,
    start: int,
    stop: int,
) -> int:
    """Fills some rows of `out`, and returns the work done."""
    work = stop - start
    if operation == CYCLE:
        for row in range(start, stop):
            out[row] = 0
            if left[row] and right[row]:
                laps, at, _ = drive(text, kinds, how, np.int64(left[row]), np.int64(right[row]))
                out[row] = laps + 1 if at and sort == LAPS else at
                work += laps + 1
    elif operation == CARRY:
        for row in range(start, stop):
            out[row] = 0
            if left[row] and right[row]:
                out[row] = carry(text, how, np.int64(left[row]), right[row] - 1)
                work += right[row]
    elif operation == RESTRICT:
        for row in range(start, stop):
            out[row] = left[row] * right[row]
    elif operation == REQUIRE:
        for row in range(start, stop):
            word, wanted = left[row], right[row]
            out[row] = word > 0 and (word if wanted >= 0 else kinds[word]) == wanted
    else:
        for row in range(start, stop):
            value = left[row]
            if value == 0:
                out[row] = 0
            elif operation <= STEP:
                out[row] = advance(text, np.int64(value), how.step, 0)
            elif operation == READ:
                out[row] = text[value]
            elif operation == DEFINED:
                out[row] = 1
            else:
                out[row] = value if row >= len(answers) else WRONG + (value == answers[row])
    return work


@helper
def join_parts(left: Any, right: Any, own: int, parts: Array) -> tuple[int, int]:
    """The number and the tally of the statements behind a new item, each counted once."""
    count, tally = np.int64(left.part_count), left.tally
    for index in range(count):
        parts[index] = left.parts[index]
    for index in range(right.part_count + (own != 0)):
        part = right.parts[index] if index < right.part_count else own
        shared = False
        for earlier in range(count):
            shared |= parts[earlier] == part
        if not shared:
            parts[count] = part
            count += 1
            tally += part & TALLY
    return count, tally


@helper
def own_part(items: Array, operation: int, left: int, right: int, form: Any, again: int) -> int:
    """The statement that joins two items, with its constant and any second variable it needs."""
    tally, operand = form.tally, items[right]
    if operand.operation == SEED:
        tally += operand.tally
    elif (
        operation == CYCLE
        and (right == left or (operand.operation == READ and operand.left == left))
    ) or (operation == CARRY and operand.left == left):
        tally += again
    if tally == 0:
        return 0
    return int(mix(mix(mix(form.name, left), right), 0) >> TALLY_BITS << TALLY_BITS | tally)


@kernel
def refill_slots(items: Array, old: Array, slots: Array) -> None:
    for item in old:
        if item:
            slots[find_slot(items, slots, items[item].digest)] = item


@helper
def is_new_twin(items: Array, vectors: Array, item: int, out: Array, first_probe: int) -> bool:
    twins = 0
    while item:
        same = True
        for row in range(first_probe, len(out)):
            same &= vectors[item, row] == out[row]
        twins += 1
        if same or twins == MAX_TWINS:
            return False
        item = items[item].twin
    return True


@kernel
def combine(
    items: Array,
    vectors: Array,
    slots: Array,
    forms: Array,
    text: Array,
    kinds: Array,
    answers: Array,
    due: Array,
    rules: Array,
    count: int,
    out: Array,
    parts: Array,
) -> tuple[int, int]:
    """Evaluates `due` and stores what is new or cheaper. Returns the new count and the work.

    With a count of 0 it stores nothing, so that threads may share it: it moves the combinations
    that are worth storing to the front of `due` and counts those.
    """
    operation, sort, support, ceiling = rules[0], rules[1], rules[2], rules[3]
    headroom, slack, again = rules[4], rules[5], rules[6]
    examples, screening, work = len(answers), count == 0, 0
    for index in range(len(due)):
        left, right, form = due[index, 0], due[index, 1], due[index, 2]
        how, first, second = forms[form].how, vectors[left], vectors[right]
        both = items[left].defined & items[right].defined
        work += 4
        if count_bits(both) < support or (operation == RESTRICT and both == items[left].defined):
            continue
        if (
            max(cost_in(items[left].tally), cost_in(items[right].tally))
            + cost_in(forms[form].tally)
            > ceiling
        ):
            continue
        work += evaluate(
            operation, sort, how, first, second, text, kinds, answers, out, 0, examples
        )
        digest, defined, right_on = sort + 1, 0, 0
        for row in range(examples):
            digest = digest * 0x2545F4914F6CDD1D + out[row]
            defined |= np.int64(out[row] != 0) << row
            right_on |= np.int64(out[row] == RIGHT) << row
        if count_bits(right_on if sort == ANSWER else defined) < support:
            continue
        digest = mix(digest, 0)
        slot = find_slot(items, slots, digest)
        known = slots[slot]
        best = items[known].tally & RANK if known else RANK
        if (
            max(items[left].tally & RANK, items[right].tally & RANK) + forms[form].tally & RANK
        ) >= best + slack:
            continue
        own = own_part(items, operation, left, right, forms[form], again)
        part_count, tally = join_parts(items[left], items[right], own, parts)
        if part_count > MAX_PARTS or cost_in(tally) > ceiling or (tally + headroom) & OVERFLOW:
            continue
        if tally & RANK >= best + slack:
            continue
        if screening:
            due[count, 0], due[count, 1], due[count, 2] = left, right, form
            count += 1
            continue
        evaluate(operation, sort, how, first, second, text, kinds, answers, out, examples, len(out))
        item = items[count]
        if tally & RANK < best:
            slots[slot] = count
            item.twin = known if best < (tally & RANK) + slack else 0
            if known and not item.twin:
                items[known].sort = RETIRED
        elif is_new_twin(items, vectors, known, out, examples):
            item.twin, items[known].twin = items[known].twin, count
        else:
            continue
        item.digest, item.tally, item.defined = digest, tally, defined
        item.right_on = right_on if sort == ANSWER else 0
        item.sort, item.operation, item.part_count = sort, operation, part_count
        item.left, item.right, item.form = left, right, form
        item.root = items[left].root or items[right].root or (count if operation == CYCLE else 0)
        for part in range(part_count):
            item.parts[part] = parts[part]
        for row in range(len(out)):
            vectors[count, row] = out[row]
        count += 1
    return count, work

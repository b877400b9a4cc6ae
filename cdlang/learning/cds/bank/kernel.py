"""The compiled half of the bank: which combinations are due, and what each one gives."""

from typing import Any

import numpy as np

from cdlang.learning.cds.bank.cycles import FORM, advance, carry, drive
from cdlang.learning.cds.bank.usage import OVERFLOW, PRICE, RANK, TALLY, TALLY_BITS, cost_in
from cdlang.learning.cds.compiled import Array, count_bits, find_slot, helper, kernel, mix, widen
from cdlang.learning.cds.tapes import MAX_ROWS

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
RULES = np.dtype(
    [
        ("operation", np.int64),
        ("sort", np.int64),
        ("support", np.int64),
        ("focus", np.int64),
        ("thrifty", np.int64),
        ("ceiling", np.int64),
        ("headroom", np.int64),
        ("slack", np.int64),
        ("second_variable", np.int64),
        # Two changes to prices, which order the search and decide nothing. Steps from a boundary
        # are few, so they come early; pointers that few rows have are many, so they come late.
        ("chain_rebate", np.int64),
        ("rarity", np.int64, (MAX_ROWS + 1,)),
        ("weights", np.int64, (MAX_ROWS,)),  # random, for hashing vectors
    ]
)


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
    rules: Any,
    how: Any,
    left: Array,
    right: Array,
    rows: int,
    text: Array,
    kinds: Array,
    answers: Array,
    out: Array,
) -> tuple[int, bool]:
    """Fills `rows` of `out`. Returns the work done, and whether the statement earns its place.

    A cycle does not if it moves on too few rows, always makes the same lap or two, or never skips
    more than one word, which is an `if` in disguise. Reading a word does not if it is always the
    same, since a constant says that.
    """
    work, moved, fewest, most = 0, 0, widen(1 << 40), 0
    operation = rules.operation
    while rows:
        row = count_bits((rows & -rows) - 1)
        rows &= rows - 1
        value, other = widen(left[row]), widen(right[row])
        if operation == CYCLE:
            laps, value, _ = drive(text, kinds, how, value, other)
            work += laps
            if value:
                moved += laps > 0
                fewest, most = min(fewest, laps), max(most, laps)
                value = laps + 1 if rules.sort == LAPS else value
        elif operation == CARRY:
            value = carry(text, how, value, other - 1)
            work += other
        elif operation <= STEP:
            value = advance(text, value, how.step, 0)
        elif operation == READ:
            value = text[value]
            fewest, most = min(fewest, value), max(most, value)
        elif operation == REQUIRE:
            value = (value if other > 0 else kinds[value]) == other
        elif operation == DEFINED:
            value = 1
        elif operation == GIVE:
            value = text[value] if row >= len(answers) else WRONG + (text[value] == answers[row])
        out[row] = value
        work += 2
    if operation == CYCLE:
        earned = moved >= 2 and not fewest == most <= 2 and (how.exit_on_match == 1 or most > 1)
        return work, not rules.thrifty or earned
    return work, not (operation == READ and rules.thrifty and fewest == most)


@helper
def mask_of(vector: Array, rows: int, wanted: int, equal: bool) -> int:
    mask = 0
    for row in range(rows):
        mask |= widen((vector[row] == wanted) == equal) << row
    return mask


@helper
def join_parts(left: Any, right: Any, own: int, parts: Array) -> tuple[int, int]:
    """The number and the tally of the statements behind a new item, each counted once."""
    count, tally = widen(left.part_count), left.tally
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
def own_part(items: Array, rules: Any, left: int, right: int, form: Any, lost: int) -> int:
    """The statement that joins two items, with its constant and any second variable it needs."""
    tally, moved, operand = form.tally + lost, items[left], items[right]
    if operand.operation == SEED:
        tally += operand.tally
    elif rules.operation in (CYCLE, CARRY):
        # A pointer cannot both move and stay, and a cycle cannot carry what it has yet to reach.
        if right == left or (operand.sort != POINTER and operand.left == left):
            tally += moved.tally if moved.operation >= CYCLE else rules.second_variable
        if rules.operation == CARRY:
            for index in range(moved.part_count):
                if moved.parts[index] == operand.parts[operand.part_count - 1]:
                    tally += operand.tally
    if rules.operation <= STEP and not moved.root:
        tally -= rules.chain_rebate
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
    settings: Array,
    count: int,
    out: Array,
    parts: Array,
) -> tuple[int, int]:
    """Evaluates `due` and stores what is new or cheaper. Returns the new count and the work.

    With a count of 0 it stores nothing, so that threads may share it: it moves the combinations
    that are worth storing to the front of `due` and counts those.
    """
    rules, examples, screening, work = settings[0], len(answers), count == 0, 0
    operation, sort, slack = rules.operation, rules.sort, rules.slack
    for index in range(len(due)):
        left, right, form = due[index, 0], due[index, 1], forms[due[index, 2]]
        first, second = items[left], items[right]
        both = first.defined & second.defined
        least = max(first.tally & RANK, second.tally & RANK) + (form.tally & RANK)
        least -= rules.chain_rebate * (operation <= STEP)
        work += 2
        if count_bits(both & rules.focus) < rules.support or cost_in(least) > rules.ceiling:
            continue
        if operation == RESTRICT and both == first.defined:
            continue
        for row in range(len(out)):
            out[row] = 0
        done, useful = evaluate(
            rules, form.how, vectors[left], vectors[right], both, text, kinds, answers, out
        )
        work += done + 8
        defined = mask_of(out, examples, 0, False)
        right_on = mask_of(out, examples, RIGHT, True) if sort == ANSWER else 0
        if (
            not useful
            or count_bits((right_on if sort == ANSWER else defined) & rules.focus) < rules.support
        ):
            continue
        digest = sort
        for row in range(examples):
            digest += out[row] * rules.weights[row]
        digest = mix(mix(digest, 0), 0)
        slot = find_slot(items, slots, digest)
        known = slots[slot]
        best = items[known].tally & RANK if known else RANK
        if least >= best + slack:
            continue
        lost = (
            rules.rarity[count_bits(defined & rules.focus)]
            - rules.rarity[count_bits(both & rules.focus)]
            if sort <= LAPS
            else 0
        )
        own = own_part(items, rules, left, right, form, lost)
        part_count, tally = join_parts(first, second, own, parts)
        if part_count > MAX_PARTS or (tally + rules.headroom) & OVERFLOW:
            continue
        if cost_in(tally) > rules.ceiling or tally & RANK >= best + slack:
            continue
        work += 30
        if screening:
            due[count, 0], due[count, 1], due[count, 2] = left, right, due[index, 2]
            count += 1
            continue
        probes = mask_of(vectors[left], len(out), 0, False) >> examples << examples
        probes &= mask_of(vectors[right], len(out), 0, False)
        evaluate(rules, form.how, vectors[left], vectors[right], probes, text, kinds, answers, out)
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
        item.digest, item.tally, item.defined, item.right_on = digest, tally, defined, right_on
        item.sort, item.operation, item.part_count = sort, operation, part_count
        item.left, item.right, item.form = left, right, due[index, 2]
        item.root = first.root or second.root or (count if operation == CYCLE else 0)
        for part in range(part_count):
            item.parts[part] = parts[part]
        for row in range(len(out)):
            vectors[count, row] = out[row]
        count += 1
    return count, work

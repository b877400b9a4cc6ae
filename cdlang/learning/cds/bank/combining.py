"""What two items give under a production, and whether that is worth keeping. Compiled."""

from typing import Any

from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.cycles import advance, carry, drive
from cdlang.learning.cds.bank.lookahead import may_move
from cdlang.learning.cds.bank.usage import OVERFLOW, RANK, USAGE, USAGE_BITS, cost_in
from cdlang.learning.cds.compiled import Array, Ints, helper, kernel, widen
from cdlang.learning.cds.masks import count_bits, find_slot, first_row, mix

MAX_TWINS = 4

Text = tuple[Array, Array, Array, Array]
"""The text of the tapes, the kinds of the words, the answers, and the windows of the text."""
Store = tuple[Array, Array, Array, Array]
"""The items, their vectors, their parts, and the slots of their hash table."""


@helper
def evaluate(
    config: Any,
    production: Any,
    how: Any,
    left: Array,
    right: Array,
    rows: int,
    tapes: Text,
    out: Array,
) -> tuple[int, bool, int, int, int]:
    """Fills `rows` of `out`.

    Returns the work done, whether the statement earns its place, the rows where it is defined and
    those where it is right, and a hash. A cycle does not earn its place if it moves on too few
    rows, always makes the same lap or two, or never skips more than one word, which is an `if` in
    disguise. Reading a word does not if it is always the same, since a constant says that.
    """
    text, kinds, answers, _ = tapes
    work, moved, fewest, most = 0, 0, widen(1 << 40), 0
    operation, defined, right_on, digest = production.operation, 0, 0, production.sort
    while rows:
        row = first_row(rows)
        rows &= rows - 1
        value, other = widen(left[row]), widen(right[row])
        if operation == k.CYCLE:
            laps, value, _ = drive(text, kinds, how, value, other)
            work += laps
            if value:
                moved += laps > 0
                fewest, most = min(fewest, laps), max(most, laps)
                value = laps + 1 if production.sort == k.LAPS else value
        elif operation == k.CARRY:
            value = carry(text, how, value, other - 1)
            work += other
        elif operation <= k.STEP:
            value = advance(text, value, how.step, 0)
        elif operation == k.READ:
            value = text[value]
            fewest, most = min(fewest, value), max(most, value)
        elif operation == k.REQUIRE:
            value = (value if other > 0 else kinds[value]) == other
        elif operation == k.DEFINED:
            value = 1
        elif operation == k.GIVE:
            word = text[value]
            value = word if row >= len(answers) else k.WRONG + (word == answers[row])
        out[row] = value
        defined |= widen(value != 0) << row
        right_on |= widen(value == k.RIGHT) << row
        digest += value * config.weights[row]
        work += 2
    earned = operation != k.READ or fewest != most
    if operation == k.CYCLE:
        earned = moved >= 2 and not fewest == most <= 2 and (how.exit_on_match == 1 or most > 1)
    right_on *= production.sort == k.ANSWER
    return work, earned or not config.thrifty, defined, right_on, mix(mix(digest, 0), 0)


@helper
def join_parts(store: Store, config: Any, left: int, right: int) -> int:
    """Lists the statements behind the next item, each once. Returns their usage."""
    items, _, parts, _ = store
    new, count, usage = config.count, widen(items[left].part_count), items[left].usage
    for index in range(count):
        parts[new, index] = parts[left, index]
    for index in range(items[right].part_count):
        part, shared = parts[right, index], False
        for earlier in range(items[left].part_count):
            shared |= parts[left, earlier] == part
        parts[new, min(count, k.MAX_PARTS)] = part
        count += not shared
        usage += (part & USAGE) * (not shared)
    items[new].part_count = count
    return int(usage)


@helper
def own_usage(store: Store, config: Any, operation: int, form: Any, left: int, right: int) -> int:
    """Of the statement that joins two items, with its constant and any second variable."""
    items, _, parts, _ = store
    usage, moved, operand = form.usage, items[left], items[right]
    if operand.operation == k.SEED:
        usage += operand.usage
    elif k.CYCLE <= operation <= k.CARRY:
        # A pointer cannot both move and stay, and a cycle cannot carry what it has yet to reach.
        if right == left or (operand.sort != k.POINTER and operand.left == left):
            usage += moved.usage if moved.operation >= k.CYCLE else config.second_variable
        if operation == k.CARRY:
            for index in range(moved.part_count):
                if parts[left, index] == parts[right, operand.part_count - 1]:
                    usage += operand.usage
    return int(usage - config.chain_rebate * (operation <= k.STEP and not moved.root))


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


@helper
def combine(
    store: Store,
    tapes: Text,
    config: Any,
    production: Any,
    form: Any,
    left: int,
    right: int,
) -> None:
    """Stores the result if it is new, or cheaper than the item that has the same vector."""
    items, vectors, parts, slots = store
    operation, sort, slack = production.operation, production.sort, config.slack
    first, second, item, out = items[left], items[right], items[config.count], vectors[config.count]
    both = first.defined & second.defined
    config.work += 2
    if count_bits(both & config.focus) < config.support:
        return
    if operation == k.RESTRICT and both == first.defined:
        return
    examples, screened = len(tapes[2]), operation == k.CYCLE and config.thrifty
    if screened and may_move(tapes[3], form.how, vectors[left], vectors[right], examples) < 2:
        config.work += 3 * count_bits(both) + 8
        return
    ceiling = config.ceiling - config.still_to_pay[sort]
    joined = -1
    if cost_in(first.usage) + cost_in(second.usage) + cost_in(form.usage) > ceiling:
        joined = join_parts(store, config, left, right)
        if cost_in(joined) + cost_in(form.usage) > ceiling:
            return
    work, earned, defined, right_on, digest = evaluate(
        config, production, form.how, vectors[left], vectors[right], both, tapes, out
    )
    config.work += work + 8
    telling = (right_on if sort == k.ANSWER else defined) & config.focus
    if not earned or count_bits(telling) < config.support:
        return
    slot = find_slot(items, slots, digest)
    known = slots[slot]
    best = items[known].usage & RANK if known else RANK
    least = max(first.usage & RANK, second.usage & RANK) + (form.usage & RANK)
    if least - config.chain_rebate * (operation <= k.STEP) >= best + slack:
        return
    own = own_usage(store, config, operation, form, left, right)
    if sort <= k.LAPS:
        own += config.rarity[count_bits(telling)] - config.rarity[count_bits(both & config.focus)]
    usage = own + (joined if joined >= 0 else join_parts(store, config, left, right))
    if item.part_count + (own != 0) > k.MAX_PARTS or (usage + config.headroom) & OVERFLOW:
        return
    if cost_in(usage) > ceiling or usage & RANK >= best + slack:
        return
    config.work += 30

    probes = 0
    for row in range(len(out)):
        out[row] *= both >> row & 1
        probes |= widen(row >= examples and vectors[left, row] * vectors[right, row] != 0) << row
    if probes:
        evaluate(config, production, form.how, vectors[left], vectors[right], probes, tapes, out)
    if usage & RANK < best:
        slots[slot] = config.count
        item.twin = known if best < (usage & RANK) + slack else 0
        if known and not item.twin:
            items[known].sort = k.RETIRED
    elif is_new_twin(items, vectors, known, out, examples):
        item.twin, items[known].twin = items[known].twin, config.count
    else:
        return
    item.digest, item.usage, item.defined, item.right_on = digest, usage, defined, right_on
    item.sort, item.operation = sort, operation
    if own:
        name = mix(mix(mix(form.name, left), right), 0)
        parts[config.count, item.part_count] = name >> USAGE_BITS << USAGE_BITS | own
        item.part_count += 1
    item.left, item.right, item.form = left, right, form.name
    item.root = first.root or second.root or (config.count if operation == k.CYCLE else 0)
    config.count += 1


@kernel
def refill_slots(items: k.Items, old: Ints, slots: Ints) -> None:
    for item in old:
        if item:
            slots[find_slot(items, slots, items[item].digest)] = item

"""One round of the enumeration: every pair of items whose level has just come within reach.

Compiled. A round can pause, for more room or a look at the clock, and go on where it was.
"""

from typing import Annotated, Any

import numpy as np

from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.combining import combine
from cdlang.learning.cds.bank.usage import LEVEL, cost_in
from cdlang.learning.cds.compiled import Array, IntRows, Ints, LongRows, helper, kernel

CURSOR = np.dtype(
    [
        *(
            (name, np.int64)
            for name in (
                "level",  # that of this round
                "production",
                "begun",  # whether its operands are listed
                "form",
                "left",
                "lefts",  # how many there are of each list
                "rights",
                "fresh",
                "queued",  # the items that are in the queues
                "verdicts",
            )
        ),
        # A queue of items for each sort and level, linked through `NEXT`.
        ("first", np.int32, (k.SORTS, LEVEL + 1)),
        ("last", np.int32, (k.SORTS, LEVEL + 1)),
        ("highest", np.int64, (k.SORTS,)),
        ("up_to", np.int32, (LEVEL + 1,)),  # how many of the rights have at most that level
    ]
)

# Lists as long as the bank. The operands stand in order of level, and `FRESH` are the rights
# that the production has not met. The rights with one root are linked through `NEXT_RELATIVE`.
# `VERDICTS` are the filters and the answers.
NEXT, LEFTS, RIGHTS, FRESH, FIRST_RELATIVE, NEXT_RELATIVE, DUE, VERDICTS = range(8)
LISTS = 8


@kernel
def run_round(
    items: k.Items,
    vectors: IntRows,
    parts: LongRows,
    slots: Ints,
    lists: IntRows,
    forms: k.Statements,
    productions: k.Productions,
    text: Ints,
    kinds: Ints,
    answers: Ints,
    windows: LongRows,
    configs: k.Configs,
    cursors: Annotated[Array, CURSOR],
    most_work: int,
) -> bool:
    """Whether it finished. If not, it has done that much work, or may need room for `rights`."""
    config, cursor = configs[0], cursors[0]
    store, tapes = (items, vectors, parts, slots), (text, kinds, answers, windows)
    while cursor.production < len(productions):
        production = productions[cursor.production]
        level = cursor.level + production.lead
        ceiling = config.ceiling - config.still_to_pay[production.sort]
        if not cursor.begun:
            enqueue(items, lists, cursor, config.count)
            list_operands(items, lists, cursor, production, level, ceiling - production.least_cost)
        while cursor.form < production.last_form:
            form = forms[cursor.form]
            while cursor.left < cursor.lefts:
                left = lists[LEFTS, cursor.left]
                paid = (form.usage & LEVEL) + (items[left].usage & LEVEL)
                if paid > level:
                    break
                if config.work > most_work or config.count + cursor.rights >= len(items):
                    return False
                if cost_in(items[left].usage) + cost_in(form.usage) <= ceiling:
                    for due in range(list_due(items, lists, cursor, production, left, paid, level)):
                        combine(store, tapes, config, production, form, left, lists[DUE, due])
                cursor.left += 1
            cursor.form, cursor.left = cursor.form + 1, 0
        for index in range(cursor.rights):
            lists[FIRST_RELATIVE, items[lists[RIGHTS, index]].root] = 0
        production.level, production.count = level, cursor.queued
        cursor.production, cursor.begun = cursor.production + 1, 0
    enqueue(items, lists, cursor, config.count)
    return True


@helper
def enqueue(items: Array, lists: Array, cursor: Any, count: int) -> None:
    for item in range(cursor.queued, count):
        sort, own = items[item].sort, items[item].usage & LEVEL
        if cursor.last[sort, own]:
            lists[NEXT, cursor.last[sort, own]] = item
        else:
            cursor.first[sort, own] = item
        cursor.last[sort, own], lists[NEXT, item] = item, 0
        cursor.highest[sort] = max(cursor.highest[sort], own)
        lists[VERDICTS, cursor.verdicts] = item
        cursor.verdicts += k.FILTER <= sort <= k.ANSWER
    cursor.queued = count


@helper
def list_operands(
    items: Array, lists: Array, cursor: Any, production: Any, level: int, ceiling: int
) -> None:
    cursor.begun, cursor.form, cursor.left = 1, production.first_form, 0
    level -= production.least_level
    cursor.lefts = gather(items, lists, cursor, production.left, level, ceiling, LEFTS)
    cursor.rights = gather(items, lists, cursor, production.right, level, ceiling, RIGHTS)
    if production.right == k.RETIRED:
        lists[RIGHTS, 0], cursor.rights, cursor.up_to[0] = k.NOTHING, 1, 1
    cursor.fresh = 0
    for index in range(cursor.rights):
        right = lists[RIGHTS, index]
        lists[FRESH, cursor.fresh] = right
        cursor.fresh += right >= production.count
    for index in range(cursor.rights - 1, -1, -1):
        right = lists[RIGHTS, index]
        root = items[right].root
        if root:
            lists[NEXT_RELATIVE, right] = lists[FIRST_RELATIVE, root]
            lists[FIRST_RELATIVE, root] = right


@helper
def gather(
    items: Array, lists: Array, cursor: Any, sort: int, level: int, ceiling: int, into: int
) -> int:
    """Lists the items of a sort up to a level and a cost, and returns how many there are."""
    count = 0
    for own in range(min(level, cursor.highest[sort]) + 1 if sort != k.RETIRED else 0):
        item = cursor.first[sort, own]
        while item:
            lists[into, count] = item
            count += items[item].sort == sort and cost_in(items[item].usage) <= ceiling
            item = lists[NEXT, item]
        cursor.up_to[own] = count
    return count


@helper
def list_due(
    items: Array, lists: Array, cursor: Any, production: Any, left: int, paid: int, level: int
) -> int:
    """Lists the rights that fit within `level` beside `left`, and were not tried with it before."""
    root, count = items[left].root, 0
    tried = production.level - paid if left < production.count else -1
    highest = 0 if production.right == k.RETIRED else cursor.highest[production.right]
    for index in range(cursor.fresh):
        right = lists[FRESH, index]
        if items[right].usage & LEVEL > tried:
            break
        lists[DUE, count] = right
        count += root == 0 or root != items[right].root
    start = cursor.up_to[min(tried, highest)] if tried >= 0 else 0
    for index in range(start, cursor.up_to[min(level - paid, highest)]):
        right = lists[DUE, count] = lists[RIGHTS, index]
        count += root == 0 or root != items[right].root

    # Relatives pay once for their common root, so they fall due sooner.
    right, rebate = lists[FIRST_RELATIVE, root], items[root].usage & LEVEL
    while right:
        own = (items[right].usage & LEVEL) - rebate
        if paid + own > level:
            break
        lists[DUE, count] = right
        count += left >= production.count or right >= production.count or own > tried
        right = lists[NEXT_RELATIVE, right]
    return count

"""The compiled search for the cheapest cover: cases and facts that get every example right.

A partial cover has at most one open case, whose positive CD is still wrong somewhere. Each
decision opens a case, blocks wrong rows with a negative, or turns rows into facts. Partial covers
wait in buckets by cost and are extended cheapest first.

As a beam search, any row may be dealt with next and a full bucket keeps its most promising
covers. As an exact search, the first row that needs a decision gets it, and running out of room
ends the search without a proof.
"""

from typing import Annotated, Any

from cdlang.learning.cds.compiled import Array, Longs, helper, kernel, record
from cdlang.learning.cds.masks import count_bits
from cdlang.learning.costs import UNCROWDED

POSITIVE, NEGATIVE, FACTS = range(3)
NONE = -1
PLACING = 10
"""The work of keeping a cover, beside that of trying a candidate."""
COVER = record(
    "cost",
    "promise",  # the cost, and a guess at what is still to pay
    "covered",
    "facts",
    "right",  # the new rows that the open case gets right
    "wrong",
    "anchor",  # the open case has to keep one of these
    "negatives",
    "reach",  # where a CD that is already paid for is right
    "parent",
    "decision",
    "cd",
    "bought",  # whether this decision paid for its CD
    "next",
)
CANDIDATE = record("cost", "defined", "right", "wrong", "source", "answer")
BUCKET = record("first", "last", "size", "worst")
"""Its covers are linked through `next`. Once it is full, `worst` is their highest promise."""
CONFIG = record(
    "bound",
    "slack",
    "grain",
    "exact",
    "negatives",
    "negative",
    "lone_case",
    "override",
    "crowding",
    "row",  # the guess for each row that is not covered
    "work",
    "width",
    "count",  # of covers
    "bucket",  # where it is, and the last cover that it has extended there
    "extended",
)
Candidates = Annotated[Array, CANDIDATE]
FINISHED, PAUSED, OVERFLOWED = range(3)


@helper
def total(costs: Array, rows: int) -> int:
    result = 0
    for row in range(len(costs)):
        result += costs[row] * (rows >> row & 1)
    return int(result)


@helper
def place(covers: Array, bucket: Any, config: Any, finished: bool) -> None:
    """Puts the next cover in a bucket. In a beam it may take a twin's place, or the worst's."""
    child, spot, beam = covers[config.count], config.count, finished or not config.exact
    index = bucket.first if beam else NONE
    while index != NONE:
        other = covers[index]
        same_rows = other.covered == child.covered and other.reach == child.reach
        same_case = other.right == child.right and other.wrong == child.wrong
        if same_rows and same_case and not finished:
            if other.promise <= child.promise:
                return
            spot = index
            break
        if bucket.size == config.width and other.promise == bucket.worst:
            spot = index
        index = other.next
    if spot == config.count:
        if bucket.size:
            covers[bucket.last].next = spot
        else:
            bucket.first = spot
        child.next, bucket.last, bucket.size = NONE, spot, bucket.size + 1
        config.count += 1
    else:
        child.next = covers[spot].next
        covers[spot] = child
    if beam and bucket.size == config.width:
        bucket.worst, index = 0, bucket.first
        while index != NONE:
            bucket.worst, index = max(bucket.worst, covers[index].promise), covers[index].next


@kernel
def extend_covers(
    candidates: Candidates,
    fact_costs: Longs,
    least: Longs,
    configs: Annotated[Array, CONFIG],
    covers: Annotated[Array, COVER],
    buckets: Annotated[Array, BUCKET],
    paid: Longs,
) -> int:
    """Works until `config.work` is used up. The last bucket collects the finished covers."""
    config, everything, last = configs[0], (1 << len(fact_costs)) - 1, len(buckets) - 1
    while config.bucket < last:
        before = config.extended
        index = buckets[config.bucket].first if before == NONE else covers[before].next
        if index == NONE:
            config.bucket, config.extended = config.bucket + 1, NONE
            continue
        if config.work <= 0:
            return PAUSED
        config.extended = index
        cover = covers[index]
        blocking = cover.wrong != 0
        need = cover.wrong if blocking else everything & ~cover.covered
        if config.exact:
            need &= -need
        free = 0
        earlier = index
        while earlier:
            if covers[earlier].bought:
                paid[free] = covers[earlier].cd
                free += 1
            earlier = covers[earlier].parent
        last_option = len(candidates)
        if blocking and cover.negatives == config.negatives:
            free = last_option = 0

        for option in range(-free - 1, last_option):
            cost, covered, right, wrong = cover.cost, cover.covered, cover.right, cover.wrong
            anchor, reach, facts, cd = cover.anchor, cover.reach, cover.facts, 0
            if option == -free - 1:
                decision = FACTS
                cost += total(fact_costs, need & ~facts)
                cost += config.override * count_bits(need & wrong)
                covered |= need
                facts |= need
                wrong &= ~need
            else:
                cd = paid[-option - 1] if option < 0 else option
                candidate = candidates[cd]
                if option >= 0:
                    cost += candidate.cost + config.crowding * (free >= UNCROWDED)
                    if cost > config.bound:
                        break
                config.work -= 1
                if blocking:
                    decision = NEGATIVE
                    anchor &= ~candidate.defined
                    if candidate.defined & need == 0 or anchor == 0:
                        continue
                    cost += config.negative
                    right &= ~candidate.defined
                    wrong &= ~candidate.defined
                else:
                    decision = POSITIVE
                    anchor = candidate.right & need
                    if anchor == 0:
                        continue
                    right, wrong = candidate.right & ~covered, candidate.wrong
                reach |= candidate.right
            if wrong == 0:
                cost += config.lone_case * (count_bits(right) == 1)
                covered |= right
                right = 0
            open_rows = everything & ~covered & ~right
            if cost > config.bound:
                continue
            promise = (
                cost
                + config.row
                * (
                    4 * count_bits(open_rows & ~reach)
                    + count_bits(open_rows & reach)
                    + 2 * count_bits(wrong)
                )
                // 4
            )
            bucket = max(cost // config.grain, config.bucket + 1)
            if open_rows == 0 and wrong == 0:
                bucket = last
                config.bound = min(config.bound, cost + config.slack)
            elif bucket >= last:
                if config.exact:
                    return OVERFLOWED
                continue
            if promise >= buckets[bucket].worst:
                continue
            if config.exact and cost + (total(least, open_rows & ~reach) >> 10) > config.bound:
                continue
            if config.count == len(covers):
                return OVERFLOWED
            child = covers[config.count]
            child.cost, child.promise, child.covered, child.facts = cost, promise, covered, facts
            child.right, child.wrong, child.anchor, child.reach = right, wrong, anchor, reach
            child.negatives = cover.negatives + (decision == NEGATIVE) if wrong else 0
            child.parent, child.decision, child.cd = index, decision, cd
            child.bought = option >= 0
            config.work -= PLACING
            place(covers, buckets[bucket], config, bucket == last)
    return FINISHED

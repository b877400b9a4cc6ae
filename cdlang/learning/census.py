"""The paper's figures about a search: its positive CDs, its valid CDs and its greedy bound."""

import numpy as np

from cdlang.learning.compiled import rows_of
from cdlang.learning.judging import Judged
from cdlang.learning.search import Search
from cdlang.learning.strategy import AnySearch
from cdlang.models.cd.program import CD
from cdlang.models.model import Fact


def take_census(search: AnySearch | None, best: Judged) -> tuple[int, int, int]:
    """The valid CDs are the positive ones that are never wrong, and the hybrids that were tried."""
    if search is None:
        return 0, 0, best.model.size
    tried = {case for judged in (*search.found.values(), best) for case in judged.model.cases}
    if not isinstance(search, Search):
        return len({case.positive for case in tried}), len(tried), best.model.size
    candidates = search.pool().candidates
    valid = int(np.count_nonzero((candidates["wrong"] == 0) & (candidates["right"] != 0)))
    hybrids = sum(bool(case.negatives) for case in tried)
    # What the learner chose is a bound too, and under `bits` it need not be the lower one.
    return len(candidates), valid + hybrids, max(best.model.size, _greedy_size(search))


def _greedy_size(search: Search) -> int:
    """Takes valid CDs and facts by the rows that they add for each new node."""
    pool, examples = search.pool(), search.table.examples
    options = [
        (
            (case.positive, *case.negatives),
            sum(1 << row for row, each in enumerate(examples) if each.question in questions),
        )
        for judged in search.found.values()
        for case, questions in zip(judged.model.cases, judged.explained, strict=True)
    ]
    right = np.where(pool.candidates["wrong"] == 0, pool.candidates["right"], 0)
    facts = [Fact(each.question, each.answer).size for each in examples]
    left, paid, size = search.table.all_examples, set[CD](), 0
    while left:
        likeliest = int(np.argmax(np.bitwise_count(right & left) / pool.candidates["cost"].clip(1)))
        choices = [
            ((rows & left).bit_count(), sum(cd.size for cd in set(cds) - paid), cds, rows)
            for cds, rows in (*options, ((pool.cd(likeliest),), int(right[likeliest])))
        ]
        choices += ((1, facts[row], (), 1 << row) for row in rows_of(left))
        _, nodes, cds, rows = max(choices, key=lambda choice: choice[0] / (choice[1] + 1e-9))
        left, paid, size = left & ~rows, paid.union(cds), size + nodes
    return size

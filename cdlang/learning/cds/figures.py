"""The paper's figures about a search: its positive CDs, its valid CDs and its greedy bound."""

import numpy as np

from cdlang.learning.cds.judging.judge import Judged
from cdlang.learning.cds.masks import rows_of
from cdlang.learning.cds.search import Search
from cdlang.learning.result import Figures
from cdlang.models.model import Fact, Program


def count_figures(search: Search, best: Judged) -> Figures:
    tried = {case for judged in (*search.found.values(), best) for case in judged.model.cases}
    candidates = search.pool().candidates
    valid = int(np.count_nonzero((candidates["wrong"] == 0) & (candidates["right"] != 0)))
    hybrids = sum(bool(case.negatives) for case in tried)
    return Figures(len(candidates), valid + hybrids, _greedy_size(search))


def _greedy_size(search: Search) -> int:
    """Takes valid CDs and facts by the rows that they add for each new node."""
    pool, examples = search.pool(), search.tapes.examples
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
    left, paid, size = search.tapes.all_examples, set[Program](), 0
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

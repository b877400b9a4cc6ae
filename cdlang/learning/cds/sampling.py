"""Which few examples a search works on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from cdlang.models.dataset import WordExample

SHORT = 40
"""Questions up to this many words cost a search about the same."""
LABEL_SHARE = 0.03
"""An answer this common is a label, and each label should be seen."""


def choose(examples: Sequence[WordExample], count: int) -> list[WordExample]:
    """A mix of labels and lengths, short questions first. `examples` are in canonical order."""
    answers = Counter(example.answer for example in examples)
    common = max(3, LABEL_SHARE * len(examples))
    lengths = sorted(len(example.question) for example in examples)
    longest = max(SHORT, lengths[min(len(lengths) - 1, 4 * count)])
    groups = defaultdict(list)
    for example in examples:
        if len(example.question) <= longest:
            label = example.answer if answers[example.answer] >= common else None
            groups[label, len(example.question).bit_length()].append(example)
    in_turn = chain.from_iterable(zip_longest(*(group[:count] for group in groups.values())))
    return list(islice(filter(None, in_turn), count))

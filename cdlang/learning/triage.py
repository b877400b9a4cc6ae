"""Which searches a dataset is worth. Each is slow to fail, and that for CDs loads numba."""

import re
from collections import Counter

from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.words import split_text

LOOKED_AT = 200
MANY_ROWS = 8
LEAST_FOR_TEXT = 6
"""Some CD fits any few rows of text, so it takes this many to show that one is meant."""
NUMBERS = re.compile(r"[\[({]?(?:\s*+-?(?!0\d)\d++(?:\.\d++)?(?:[,;|]|(?![^\s\])}])))*+\s*+[\])}]?")
THOUSANDS = re.compile(r"-?\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?")
PLAIN_WORD = re.compile(r"\w+|\W+")


def has_one_word_answers(dataset: Dataset) -> bool:
    """A CD answers with one word. A few longer answers may be slips."""
    answers = [row.answer for row in dataset.train[:LOOKED_AT]]
    single = sum(split_text(answer, dataset.split) == (answer,) for answer in answers)
    return 3 * single >= 2 * len(answers)


def _suits_cds(dataset: Dataset, known: Model | None) -> bool:
    """Whether most answers are words that a pointer could reach: in the question, or elsewhere."""
    if known and (known.has_rules or known.many or known.split != dataset.split):
        return False
    if len(dataset.train[0].question) > 1 or not has_one_word_answers(dataset):
        return False
    if known or dataset.memories:
        return True
    rows = [row.in_words(dataset.split) for row in dataset.train[:LOOKED_AT]]
    counts = Counter(word for row in rows for word in (*row.question, *row.answer))
    reachable = sum(counts[row.answer[0]] > 1 for row in rows if row.answer)
    return len(rows) > 2 and 2 * reachable >= len(rows)


def may_need_cds(dataset: Dataset, known: Model | None) -> bool:
    """Whether CDs are worth a try on text for which no one rule was found."""
    if known or dataset.memories:
        return _suits_cds(dataset, known)
    is_cut_finely = dataset.split != "words" and len(dataset.train) >= LEAST_FOR_TEXT
    return is_cut_finely and _suits_cds(dataset, known)


def is_word_puzzle(dataset: Dataset, known: Model | None) -> bool:
    """Whether it is like the paper's datasets: plain words, of which some come again and again.

    There a word is a symbol, and a rule that looked inside it would hang on its spelling.
    """
    if dataset.split != "words" or not _suits_cds(dataset, known):
        return False
    if known or dataset.memories:
        return True
    if are_number_lists(dataset) or (dataset.unlabelled and len(dataset.train) < LEAST_FOR_TEXT):
        return False
    rows = [{*f"{row.question[0]} {row.answer}".split()} for row in dataset.train[:LOOKED_AT]]
    rows_with = Counter(word for row in rows for word in row)
    own = [row.answer for row in dataset.train[:LOOKED_AT] if rows_with[row.answer] == 1]
    answers = Counter(row.answer for row in dataset.train[:LOOKED_AT])
    is_plain = all(
        3 * sum(bool(PLAIN_WORD.fullmatch(word)) for word in words) >= 2 * len(words)
        for words in (rows_with, own)
    )
    if len(rows) >= MANY_ROWS:
        return is_plain and 10 * max(rows_with.values()) >= len(rows)
    has_a_mark = 3 * max(rows_with.values()) > 2 * len(rows)
    has_classes = 3 * sum(count > 1 for count in answers.values()) >= 2 * len(answers)
    is_closed = 3 * sum(count > 1 for count in rows_with.values()) >= 2 * len(rows_with)
    return is_plain and (has_a_mark or has_classes or is_closed)


def are_number_lists(dataset: Dataset) -> bool:
    """Whether questions and answers hold nothing but numbers, and some question holds several."""
    rows = dataset.train[:LOOKED_AT]
    odd = sum(not all(map(NUMBERS.fullmatch, (*row.question, row.answer))) for row in rows)
    cells = [cell for row in rows for cell in row.question if not THOUSANDS.fullmatch(cell)]
    return odd <= len(rows) // 5 and any(len(re.split(r"[\s,;]+", cell)) > 2 for cell in cells)

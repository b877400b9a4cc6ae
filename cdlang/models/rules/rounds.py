"""A rule among CDs that write their answer a word a round."""

from collections.abc import Sequence
from typing import Any

from cdlang.models.words import Split, join_words, split_text


def next_word(answer: str | None, written: Sequence[str], split: Split, end: Any) -> Any:
    """What a rule with this answer says in the next round: a word, `end`, or None."""
    if answer is None:
        return None
    words = split_text(answer, split)
    if join_words(words, split) != answer:  # as one word it keeps its spacing
        words = (answer,)
    if words[: len(written)] != tuple(written):
        return None
    return words[len(written)] if len(written) < len(words) else end

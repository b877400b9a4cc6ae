"""Kept only until `learning/teaching.py` has its own."""

from cdlang.models.bulk import Answerer
from cdlang.models.words import Words
from cdlang.support.errors import LimitError


def forgiving(answer: Answerer) -> Answerer:
    """Takes a question that passes a limit as having no answer."""

    def forgive(question: Words) -> Words | None:
        try:
            return answer(question)
        except LimitError:
            return None

    return forgive

"""A CD model as a validator. Worker processes import this, so it imports little."""

from dataclasses import dataclass

from cdlang.models.bulk import answerer
from cdlang.models.model import Model
from cdlang.models.words import join_words, split_text
from cdlang.support.errors import LimitError
from cdlang.support.text import quoted
from cdlang.validity.validators import ACCEPTED, INVALID, TIMEOUT, Answer, Judge, Validator


@dataclass(frozen=True)
class ModelValidator(Validator):
    """Valid if the model gives this answer."""

    name: str
    model: Model
    answer: str

    @property
    def description(self) -> str:
        return f"model {self.name} -> {quoted(self.answer)}"

    def open(self) -> Judge:
        ask, split = answerer(self.model), self.model.split
        wanted = join_words(split_text(self.answer, split), split)

        def judge(text: str) -> Answer:
            try:
                words = ask(split_text(text, split))
            except LimitError as error:
                return TIMEOUT, error.message
            if words is None:
                return INVALID, "the model has no answer"
            answer = join_words(words, split)
            return (
                ACCEPTED if answer == wanted else (INVALID, f"the model answers {quoted(answer)}")
            )

        return judge

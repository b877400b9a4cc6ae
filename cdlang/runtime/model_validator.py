"""A model as a validator. Worker processes import this, so it imports little."""

from dataclasses import dataclass

from cdlang.models.bulk import text_answerer
from cdlang.models.model import Model
from cdlang.support.errors import LimitError
from cdlang.support.text import quoted
from cdlang.validity.validators import Validator
from cdlang.validity.verdict import ACCEPTED, INVALID, TIMEOUT, Answer, Judge


@dataclass(frozen=True)
class ModelValidator(Validator):
    """Valid if the model gives this answer."""

    name: str
    model: Model
    answer: str
    steady = True

    def __post_init__(self) -> None:
        self.model.check_cells(("",))  # a validator judges one string

    @property
    def description(self) -> str:
        return f"model {self.name} -> {quoted(self.answer)}"

    def open(self) -> Judge:
        ask = text_answerer(self.model)

        def judge(text: str) -> Answer:
            try:
                answer = ask((text,))
            except LimitError as error:
                return Answer(TIMEOUT, error.message)
            if answer is None:
                return Answer(INVALID, "the model has no answer")
            if self.model.is_right(answer, self.answer):
                return ACCEPTED
            return Answer(INVALID, f"the model answers {quoted(answer)}")

        return judge

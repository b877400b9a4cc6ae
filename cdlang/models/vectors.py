"""Characteristic vectors: whether each case is Right, Wrong or Undefined on each example."""

from collections.abc import Iterable

from cdlang.models.cd.instructions import Word
from cdlang.models.dataset import Example
from cdlang.models.interpreter import Interpreter
from cdlang.models.model import Model
from cdlang.models.trace import RuleRun
from cdlang.models.words import Split, Words, join_words, split_text


def marks(interpreter: Interpreter, example: Example) -> str:
    """A letter for each case, whatever fact there is.

    Where answers take many rounds, each starts from the true answer so far, and a case is Wrong
    if it is so in any round, or else Right if it is so in any.
    """
    model = interpreter.model
    letters = ["U"] * len(model.cases)
    written: Words = ()
    cut = example.in_words(model.split)
    rest = cut.answer
    while True:
        round_ = interpreter.round(cut.question, written)
        for index, verdict in enumerate(round_.verdicts):
            if verdict.word is not None and letters[index] != "W":
                if isinstance(verdict.decider, RuleRun):
                    right = model.is_right(verdict.decider.answer, example.answer)
                else:
                    right = _is_right(verdict.word, rest, model)
                letters[index] = "R" if right else "W"
        if not (model.many and rest):
            return "".join(letters)
        said = round_.word
        word = said if isinstance(said, str) and _is_right(said, rest, model) else rest[0]
        written, rest = (*written, word), _after(word, rest, model.split) or ()


def _is_right(word: Word, rest: Words, model: Model) -> bool:
    if not isinstance(word, str):
        return not rest
    left = _after(word, rest, model.split)
    return left is not None and (model.many or not left)


def _after(word: str, rest: Words, split: Split) -> Words | None:
    """What is left of an answer that starts with `word`. Only its text counts, not its pieces."""
    if rest[:1] == (word,):
        return rest[1:]
    text, gap = join_words(rest, split), join_words(("", ""), split)
    fits = word and (text + gap).startswith(word + gap)
    return split_text(text[len(word) :], split) if fits else None


def characteristic_vectors(interpreter: Interpreter, examples: Iterable[Example]) -> list[str]:
    """For each case, a letter for each example."""
    rows = [marks(interpreter, example) for example in examples]
    return ["".join(row[index] for row in rows) for index in range(len(interpreter.cases))]

"""Characteristic vectors: whether each case is Right, Wrong or Undefined on each example."""

from collections.abc import Iterable

from cdlang.cd.dataset import Example
from cdlang.cd.instructions import Word
from cdlang.cd.interpreter import Interpreter
from cdlang.cd.program import End


def marks(interpreter: Interpreter, example: Example) -> str:
    """A letter for each case, whatever fact there is.

    Where answers take many rounds, each starts from the true answer so far, and a case is Wrong
    if it is so in any round, or else Right if it is so in any.
    """
    answer = example.answer
    expected: tuple[Word | None, ...] = (*answer, End())
    if not interpreter.model.many:
        expected = expected[:1] if len(answer) <= 1 else (None,)
    letters = ["U"] * len(interpreter.cases)
    for written, word in enumerate(expected):
        round_ = interpreter.round(example.question, answer[:written])
        for index, verdict in enumerate(round_.verdicts):
            if verdict.word is not None and letters[index] != "W":
                letters[index] = "R" if verdict.word == word else "W"
    return "".join(letters)


def characteristic_vectors(interpreter: Interpreter, examples: Iterable[Example]) -> list[str]:
    """For each case, a letter for each example."""
    rows = [marks(interpreter, example) for example in examples]
    return ["".join(row[index] for row in rows) for index in range(len(interpreter.cases))]

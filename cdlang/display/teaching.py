"""How the answers to `teach` are typed, at the prompt and in the workbench."""

EMPTY_ANSWER = '""'


def as_typed(guesses: tuple[str | None, ...]) -> list[str]:
    return [guess or EMPTY_ANSWER for guess in guesses if guess is not None]


def as_answer(typed: str) -> str | None:
    """None, for nothing typed, skips the question."""
    return "" if typed == EMPTY_ANSWER else typed or None

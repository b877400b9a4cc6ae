"""Putting a question to the user: one of `teach`, or whether to go on."""

from prompt_toolkit.completion import Completion

from cdlang.repl.adapters import FunctionCompleter
from cdlang.repl.prompt import new_prompt

HELP = 'Tab offers the guesses.  Enter alone skips.  "" is empty.  Ctrl-D ends.'


def prompt_for_answer(guesses: list[str]) -> str:
    offers = FunctionCompleter(
        lambda at: (Completion(x, -len(at.text)) for x in guesses if x.startswith(at.text))
    )
    prompt = new_prompt(
        "answer> ", lambda: [("dim", HELP)], completer=offers, complete_while_typing=False
    )
    return prompt.prompt()


def confirm(question: str) -> bool:
    """Ctrl-D says yes, so that pressing it twice leaves, and a closed terminal holds nothing up."""
    prompt = new_prompt(f"{question} [y/N] ", lambda: [("dim", "Ctrl-D is yes.  Enter is no.")])
    try:
        return prompt.prompt().strip().lower() in ("y", "yes")
    except EOFError:
        return True
    except KeyboardInterrupt:
        return False

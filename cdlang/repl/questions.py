"""Putting a question of `teach` to the user."""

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

"""The prompt of `live`: it colours as one types, and Enter asks the real validator."""

from rich.text import Text

from cdlang.display.terminal import TerminalHost
from cdlang.display.text import lines, plain
from cdlang.repl.adapters import FunctionCompleter, PausedSuggester, SpanLexer
from cdlang.repl.colouring import Colourer
from cdlang.repl.prompt import new_prompt
from cdlang.support.errors import CdlangError
from cdlang.support.text import shortened
from cdlang.validity.checking.start import check
from cdlang.validity.reading import Reading


def run_live(name: str, colourer: Colourer, host: TerminalHost) -> None:
    host.notify("Enter asks the validator, → takes the grey ending, Ctrl-D goes back")
    prompt = new_prompt(
        f"{name}> ",
        lambda: colourer.status(prompt.default_buffer.text),
        lexer=SpanLexer(colourer.spans),
        completer=FunctionCompleter(lambda at: colourer.completions(at.text_before_cursor)),
        auto_suggest=PausedSuggester(lambda _, document: colourer.ending(document.text)),
    )
    while True:
        try:
            text = prompt.prompt()
        except EOFError:
            return
        except KeyboardInterrupt:
            if not prompt.default_buffer.text:
                return
            continue
        try:
            checked = check(colourer.network.require_validator("check a text"), text, host)
            host.print(_verdict(checked.valid, checked.reason, colourer.read(text)))
        except CdlangError as error:
            host.show_error(error)
        except KeyboardInterrupt:
            host.stop_requested = False


def _verdict(valid: bool, reason: str, reading: Reading) -> Text:
    text = Text("valid", "green") if valid else Text("invalid", "red")
    if reading.unknown:
        opinion = Text("the network cannot read it", "dim")
    elif reading.accepted is None:
        opinion = Text("a network of this strategy gives no verdict", "dim")
    elif reading.accepted == valid:
        opinion = Text("the network was right")
    else:
        opinion = Text("the network was wrong", "bold yellow")
    because = [plain(f"  {shortened(reason, 400)}", "dim")] if reason and not valid else []
    return lines([Text.assemble(text, "; ", opinion), *because])

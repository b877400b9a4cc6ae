"""The prompt of `live`: it colours as one types, and Enter asks the real validator."""

from cdlang.display.live import LEARNED, is_mistake, nearest_text, verdict_text
from cdlang.display.terminal import TerminalHost
from cdlang.repl.adapters import FunctionCompleter, PausedSuggester, SpanLexer
from cdlang.repl.colouring import Colourer
from cdlang.repl.prompt import new_prompt
from cdlang.support.errors import CdlangError
from cdlang.validity.checking.start import check
from cdlang.validity.repair.difference import AT_A_GLANCE
lazy from cdlang.validity.correction import learn_verdict
lazy from cdlang.validity.repair.search import repair_once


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
            _judge(text, colourer, host)
        except CdlangError as error:
            host.show_error(error)
        except KeyboardInterrupt:
            host.stop_requested = False


def _judge(text: str, colourer: Colourer, host: TerminalHost) -> None:
    network, reading = colourer.network, colourer.read(text)
    checked = check(network.require_validator("check a text"), text, host)
    host.print(verdict_text(checked.valid, checked.reason, reading))
    if is_mistake(checked.valid, reading) and learn_verdict(network, text, checked.valid):
        host.print(LEARNED)
    if not checked.valid and (repair := repair_once(network, text, AT_A_GLANCE)).edits:
        host.print(nearest_text(repair))

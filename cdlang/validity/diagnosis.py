"""Saying why training came to nothing: the checker accepted no string, or all of them."""

from collections.abc import Sequence

from cdlang.support.errors import CdlangError
from cdlang.support.text import counted, quoted, shortened
from cdlang.validity.examples import REJECTED, UNCHECKED, Skipped
from cdlang.validity.findings import Incidents
from cdlang.validity.network import EXAMPLES_HINT
from cdlang.validity.oracle import Tally
from cdlang.validity.validators import Validator

ENOUGH_TO_WONDER = 20
"""Strings besides the examples that must all be valid before the checker is doubted."""


def last_word(tally: Tally) -> str:
    """A checker that rejects everything may be broken, and its reason would show that."""
    text, reason = tally.last
    return f"{quoted(shortened(text))} got: {shortened(reason, 120)}"


def fruitless(
    calls: int, tally: Tally, incidents: Incidents, skipped: Sequence[Skipped]
) -> CdlangError:
    message = f"no valid string was found in {counted(calls, 'call')}"
    if tally.calls:
        message += f" ({last_word(tally)})"
    for finding in incidents.findings[:3]:
        message += f"; {finding.count:,} failed like {quoted(shortened(finding.text))}"
        message += f" ({shortened(finding.reason, 120)})"
    if not skipped:
        return CdlangError(message, hint=EXAMPLES_HINT)
    first = skipped[0]
    text = quoted(shortened(first.example.text))
    hints = {
        REJECTED: "`check` an example, to see why the validator rejects it",
        UNCHECKED: "give it a larger `budget`, or more time",
    }
    return CdlangError(
        f"{message}, and all the examples were skipped, such as {text}: {first.why}",
        hint=hints.get(first.why, "allow for the examples in the alphabet and in `length`"),
    )


def accepts_everything(validator: Validator, tally: Tally, examples: int) -> str | None:
    asked = tally.calls - tally.rechecks
    if asked - examples < ENOUGH_TO_WONDER or tally.valid + tally.failed < asked:
        return None
    return (
        f"the validator accepted every string that it judged ({tally.valid:,}), so there was "
        f"nothing to learn: {validator.if_all_are_valid}"
    )

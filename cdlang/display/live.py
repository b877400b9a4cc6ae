"""What the real validator said of a typed text, beside what the network thought."""

from rich.text import Text

from cdlang.display.repair import in_one_line
from cdlang.display.text import lines, plain
from cdlang.support.text import shortened
from cdlang.validity.reading import Reading
from cdlang.validity.repair.difference import Repair

LEARNED = Text("it has learned from that", "dim")


def is_mistake(valid: bool, reading: Reading) -> bool:
    """A valid text that is only doubted counts too, since the network does not accept it."""
    return not reading.outside and reading.accepted not in (None, valid)


def nearest_text(repair: Repair) -> Text:
    return Text.assemble(("  nearest valid: ", "dim"), in_one_line(repair))


def verdict_text(valid: bool, reason: str, reading: Reading) -> Text:
    text = Text("valid", "green") if valid else Text("invalid", "red")
    if reading.unknown:
        opinion = Text("the network cannot read it", "dim")
    elif reading.outside and valid:
        opinion = Text(f"it is {reading.outside} for this network", "dim")
    elif reading.accepted is None:
        opinion = Text("a network of this strategy gives no verdict", "dim")
    elif reading.accepted == valid:
        opinion = Text("the network was right")
    else:
        opinion = Text("the network was wrong", "bold yellow")
    because = [plain(f"  {shortened(reason, 400)}", "dim")] if reason and not valid else []
    return lines([Text.assemble(text, "; ", opinion), *because])

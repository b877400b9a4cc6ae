"""Stepping through a rule."""

from cdlang.tui.debugger.screen import Debugger
from tests.models.samples import model_of
from tests.tui.driver import driving

SOURCE = """
rule login(first, last) = (first.first(1) + last.after("-")).lower()
model logins { login; other unless login }"""


async def test_a_rule_shows_each_value_and_its_place_in_the_question():
    model = model_of("logins", SOURCE)
    async with driving(lambda: Debugger("m", model, ("Ida", "Moss-Tarn"))) as user:
        await user.wait('→ "itarn"')
        debugger = user.screen
        await user.press("s")
        assert '"Tarn"  from last 6-9' in user.text_of(debugger.status)
        *_, cell, marks = user.text_of(debugger.tapes).split("\n")
        assert (cell.index("Tarn"), marks.strip()) == (marks.index("▔"), "▔" * 4)
        await user.press("x", "home", "c")
        assert debugger.position == 1
        await user.press("v")
        assert "rule login(first, last) =" in user.text_of(debugger.code)

        await user.press("slash")
        await user.enter('("Ida", "Moss")')
        await user.wait('→ "unknown"')
        assert 'there is no "-"' in user.text_of(debugger.cases)
        await user.press("a", "home", "s")
        assert "undefined" in user.text_of(debugger.status)
        await user.press("end")
        assert "tapes" in user.text and "source of other" in user.text

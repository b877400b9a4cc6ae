import pytest

from tests.tui.test_workbench import finished, working

SCRIPT = """\
alphabet marks = "01-x"
validator code = regex '[01]{3}-[01]{3}'
train net on code over marks with length = 7, budget = 1200
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_a_dead_text_is_not_sampled_from_but_repaired_and_a_mistake_is_learned():
    from cdlang.validity.validators import Regex

    async with working(SCRIPT, (120, 40)) as (user, bench):
        pane, line = bench.validity, bench.validity.typing_in.line
        await user.press("escape", "i", *"010x011", "escape", "s")
        await user.wait("no valid string starts with this text")
        assert not pane.strings
        await user.press("r")
        await user.wait("1 edit, confirmed")
        assert line.text == "010-011"

        pane.network.validator = Regex("[01]{3}-[01]{3}|110x110")
        bench.scope["net"].unsaved = False
        line.text = "110x110"
        await user.press("i", "enter")
        await user.wait("valid; the network was wrong; it has learned from that")
        await finished(user)
        assert pane.typing_in.reading.accepted
        assert bench.runner.session.scope["net"].unsaved

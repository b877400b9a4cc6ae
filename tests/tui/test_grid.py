"""The grid, from the table that one has to the file that one keeps."""

import csv
from itertools import count
from pathlib import Path

import pytest
from textual import events

from benchmarks.customers import customers, write_export
from cdlang.models.bulk import text_answerer
from cdlang.tables.columns import Wanted
from cdlang.tables.rows import read_rows
from cdlang.tables.table import TableFile
from cdlang.tui.grid.screen import Grid
from cdlang.tui.grid.sheet import Sheet
from cdlang.tui.workbench.screen import Workbench
from tests.tui.driver import driving


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mail.csv").write_text(
        "mail,host\nida@moss.org,moss.org\n[/b]@\x1b.net,\nnone,\nabe@tarn.io,\n"
    )


def opened(name):
    wanted = Wanted(labelled=False, every_column=True)
    return driving(lambda: Sheet(read_rows(TableFile(Path(name), split="tokens"), wanted)))


async def settled(user):
    def is_done():
        grid = user.app.screen
        return isinstance(grid, Grid) and grid.rows.groups and "…" not in str(grid.status.content)

    await user.wait(is_done)
    return user.app.screen


async def correct(user, answer):
    """Types it faster than any screen could follow."""
    grid, before = user.app.screen, user.app.screen.column.version
    for character in answer:
        user.app.post_message(events.Key(character, character))
    user.app.post_message(events.Key("enter", "\r"))
    await user.wait(lambda: grid.rows.grouped_by is not before)
    await settled(user)


def column_of(path, name):
    with Path(path).open(encoding="utf-8", newline="") as rows:
        return [row[name] for row in csv.DictReader(rows)]


async def test_two_columns_are_cleaned_and_written_together():
    write_export(Path("in.csv"), 60)
    made = list(customers(60))
    async with opened("in.csv") as user:
        await user.wait('Enter fills the 57 empty cells of "Sort name"')
        for keys, source in ((["enter"], "Name"), (["left"] * 4 + ["enter"], "Phone")):
            await user.press(*keys)
            grid = await settled(user)
            wanted = [customer.clean[source] for customer in made]
            tries = count()
            while grid.column.version.review.answers != wanted:
                assert next(tries) < 6
                await correct(user, wanted[grid.rows.row])
            await user.press("escape")
        await user.press("q")
        await user.wait("Your corrections are in no file.")
        await user.press("enter")
        await user.wait("in_clean.csv")
        await user.press("enter")
        await user.wait(lambda: user.app.return_code == 0)
    assert column_of("in_clean.csv", "Sort name") == [each.clean["Name"] for each in made]
    assert column_of("in_clean.csv", "Phone clean") == [each.clean["Phone"] for each in made]


async def test_a_correction_marks_what_changed_and_can_be_undone():
    async with opened("mail.csv") as user:
        await user.press("left", "enter")
        grid = await settled(user)
        assert "no answer" in user.text and "[/b]@\\u001b.net" in user.text
        await correct(user, "moss.org")
        assert "● tarn.io" in user.text and "got an answer" in user.text
        await user.press("ctrl+d")
        await user.wait(lambda: user.app.screen is not grid)
        await user.press("q", "ctrl+z")
        await user.wait("taken back")
        assert "tarn.io" not in user.text.replace("@tarn.io", "") and not grid.column.corrections


async def test_a_correction_replaces_a_filled_cell_and_the_input_is_kept():
    Path("in.csv").write_text(content := "input,output\na@x.org,slip\nb@y.org,y.org\nc@z.org,\n")
    async with opened("in.csv") as user:
        grid = await settled(user)
        while grid.rows.row != 0:
            await user.press("down")
        await correct(user, "x.org")
        await user.press("ctrl+s", "ctrl+u")
        await user.enter("in.csv")
        await user.wait("exists already")
        await user.press("right", "enter")
        await user.wait("is the file that is being read")
        await user.press("enter", "ctrl+s", "enter")
        await user.wait("wrote 3 rows")
    assert Path("in.csv").read_text() == content
    assert column_of("in_clean.csv", "output") == ["x.org", "y.org", "z.org"]


@pytest.mark.parametrize(
    ("model", "unsaved"),
    [("learn m from d", ["d", "m"]), ('rule m(mail) = mail.after("@")', ["m"])],
)
async def test_the_workbench_keeps_what_was_corrected(model, unsaved):
    Path("a.cd").write_text(f'dataset d from "mail.csv" with answer = "host"\n{model}')
    async with driving(lambda: Workbench(Path("a.cd"))) as user:
        scope = user.screen.runner.session.scope
        await user.wait(lambda: '.after("@")' in user.text and not user.screen.runner.busy)
        await user.press("g")
        grid = await settled(user)
        while grid.column.questions[grid.rows.row] != ("none",):
            await user.press("down")
        await correct(user, "unknown")
        await user.press("escape")
        await user.wait("1 correction joined")
    assert [name for name in scope if scope[name].unsaved] == unsaved
    assert text_answerer(scope.model("m"))(("none",)) == "unknown"

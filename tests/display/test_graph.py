from hypothesis import given

from cdlang.display.graph import TAKEN, Layout
from cdlang.models.cd.graph import NO_EDGE
from tests.models.samples import model_of
from tests.strategies import models


def picture(drawing, *marks):
    return [line.plain for line in drawing.lines(*marks)]


def test_a_cycle_and_its_exit_are_drawn():
    assert picture(Layout(model_of("after_id").cds[0], roomy=False)) == [
        "  ○ source",
        "  ● a = S + 1",
        '╭▶◆ until a == "id" ─╮',
        "╰─● a += 1           │",
        "  ╭──────────────────╯",
        "  ● b = a + 1",
        "  ■ answer b",
    ]


def test_the_edge_taken_is_marked():
    drawing = Layout(model_of("after_id").cds[0], roomy=False)

    def marked(*edge):
        spans = ((line, span) for line in drawing.lines(*edge) for span in line.spans)
        return "".join(x.plain[span.start : span.end] for x, span in spans if span.style == TAKEN)

    assert marked(2, 1) == "╭▶╰─●"
    assert marked(1, 2) == "▼"
    assert marked(1, 3) == "◆ ─╮│╭──────────────────╯"
    assert picture(drawing, 2, NO_EDGE)[3].endswith("✗")


@given(models(wild=True))
def test_every_edge_is_drawn_and_no_line_runs_over_a_node(model):
    for cd in model.cds:
        drawing = Layout(cd, roomy=False)
        lines = picture(drawing)
        for index, vertex in enumerate(drawing.graph):
            assert all(
                (index, end) in drawing.paths for end in {vertex.next, vertex.exit} - {NO_EDGE}
            )
            row, label = drawing.rows[index], drawing.labels[index]
            assert label.plain in lines[row]
            covered = range(drawing.spine, drawing.spine + 2 + label.cell_len)
            assert not set(covered) & set(drawing.strokes[row])

"""The report of `learn` and `teach`."""

from rich.console import RenderableType
from rich.text import Text

from cdlang.display.models import model_summary
from cdlang.display.render import render
from cdlang.display.text import lines, plain, source_text
from cdlang.display.unexplained import MOST_FACTS, unexplained_rows
from cdlang.language.model_statements import CAPACITIES
from cdlang.language.printer import model_source
from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.cd.notation import case_text, words_text
from cdlang.models.vectors import characteristic_vectors
from cdlang.runtime.model_results import ModelLearned, ModelTaught
from cdlang.runtime.scope import Lesson
from cdlang.support.text import counted

VECTOR_ROWS = 50
MARK_STYLES = {"R": "green", "W": "red", "U": "dim"}

ENDINGS = {
    "proved": "the search found nothing cheaper",
    "exhausted": "the search found nothing cheaper",
    "effort": "the search used up its `effort`",
    "memory": "the search reached its cap on memory",
    "timeout": "the search ran out of time",
    "interrupted": "the search was stopped",
}


@render.register
def _taught(result: ModelTaught) -> RenderableType:
    asked = f"asked {counted(result.asked, 'question')}"
    if result.settled:
        asked += ", and no rival model is left that answers differently"
    parts = [Text(asked, "bold")]
    if result.added:
        name = result.lesson.dataset_name
        added = f"{counted(result.added, 'row')} joined `{name}`"
        parts.append(plain(f'{added}; keep them with `save {name} to "{name}.cd"`', "dim"))
    return lines([_learned(result), "", *parts])


@render.register
def _learned(result: ModelLearned) -> Text:
    name, lesson = result.name, result.lesson
    learned, model = lesson.learned, lesson.learned.model
    rows = counted(len(lesson.dataset.train), "row")
    headline = f"learned {name} from {rows} in {learned.seconds:.2f} s: {model_summary(model)}"
    sections = [
        [plain(headline, "bold")],
        [_source(name, lesson)],
        _vectors(lesson),
        unexplained_rows(learned.unexplained, lesson.dataset.in_words()),
        [*_ending(lesson), *_rival(name, lesson)],
    ]
    return Text("\n\n").join(lines(section) for section in sections if section)


def _source(name: str, lesson: Lesson) -> Text:
    model = lesson.learned.model
    *source, brace = model_source(model, name).split("\n")
    if (hidden := len(model.facts) - MOST_FACTS) > 0:
        source[-hidden:] = [f'    # and {hidden:,} more: `show {name} with format = "cd"`']
    return source_text("\n".join([*source, brace]))


def _vectors(lesson: Lesson) -> list[Text]:
    model, rows = lesson.learned.model, lesson.dataset.train
    if not model.cases:
        return []
    which = "each row" if len(rows) <= VECTOR_ROWS else f"the first {VECTOR_ROWS} rows"
    parts = [Text(f"each case on {which} (Right, Wrong, Undefined):", "dim")]
    vectors = characteristic_vectors(Interpreter(model), rows[:VECTOR_ROWS])
    for case, vector in zip(model.cases, vectors, strict=True):
        marks = ((mark, MARK_STYLES[mark]) for mark in vector)
        parts.append(Text.assemble("  ", *marks, "  ", case_text(case)))
    return parts


def _ending(lesson: Lesson) -> list[Text]:
    learned = lesson.learned
    if learned.minimal:
        most = ((x.key, getattr(learned.proved_within, x.key)) for x in CAPACITIES)
        within = [f"{key} = {str(value).lower()}" for key, value in most]
        proof = Text("proved minimal: no model has fewer nodes within these capacities", "green")
        return [proof, *(Text(f"  {', '.join(half)}", "dim") for half in (within[:4], within[4:]))]
    reach = f"{ENDINGS[learned.ending]} (CDs up to {learned.size_reached} nodes)"
    return [Text.assemble("not proved minimal: ", (reach, "dim"))]


def _rival(name: str, lesson: Lesson) -> list[Text]:
    rivals = lesson.learned.rivals
    if not rivals:
        return []
    question = words_text(rivals[0].question, lesson.dataset.split)
    return [
        Text(f"a rival model fits equally well, and answers {question} differently", "yellow"),
        plain(f"add examples, or let `teach {name}` ask for those that matter", "dim"),
    ]

"""The report of `learn` and `teach`."""

from dataclasses import replace

from rich.text import Text

from cdlang.display.models import model_summary
from cdlang.display.render import render
from cdlang.display.text import lines, plain, source_text
from cdlang.display.unexplained import MOST_FACTS, unexplained_rows
from cdlang.language.model_statements import CAPACITIES
from cdlang.language.printer import model_source
from cdlang.learning.result import Learned, Proof
from cdlang.learning.settings import Capacities
from cdlang.models.bulk import TextAnswerer, text_answerer
from cdlang.models.interpreter import Interpreter
from cdlang.models.vectors import characteristic_vectors
from cdlang.models.words import Cells
from cdlang.runtime.model_results import ModelLearned
from cdlang.runtime.scope import Provenance
from cdlang.support.errors import LimitError
from cdlang.support.text import counted, listed, quoted_cells, shortened

VECTOR_ROWS = 50
ASKED = 20_000
"""The most unlabelled rows that are put to the model, so that the report comes at once."""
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
def _learned(result: ModelLearned) -> Text:
    name, provenance = result.name, result.provenance
    learned, model = provenance.learned, provenance.learned.model
    rows = counted(len(provenance.dataset.train), "row")
    headline = f"learned {name} from {rows} in {learned.seconds:.2f} s: {model_summary(model)}"
    sections = [
        [plain(headline, "bold")],
        [_source(name, provenance)] if model.cases else [],
        _vectors(provenance),
        unexplained_rows(learned, provenance.dataset),
        [*_unlabelled(name, provenance), *_ending(learned), *_rival(name, provenance)],
    ]
    gap = "\n" if model.only_rule else "\n\n"
    return Text(gap).join(lines(section) for section in sections if section)


def _source(name: str, provenance: Provenance) -> Text:
    model = replace(provenance.learned.model, columns=(), answer_column=None)  # `show` has those
    *source, brace = model_source(model, name).split("\n")
    if (hidden := len(model.facts) - MOST_FACTS) > 0:
        source[-hidden:] = [f'    # and {hidden:,} more: `show {name} with format = "cd"`']
    return source_text("\n".join([*source, brace]))


def _vectors(provenance: Provenance) -> list[Text]:
    model, rows = provenance.learned.model, provenance.dataset.train
    if not model.cases or (len(model.cases) == 1 and (model.has_rules or not model.facts)):
        return []
    which = "each row" if len(rows) <= VECTOR_ROWS else f"the first {VECTOR_ROWS} rows"
    parts = [Text(f"each case on {which} (Right, Wrong, Undefined):", "dim")]
    vectors = characteristic_vectors(Interpreter(model), rows[:VECTOR_ROWS])
    for case, vector in zip(model.cases, vectors, strict=True):
        marks = ((mark, MARK_STYLES[mark]) for mark in vector)
        parts.append(Text.assemble("  ", *marks, "  ", case.source))
    return parts


def _unlabelled(name: str, provenance: Provenance) -> list[Text]:
    questions = provenance.dataset.unlabelled
    if not questions:
        return []
    sample, answer = (
        questions[:: 1 + len(questions) // ASKED],
        text_answerer(provenance.learned.model),
    )
    unanswered = [question for question in sample if not _is_answered(answer, question)]
    rows = counted(len(sample), "unlabelled row")
    rows += f" (a sample of {len(questions):,})" if len(sample) < len(questions) else ""
    if not unanswered:
        return [Text(f"it answers {'all' if len(sample) > 1 else 'the'} {rows}", "green")]
    first = shortened(quoted_cells(unanswered[0]), 60)
    return [
        Text(f"it answers {len(sample) - len(unanswered):,} of {rows}", "yellow"),
        plain(
            f"it has no answer for {first}; add an example like it, or use `teach {name}`", "dim"
        ),
    ]


def _is_answered(answer: TextAnswerer, question: Cells) -> bool:
    try:
        return answer(question) is not None
    except LimitError:
        return False


def _ending(learned: Learned) -> list[Text]:
    """Proofs are about CDs. Of rules there is only something to say if the search was cut short."""
    if learned.proof:
        return _proof(learned.proof, learned.settings.capacities)
    if learned.model.cds:
        reach = f"among CDs of up to {learned.size_reached} nodes"
        return [
            Text.assemble("not proved minimal: ", (f"{ENDINGS[learned.ending]} {reach}", "dim"))
        ]
    is_cut_short = learned.ending in ("timeout", "interrupted")
    return [Text(f"{ENDINGS[learned.ending]}; this is its best so far", "yellow")] * is_cut_short


def _proof(proof: Proof, capacities: Capacities) -> list[Text]:
    claim = "proved minimal: `learn` can write no model of CDs with fewer nodes"
    if proof.left_out:
        claim += f", unless it uses {listed(proof.left_out)}"
    lowered = [
        f"{option.key} = {str(getattr(capacities, option.key)).lower()}"
        for option in CAPACITIES
        if getattr(capacities, option.key) != option.default
    ]
    return [Text(claim, "green"), *[Text(f"  within {', '.join(lowered)}", "dim")] * bool(lowered)]


def _rival(name: str, provenance: Provenance) -> list[Text]:
    """Any rule of text has rivals on made-up questions, so only real ones are worth a word."""
    learned = provenance.learned
    if not learned.rivals or (learned.model.has_rules and not provenance.dataset.unlabelled):
        return []
    question = shortened(quoted_cells(learned.rivals[0].question), 60)
    return [
        plain(f"a rival fits about as well, and answers {question} differently", "yellow"),
        plain(f"add examples, or let `teach {name}` ask for those that matter", "dim"),
    ]

"""A column of answers under review. A correction is one more example, and can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from cdlang.learning.naming import learn_named
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.bulk import forgiving_finder
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Fact, Model
from cdlang.models.resemblance import sample_of
from cdlang.models.words import Cells
from cdlang.runtime.scope import Provenance
from cdlang.support.errors import Place
from cdlang.support.progress import Monitor
from cdlang.tables.apply import ApplyReport, Job, apply_models
from cdlang.tables.formats import open_table
from cdlang.tables.review import Correction, Review, review
from cdlang.tables.rows import TableRows
from cdlang.tables.table import Target

EVIDENCE_ROWS = 1_000
"""How many of the file's rows the learner is shown, so that a large file does not slow it."""


class Changes(NamedTuple):
    """What a correction did to the other rows."""

    gained: int
    changed: int
    lost: int


@dataclass(eq=False)
class Version:
    """The model after some corrections."""

    model: Model
    examples: tuple[Example, ...]
    learned: Learned | None = None
    corrected_row: int | None = None
    before: Version | None = field(default=None, repr=False)
    review: Review | None = field(default=None, repr=False)
    """None until every row has been answered, which may take a while."""

    def __post_init__(self) -> None:
        self._find = forgiving_finder(self.model)
        self.given = {example.question: example.answer for example in self.examples}

    def answer(self, row: int, question: Cells) -> str | None:
        return self.review.answers[row] if self.review else self._find(question)[0]


class ReviewedColumn:
    """Without a dataset there is nothing to learn from, and a correction changes only its row."""

    def __init__(
        self,
        name: str,
        rows: TableRows,
        sources: Sequence[int],
        target: Target,
        first: Version,
        dataset: Dataset | None,
        known: Model | None = None,
    ) -> None:
        """`sources`, and a `target` that is a number, count among the columns that `rows` holds."""
        self.name, self.rows, self.target = name, rows, target
        self.heading = target if isinstance(target, str) else rows.names[target]
        self.asked = tuple(rows.names[at] for at in sources)
        self.questions = rows.questions(sources)
        self.dataset, self.known = dataset, known
        self.settings = first.learned.settings if first.learned else Settings()
        self.first = self.version = self.written = first
        self.written_to: list[Path] = []
        shown = sample_of(self.questions, first.model, EVIDENCE_ROWS)
        self._evidence = [self.questions[at] for at in shown]

    @property
    def is_unwritten(self) -> bool:
        return self.version not in (self.first, self.written)

    @property
    def corrections(self) -> tuple[Example, ...]:
        """The examples that were typed, or typed again."""
        given = set(map(id, self.first.examples))
        return tuple(each for each in self.version.examples if id(each) not in given)

    def answer(self, row: int, version: Version | None = None) -> str | None:
        return (version or self.version).answer(row, self.questions[row])

    def corrected(self, row: int, answer: str, monitor: Monitor) -> Version:
        """The next version, for the caller to make the present one."""
        question, now = self.questions[row], self.version
        place = Place(str(self.rows.file.path), self.rows.lines[row])
        example = Example(question, answer, place)
        examples = (*(each for each in now.examples if each.question != question), example)
        if self.dataset is None:
            split = now.model.split
            facts = [x for x in now.model.facts if x.as_text(split).question != question]
            model = replace(now.model, facts=(*facts, Fact.of(example, split)))
            return Version(model, examples, None, row, now)
        dataset = self._with(examples, self._evidence)
        learned = learn_named(self.name, dataset, self.settings, monitor, self.known)
        return Version(learned.model, examples, learned, row, now)

    def work_out(self, version: Version, monitor: Monitor) -> Review:
        if version.review is None:
            row, before, after = version.corrected_row, version.before, None
            if before and row is not None:
                after = Correction(row, self.work_out(before, monitor).answers)
            rivals = [rival.model for rival in version.learned.rivals] if version.learned else []
            version.review = review(
                version.model, self.questions, version.examples, rivals, after, monitor
            )
        return version.review

    def changes(self, version: Version) -> Changes:
        """Its review has to be worked out."""
        assert version.before and version.before.review and version.review
        assert version.corrected_row is not None
        corrected = self.questions[version.corrected_row]
        rows = zip(
            self.questions, version.before.review.answers, version.review.answers, strict=True
        )
        pairs = [(old, new) for question, old, new in rows if old != new and question != corrected]
        gained, lost = sum(old is None for old, _ in pairs), sum(new is None for _, new in pairs)
        return Changes(gained, len(pairs) - gained - lost, lost)

    def provenance(self, before: Provenance) -> Provenance:
        """`before`, with the corrections."""
        assert self.version.learned
        unlabelled = before.dataset.unlabelled or self._evidence
        dataset = self._with(self.version.examples, unlabelled)
        return replace(before, dataset=dataset, learned=self.version.learned)

    def job(self) -> Job:
        """What writes its answers. In a column of the file, a correction replaces a filled cell."""
        version = self.version
        if isinstance(self.target, str):
            return Job(version.model, self.target, self.asked)
        corrected = {example.question for example in self.corrections}
        return Job(version.model, self.rows.indices[self.target], self.asked, frozenset(corrected))

    def _with(self, examples: tuple[Example, ...], questions: Sequence[Cells]) -> Dataset:
        assert self.dataset
        given = {example.question for example in examples}
        unlabelled = tuple(x for x in questions if x not in given and any(x))
        return replace(self.dataset, train=examples, unlabelled=unlabelled)


def write_columns(columns: Sequence[ReviewedColumn], path: Path) -> ApplyReport:
    """Copies the file that the columns are of, with their answers."""
    rows, versions = columns[0].rows, [column.version for column in columns]
    with open_table(rows.file, rows.wanted) as table:
        applied = apply_models([column.job() for column in columns], table, path)
    for column, version in zip(columns, versions, strict=True):
        column.written = version
        column.written_to += [path] * (path not in column.written_to)
    return applied

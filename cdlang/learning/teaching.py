"""Active learning of models: ask about the row that the model is least sure of, and learn again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from cdlang.learning import learner
from cdlang.learning.budget import Clock, Stopped
from cdlang.learning.committee import Query, answers_of, disputed
from cdlang.learning.probes import vary
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Model
from cdlang.models.resemblance import question_shapes, sample_of, text_shapes
from cdlang.models.words import Cells, join_words, question_of
from cdlang.support.progress import Monitor

CANDIDATES = 1_000
"""How many of the rows are weighed as questions, and shown to the learner."""
VARIATIONS = 100
"""How many questions are made up, where there are no rows."""
SPOT_CHECKS = 4
FEW_SHAPES = 12
"""Up to so many unseen shapes are each asked about. With more, the text is free."""
CONFIRMATIONS = 3
"""Free text is asked about until the model has been right on this many new shapes in a row."""
SKIPS = 2
"""A shape is left alone once this many of its rows have been skipped."""


class Enough(Exception):
    """Raised by whoever answers, to end the teaching and keep what was answered."""


@dataclass(frozen=True, slots=True)
class Taught:
    dataset: Dataset
    learned: Learned
    asked: int
    settled: bool
    """Whether it ended because nothing was left to ask."""


def teach(
    dataset: Dataset,
    settings: Settings,
    monitor: Monitor,
    ask: Callable[[Query], str | None],
    questions: Sequence[Cells] = (),
    known: Model | None = None,
    most: int = 50,
) -> Taught:
    """Asks among `questions`, or the unlabelled ones, or else variations of the examples.

    `ask` returns None to skip a question.
    """
    pupil = _Pupil(dataset, settings, monitor, known, questions or dataset.unlabelled)
    try:
        while queries := pupil.queries():
            for query in queries:
                if len(pupil.asked) == most:
                    raise Enough
                if pupil.may_ask(query.question) and pupil.take(query, ask(query)):
                    break
            else:
                if not pupil.rows:  # there is no end of questions to make up
                    raise Enough
        settled = not pupil.skipped
    except Enough, Stopped:
        settled = False
    return Taught(pupil.dataset, pupil.learned, len(pupil.asked), settled)


class _Pupil:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        monitor: Monitor,
        known: Model | None,
        rows: Sequence[Cells],
    ) -> None:
        self.dataset, self.settings, self.monitor, self.known = dataset, settings, monitor, known
        distinct = sorted({row for row in rows if any(cell.strip() for cell in row)})
        Random(0).shuffle(distinct)
        unread = Model((), columns=("",) * len(dataset.train[0].question))
        self.rows = [distinct[at] for at in sample_of(distinct, unread, CANDIDATES)]
        self.asked: set[Cells] = set()
        self.skipped: list[Cells] = []
        self.spot_checks = self.confirmations = 0
        self.learned = self._learn()

    def queries(self) -> list[Query]:
        """Rows in dispute or without an answer; failing those, rows that are like no example."""
        clock, fresh = Clock(self.monitor, self.settings.timeout), self._fresh()
        clock.check()
        queries = disputed(self.learned, self.dataset, self.known, fresh, clock, bool(self.rows))
        if not self.rows:
            return queries
        return self._commonest_first(queries) or self._unseen(fresh) or self._spot_check(fresh)

    def may_ask(self, question: Cells) -> bool:
        shape, *skipped = self._shapes([question, *self.skipped])
        return not self.rows or skipped.count(shape) < SKIPS

    def take(self, query: Query, answer: str | None) -> bool:
        """Says whether there was an answer to learn from."""
        self.asked.add(query.question)
        if answer is None:
            self.skipped.append(query.question)
            return False
        was_right = self.learned.model.is_right(query.guesses[0], answer)
        self.confirmations = self.confirmations + 1 if was_right else 0
        self.dataset = replace(
            self.dataset,
            train=(*self.dataset.train, Example(query.question, answer)),
            unlabelled=tuple(each for each in self.dataset.unlabelled if each != query.question),
        )
        self.learned = self._learn()
        return True

    def _learn(self) -> Learned:
        given = {example.question for example in self.dataset.train}
        dataset = replace(self.dataset, unlabelled=tuple(x for x in self.rows if x not in given))
        return learner.learn(dataset, self.settings, self.monitor, self.known)

    def _fresh(self) -> list[Cells]:
        dataset = self.dataset
        barred = self.asked.union(example.question for example in dataset.train + dataset.test)
        questions = [each for each in self.rows or self._variations() if each not in barred]
        skips = Counter(self._shapes(self.skipped if self.rows else []))
        shapes = self._shapes(questions)
        return [x for x, shape in zip(questions, shapes, strict=True) if skips[shape] < SKIPS]

    def _variations(self) -> list[Cells]:
        given, split = sorted({x.question for x in self.dataset.train}), self.dataset.split
        if self.learned.model.has_rules or len(given[0]) > 1:
            return list(dict.fromkeys(rival.question for rival in self.learned.rivals))
        varied = vary([question_of(cells, split) for cells in given], split, VARIATIONS)
        return [(join_words(words, split),) for words in varied]

    def _commonest_first(self, queries: list[Query]) -> list[Query]:
        """For rules, which go by shape, the row of a common shape teaches the most."""
        if not self.learned.model.has_rules:
            return queries
        shapes = self._shapes([query.question for query in queries])
        counts = Counter(shapes)
        ranked = sorted(zip(queries, shapes, strict=True), key=lambda pair: -counts[pair[1]])
        return [query for query, _ in ranked]

    def _unseen(self, fresh: list[Cells]) -> list[Query]:
        """A row of a shape that no example has. One whose answer looks odd comes first."""
        model, examples = self.learned.model, self.dataset.train
        seen = set(self._shapes([example.question for example in examples]))
        unseen = {x: y for x, y in zip(fresh, self._shapes(fresh), strict=True) if y not in seen}
        counts = Counter(unseen.values())
        is_free = len(counts) > FEW_SHAPES or not model.has_rules
        if is_free and self.confirmations >= CONFIRMATIONS:
            return []
        answers = dict(zip(unseen, answers_of(model, list(unseen)), strict=True))
        usual = set(text_shapes([example.answer for example in examples]))
        shapes = text_shapes([answer or "" for answer in answers.values()])
        is_odd = {row: shape not in usual for row, shape in zip(answers, shapes, strict=True)}
        rows = sorted(unseen, key=lambda row: (is_odd[row], counts[unseen[row]]), reverse=True)
        return [Query(row, (answers[row],)) for row in rows[:1]]

    def _spot_check(self, fresh: list[Cells]) -> list[Query]:
        """Rivals agree for want of evidence where one row stands alone, or all have one answer.

        The cure is a question like that row, or unlike them all.
        """
        examples, lone, split = self.dataset.train, self.learned.unexplained, self.dataset.split
        has_evidence = not lone and len({example.answer for example in examples}) > 1
        if has_evidence or not fresh or self.spot_checks == SPOT_CHECKS:
            return []
        self.spot_checks += 1
        usual = {word for x in examples if x not in lone for word in question_of(x.question, split)}
        telling = {word for x in lone for word in question_of(x.question, split)} - usual
        words = {cells: set(question_of(cells, split)) for cells in fresh}
        row = max(fresh, key=lambda x: (len(telling & words[x]), -len(usual & words[x])))
        return [Query(row, answers_of(self.learned.model, [row]))]

    def _shapes(self, questions: Sequence[Cells]) -> list[str]:
        return question_shapes(self.learned.model, questions)

"""Generated tasks with one-word answers, on which the default criterion is settled and measured.

Training rows are short. Test rows are longer and made of new words. Within each kind, families
alternate between those that the learner's weights were tuned on and those held out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from random import Random

from cdlang.models.dataset import WordDataset, WordExample

TEST_ROWS = 30
DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
NUMBERS = [str(number) for number in range(16)]
SIZES = ["tiny", "small", "modest", "medium", "large", "huge", "vast"]


class Draw(Random):
    """Random words and lengths: few and short for training, others and longer for testing."""

    def __init__(self, seed, testing):
        super().__init__(f"{seed} {testing}")
        self.testing = testing
        initials = "kmnprstvz" if testing else "bdfghjl"
        self.vocabulary = ["".join(letters) for letters in product(initials, "aeiou", "lx")]
        self.turn = 0

    def length(self, least=1):
        return self.randint(least, least + (9 if self.testing else 3))

    def words(self, least=1):
        return self.distinct(self.length(least))

    def distinct(self, count):
        return self.sample(self.vocabulary, count)

    def word(self):
        return self.choice(self.vocabulary)

    def other(self, *words):
        return self.choice([word for word in self.vocabulary if word not in words])

    def among(self, words, *inserted):
        """`words` with each of `inserted` put in somewhere, in order."""
        places = sorted(self.randint(0, len(words)) for _ in inserted)
        result = list(words)
        for offset, (place, word) in enumerate(zip(places, inserted, strict=True)):
            result.insert(place + offset, word)
        return result

    def spoil(self, words):
        """A near miss: one word changed."""
        result = list(words)
        result[self.randrange(len(words))] = self.other(*words)
        return result

    def take_turns(self, count=2):
        """Cycles through the kinds of row, as a person who gives examples would."""
        self.turn += 1
        return self.turn % count


@dataclass(frozen=True)
class Family:
    name: str
    kind: str
    held_out: bool
    rows: int
    make: Callable[[int], WordDataset]
    row: Callable | None = None
    """Draws one more row, in the families whose rows do not depend on each other."""


FAMILIES: list[Family] = []


def example(question, answer):
    return WordExample(tuple(question), (answer,))


def draw_rows(row, draw, count, avoid=()):
    found = {}
    for _ in range(50 * count):
        question, answer = row(draw)
        if tuple(question) not in avoid and len(found) < count:
            found[tuple(question)] = example(question, answer)
    return tuple(found.values())


def register(name, kind, rows, make, row=None):
    held_out = sum(each.kind == kind for each in FAMILIES) % 2 == 1
    FAMILIES.append(Family(name, kind, held_out, rows, make, row))


def family(kind, rows, memories=(), table_row=None):
    """Rows drawn one by one. A table is either declared as memory or given as one more row."""

    def decorate(row):
        def make(seed):
            train = draw_rows(row, Draw(seed, False), rows)
            test = draw_rows(row, Draw(seed, True), TEST_ROWS, {each.question for each in train})
            extra = (example(table_row[:-1], table_row[-1]),) if table_row else ()
            return WordDataset(train + extra, test, tuple(map(tuple, memories)))

        register(row.__name__, kind, rows, make, row)
        return row

    return decorate


def deep(build):
    """`build` gives the rows that subproblems rest on, how many more to draw, and how."""

    def make(seed):
        draw = Draw(seed, False)
        given, count, row = build(draw)
        train = draw_rows(row, draw, count, {each.question for each in given})
        seen = {each.question for each in (*given, *train)}
        return WordDataset((*given, *train), draw_rows(row, Draw(seed, True), TEST_ROWS, seen))

    register(build.__name__, "deep", 0, make)
    return build


def verdict(truth):
    return "yes" if truth else "no"

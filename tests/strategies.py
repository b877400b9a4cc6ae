"""Random models and questions for property tests."""

from typing import get_args

from hypothesis import strategies as st

from cdlang.models.cd.program import (
    CD,
    OUT,
    Assign,
    Boundary,
    Compare,
    Constant,
    End,
    IsKind,
    Loop,
    Memory,
    Move,
    Push,
    Require,
    Solve,
    Until,
    Variable,
)
from cdlang.models.model import Case, Fact, Model
from cdlang.models.words import Kind, join_words, split_text

COMMON_WORDS = ["a", "b", "1", "a", "b", "1", "c", "2"]
AWKWARD_WORDS = ['"', "'", "\\", "#", "{", "[", ";", "語", "\x1b", "\U0001f600", "\U000e0001"]
VARIABLES = [Variable(name) for name in ("a", "b", "c", "len", "words")]


def _word(random, split):
    if random.random() < 0.85:
        return random.choice(COMMON_WORDS)
    longer = {
        "words": ["[/b]", "it's", "\u00e9"],
        "tokens": [" ", "\u00e9"],
        "chars": [" ", "\n"],
    }
    return random.choice(AWKWARD_WORDS + longer[split])


def random_words(random, split, most=5):
    words = tuple(_word(random, split) for _ in range(random.randint(0, most)))
    return split_text(join_words(words, split), split)


class _RandomCD:
    """With `wild`, it also reassigns variables and reads ones that may be unset or solved."""

    def __init__(self, random, split, many, wild):
        self.random, self.split, self.many, self.wild = random, split, many, wild
        self.memories = (Memory("seen", random_words(random, split)),) * (random.random() < 0.2)
        self.placed, self.solved = [], []

    def build(self, name):
        body = self.block(self.random.randint(0, 5), depth=0)
        answer = End() if self.many and self.random.random() < 0.3 else self.operand()
        return CD(name, tuple(body), answer, self.memories)

    def block(self, length, depth):
        return [each for _ in range(length) for each in self.statements(depth)]

    def statements(self, depth):
        random = self.random
        unused = [each for each in VARIABLES if each not in self.placed + self.solved]
        targets = VARIABLES[:3] if self.wild else unused[:1]
        kinds = ["start", "push", "solve"] if targets else ["push"]
        if self.placed:
            kinds = [
                "require",
                "move",
                *kinds,
                *["step"] * len(targets[:2]),
                *["loop"] * (2 - depth),
            ]
        elif random.random() < 0.8:
            kinds = kinds[:1]
        kind = random.choice(kinds)
        if kind == "loop":
            return [self.loop(depth + 1)]
        if kind == "require":
            return [Require(self.condition())]
        if kind == "move":
            return [Move(self.movable(), random.choice([1, -1]))]
        if kind == "push":
            return [Push(self.operand())]
        target = random.choice(targets)
        if kind == "solve":
            pushes = [Push(self.operand()) for _ in range(random.randint(0, 2))]
            self.solved.append(target)
            return [*pushes, Solve(target)]
        origin, step = (self.movable(), random.choice([1, -1])) if kind == "step" else self.start()
        self.placed.append(target)
        return [Assign(target, origin, step)]

    def start(self):
        tapes = [None, None, *[OUT] * self.many, *(memory.name for memory in self.memories)]
        side, step = self.random.choice(
            [("S", 1), ("E", -1)] * 20 + [("S", 0), ("E", 0)] * 6 + [("S", -1), ("E", 1)]
        )
        return Boundary(side, self.random.choice(tapes)), step

    def loop(self, depth):
        before = self.block(self.random.choice([0, 0, 1]), depth)
        until = Until(self.condition())
        certain = list(self.placed), list(self.solved)
        after = self.block(self.random.choice([0, 1]), depth)
        if self.random.random() < 0.9:
            after.append(Move(self.movable(), self.random.choice([1, 1, -1])))
        if not self.wild:
            self.placed, self.solved = certain
        return Loop((*before, until, *after))

    def movable(self):
        return self.random.choice(self.placed + self.solved * self.wild)

    def operand(self):
        known = self.placed + self.solved
        if known and self.random.random() < 0.6:
            return self.random.choice(known)
        return Constant(_word(self.random, self.split))

    def condition(self):
        left, negated = self.random.choice(self.placed + self.solved), self.random.random() < 0.5
        if self.random.random() < 0.3:
            return IsKind(left, self.random.choice(get_args(Kind)), negated)
        return Compare(left, self.operand(), negated)


def random_model(random, wild=False):
    split, many = random.choice(["words", "words", "chars", "tokens"]), random.random() < 0.3
    cds = [
        _RandomCD(random, split, many, wild).build(name)
        for name in ["first", "other", "word"][: random.randint(1, 3)]
    ]
    cases = []
    for positive in random.sample(cds, random.randint(1, len(cds))):
        others = [cd for cd in cds if cd != positive]
        cases.append(Case(positive, tuple(random.sample(others, random.randint(0, len(others))))))
    facts = {
        random_words(random, split, 2): random_words(random, split, 2)
        if many
        else (_word(random, split),)
        for _ in range(random.choice([0, 0, 1, 4]))
    }
    return Model(tuple(cases), tuple(Fact(*fact) for fact in facts.items()), split, many)


def models(wild=False):
    """Models that pass the checks of the language, unless `wild`."""
    return st.randoms(use_true_random=True).map(lambda random: random_model(random, wild))


def questions(split="words"):
    return st.randoms(use_true_random=True).map(lambda random: random_words(random, split))

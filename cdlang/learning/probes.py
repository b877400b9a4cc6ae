"""Questions that resemble the examples, on which rival models may part."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from cdlang.models.words import Split, Words

SOURCES = 60


def vary(asked: Sequence[Words], split: Split, count: int = 12) -> list[Words]:
    """New questions, made by small changes that keep the examples' common words."""
    random = Random(0)
    questions = [question for question in asked[:SOURCES] if question]
    taken = set(asked)
    rows_with = Counter(word for question in questions for word in dict.fromkeys(question))
    is_mark = {word: rows >= max(2, 0.4 * len(questions)) for word, rows in rows_with.items()}
    fillers = [word for word in rows_with if not is_mark[word]] or list(rows_with)
    found: dict[Words, None] = {}
    for _ in range(20 * count if questions else 0):
        words = list(random.choice(questions))
        for _ in range(random.randint(1, 3)):
            _change(
                words,
                [at for at, word in enumerate(words) if not is_mark[word]],
                fillers,
                split,
                random,
            )
        marks = [at for at, word in enumerate(words) if is_mark[word]]
        if marks and len(found) % 3 == 2:  # a mark that comes twice tells the first from the last
            at = random.choice(marks)
            words[at:at] = [words[at], random.choice(fillers)]
        if tuple(words) not in taken:
            found[tuple(words)] = None
        if len(found) == count:
            break
    return list(found)


def _change(
    words: list[str], open_places: list[int], fillers: list[str], split: Split, random: Random
) -> None:
    at = random.choice(open_places or range(len(words)))
    kind = (words[at].isdecimal(), words[at].isalpha())
    alike = split != "words" and [x for x in fillers if (x.isdecimal(), x.isalpha()) == kind]
    filler = random.choice(alike or fillers)
    # Tokens of one kind cannot touch, so a token comes and goes with the separator before it.
    start = at - (split == "tokens" and at > 0)
    change = random.random()
    if change < 0.4 and (start < at or split != "tokens"):
        side = random.choice((start, at + 1))
        words[side:side] = [*words[start:at], filler]
    elif change < 0.6 and len(open_places) > at + 1 - start:  # some word has to stay
        del words[start : at + 1]
    elif change < 0.75 and split != "tokens":
        words[at] = words[random.choice(open_places or [at])]
    else:
        words[at] = filler

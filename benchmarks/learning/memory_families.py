"""Families that need a table, declared as memory or hidden among the examples."""

from benchmarks.learning.families import DAYS, MONTHS, NUMBERS, SIZES, family, verdict

SPANISH = [
    "uno",
    "dos",
    "tres",
    "cuatro",
    "cinco",
    "seis",
    "siete",
    "ocho",
    "nueve",
    "diez",
    "once",
    "doce",
]
ENGLISH = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
VOWELS = ["alpha", "echo", "india", "oscar", "uniform", "yankee"]
PAIRS = [word for pair in zip(ENGLISH, SPANISH, strict=True) for word in pair]


@family("memory", 5, memories=[MONTHS])
def next_month(draw):
    at = draw.randrange(11)
    return ["after", MONTHS[at]], MONTHS[at + 1]


@family("memory", 5, memories=[MONTHS])
def two_months_earlier(draw):
    at = draw.randrange(2, 12)
    return [*draw.words(0), MONTHS[at]], MONTHS[at - 2]


@family("memory", 6, table_row=NUMBERS)
def predecessor_from_a_row(draw):
    at = draw.randrange(1, 16)
    return [NUMBERS[at], "minus", "one"], NUMBERS[at - 1]


@family("memory", 6, table_row=PAIRS)
def translation_from_a_row(draw):
    at = draw.randrange(12)
    return ["say", ENGLISH[at], *draw.words(0)], SPANISH[at]


@family("memory", 12, memories=[VOWELS])
def is_in_table(draw):
    present = draw.take_turns()
    return [draw.choice(VOWELS) if present else draw.word(), *draw.words(0)], verdict(present)


@family("memory", 14, memories=[SIZES])
def is_smaller(draw):
    small, large = sorted(draw.sample(range(7), 2))
    if draw.take_turns():
        return [SIZES[small], "<", SIZES[large]], "yes"
    return [SIZES[large], "<", SIZES[small]], "no"


@family("memory", 6, memories=[ENGLISH, SPANISH])
def parallel_tables(draw):
    at = draw.randrange(12)
    return [*draw.words(0), ENGLISH[at]], SPANISH[at]


@family("memory", 6, memories=[NUMBERS])
def count_words(draw):
    words = draw.words()
    return [*words, "?"], NUMBERS[len(words)]


@family("memory", 10, memories=[NUMBERS])
def add(draw):
    first, second = (draw.randint(0, 7 if draw.testing else 5) for _ in range(2))
    return [NUMBERS[first], "+", NUMBERS[second]], NUMBERS[first + second]


@family("memory", 10, memories=[NUMBERS])
def subtract(draw):
    small, large = sorted(draw.sample(range(16 if draw.testing else 10), 2))
    return [NUMBERS[large], "-", NUMBERS[small]], NUMBERS[large - small]


@family("memory", 14, memories=[MONTHS])
def earlier_month(draw):
    pair = draw.sample(range(12), 2)
    return [MONTHS[pair[0]], "or", MONTHS[pair[1]]], MONTHS[min(pair)]


@family("memory", 8, memories=[NUMBERS])
def index_by_number(draw):
    words = draw.words(3)
    at = draw.randrange(len(words))
    return [NUMBERS[at], *words], words[at]


@family("memory", 8, memories=[DAYS])
def day_after_the_marked_one(draw):
    at = draw.randrange(6)
    return [*draw.words(0), "on", DAYS[at], *draw.words(0)], DAYS[at + 1]


@family("memory", 14, table_row=MONTHS)
def consecutive_from_a_row(draw):
    at, follows = draw.randrange(11), draw.take_turns()
    others = [month for month in MONTHS if month != MONTHS[at + 1]]
    second = MONTHS[at + 1] if follows else draw.choice(others)
    return [MONTHS[at], second, *draw.words(0)], verdict(follows)

"""Twenty jobs on text that need lists or arithmetic: four examples each, and thirty test rows.

They are model-written, and were fixed before the search existed. A job makes one row.
"""

from collections import Counter
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random

EXAMPLES, TEST_ROWS = 4, 30
TAGS = "urgent billing refund mobile login beta export search legal travel api design".split()  # noqa: SIM905
WORDS = "the a of green river stone carries under quietly over market bell we old paper".split()  # noqa: SIM905
GOODS = "apples bolts candles envelopes folders gloves hinges".split()  # noqa: SIM905
JOBS = {}


def job(make_row):
    JOBS[make_row.__name__.replace("_", " ")] = make_row
    return make_row


def rows(name, seed=0):
    """The examples and the test rows of a job, as (cells, answer)."""
    random, found = Random(f"{name} {seed}"), {}
    while len(found) < EXAMPLES + TEST_ROWS:
        *cells, answer = JOBS[name](random)
        found[tuple(cells)] = str(answer)
    made = list(found.items())
    return made[:EXAMPLES], made[EXAMPLES:]


def some_numbers(random, low=1, high=99):
    return [random.randint(low, high) for _ in range(random.randint(3, 7))]


def some_money(random):
    return Decimal(random.randint(100, 40_000)).scaleb(-2)


def some_day(random):
    return date(2019, 1, 1) + timedelta(random.randint(0, 2000))


def joined(separator, items):
    return separator.join(map(str, items))


@job
def sort_tags(random):
    tags = random.sample(TAGS, random.randint(2, 5))
    return ", ".join(tags), ", ".join(sorted(tags))


@job
def drop_repeated_tags(random):
    tags = random.choices(random.sample(TAGS, 4), k=random.randint(4, 7))
    return ";".join(tags), ";".join(dict.fromkeys(tags))


@job
def tidy_tags(random):
    tags = random.choices(random.sample(TAGS, 4), k=random.randint(3, 6))
    typed = [random.choice((str.lower, str.title, str.upper))(tag) for tag in tags]
    return ",".join(typed), " | ".join(sorted(set(tags)))


@job
def count_words(random):
    words = random.choices(WORDS, k=random.randint(1, 12))
    return " ".join(words).capitalize() + ".", len(words)


@job
def count_recipients(random):
    people = [f"{name}@example.org" for name in random.sample(TAGS, random.randint(2, 7))]
    return "; ".join(people), f"{len(people)} recipients"


@job
def longest_word(random):
    words = random.sample(WORDS, random.randint(3, 6))
    longest = max(words, key=len)
    words = [word for word in words if word == longest or len(word) < len(longest)]
    return " ".join(words), longest


@job
def drop_short_words(random):
    words = random.choices(WORDS, k=random.randint(7, 11))
    return " ".join(words), " ".join(word for word in words if len(word) > 3)


@job
def commonest_vote(random):
    votes = random.sample(TAGS, 3)
    votes = votes[:1] * random.randint(3, 4) + votes[1:] * random.randint(1, 2)
    random.shuffle(votes)
    return " ".join(votes), Counter(votes).most_common(1)[0][0]


@job
def add_the_numbers_of_a_line(random):
    counts = some_numbers(random, 2, 40)
    goods = random.sample(GOODS, len(counts))
    return ", ".join(f"{n} {what}" for n, what in zip(counts, goods, strict=True)), sum(counts)


@job
def total_of_prices(random):
    prices = [some_money(random) for _ in range(random.randint(2, 4))]
    return " + ".join(f"${price}" for price in prices), f"${sum(prices)}"


@job
def average_mark(random):
    marks = some_numbers(random, 40, 99)
    mean = Decimal(sum(marks)) / len(marks)
    return joined(", ", marks), mean.quantize(Decimal("0.1"), ROUND_HALF_UP)


@job
def range_of_readings(random):
    readings = some_numbers(random)
    return joined(";", readings), f"{min(readings)} to {max(readings)}"


@job
def three_best_scores(random):
    scores = some_numbers(random, 0, 500) + some_numbers(random, 0, 500)[:1]
    return str(scores), str(sorted(scores, reverse=True)[:3])


@job
def area_of_a_size(random):
    width, height = random.randint(2, 90), random.randint(2, 90)
    return f"{width}x{height} cm", f"{width * height} cm2"


@job
def subtract_two_columns(random):
    budget, spent = some_money(random), some_money(random)
    return str(budget), str(spent), budget - spent


@job
def quantity_times_price(random):
    count, price = random.randint(2, 30), some_money(random)
    return random.choice(GOODS), str(count), str(price), count * price


@job
def share_in_percent(random):
    total = random.randint(20, 400)
    done = random.randint(1, total)
    return str(done), str(total), f"{(Decimal(100 * done) / total).quantize(1, ROUND_HALF_UP)}%"


@job
def days_between_two_dates(random):
    start, days = some_day(random), random.randint(1, 500)
    return start.isoformat(), (start + timedelta(days)).isoformat(), days


@job
def nights_of_a_stay(random):
    start, nights = some_day(random), random.randint(2, 40)
    end = start + timedelta(nights)
    return f"{start:%d %b %Y} - {end:%d %b %Y}", f"{nights} nights"


@job
def tags_in_both_columns(random):
    pool = random.sample(TAGS, 7)
    ours, theirs = random.sample(pool, 5), random.sample(pool, 4)
    return ", ".join(ours), ", ".join(theirs), ", ".join(tag for tag in ours if tag in theirs)

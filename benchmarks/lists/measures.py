"""Each benchmark learns through `cdlang.learn`, as a user would, and asks rows it has not seen."""

import json
import time
from random import Random
from statistics import median
from typing import NamedTuple

import cdlang
from benchmarks.lists import own_functions, text_jobs
from benchmarks.lists.own_functions import as_text

TIMEOUT = 5
LONG_ROWS = 8
TIMED_LENGTHS = 1000, 10_000
NOISE_ROWS, NOISE_SEEDS = 8, 5
NOISE = {
    "a digit": lambda random, xs: [random.randint(0, 9)],
    "an item": lambda random, xs: [random.choice(xs)],
    "a list": lambda random, xs: random.choices(range(10), k=random.randint(0, 4)),
    "some of the items": lambda random, xs: [x for x in xs if random.random() < 0.5],
    "the items shuffled": lambda random, xs: random.sample(xs, len(xs)),
}


class Trial(NamedTuple):
    model: cdlang.Model
    seconds: float
    solved: bool


def attempt(examples, others):
    started = time.perf_counter()
    model = cdlang.learn(examples, timeout=TIMEOUT)
    seconds = time.perf_counter() - started
    return Trial(model, seconds, all(model.ask(cells) == answer for cells, answer in others))


def warm_up():
    """So that no trial pays for the imports."""
    attempt(*own_functions.rows("less the smallest"))


def summarise(title, trials, name_misses=True):
    seconds = [trial.seconds for trial in trials.values() if trial.solved]
    slowest = max(trial.seconds for trial in trials.values())
    print(
        f"{title}: {len(seconds)} of {len(trials)} solved ({len(seconds) / len(trials):.0%}), "
        f"in a median of {median(seconds or [0]):.3f} s; the slowest learn took {slowest:.1f} s"
    )
    if name_misses and (missed := [name for name, trial in trials.items() if not trial.solved]):
        print("  missed:", ", ".join(missed))


def published_functions(data):
    """Joshua Rule's list functions. Every third was set aside, and only its total is shown."""
    trials = {}
    for line in (data / "list-functions" / "odd.jsonl").read_text().splitlines():
        task = json.loads(line)
        rows = ([tuple(map(as_text, pair)) for pair in task[part]] for part in ("train", "test"))
        trials[task["id"]] = attempt(*rows)
    aside = list(trials)[2::3]
    summarise("tuned on", {name: trials[name] for name in trials if name not in aside})
    summarise("set aside", {name: trials[name] for name in aside}, name_misses=False)
    summarise("all", trials, name_misses=False)


def long_lists():
    """Rules from lists of up to 10 items, asked about lists of 50 to 100, and timed on longer."""
    trials = {name: attempt(*own_functions.rows(name)) for name in own_functions.FUNCTIONS}
    summarise("short lists", trials)
    wrong, growth = [], {}
    for name, trial in trials.items():
        random = Random(name)
        rows = [map(as_text, own_functions.row(name, random, 50, 100)) for _ in range(LONG_ROWS)]
        if trial.solved and any(trial.model.ask(question) != answer for question, answer in rows):
            wrong.append(name)
        elif trial.solved and name != "all beginnings":  # its answer itself is quadratic
            short, long = (seconds_to_answer(trial.model, name, size) for size in TIMED_LENGTHS)
            growth[name] = long / short
    solved = sum(trial.solved for trial in trials.values())
    print(f"ten times as long: {solved - len(wrong)} of those {solved} are right")
    print("  wrong:", ", ".join(wrong))
    worst = max(growth, key=growth.get)
    print(
        "from {:,} items to {:,}, ".format(*TIMED_LENGTHS)
        + f"an answer takes a median of {median(growth.values()):.1f} times as long, "
        + f"and at most {growth[worst]:.1f} ({worst})"
    )


def seconds_to_answer(model, name, length):
    question = as_text(Random(0).choices(range(own_functions.FUNCTIONS[name][1] + 1), k=length))
    times = []
    for _ in range(3):
        started = time.process_time()
        model.ask(question)
        times.append(time.process_time() - started)
    return min(times)


def jobs_on_text():
    summarise("jobs", {name: attempt(*text_jobs.rows(name)) for name in text_jobs.JOBS})


def random_answers():
    """A model of random answers should be facts, and so have no answer to a new question."""
    for kind, make in NOISE.items():
        answering = 0
        for seed in range(NOISE_SEEDS):
            random = Random(f"{kind} {seed}")
            lists = [random.choices(range(10), k=random.randint(4, 9)) for _ in range(40)]
            rows = {as_text(xs): as_text(make(random, xs)) for xs in lists[:NOISE_ROWS]}
            model = cdlang.learn(rows, timeout=TIMEOUT)
            answering += any(model.ask(as_text(xs)) is not None for xs in lists[NOISE_ROWS:])
        print(f"{kind}: {answering} of {NOISE_SEEDS} models answer a new question")

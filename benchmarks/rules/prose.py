"""Microsoft's PROSE text tasks. Every third is set aside: the learner was not tuned on those."""

import json
import time
from statistics import mean, median, quantiles

import cdlang

MOST_EXAMPLES = 5


def question_of(cells):
    return cells if isinstance(cells, str) else tuple(cells)


def warm_up():
    cdlang.learn([("3 1 2", "1 2 3"), ("1 May 2020", "x")])


class Scores:
    def __init__(self, unlabelled):
        self.unlabelled = unlabelled
        self.tasks, self.examples, self.lines, self.seconds = 0, [], [], []
        self.right, self.wrong = [], []

    def learn(self, given, rows):
        others = [question for question, _ in rows] if self.unlabelled else []
        started = time.perf_counter()
        model = cdlang.learn(given, unlabelled=others)
        self.seconds.append(time.perf_counter() - started)
        return model

    def by_correction(self, rows):
        """The first row, then the first that is not right, and so on. One is always left unseen."""
        self.tasks += 1
        given = rows[:1]
        while len(given) <= min(MOST_EXAMPLES, len(rows) - 1):
            model = self.learn(given, rows)
            missed = next((row for row in rows if model.ask(row[0]) != row[1]), None)
            if missed is None:
                self.examples.append(len(given))
                self.lines.append(len(model.source.splitlines()))
                return
            given = [*given, missed]

    def from_three(self, rows):
        if others := rows[3:]:
            model = self.learn(rows[:3], rows)
            answers = [(model.ask(question), answer) for question, answer in others]
            self.right.append(mean(found == wanted for found, wanted in answers))
            self.wrong.append(mean(found not in (wanted, None) for found, wanted in answers))

    def __str__(self):
        solved, slow = len(self.examples), quantiles(self.seconds, n=20)[-1]
        return (
            f"solved {solved} of {self.tasks} ({solved / self.tasks:.1%})"
            f" from {mean(self.examples):.2f} examples, median {median(self.lines):g} lines;"
            f" from three rows {mean(self.right):.1%} right, {mean(self.wrong):.1%} wrong;"
            f" a learn: median {median(self.seconds) * 1000:.1f} ms, 95% {slow * 1000:.0f} ms"
        )


def measure(data):
    lines = (data / "prose" / "half.jsonl").read_text("utf-8").splitlines()
    tasks = [[(question_of(q), a) for q, a in json.loads(line)["rows"]] for line in lines]
    runs = [("all", tasks, True), ("set aside", tasks[2::3], True)]
    for label, chosen, unlabelled in [*runs, ("all, with no unlabelled rows", tasks, False)]:
        scores = Scores(unlabelled)
        for rows in chosen:
            scores.by_correction(rows)
            scores.from_three(rows)
        print(f"{label}: {scores}", flush=True)

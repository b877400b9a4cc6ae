"""Small jobs, each with rows that must be right, and rows that must be right or unanswered."""

import json

import cdlang
from benchmarks.rules.prose import question_of


def passes(job, unlabelled):
    rows = [(question_of(q), a, kind) for kind in ("right", "right_or_none") for q, a in job[kind]]
    model = cdlang.learn(
        [(question_of(question), answer) for question, answer in job["examples"]],
        unlabelled=[question for question, _, _ in rows if unlabelled],
    )
    return all(
        model.ask(question) in (answer, answer if kind == "right" else None)
        for question, answer, kind in rows
    )


def measure(data):
    lines = (data / "reports" / "rules.jsonl").read_text("utf-8").splitlines()
    jobs = [json.loads(line) for line in lines]
    for unlabelled in (False, True):
        failed = [job["id"] for job in jobs if not passes(job, unlabelled)]
        which = "with" if unlabelled else "without"
        print(f"{which} unlabelled rows: {len(jobs) - len(failed)} of {len(jobs)}", *failed)

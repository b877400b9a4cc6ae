"""Real formats, and the standard languages of grammar inference, from nothing but examples."""

import importlib.util
import json
import random
import re
import string
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cdlang
from benchmarks.validity import later_formats

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data" / "formats"
STANDARD = ("json", "lisp", "while", "xml")
STANDARD_BUDGET, BUDGET = 20_000, 50_000
EDITS, SAMPLES = 2_000, 500
LONGEST_FOR_LARK, STRINGS_FOR_LARK = 300, 200
"""Lark's parser takes cubic time on an ambiguous grammar."""


@dataclass(frozen=True)
class Language:
    is_valid: Callable[[str], bool]
    train: list[str]
    test: list[str]


def language(name):
    if name in later_formats.LANGUAGES:
        return Language(*later_formats.LANGUAGES[name])
    spec = importlib.util.spec_from_file_location("format_checkers", FOLDER / "checkers.py")
    checkers = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(checkers)
    strings = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    return Language(getattr(checkers, name + "_" * (name == "while")), **strings)


def measure(name, seed):
    chosen = language(name)
    began = time.perf_counter()
    budget = STANDARD_BUDGET if name in STANDARD else BUDGET
    network = cdlang.train(chosen.is_valid, examples=chosen.train, budget=budget, seed=seed)
    seconds = time.perf_counter() - began
    readings = [network.prefix(text) for text in chosen.test]
    invalid = [text for text in edits(chosen, random.Random(seed)) if not chosen.is_valid(text)]
    near_misses = [network.prefix(text) for text in invalid]
    raw = network.sample(SAMPLES, verify=False, seed=seed)
    figures = {
        "valid strings accepted": share(reading.accepted for reading in readings),
        "valid strings painted dead": share(r.dead_at is not None for r in readings),
        "invalid one-character edits rejected": share(not r.accepted for r in near_misses),
        "the same, painted dead": share(r.dead_at is not None for r in near_misses),
        "raw samples valid": share(map(chosen.is_valid, raw)),
        "calls": network.training.calls,
        "seconds": seconds,
    }
    if name == "sql":
        keywords = set(re.findall(r"\b[A-Z]{2,}\b", " ".join(chosen.train)))
        words = [re.findall(r"\w+", text) for text in network.sample(SAMPLES, seed=seed)]
        sequences = {tuple(word for word in each if word in keywords) for each in words}
        figures["sequences of keywords in 500 samples"] = len(sequences)
    if name in STANDARD and hasattr(network, "export"):
        figures |= grammar_figures(network.export("lark"), chosen, random.Random(seed))
    return figures


def edits(chosen, draw):
    characters = sorted(set("".join(chosen.train)))
    for text in draw.choices(chosen.test, k=EDITS):
        at, character = draw.randrange(len(text)), draw.choice(characters)
        put, taken = draw.choice([(character, 0), (character, 1), ("", 1)])
        yield text[:at] + put + text[at + taken :]


def grammar_figures(text, chosen, draw):
    """By Lark's own parser, and by drawing from the rules as Lark has read them."""
    import lark

    parser = lark.Lark(text)

    def parses(test):
        try:
            parser.parse(test)
        except lark.LarkError:
            return False
        return True

    tests = [test for test in chosen.test if len(test) <= LONGEST_FOR_LARK][:STRINGS_FOR_LARK]
    drawn = [drawn_from(parser, draw) for _ in range(SAMPLES)]
    return {
        "exported grammar: recall": share(map(parses, tests)),
        "exported grammar: precision": share(map(chosen.is_valid, drawn)),
        "exported grammar: lines": len(
            [line for line in text.splitlines() if line[:2] not in "//"]
        ),
    }


def drawn_from(parser, draw):
    """Every alternative is as likely as any other. A string that grows too long is dropped."""
    patterns = {terminal.name: terminal.pattern for terminal in parser.terminals}
    while True:
        pending, text = ["start"], ""
        while pending and len(pending) + len(text) < LONGEST_FOR_LARK:
            name = pending.pop()
            if name in patterns:
                text += spelling(patterns[name], draw)
            else:
                rule = draw.choice([rule for rule in parser.rules if rule.origin.name == name])
                pending += [symbol.name for symbol in reversed(rule.expansion)]
        if not pending:
            return text


def spelling(pattern, draw):
    """The exported terminals of these languages are rows of characters and sets, some repeated."""
    if pattern.type == "str":
        return pattern.value
    text = ""
    for step, repeat in re.findall(r"(\[.*?]|\\.|.)([*+]?)", pattern.value):
        fitting = [character for character in string.printable if re.fullmatch(step, character)]
        count = draw.randint(repeat == "+", 4) if repeat else 1
        text += "".join(draw.choices(fitting, k=count))
    return text


def share(flags):
    flags = list(map(bool, flags))
    return sum(flags) / len(flags)

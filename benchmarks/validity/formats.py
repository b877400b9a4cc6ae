"""Formats beside arithmetic and molecules: 20 examples and 100,000 calls each."""

import datetime
import ipaddress
import json
import random
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from xml.etree import ElementTree

from benchmarks.validity.arithmetic import raw_samples, unseen
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.functions import Predicate
from cdlang.validity.metrics import share_accepted, share_rejected
from cdlang.validity.settings import TrainSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.training import new_network, train

EXAMPLES = 20
BUDGET = 100_000
TEST_SIZE = 2_000


@dataclass(frozen=True)
class Format:
    symbols: str
    lengths: range
    is_valid: Callable[[str], bool]
    write: Callable[[random.Random], str]

    def texts(self, count, draw):
        found = {}
        while len(found) < count:
            if len(text := self.write(draw)) in self.lengths:
                found[text] = None
        return list(found)

    def edit(self, text, draw):
        at, symbol = draw.randrange(len(text)), draw.choice(self.symbols)
        before = text[:at]
        return draw.choice(
            [before + symbol + text[at + 1 :], before + symbol + text[at:], before + text[at + 1 :]]
        )

    def measure(self, seed):
        draw, alphabet = random.Random(seed), Alphabet(self.symbols)
        texts = self.texts(EXAMPLES + TEST_SIZE, draw)
        examples, valid = list(map(Sourced, texts[:EXAMPLES])), texts[EXAMPLES:]
        network = new_network(Predicate(self.is_valid), alphabet, self.lengths, examples, seed=seed)
        spell = train(network, TrainSettings(BUDGET), examples)
        edits = [self.edit(text, draw) for text in valid * 2]
        invalid = [text for text in edits if len(text) in self.lengths and not self.is_valid(text)]
        valid, invalid = (unseen(network, [*map(alphabet.encode, s)]) for s in (valid, invalid))
        validity, entropy = raw_samples(network, self.is_valid)
        return {
            "coverage": share_accepted(network.model, valid),
            "invalid one-symbol edits rejected": share_rejected(network.model, invalid),
            "raw samples valid": validity,
            "their entropy, nats": entropy,
            "seconds": spell.seconds,
        }


def parsed_by(parse, refusal=ValueError):
    def is_valid(text):
        try:
            with warnings.catch_warnings(action="ignore"):
                parse(text)
        except refusal:
            return False
        return True

    return is_valid


def json_value(draw, depth=0):
    def word():
        return "".join(draw.choices("abcdeknrst", k=draw.randint(1, 4)))

    if depth == 0 or (depth < 3 and draw.random() < 0.35):
        items = [json_value(draw, depth + 1) for _ in range(draw.choice([0, 1, 1, 2, 2, 3]))]
        return items if draw.random() < 0.5 else {word(): item for item in items}
    numbers = [draw.randint(-20, 300), round(draw.uniform(-9, 99), 1)]
    return draw.choice([*numbers, word(), word(), draw.choice([True, False, None])])


def write_json(draw):
    return json.dumps(json_value(draw), separators=draw.choice([(",", ":"), (", ", ": ")]))


def is_date(text):
    try:
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text) and datetime.date.fromisoformat(text))
    except ValueError:
        return False


def write_date(draw):
    return (datetime.date(1900, 1, 1) + datetime.timedelta(draw.randrange(73_000))).isoformat()


def is_balanced(text):
    while (shorter := re.sub(r"\(\)|\[]|\{}", "", text)) != text:
        text = shorter
    return not text


def write_brackets(draw):
    """A random walk in depth, so that some strings are flat and some ten deep."""
    text, closers, unopened = "", [], draw.randint(1, 15)
    while unopened or closers:
        if unopened and (not closers or draw.random() < 0.5):
            opener, closer = draw.choice(["()", "[]", "{}"])
            text, unopened = text + opener, unopened - 1
            closers.append(closer)
        else:
            text += closers.pop()
    return text


def write_address(draw):
    address = ".".join(str(draw.randrange(draw.choice([10, 256, 256]))) for _ in range(4))
    return address + draw.choice(["", f"/{draw.randint(0, 32)}"])


def write_pattern(draw, depth=0):
    def atom():
        if depth < 2 and draw.random() < 0.2:
            return f"({draw.choice(['', '', '?:'])}{write_pattern(draw, depth + 1)})"
        return draw.choice([*"abcdw012.", r"\d", r"\w", r"\.", "[a-d]", "[^ab]", "[0-2w]"])

    def branch():
        repeats = ["", "", "", "", "*", "+", "?", "*?", "{2}", "{1,2}"]
        return "".join(atom() + draw.choice(repeats) for _ in range(draw.randint(1, 3)))

    return "|".join(branch() for _ in range(draw.choice([1, 1, 2])))


def write_element(draw, depth=0):
    def word():
        return "".join(draw.choices("abeimp12", k=draw.randint(1, 3)))

    name = draw.choice(["a", "b", "i", "p", "em"])
    start = name + draw.choice(["", "", f' {draw.choice("ei")}="{word()}"'])
    if draw.random() < 0.2:
        return f"<{start}/>"
    children = (
        write_element(draw, depth + 1) if depth < 2 and draw.random() < 0.5 else word()
        for _ in range(draw.randint(0, 2))
    )
    return f"<{start}>{''.join(children)}</{name}>"


FORMATS = {
    "json": Format(
        '{}[]":,.- 0123456789abcdefklnrstu', range(1, 41), parsed_by(json.loads), write_json
    ),
    "dates": Format("0123456789-", range(8, 13), is_date, write_date),
    "brackets": Format("()[]{}", range(2, 31), is_balanced, write_brackets),
    "addresses": Format(
        "0123456789./", range(7, 19), parsed_by(ipaddress.IPv4Interface), write_address
    ),
    "patterns": Format(
        r"abcdw012.\[]^-()?:*+{},|",
        range(1, 31),
        parsed_by(re.compile, (re.error, OverflowError)),
        write_pattern,
    ),
    "xml": Format(
        '<>/=" abeimp12',
        range(4, 41),
        parsed_by(ElementTree.fromstring, ElementTree.ParseError),
        write_element,
    ),
}

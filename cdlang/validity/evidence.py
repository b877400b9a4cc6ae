"""What lies behind a dead symbol: whether training has evidence against it, and what else fits."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from cdlang.support.text import quoted
from cdlang.validity.alphabet import Coded
from cdlang.validity.cursor import NEAR_THE_LIMIT, Cursor
from cdlang.validity.model import Model
from cdlang.validity.reading import Outside
from cdlang.validity.settings import DEAD
from cdlang.validity.structure.grammar import OPENERS, QUOTES, Grammar, as_set, members
from cdlang.validity.structure.recognizer import Recognizer
from cdlang.validity.structure.tokens import Token, is_word

WORD = re.compile(r"\w+")
LAST_WORD = re.compile(r"(\w+)\s*$")
LONGEST_WORD = 100
SHORTEST_MISSPELT = 3
"""A shorter word is one letter away from too many others to be called a misspelling."""


def is_untried(cursors: Sequence[Cursor], text: str) -> bool:
    """Whether training has no evidence against the symbol after the last cursor."""
    recognizer = cursors[0].model.recognizer
    if recognizer is None or not recognizer.grammar.open_vocabulary:
        return False
    verdicts = _new_words(recognizer, cursors, text)
    return False not in verdicts and (True in verdicts or _is_new_phrase(recognizer, cursors, text))


def _is_new_phrase(recognizer: Recognizer, cursors: Sequence[Cursor], text: str) -> bool:
    """Whether the grammar refused a token that can follow the one before it in other places.

    A large grammar is likely to lack some phrases, but not to be wrong about brackets.
    """
    grammar, at = recognizer.grammar, len(cursors) - 1
    parses, index = cursors[at].parses, cursors[at].model.space.alphabet.index
    if (
        grammar.merged_precision is None
        or parses is None
        or parses[0].allowed >> index[text[at]] & 1
    ):
        return False
    earlier = WORD.findall(text, max(0, at - LONGEST_WORD), at)
    if any(_is_new(grammar, word, unfinished=False) is False for word in earlier):
        return False  # a misspelt keyword explains it better
    start = _word_start(text, at)
    before = cursors[len(text[:start].rstrip(grammar.blanks))].parses
    steps = {thread.steps for thread in (() if before is None else before[0].threads)}
    left = as_set([token for each in steps for token in members(recognizer.steps.finished(each))])
    word = WORD.match(text, start)
    marks = [
        n
        for n, t in grammar.tokens.items()
        if t.family == "mark" and text.startswith(t.name, start)
    ]
    right = grammar.matching(word[0]) if word else as_set(marks)
    return _is_nested(text[: at + 1], grammar.brackets) and recognizer.adjacency.allows(left, right)


def _is_nested(text: str, brackets: Sequence[str]) -> bool:
    """Whether the last character, if it is a closer, has its opener."""
    closers, awaited = {pair[0]: pair[1] for pair in brackets if pair[0] != pair[1]}, [""]
    for character in text[:-1]:
        if character in closers:
            awaited.append(closers[character])
        elif character == awaited[-1]:
            awaited.pop()
    return text[-1] not in closers.values() or text[-1] == awaited[-1]


def _new_words(recognizer: Recognizer, cursors: Sequence[Cursor], text: str) -> list[bool | None]:
    """`_is_new` for the word that died, and for the one before it, where a keyword could stand.

    Training tries misspellings of the keywords that it knows, but it cannot try every word. So
    where keywords are likely to be missing, a new word is doubtful, and so is what follows one.
    """
    at = len(cursors) - 1
    start = _word_start(text, at)
    words = [start] if is_word(text[at]) else []
    before = LAST_WORD.search(text, max(0, start - LONGEST_WORD), start)
    if before and (is_word(text[at]) or text[at] in OPENERS + QUOTES or before.end(1) == at):
        words.append(before.start())
    keywords = recognizer.grammar.family("keyword")
    verdicts = []
    for begin in words:
        word = WORD.match(text, begin)
        if word and _expected_tokens(cursors[begin]) & keywords:
            verdicts.append(_is_new(recognizer.grammar, word[0], word.end() == len(text)))
    return verdicts


def _is_new(grammar: Grammar, word: str, unfinished: bool) -> bool | None:
    """False for a misspelt keyword, and None for a word that is known."""
    keywords = [token for token in grammar.tokens.values() if token.family == "keyword"]
    is_known = any(token.pattern.fullmatch(word) for token in keywords) or any(
        text == word for derivation in grammar.derivations for _, _, text in derivation
    )
    if is_known or not word[0].isalpha():
        return None
    if unfinished:
        return True
    names = (token.name.lower() for token in keywords if len(token.name) >= SHORTEST_MISSPELT)
    if len(word) >= SHORTEST_MISSPELT and any(
        _one_slip_apart(word.lower(), name) for name in names
    ):
        return False
    return len(word) > 1 or None


def _one_slip_apart(first: str, second: str) -> bool:
    """A letter more, less or different, or two letters swapped."""
    same = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    if same is None:
        return abs(len(first) - len(second)) <= 1
    a, b = first[same:], second[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b


def expected_at(cursors: Sequence[Cursor], text: str) -> tuple[str, ...]:
    """What could stand after the last cursor: whole tokens where they are known, else symbols."""
    viable = cursors[-1].viable()[0]
    symbols = cursors[-1].model.space.alphabet.symbols
    if correction := _correction(cursors, text):
        return correction
    names = _token_names(cursors, text)
    names = names or _ranges([symbols[n] for n in np.flatnonzero(viable[:-1] >= 0.5)])
    return (*dict.fromkeys(names), *["the end"] * bool(viable[-1] >= 0.5))


def _correction(cursors: Sequence[Cursor], text: str) -> tuple[str, ...]:
    """A misspelt keyword may pass for a name, so that the text dies only after it."""
    at, recognizer = len(cursors) - 1, cursors[-1].model.recognizer
    if recognizer is None or at >= len(text):
        return ()
    start = _word_start(text, at)
    before = LAST_WORD.search(text, max(0, start - LONGEST_WORD), start)
    if not before or _is_new(recognizer.grammar, before[1], unfinished=False) is not False:
        return ()
    tokens = [
        recognizer.grammar.tokens[n] for n in members(_expected_tokens(cursors[before.start()]))
    ]
    names = [
        t.name
        for t in tokens
        if t.family == "keyword" and _one_slip_apart(before[1].lower(), t.name.lower())
    ]
    return tuple(f"{quoted(name)} in place of {quoted(before[1])}" for name in names)


def _token_names(cursors: Sequence[Cursor], text: str) -> list[str]:
    """The keywords that the word so far begins, or else what could stand in the word's place."""
    at, model = len(cursors) - 1, cursors[-1].model
    if model.recognizer is None or at >= model.space.longest:
        return []
    start = _word_start(text, at)
    typed = text[start:at].lower()
    tokens = [model.recognizer.grammar.tokens[n] for n in members(_expected_tokens(cursors[start]))]
    begun = [t.name for t in tokens if t.is_literal and t.name.lower()[:-1].startswith(typed)]
    if typed and begun:
        return list(map(quoted, begun))
    index, viable = model.space.alphabet.index, cursors[start].viable()[0]
    tokens = [t for t in tokens if any(viable[index[c]] >= DEAD for c in t.first_characters)]
    if any(text[start] in t.first_characters for t in tokens if t.family == "number"):
        return []  # a number was right, but not this one
    return list(map(_name, sorted(tokens, key=lambda token: token.is_literal)))


def outside_only(
    model: Model, coded: Coded, has_unknown: bool, dead_at: int | None
) -> Outside | None:
    """The limit that a text breaks, if nothing else is known to be wrong with it."""
    space = model.space
    if has_unknown:
        return "alphabet" if dead_at is None else None
    if len(coded) in space.lengths or not model.knows_viable:
        return None
    if model.recognizer and not model.recognizer.derives(coded):
        return None
    if len(coded) < space.shortest:
        return "too short" if model.recognizer and dead_at is None else None
    return "too long" if (dead_at or 0) >= space.longest - NEAR_THE_LIMIT else None


def _word_start(text: str, at: int) -> int:
    while at and is_word(text[at]) and is_word(text[at - 1]):
        at -= 1
    return at


def _expected_tokens(cursor: Cursor) -> int:
    recognizer, tokens = cursor.model.recognizer, 0
    if recognizer and cursor.parses is not None:
        for column in map(recognizer.between_tokens, cursor.parses[0].threads):
            tokens |= recognizer.expected(column) if column else 0
    return tokens


def _name(token: Token) -> str:
    if token.is_literal:
        return quoted(token.name)
    if token.family != "text":
        return f"a {token.family}"
    if token.ends_line:
        return quoted(WORD.split(token.specimen)[0])
    return "a quotation" if token.specimen[-1] in QUOTES else "text"


def _ranges(symbols: Sequence[str]) -> list[str]:
    """Runs of letters or digits are written as `"a" to "z"`."""
    codes = [ord(s) if len(s) == 1 and s.isalnum() else -2 * n - 2 for n, s in enumerate(symbols)]
    written = []
    for _, numbered in groupby(enumerate(symbols), lambda pair: codes[pair[0]] - pair[0]):
        run = [quoted(symbol) for _, symbol in numbered]
        written += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return written

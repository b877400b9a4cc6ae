"""Texts that are a cell with something replaced, removed or kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from cdlang.learning.rules.terms import Rows, Step, Term, applied, fold, step
from cdlang.learning.rules.text.copies import Source
from cdlang.learning.rules.text.edges import CASES, Seed, tokens
from cdlang.models.rules.marks import occurrences
from cdlang.models.rules.operators import pieces
from cdlang.models.rules.operators import text as operators

REPLACED_KINDS = ("{space}", "{other}", "{punctuation}", "{digits}", "{digit}", "{letters}")
REMOVED_KINDS = ("{tag}", "{brackets}", " {brackets}", "{brackets} ")
KEPT_KINDS = ("{digits}", "{letters}", "{capital}", "{alphanumerics}")
LONGEST_REPLACEMENT = 12
MOST_EDITS = 6
BEAM = 2


def edited_sources(seed: Seed, cell: Term) -> list[Source]:
    """The cell after one edit that the answer shows a sign of."""
    text = cell.values[seed.row]
    by_value: dict[str, list[Term]] = defaultdict(list)
    for edit in edits(text, seed.answer, seed.rows):
        value = applied(edit, [text])[0]
        if value and value != text:
            by_value[value].append(cell.followed_by(edit))
    return [Source(seed, terms, edited=True) for terms in by_value.values()]


def edits(text: str, answer: str, rows: Rows) -> Iterator[Step]:
    yield from (step(operators.keep, kind) for kind in KEPT_KINDS)
    yield step(operators.squeeze)
    if not text.isascii():
        yield from (step(operators.unaccented), step(operators.plain_forms))
        yield step(operators.remove_mark, "{symbols}")
    if "%" in text:
        yield step(operators.url_decoded)
    folded = fold(answer)
    if "<" in text or "(" in text or "[" in text:
        yield from (step(operators.remove_mark, kind) for kind in REMOVED_KINDS)
    marks = [*re.findall(r"[\W_]", text), *re.findall(r"\W{2,3}", text), *REPLACED_KINDS]
    marks += [letter for letter in text if letter.isalpha() and not letter.isascii()][:8]
    kept = set(tokens(folded))
    words = [x for x in tokens(text)[:100] if x.isalpha() and x != text and fold(x) not in kept]
    words = [word for word in words if rows.real > 1 and rows.recurs(word)]
    for mark in dict.fromkeys(marks + words):
        for by in dict.fromkeys(_replacements(text, mark, answer, folded)):
            if by:
                yield step(operators.replace_word if mark in words else operators.replace, mark, by)
            else:
                yield step(operators.remove_mark, mark)
    for word in words:  # with the space beside it
        yield from (step(operators.remove_mark, x) for x in (f" {word}", f"{word} ") if x in text)


def _replacements(text: str, mark: str, answer: str, folded: str) -> Iterator[str]:
    """What stands in the answer between the neighbours of the mark."""
    spans = occurrences(text, mark)
    for start, end in dict.fromkeys(spans[:2] + spans[-1:]):
        before, after = tokens(text[max(0, start - 20) : start]), tokens(text[end : end + 20])
        if len(mark) == 1 and mark.isalpha():
            before, after = list(text[:start]), list(text[end:])
        is_word = len(mark) > 1 and text[start:end].isalnum()
        reach = 2 if is_word else 1  # right beside a word there is only a space to go by
        left, right = fold("".join(before[-reach:])), fold("".join(after[:reach]))
        if (at := folded.find(left)) < 0 or not (left or right):
            continue
        at += len(left)
        stop = folded.find(right, at) if right else len(answer)
        by = answer[at:stop]
        if stop < 0 or len(by) > LONGEST_REPLACEMENT or fold(by) == fold(text[start:end]):
            continue
        if set(filter(str.isalnum, tokens(fold(by)))).isdisjoint(tokens(fold(text))):
            yield by


def rewritings(rows: Rows, cell: Term) -> Iterator[Term]:
    """Series of edits that turn the cell into the answers: a beam search on their distance."""
    wanted = [_pairs(answer) for answer in rows.answers]

    def distances(term: Term) -> list[int]:
        found = (_pairs(value or "") for value in term.values)
        return [(a - b).total() + (b - a).total() for a, b in zip(found, wanted, strict=False)]

    beam = [(distances(cell), cell)]
    for _ in range(MOST_EDITS):
        nearer = []
        for before, term in beam:
            row = max(range(len(before)), key=before.__getitem__)
            text = term.values[row] or ""
            tried = (*edits(text, rows.answers[row], rows), *CASES[:3], step(pieces.trim))
            for edited in map(term.followed_by, tried):
                if sum(after := distances(edited)) < sum(before):
                    nearer.append((after, edited))
        nearer.sort(key=lambda each: (sum(each[0]), each[1].cost))
        yield from (term for after, term in nearer if 2 * after.count(0) > len(after))
        beam = [each for each in nearer[:BEAM] if any(each[0])]


def _pairs(text: str) -> Counter[tuple[str, str]]:
    return Counter(zip(f"\0{text}", f"{text}\0", strict=True))

"""Operators that take a piece of a text. Positions count from 1, and from -1 at the end."""

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.marks import finder, gaps, locate, nth, occurrences
from cdlang.models.rules.values import Undefined

# Each piece is cut by slicing or `split`, so that a trace can follow its place in the question.


@operator(cost=8)
def word(text: str, n: int) -> str:
    """The nth word. Words are parted by space."""
    return nth(text.split(), n, "word")


@operator(cost=8)
def line(text: str, n: int) -> str:
    """The nth line."""
    start, end = nth(line_spans(text), n, "line")
    return text[start:end]


@operator(cost=8)
def part(text: str, mark: str, n: int) -> str:
    """The nth of the parts that the mark separates. Without the mark, the text is one part."""
    start, end = nth(gaps(text, mark), n, "part")
    return text[start:end]


@operator(cost=6)
def find(text: str, mark: str, n: int = 1) -> str:
    """The nth occurrence of the mark, as in `find("{digits}", -1)`."""
    start, end = locate(text, mark, n)
    return text[start:end]


@operator(cost=6)
def before(text: str, mark: str, n: int = 1) -> str:
    """All that precedes the nth occurrence of the mark."""
    return text[: locate(text, mark, n)[0]]


@operator(cost=6)
def after(text: str, mark: str, n: int = 1) -> str:
    """All that follows the nth occurrence of the mark."""
    return text[locate(text, mark, n)[1] :]


@operator(cost=9)
def through(text: str, mark: str, n: int = 1) -> str:
    """From the start to the nth occurrence of the mark, which is included."""
    return text[: locate(text, mark, n)[1]]


@operator(cost=9)
def starting(text: str, mark: str, n: int = 1) -> str:
    """From the nth occurrence of the mark, which is included, to the end."""
    return text[locate(text, mark, n)[0] :]


@operator(cost=8)
def between(text: str, mark: str, closing: str) -> str:
    """What stands between the first occurrence of the mark and the next closing mark."""
    return before(after(text, mark), closing)


@operator(cost=14)
def chars(text: str, start: int, end: int) -> str:
    """The characters from one position to another, both included."""
    left = start - 1 if start > 0 else len(text) + start
    right = end if end > 0 else len(text) + end + 1
    if start % 1 or end % 1 or not (start and end and 0 <= left < right <= len(text)):
        raise Undefined(f"there are no characters from {start} to {end}")
    return text[int(left) : int(right)]


@operator("first", cost=8)
def first_chars(text: str, count: int) -> str:
    """The first so many characters."""
    return text[:count] if 0 < count <= len(text) else chars(text, 1, max(count, 0))


@operator("last", cost=11)
def last_chars(text: str, count: int) -> str:
    """The last so many characters."""
    return chars(text, -max(count, 0), -1)


@operator(cost=12)
def truncate(text: str, count: int) -> str:
    """The first so many characters, or all if there are fewer."""
    return text if len(text) <= count else first_chars(text, count)


@operator(cost=5)
def trim(text: str) -> str:
    """Without the space at its ends."""
    return text[len(text) - len(text.lstrip()) : len(text.rstrip())]


@operator(cost=12)
def trim_start(text: str, mark: str) -> str:
    """Without the mark at its start, however often it stands there."""
    start = 0
    while match := finder(text, mark).match(text, start):
        start = match.end()
    return text[start:]


@operator(cost=12)
def trim_end(text: str, mark: str) -> str:
    """Without the mark at its end, however often it stands there."""
    end = len(text)
    for left, right in reversed(occurrences(text, mark)):
        if right != end:
            break
        end = left
    return text[:end]


@operator(cost=8)
def words(text: str) -> tuple[str, ...]:
    """All the words, as a list."""
    return tuple(text.split())


@operator(cost=8)
def lines(text: str) -> tuple[str, ...]:
    """All the lines, as a list."""
    return tuple([text[start:end] for start, end in line_spans(text)])


@operator(cost=12)
def characters(text: str) -> tuple[str, ...]:
    """All the characters, as a list."""
    return tuple(text)


@operator(cost=12)
def groups_of(text: str, count: int) -> tuple[str, ...]:
    """The text cut after every so many characters, as a list. The last may be shorter."""
    if count < 1:
        raise Undefined("a group has at least one character")
    return tuple([text[start : start + count] for start in range(0, len(text), count)])


@operator(cost=6)
def split(text: str, mark: str) -> tuple[str, ...]:
    """The parts that the mark separates, as a list. An empty text has none."""
    return tuple([text[start:end] for start, end in gaps(text, mark)]) if text else ()


@operator(cost=7)
def find_all(text: str, mark: str) -> tuple[str, ...]:
    """All the occurrences of the mark, as a list."""
    return tuple([text[start:end] for start, end in occurrences(text, mark)])


def line_spans(text: str) -> list[tuple[int, int]]:
    spans = gaps(text, "\n")
    if spans[-1][0] == len(text):
        spans.pop()
    return [(start, end - text.endswith("\r", start, end)) for start, end in spans]

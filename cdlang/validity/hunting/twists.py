"""The ways of making a valid string unusual: the cases that authors of parsers tend to forget."""

from collections.abc import Callable, Hashable
from random import Random
from typing import NamedTuple

from cdlang.validity.hunting.specimen import NAME, NUMBER, QUOTATION, Span, Specimen

EDGE_NUMBERS = ("0", "-1", "00", "1", "256", "65536", str(2**31), str(2**64), "9" * 400, "0.5")
ODD_CHARACTERS = " \t\n\\\"'%$#{}<>&/.,:;-_=*é"
MANY = (2, 2, 3, 8, 40)
"""How often a phrase is repeated or nested."""


class Twisted(NamedTuple):
    text: str
    idea: Hashable
    """What was done, and in what surroundings. An idea is seldom tried twice."""


Twist = Callable[[Specimen, Specimen, Random], Twisted | None]
"""Takes a specimen, and another from which it may borrow."""


def drop(host: Specimen, donor: Specimen, draw: Random) -> Twisted:
    span = _phrase(host, draw)
    return Twisted(host.replaced(span, ""), host.around(span))


def empty(host: Specimen, donor: Specimen, draw: Random) -> Twisted | None:
    """Leaves nothing between a pair of brackets."""
    if not host.groups:
        return None
    start, stop = span = draw.choice(host.groups)
    return Twisted(
        host.replaced((start + 1, stop - 1), ""), (host.around(span)[0], host.kinds[start])
    )


def repeat(host: Specimen, donor: Specimen, draw: Random) -> Twisted:
    span, times = _phrase(host, draw), draw.choice(MANY)
    return Twisted(host.replaced(span, host.spelled(span) * times), (host.outline(span), times > 3))


def nest(host: Specimen, donor: Specimen, draw: Random) -> Twisted | None:
    """Puts a phrase in the place of one of its parts, again and again."""
    outer = draw.choice(host.groups) if host.groups and draw.random() < 0.7 else _phrase(host, draw)
    if outer[0] and host.tokens[outer[0] - 1].isalnum():
        outer = outer[0] - 1, outer[1]  # a call goes with its name
    parts = [span for span in host.phrases if outer[0] < span[0] and span[1] < outer[1]]
    if not parts:
        return None
    inner, times = draw.choice(parts), draw.choice(MANY)
    opening, closing = host.spelled((outer[0], inner[0])), host.spelled((inner[1], outer[1]))
    text = host.replaced(outer, opening * times + host.spelled(inner) + closing * times)
    return Twisted(text, (host.kinds[outer[0]], host.around(inner), times))


def borrow(host: Specimen, donor: Specimen, draw: Random) -> Twisted | None:
    """Swaps a phrase for one that starts or stands as it does."""
    span = _phrase(host, draw)
    before, after = host.around(span)
    for _ in range(8):
        other = _phrase(donor, draw)
        if before == donor.around(other)[0] or donor.kinds[other[0]] == host.kinds[span[0]]:
            idea = before, donor.outline(other), after
            return Twisted(host.replaced(span, donor.spelled(other)), idea)
    return None


def add(host: Specimen, donor: Specimen, draw: Random) -> Twisted | None:
    """Inserts a phrase where it has a neighbour that it had before."""
    other = _phrase(donor, draw)
    before, after = donor.around(other)
    places = [(at, at) for at in range(len(host.tokens) + 1)]
    for place in draw.sample(places, min(8, len(places))):
        around = host.around(place)
        if around[0] == before or around[1] == after:
            idea = around, donor.outline(other), host.marks
            return Twisted(host.replaced(place, donor.spelled(other)), idea)
    return None


def extreme(host: Specimen, donor: Specimen, draw: Random) -> Twisted | None:
    """Makes a number, a name or a quotation as small, as large or as odd as can be."""
    at = draw.randrange(len(host.tokens))
    token, kind = host.tokens[at], host.kinds[at]
    if kind == NUMBER:
        text = idea = draw.choice(EDGE_NUMBERS)
    elif kind in (NAME, QUOTATION):
        quote = token[0] if kind == QUOTATION else ""
        inside, odd = token.strip(quote), draw.choice(ODD_CHARACTERS)
        forms = {"": "", "short": "a", "long": "a" * 300, "upper": inside.upper()}
        idea, text = draw.choice([*forms.items(), (odd, odd + inside), (f"a{odd}", inside + odd)])
        text = quote + text + quote
    else:
        return None
    return Twisted(host.replaced((at, at + 1), text), (host.around((at, at + 1)), kind, idea))


def echo(host: Specimen, donor: Specimen, draw: Random) -> Twisted | None:
    """Makes two names, numbers or quotations the same."""
    at = draw.randrange(len(host.tokens))
    if host.kinds[at] not in (NAME, NUMBER, QUOTATION):
        return None
    other = draw.choice([i for i, kind in enumerate(host.kinds) if kind == host.kinds[at]])
    idea = frozenset(host.around((i, i + 1)) for i in (at, other))
    return Twisted(host.replaced((at, at + 1), host.tokens[other]), idea)


def _phrase(specimen: Specimen, draw: Random) -> Span:
    """Short ones are likelier."""
    return min(draw.choices(specimen.phrases, k=2), key=lambda span: span[1] - span[0])


TWISTS: tuple[Twist, ...] = (drop, empty, repeat, nest, borrow, add, extreme, echo)

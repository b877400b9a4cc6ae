"""A mark says where to look in a text: as literal text, as kinds such as `{digits}`, or both."""

import re
import unicodedata
from functools import cache, lru_cache

from cdlang.models.rules.values import Undefined

KINDS = {
    "digit": (r"\d", "one digit"),
    "digits": (r"\d++", "a run of digits; `{4 digits}` is a run of exactly four"),
    "number": (r"\d++(?:[.,]\d++)*+", "digits, with any points or commas between them"),
    "letter": (r"[<L>][<M>]*+", "one letter, with its accents"),
    "letters": (r"[<L>][<L><M>]*+", "a run of letters"),
    "capital": (r"[<U>][<M>]*+", "one capital letter"),
    "capitals": (r"[<U>][<U><M>]*+", "a run of capital letters"),
    "lowercase": (r"[<l>][<l><M>]*+", "a run of small letters"),
    "capitalised": (r"[<U>][<l><M>]++", "a capital, and the small letters after it"),
    "hump": (r"[<U>]?[<l>][<l><M>\d]*+|[<U>]+(?![<l>])\d*+|\d++", "a word of `camelCase`"),
    "name": (r"[<L>][<L><M>]*+(?:['\u2019-][<L><M>]++)*+", "letters, with inner `-` and `'`"),
    "alphanumerics": (r"[<L>\d][<L><M>\d]*+", "a run of letters and digits"),
    "punctuation": (r"[^<L><M>\d\s]++", "a run of all but letters, digits and space"),
    "symbols": (r"[<S>][<S><M>\u200d]*+", "a run of emoji and other symbols"),
    "other": (r"[^<L><M>\d]++", "a run of all but letters and digits"),
    "email": (r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++", "an email address"),
    "url": (r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]]", "a web address, without a sign after it"),
    "brackets": (r"\([^()]*+\)|\[[^\[\]]*+\]", "round or square brackets, with what they hold"),
    "tag": (r"<[^<>]++>", "a tag of HTML or XML"),
    "space": (r"\s++", "a run of spaces, tabs and line breaks"),
    "word": (r"\S+", "a run of all but space"),
}
"""Each kind's regular expression, and its help."""
KIND = re.compile(r"\{(" + "|".join(KINDS) + r"|[1-9]\d? digits)\}")
CATEGORIES = {"<L>": "L", "<U>": "Lu", "<l>": "Ll", "<M>": "M", "<S>": "So"}


@cache
def character_class(category: str, bits: int) -> str:
    """The characters of a Unicode category, of those that fit in so many bits."""
    inside = "".join(
        "1" if unicodedata.category(chr(code)).startswith(category) else "0"
        for code in range(min(1 << bits, 0x40000))
    )
    runs = re.finditer("1+", inside)
    return "".join(f"{chr(run.start())}-{chr(run.end() - 1)}" for run in runs) or "\u0300"


@lru_cache(maxsize=4096)
def compiled_mark(mark: str, bits: int) -> re.Pattern[str]:
    parts = KIND.split(mark)
    for index, part in enumerate(parts):
        if index % 2 == 0:
            parts[index] = re.escape(part)
        elif part in KINDS:
            spelled = re.sub(
                "<[LUlMS]>", lambda x: character_class(CATEGORIES[x[0]], bits), KINDS[part][0]
            )
            parts[index] = f"(?:{spelled})"
        else:
            parts[index] = rf"(?<!\d)\d{{{part.split()[0]}}}(?!\d)"
    # A match that began inside a word would only repeat one that failed, in quadratic time.
    return re.compile((r"(?<!\S)" if mark.startswith("{word}") else "") + "".join(parts))


def is_literal(mark: str) -> bool:
    """Whether it surely holds no kind. The methods of `str` find such a mark sooner than `re`."""
    return mark != "" and "{" not in mark


def finder(text: str, mark: str) -> re.Pattern[str]:
    """`re` has no Unicode categories. They are spelled out, only as far as the text needs."""
    if not mark:
        raise Undefined("a mark cannot be empty")
    return compiled_mark(mark, 7 if text.isascii() else ord(max(text)).bit_length())


def occurrences(text: str, mark: str) -> list[tuple[int, int]]:
    return [match.span() for match in finder(text, mark).finditer(text)]


def locate(text: str, mark: str, n: int) -> tuple[int, int]:
    """Where the nth occurrence starts and ends."""
    if is_literal(mark) and (n == 1 or (n == -1 and len(mark) == 1)):  # longer ones may overlap
        if (start := text.find(mark) if n == 1 else text.rfind(mark)) >= 0:
            return start, start + len(mark)
    elif n == 1 and (match := finder(text, mark).search(text)):
        return match.span()
    found = occurrences(text, mark)
    if not found:
        raise Undefined(f'there is no "{mark}"')
    return nth(found, n, f'occurrence of "{mark}"')


def nth[T](found: list[T], n: int, what: str) -> T:
    if n == 0:
        raise Undefined("positions count from 1, and from -1 at the end")
    if n % 1 or abs(n) > len(found):
        raise Undefined(f"there is no {what} at position {n}")
    return found[int(n) - (n > 0)]


def gaps(text: str, mark: str) -> list[tuple[int, int]]:
    """Where the text between the occurrences of a mark stands."""
    if is_literal(mark):
        start, spans = 0, []
        for piece in str.split(text, mark):
            spans.append((start, end := start + len(piece)))
            start = end + len(mark)
        return spans
    edges = [0, *(edge for span in occurrences(text, mark) for edge in span), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))

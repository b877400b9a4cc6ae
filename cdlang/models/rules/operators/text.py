"""Operators that change a text, or tell something about it."""

import re
import unicodedata
from urllib.parse import unquote

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.marks import finder, occurrences
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.values import Lookup, Undefined, bounded


@operator("+", cost=8)
def concatenate(first: str, second: str) -> str:
    """One text, and then the other."""
    bounded(len(first) + len(second))
    return first + second


@operator(cost=7)
def lower(text: str) -> str:
    """In small letters."""
    return text.lower()


@operator(cost=7)
def upper(text: str) -> str:
    """In capitals."""
    return text.upper()


@operator(cost=8)
def title(text: str) -> str:
    """With a capital at the start of each run of letters, as in `O'Dell-Lee`."""
    return finder(text, "{letters}").sub(lambda run: run[0].capitalize(), text)


@operator(cost=11)
def capitalise_words(text: str) -> str:
    """With a capital only at the start of each word, as in `Don't Re-enter`."""
    return finder(text, "{word}").sub(lambda run: run[0].capitalize(), text)


@operator(cost=10)
def capitalise(text: str) -> str:
    """With a capital at the start, and small letters after it."""
    return text.capitalize()


@operator(cost=13)
def upper_first(text: str) -> str:
    """With a capital at the start, and the rest as it is."""
    return text[:1].upper() + text[1:]


@operator(cost=13)
def lower_first(text: str) -> str:
    """With a small letter at the start, and the rest as it is."""
    return text[:1].lower() + text[1:]


@operator(cost=12)
def unaccented(text: str) -> str:
    """Without the accents of Latin, Greek and Cyrillic letters."""
    apart = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", apart))


@operator(cost=14)
def plain_forms(text: str) -> str:
    """With ordinary characters for full-width ones, ligatures and the like (Unicode's NFKC)."""
    return unicodedata.normalize("NFKC", text)


@operator(cost=14)
def url_decoded(text: str) -> str:
    """With each `%20` and the like turned back into its character."""
    try:
        return unquote(text, errors="strict")
    except UnicodeError:
        raise Undefined("what is encoded is not UTF-8") from None


@operator(cost=10)
def squeeze(text: str) -> str:
    """With one space between words, and none at the ends."""
    return " ".join(text.split())


@operator(cost=10)
def replace(text: str, mark: str, by: str) -> str:
    """With other text in the place of each occurrence of the mark."""
    parts = finder(text, mark).split(text)
    bounded(len(by) * (len(parts) - 1))
    return by.join(parts)


@operator(cost=9)
def replace_word(text: str, word: str, by: str) -> str:
    """With other text in the place of a word, wherever it is not part of a longer one."""
    bounded(len(by) * text.count(word))
    return finder(text, "{alphanumerics}").sub(lambda run: by if run[0] == word else run[0], text)


@operator("remove", cost=10)
def remove_mark(text: str, mark: str) -> str:
    """Without any occurrence of the mark."""
    return finder(text, mark).sub("", text)


@operator(cost=8)
def keep(text: str, mark: str) -> str:
    """Only the occurrences of the mark, of which there must be one, as in `keep("{digits}")`."""
    if kept := "".join(finder(text, mark).findall(text)):
        return kept
    raise Undefined(f'there is no "{mark}"')


@operator(cost=8)
def layout(text: str, mask: str) -> str:
    """The mask, with one character in the place of each `#`. The counts must be the same."""
    if len(text) != mask.count("#"):
        raise Undefined(f"{len(text)} characters do not fill {mask.count('#')} places")
    return mask.replace("%", "%%").replace("#", "%s") % tuple(text)


@operator(cost=12)
def pad_start(text: str, width: int, fill: str) -> str:
    """Filled up to a width, by a character repeated before it."""
    return padding(text, width, fill) + text


@operator(cost=15)
def pad_end(text: str, width: int, fill: str) -> str:
    """Filled up to a width, by a character repeated after it."""
    return text + padding(text, width, fill)


@operator(cost=14)
def lookup(text: str, table: Lookup) -> str:
    """What the table holds for the text, as in `lookup({"m": "metre", "s": "second"})`."""
    if text not in table:
        raise Undefined("the table does not hold it")
    return table[text]


@operator("length", cost=10)
def text_length(text: str) -> int:
    """How many characters it has."""
    return len(text)


@operator("count", cost=10)
def count_mark(text: str, mark: str) -> int:
    """How often the mark occurs."""
    return len(occurrences(text, mark))


@operator("contains", cost=6)
def contains_mark(text: str, mark: str) -> bool:
    """Whether the mark occurs."""
    return bool(finder(text, mark).search(text))


@operator(cost=7)
def starts_with(text: str, mark: str) -> bool:
    """Whether the mark stands at the start."""
    return bool(finder(text, mark).match(text))


@operator(cost=7)
def ends_with(text: str, mark: str) -> bool:
    """Whether the mark stands at the end."""
    return text.endswith(mark) or any(end == len(text) for _, end in occurrences(text, mark))


@operator(cost=8)
def like(text: str, *shapes: str) -> bool:
    """Whether it has one of these shapes, as in `like("Aa Aa", "(###) 9")`."""
    return shape(text) in shapes or shape(text, exact=True) in shapes


def padding(text: str, width: int, fill: str) -> str:
    if len(fill) != 1:
        raise Undefined("padding is one character")
    bounded(width)
    return fill * (width - len(text))

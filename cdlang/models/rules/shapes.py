"""The shape of a text: what is left when its letters and digits are only told apart by kind."""

import re
import unicodedata
from functools import lru_cache


class KindOfCharacter(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] == "L":
            kind = "A" if category in ("Lu", "Lt") else "a"
        elif category[0] == "M":
            kind = ""
        elif character == "#":
            kind = "\\#"
        else:
            kind = "#" if category == "Nd" else " " if character in "\t\u00a0" else character
        self[code] = kind
        return kind


KIND_OF_CHARACTER = KindOfCharacter()


def shape(text: str, exact: bool = False) -> str:
    """`Ida Moss 1984` has the shape `Aa Aa 9`, and the exact shape `Aa Aa ####`."""
    return without_repeats(text.translate(KIND_OF_CHARACTER), exact)


@lru_cache(maxsize=1 << 14)
def without_repeats(kinds: str, exact: bool) -> str:
    kinds = re.sub(r"(?<=([Aa ]))\1+", "", kinds)
    return kinds if exact else re.sub(r"(?<!\\)#+", "9", kinds)

"""Operators that read, round and write numbers. They are decimal, so 0.1 is exact."""

import re
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from functools import lru_cache

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.arithmetic import (
    EXACT,
    absolute,
    add,
    in_decimals,
    multiply,
    subtract,
)
from cdlang.models.rules.values import Number, Undefined

MOST_DIGITS = 200
CURRENCY = "$\u00a2-\u00a5\u20a0-\u20c0"
MAGNITUDES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6}
MAGNITUDES |= {"b": 9, "bn": 9, "billion": 9, "t": 12, "trillion": 12}
DOUBTFUL_SIGN = re.compile(r"[-\u2212\u2013(]\W*[\d.,]++\W*|\W*[\d.,]++ ?-")
PLAIN_AMOUNT = re.compile(
    rf"[{CURRENCY}]?((?:\d{{1,30}}|[1-9]\d?\d?(?:,\d{{3}}){{1,9}})(?:\.\d{{1,30}})?)"
)
NUMBER_PATTERN = re.compile(
    r"(?:#(?P<group>[^#0?])##)?(?P<blanks>\?*)(?P<zeros>0+|#)"
    r"(?:(?P<point>[.,])(?P<fixed>0*)(?P<optional>#*|\?*|\*))?"
)


@lru_cache
def written_number(point: str) -> re.Pattern[str]:
    """Numbers as people write them. A hyphen after a letter or a digit is no minus sign.

    An exponent needs a sign or a fraction, so that the code `S01E04` is no ten thousand.
    """
    if point not in (".", ","):
        raise Undefined('the decimal mark is "." or ","')
    group = "[" + ",."[point == ","] + "'\u2019\u00a0\u202f]"
    return re.compile(
        rf"(?:(?<!\w)(?P<minus>[-\u2212])(?:[{CURRENCY}] ?)?)?"
        rf"(?P<whole>(?<!\d{group})[1-9]\d{{0,2}}(?:{group}\d{{3}})++(?!{group}?\d)"
        rf"|\d+|(?<!\w)(?=[{point}]\d))"
        rf"(?:[{point}](?P<fraction>\d+))?"
        r"(?:[eE](?P<exponent>[-+]\d\d?\b|(?(fraction)\d\d?\b|(?<=^\de)\d\d?$)))?"
    )


def value_of(match: re.Match[str]) -> Number:
    minus, whole, fraction, exponent = match.groups("")
    if len(whole) + len(fraction) > MOST_DIGITS:
        raise Undefined(f"the number has over {MOST_DIGITS} digits")
    digits = "-" * bool(minus) + (whole if whole.isdecimal() else re.sub(r"\D", "", whole))
    return Decimal(f"{digits}.{fraction}e{exponent or 0}") if fraction or exponent else int(digits)


@operator(cost=8)
def number(text: str, point: str = ".") -> Number:
    """The one number in a text, as in `-$1,234.50`. `number(",")` reads a decimal comma."""
    if point == "." and (plain := PLAIN_AMOUNT.fullmatch(text)):  # most cells, four times as fast
        digits = plain[1].replace(",", "")
        return Decimal(digits) if "." in digits else int(digits)
    found = list(written_number(point).finditer(text))
    if len(found) > 1:  # thousands may be parted by spaces
        text = re.sub(r"(?<=\d) (?=\d{3}\b)", "\u00a0", text)
        found = list(written_number(point).finditer(text))
    if len(found) != 1:
        raise Undefined("there are several numbers" if found else "there is no number")
    value, bare = value_of(found[0]), text.strip()
    if bare[0] == "(" and bare[-1] == ")" and re.search(f"[{CURRENCY}]", bare):
        return subtract(0, absolute(value))  # as accountants write it
    if value > 0 and DOUBTFUL_SIGN.fullmatch(bare):
        raise Undefined("it is unclear whether the number is negative")
    return value


@operator(cost=10)
def long_number(text: str, point: str = ".") -> Number:
    """The one number in a text, multiplied out if K, M, B, T or their words follow it."""
    value = number(text, point)
    suffix = re.search(r"\d ?([^\W\d]+)[^\d]*$", text)
    if suffix and suffix[1].lower() not in MAGNITUDES:
        raise Undefined(f'"{suffix[1]}" is not K, M, B or T')
    return multiply(value, 10 ** MAGNITUDES[suffix[1].lower()]) if suffix else value


@operator(cost=8)
def numbers(text: str) -> tuple[Number, ...]:
    """All the numbers in a text. If it holds only digits and commas, each comma parts two."""
    if re.fullmatch(r"\[?[-\d,]*+\]?", text):
        text = text.replace(",", " ")
    return tuple(map(value_of, written_number(".").finditer(text)))


def to_step(value: Number, step: Number, rounding: str) -> Number:
    if step <= 0:
        raise Undefined("a step is above 0")
    return multiply(
        int(Decimal(in_decimals(EXACT.divide, value, step)).to_integral(rounding)), step
    )


@operator("round", cost=10)
def round_number(value: Number, step: Number = 1) -> Number:
    """The nearest multiple of the step. A half goes away from zero."""
    return to_step(value, step, ROUND_HALF_UP)


@operator("round_down", cost=13)
def round_number_down(value: Number, step: Number = 1) -> Number:
    """The greatest multiple of the step that is not above it."""
    return to_step(value, step, ROUND_FLOOR)


@operator("round_up", cost=14)
def round_number_up(value: Number, step: Number = 1) -> Number:
    """The least multiple of the step that is not below it."""
    return to_step(value, step, ROUND_CEILING)


@operator(cost=16)
def significant(value: Number, figures: int) -> Number:
    """Rounded to so many figures from its first: 4,725 to two figures is 4,700."""
    if not 0 < figures <= MOST_DIGITS:
        raise Undefined(f"the figures are from 1 to {MOST_DIGITS}")
    return round_number(value, last_place(figures - 1 - Decimal(value).adjusted()))


@operator("range", cost=4)
def number_range(value: Number, step: Number, origin: Number = 0) -> tuple[Number, ...]:
    """The two ends of the step that holds it, counting from the origin: 84 lies in 80 to 90."""
    low = add(round_number_down(subtract(value, origin), step), origin)
    return low, add(low, step)


@operator("short_by", cost=3)
def number_range_short_by(ends: tuple[Number, ...], less: Number) -> tuple[Number, ...]:
    """A range that ends sooner: `range(10).short_by(1)` gives 80 to 89."""
    return (*ends[:-1], *(subtract(end, less) for end in ends[-1:]))


@operator("text", cost=6)
def plain_number(value: Number) -> str:
    """In plain digits, with no zeros at the end of a fraction."""
    if isinstance(value, int) and value.bit_length() < 64:
        return str(value)
    return format(EXACT.normalize(value), "f") if value else "0"


@operator("format", cost=3)
def format_number(value: Number, pattern: str) -> str:
    """Written by a pattern such as `"#,##0.00"`, `"000"` or `"#.##0,0#"`, and rounded to fit it."""
    group, blanks, zeros, point, fixed, optional = parts_of_pattern(pattern)
    if optional != "*":
        value = in_decimals(EXACT.quantize, value, last_place(len(fixed + optional)))
    whole, _, fraction = format(EXACT.abs(value), "f").partition(".")
    whole = whole.lstrip("0").zfill(zeros.count("0"))
    if group:
        for cut in range(len(whole) - 3, 0, -3):
            whole = whole[:cut] + group + whole[cut:]
    fraction = fraction.rstrip("0").ljust(len(fixed), "0")
    fraction = fraction.ljust(len(fixed) + optional.count("?"))
    whole = ("-" * (value < 0) + whole).rjust(len(blanks + zeros) if blanks else 0)
    return (whole + point + fraction if fraction else whole) or "0"


@lru_cache
def last_place(places: int) -> Decimal:
    return Decimal((0, (1,), -places))


@lru_cache(maxsize=256)
def parts_of_pattern(pattern: str) -> tuple[str, ...]:
    if match := NUMBER_PATTERN.fullmatch(pattern):
        return match.groups("")
    raise Undefined(f'"{pattern}" is not a pattern for numbers, as "#,##0.00" is')


@operator(cost=12)
def abbreviate(value: Number, pattern: str) -> str:
    """Written in thousands (K), millions (M), billions (B) or trillions (T), by a pattern."""
    for power, letter in enumerate(("", "K", "M", "B", "T")):
        written = format_number(EXACT.scaleb(value, -3 * power), pattern)
        if absolute(number(written, parts_of_pattern(pattern)[3] or ".")) < 1000 or letter == "T":
            break
    return written + letter


@operator(cost=12)
def ordinal(value: Number) -> str:
    """As in `1st`, `12th` and `22nd`."""
    digits = plain_number(value)
    if not digits.isdecimal():
        raise Undefined("only a whole number from 0 has an ordinal")
    endings = {} if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}
    return digits + endings.get(digits[-1], "th")

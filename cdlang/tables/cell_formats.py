"""The text that a spreadsheet shows for a cell: 7 under the format `000` is `007`.

The formats are those of ECMA-376, part 1, 18.8.31, as English versions of Excel show them.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache

MONTHS = "January February March April May June July August September October November December"
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
BUILT_IN = {
    "mm-dd-yy": "m/d/yyyy",  # these two follow the reader's region
    "m/d/yy h:mm": "m/d/yyyy h:mm",
    r'_("$"* #,##0.00_)_("$"* \(#,##0.00\)_("$"* "-"??_)_(@_)': '$#,##0.00;$(#,##0.00);$"-"',
}
"""Formats that a workbook names only by number, where openpyxl's spelling is not what is shown."""
GENERAL_DIGITS = 10
DAY_ZERO = datetime(1899, 12, 30)

TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE
)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[0-9.]+)\]")
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
PLACEHOLDERS = ("0", "#", "?")
ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)

Tokens = tuple[str, ...]


class UnknownFormat(ValueError):
    """What the sheet shows cannot be told."""


def shown(value: object, format: str) -> str:
    sections = _sections(format)
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), sections)
    if isinstance(value, date | time | timedelta):
        return _moment(value, sections[0])
    tokens = sections[-1] if "@" in sections[-1] else ("@",)
    return "".join(str(value) if token == "@" else _literal(token) for token in tokens)


@cache
def _sections(format: str) -> tuple[Tokens, ...]:
    """For positive numbers, negative ones, zero and text, as far as it has them."""
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(BUILT_IN.get(format, format)):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _literal(token: str) -> str:
    """Colours, conditions and the spaces that align a column are not text."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in '"\\':
        return token[1:-1] if token[0] == '"' else token[1]
    return "" if token[0] in "[_*" else token


def _number(value: Decimal, sections: tuple[Tokens, ...]) -> str:
    tokens, signed = _section_for(value, [x for x in sections if "@" not in x] or [("General",)])
    size = abs(value) * 100 ** tokens.count("%")
    if any(token.lower() == "general" for token in tokens):
        text = "".join(_general(size) if x.lower() == "general" else _literal(x) for x in tokens)
    elif "/" in tokens and "?" in tokens:
        text = _fraction(size, "".join(tokens))
    elif marks := [at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")]:
        text = _scientific(size, tokens, marks[0])
    else:
        text = _fixed(size, tokens)
    return "-" * (signed and value < 0 and bool(re.search("[1-9]", text))) + text.strip()


def _section_for(value: Decimal, sections: list[Tokens]) -> tuple[Tokens, bool]:
    """With whether a minus sign has to be added."""
    conditions = [CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition or COMPARISONS[condition[1]](value, Decimal(condition[2])):
                return tokens, not (condition and "<" in condition[1] and float(condition[2]) <= 0)
        raise UnknownFormat
    index = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[index], False) if index < len(sections) else (sections[0], True)


def _general(size: Decimal) -> str:
    """A whole number keeps all its digits, though a narrow column would hide some."""
    places = max(0, GENERAL_DIGITS - len(str(int(size))))
    if size and (size >= 10**21 or size.adjusted() < -places):
        return re.sub(r"\.?0*E", "E", f"{float(size):.5E}")
    return f"{_rounded(size, places).normalize(ROUNDING):f}"


def _rounded(size: Decimal, places: int) -> Decimal:
    return size.quantize(Decimal(1).scaleb(-places), context=ROUNDING)


def _fixed(size: Decimal, tokens: Tokens) -> str:
    digits_at = [at for at, token in enumerate(tokens) if token in PLACEHOLDERS]
    if not digits_at:
        return "".join(map(_literal, tokens))
    commas = [at for at, token in enumerate(tokens) if token == "," and at > digits_at[0]]
    size /= 1000 ** sum(at > digits_at[-1] for at in commas)
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = [x for x in digits_at if x < point], [x for x in digits_at if x > point]
    whole, _, fraction = f"{_rounded(size, len(after)):f}".partition(".")
    whole = whole.lstrip("0").rjust(sum(tokens[at] == "0" for at in before), "0")
    fraction = fraction.rstrip("0").ljust(sum(tokens[at] == "0" for at in after), "0")
    pieces = ["" if at in digits_at + commas else _literal(x) for at, x in enumerate(tokens)]
    if any(at < digits_at[-1] for at in commas):
        whole = re.sub(r"(?<=.)(?=(...)+$)", ",", whole)
    else:
        for at in reversed(before[1:]):
            whole, pieces[at] = whole[:-1], whole[-1:]
    first = before[0] if before else point
    pieces[first] = whole + pieces[first]
    for at, digit in zip(after, fraction, strict=False):
        pieces[at] = digit
    return "".join(pieces)


def _scientific(size: Decimal, tokens: Tokens, mark: int) -> str:
    whole, _, fraction = "".join(tokens[:mark]).partition(".")
    step = max(1, sum(map(whole.count, PLACEHOLDERS)))
    rounded = Context(len(fraction) + step, ROUND_HALF_UP).plus(size)
    exponent = rounded.adjusted() // step * step if size else 0
    sign = "-" if exponent < 0 else "+" * tokens[mark].endswith("+")
    power = _fixed(Decimal(abs(exponent)), tokens[mark + 1 :])
    return _fixed(size.scaleb(-exponent), tokens[:mark]) + tokens[mark][0] + sign + power


def _fraction(size: Decimal, format: str) -> str:
    match = re.fullmatch(r"(#\\? )?\?+/(\?+|[1-9][0-9]*)", format)
    if not match:
        raise UnknownFormat
    if "?" in match[2]:
        denominator = Fraction(size).limit_denominator(10 ** len(match[2]) - 1).denominator
    else:
        denominator = int(match[2])
    numerator = int(_rounded(size * denominator, 0))
    whole, numerator = divmod(numerator, denominator) if match[1] else (0, numerator)
    return f"{whole or ''} {numerator}/{denominator}" if numerator else str(whole)


def _moment(value: date | time | timedelta, tokens: Tokens) -> str:
    if isinstance(value, timedelta):
        moment = DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    places = codes.count("0")
    moment += timedelta(seconds=0.5 / 10**places)  # what follows only cuts digits off
    fields = _fields(moment, has_noon="am/pm" in codes or "a/p" in codes)
    if any(len(x) > 2 and x[0] in "md" for x in codes) and not _is_english("".join(codes)):
        raise UnknownFormat
    units = [(at, x.strip("[")[0]) for at, x in enumerate(codes) if x in fields and "/" not in x]
    pieces = [fields.get(code, _literal(token)) for code, token in zip(codes, tokens, strict=True)]
    for index, (at, _) in enumerate(units):  # `m` is the minute beside an hour or a second
        before, after = units[index - 1][1] * (index > 0), units[index + 1 : index + 2]
        if codes[at] in ("m", "mm") and (before == "h" or (after and after[0][1] == "s")):
            pieces[at] = f"{moment.minute:0{len(codes[at])}}"
    digits = iter(f"{moment.microsecond:06}".ljust(places, "0"))
    return "".join(next(digits) if x == "0" else y for x, y in zip(codes, pieces, strict=True))


def _is_english(format: str) -> bool:
    region = re.search(r"\[\$-([0-9a-z-]+)", format)
    return not region or bool(re.fullmatch(r".*09|f[48]00|en-.*|x-sys.*", region[1]))


def _fields(moment: datetime, has_noon: bool) -> dict[str, str]:
    month, weekday = MONTHS.split()[moment.month - 1], WEEKDAYS.split()[moment.weekday()]
    seconds, noon = (moment - DAY_ZERO) // timedelta(seconds=1), "AP"[moment.hour // 12]
    hour = (moment.hour % 12 or 12) if has_noon else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    return {
        **{code * n: f"{number:0{n}}" for code, number in numbers.items() for n in (1, 2)},
        **{f"[{code * n}]": f"{number:0{n}}" for code, number in elapsed.items() for n in (1, 2)},
        **{"y" * n: f"{moment.year:04}"[2 * (n < 3) :] for n in (1, 2, 3, 4)},
        **{"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": weekday[:3], "dddd": weekday},
        **{"am/pm": f"{noon}M", "a/p": noon},
    }

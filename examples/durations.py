"""A parser of durations, for find_bugs.cd. It has a bug that none of its examples shows."""

import re

UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}


class DurationError(ValueError):
    pass


def seconds(text):
    """Reads "1h30m", a repetition such as "3 x 20s", or a share such as "1d / 4"."""
    found = re.fullmatch(r"(?:([0-9]{1,4}) x )?((?:[0-9]{1,6}[dhms])+)(?: / ([0-9]{1,4}))?", text)
    if not found:
        raise DurationError(f"{text!r} is not a duration")
    times, amounts, shares = found.groups("1")
    total = sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)(.)", amounts))
    return int(times) * total // int(shares)

"""The roundings, shifts and ranges of a moment that might lead to the times in an answer."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise, product

from cdlang.learning.rules.terms import Step, step
from cdlang.models.rules.operators import dates, lists

Steps = tuple[Step, ...]

MINUTE, HOUR, DAY = 60, 3600, 86400
ROUND_PERIODS = [x * MINUTE for x in (1, 5, 10, 15, 20, 30)] + [
    x * HOUR for x in (1, 2, 3, 4, 6, 12)
]
ROUNDINGS = (dates.round_date_down, dates.round_date, dates.round_date_up)
DAYS_LATER = (1, -1, 2, 3, 7, -7, 14, 30)
CLOCK = re.compile(r"(?<![\d:])(\d\d?)(?:[:.h]?(\d\d))?(?::(\d\d))?(?!\d) ?([ap]m)?")
MOST_CLOCKS = 6


def period(seconds: int) -> str:
    units = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
    size, unit = next(each for each in units if not seconds % each[0])
    return f"{seconds // size} {unit}{'s' * (abs(seconds) != size)}"


def changes_of_day() -> Iterator[Steps]:
    yield from ((step(dates.plus, period(days * DAY)),) for days in DAYS_LATER)
    for unit in ("1 week", "1 month", "1 quarter", "1 year"):
        yield from ((step(dates.plus, unit),), (step(dates.round_date_down, unit),))
        last_day = step(dates.date_range_short_by, "1 day"), step(lists.last_item)
        yield (step(dates.date_range, unit), *last_day)
    yield from ((step(dates.plus, f"{months} months"),) for months in (3, 6, 9))


class Clocks:
    """The times that an answer seems to hold, beside the moment of its question."""

    def __init__(self, answer: str, moment: datetime, has_hour: bool) -> None:
        self.now = (moment - moment.replace(hour=0, minute=0, second=0)) // timedelta(seconds=1)
        matches = list(CLOCK.finditer(answer.lower()))[-MOST_CLOCKS:]
        self.times = [_seconds(match, has_hour) for match in matches]

    def changes(self) -> Iterator[Steps]:
        """What gives one moment: a rounding, a shift, or one end of a range."""
        for size, rounding in product(ROUND_PERIODS, ROUNDINGS):
            yield (step(rounding, period(size)),)
        for time in {time for times in self.times for time in times}:
            now = self.now if time % MINUTE else self.now - self.now % MINUTE
            later = (time - now + DAY // 2) % DAY - DAY // 2
            if later and not later % (5 * MINUTE):
                yield (step(dates.plus, period(later)),)
        for steps in self.ranges():
            yield from ((*steps, step(end)) for end in (lists.first_item, lists.last_item))

    def ranges(self) -> list[Steps]:
        """Those whose ends are two times in a row, with the moment between them."""
        found = []
        for lows, highs in pairwise(self.times):
            for low, high, less in product(lows, highs, (0, MINUTE, 1, HOUR)):
                size = (high + less - low) % DAY
                is_round = size and not size % (5 * MINUTE if size > 5 * MINUTE else 5)
                holds_now = (self.now - low) % DAY < size <= DAY // 2
                if is_round and holds_now and (less != HOUR or not size % HOUR):
                    origin = [period(low % size)] if low % size else []
                    shorter = [step(dates.date_range_short_by, period(less))] if less else []
                    found.append((step(dates.date_range, period(size), *origin), *shorter))
        return list(dict.fromkeys(found))


def _seconds(match: re.Match[str], has_hour: bool) -> set[int]:
    """Since midnight. Without AM or PM it may be either, and `5:30` may be minutes and seconds."""
    first, second, third = (int(part or 0) for part in match.groups()[:3])
    if not has_hour:
        return {first * MINUTE + second}
    hours = (
        {first % 12 + 12 * (match[4] == "pm")} if match[4] else {first, first % 12, first % 12 + 12}
    )
    return {hour * HOUR + second * MINUTE + third for hour in hours if first <= 24 and second < 60}

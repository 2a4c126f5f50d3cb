"""A stretch of days, and the one to compare it with."""

import calendar
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from zoneinfo import ZoneInfo


class Unit(Enum):
    """What a period is compared by."""

    RECENT = auto()  # days that end today
    DAYS = auto()
    WEEK = auto()
    MONTH = auto()
    QUARTER = auto()
    YEAR = auto()


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date
    unit: Unit = Unit.DAYS

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def is_whole_month(self) -> bool:
        return self.first.day == 1 and self.last == month_end(self.first)

    @property
    def is_whole_year(self) -> bool:
        return (self.first, self.last) == (date(self.first.year, 1, 1), date(self.first.year, 12, 31))

    def bounds(self, zone: ZoneInfo) -> tuple[float, float]:
        return midnight(self.first, zone), midnight(self.last + timedelta(1), zone)

    def before(self) -> "Period":
        """The period to compare with. One that is still running is compared with as many days of the one before."""
        eve = self.first - timedelta(1)
        starts = {
            Unit.WEEK: eve - timedelta(6),
            Unit.MONTH: eve.replace(day=1),
            Unit.QUARTER: (eve - timedelta(70)).replace(day=1),
            Unit.YEAR: date(eve.year, 1, 1),
        }
        first = starts.get(self.unit, self.first - timedelta(self.days))
        is_whole_quarter = self.unit is Unit.QUARTER and self.days >= 90 and self.last == month_end(self.last)
        is_whole = self.is_whole_year or is_whole_quarter or (self.is_whole_month and self.unit is Unit.MONTH)
        return Period(first, eve if is_whole else min(eve, first + timedelta(self.days - 1)))


def midnight(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def recent(days: int, today: date) -> Period:
    return Period(today - timedelta(days - 1), today, Unit.RECENT)


def month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])

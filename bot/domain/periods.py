"""A stretch of days, as people say it."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from zoneinfo import ZoneInfo

from bot.domain.numerals import with_digits

_EARLIEST, _LATEST = date(1990, 1, 1), date(2200, 1, 1)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_DAY = r"(?:(\d{4})[-/.年] ?)?(\d{1,2})[-/.月] ?(\d{1,2})[日号]?|(\d{4})(\d\d)(\d\d)"
_TO = r"(?: ?(?:到|至|~|–|—+|-+|to) ?| )"


class Unit(Enum):
    """What a period is compared by."""

    RECENT = auto()  # days that end today
    DAYS = auto()
    WEEK = auto()
    MONTH = auto()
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
        return self.first.day == 1 and self.last == _month_end(self.first)

    @property
    def is_whole_year(self) -> bool:
        return (self.first, self.last) == (date(self.first.year, 1, 1), date(self.first.year, 12, 31))

    def bounds(self, zone: ZoneInfo) -> tuple[float, float]:
        return midnight(self.first, zone), midnight(self.last + timedelta(1), zone)

    def before(self) -> "Period":
        """A week, month or year that is still running is compared with as many days of the one before."""
        eve = self.first - timedelta(1)
        starts = {Unit.WEEK: eve - timedelta(6), Unit.MONTH: eve.replace(day=1), Unit.YEAR: date(eve.year, 1, 1)}
        first = starts.get(self.unit, self.first - timedelta(self.days))
        is_whole = self.is_whole_year or (self.is_whole_month and self.unit is not Unit.YEAR)
        return Period(first, eve if is_whole else min(eve, first + timedelta(self.days - 1)))


def midnight(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def recent(days: int, today: date) -> Period:
    return Period(today - timedelta(days - 1), today, Unit.RECENT)


def read_period(words: str, today: date) -> Period | None:
    words = with_digits(words.lower()).removesuffix("的")
    for pattern, build in _FORMS:
        if found := re.fullmatch(pattern, words):
            with suppress(ValueError, OverflowError):  # 2月30日
                period = build(found, today)
                return period if _EARLIEST <= period.first <= period.last <= _LATEST else None
    return None


def _month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _until_today(first: date, last: date, unit: Unit, today: date) -> Period:
    return Period(first, today if first <= today < last else last, unit)


def _days_ago(days: int, today: date) -> Period:
    return Period(today - timedelta(days), today - timedelta(days))


def _weeks_ago(weeks: int, today: date) -> Period:
    monday = today - timedelta(today.weekday() + 7 * weeks)
    return _until_today(monday, monday + timedelta(6), Unit.WEEK, today)


def _month(year: int | None, month: int, today: date) -> Period:
    """With no year, the latest such month."""
    first = date(year or today.year - (month > today.month), month, 1)
    return _until_today(first, _month_end(first), Unit.MONTH, today)


def _months_ago(months: int, today: date) -> Period:
    year, month = divmod(today.year * 12 + today.month - 1 - months, 12)
    return _month(year, month + 1, today)


def _year(year: int, today: date) -> Period:
    return _until_today(date(year, 1, 1), date(year, 12, 31), Unit.YEAR, today)


def _day(parts: tuple[str | None, ...], latest: date) -> date:
    """With no year, the last such day up to `latest`."""
    *year, month, day = (int(part) for part in parts if part)
    return date(year[0] if year else latest.year - ((month, day) > (latest.month, latest.day)), month, day)


def _one_day(found: re.Match[str], today: date) -> Period:
    return Period(_day(found.groups(), today), _day(found.groups(), today))


def _two_days(found: re.Match[str], today: date) -> Period:
    starts, ends = found.groups()[:6], found.groups()[6:]
    last_has_year = ends[0] or ends[3]
    first = _day(starts, _day(ends, today) if last_has_year else today)
    last = _day(ends, first + timedelta(364))
    if last.year > first.year and last > today + timedelta(183):  # the two were given backwards
        last = _day(ends, today)
    return Period(min(first, last), max(first, last))


def _days_of_one_month(found: re.Match[str], today: date) -> Period:
    first = _day(found.groups()[:6], today)
    return Period(first, first.replace(day=int(found[7])))


def _months(found: re.Match[str], today: date) -> Period:
    first = _month(int(found[1]) if found[1] else None, int(found[2]), today).first
    return Period(first, _month(first.year + (int(found[3]) < first.month), int(found[3]), today).last)


def _english_month(found: re.Match[str], today: date) -> Period:
    month = [name[:3] for name in _MONTHS].index(found[1][:3]) + 1
    return _month(int(found[2]) if found[2] else None, month, today)


_LAST = "(?:最?近|过去|last |past )? ?"
_FORMS: tuple[tuple[str, Callable[[re.Match[str], date], Period]], ...] = (
    ("今天|今日|today", lambda _, today: _days_ago(0, today)),
    ("昨天|昨日|yesterday", lambda _, today: _days_ago(1, today)),
    ("前天", lambda _, today: _days_ago(2, today)),
    ("[本这]1?个?(?:周|星期|礼拜)|(?:this )?week", lambda _, today: _weeks_ago(0, today)),
    ("(上{1,2})1?个?(?:周|星期|礼拜)|last week", lambda found, today: _weeks_ago(len(found[1] or "上"), today)),
    ("[本这当]1?个?月|(?:this )?month", lambda _, today: _months_ago(0, today)),
    ("(上{1,2})1?个?月|last month", lambda found, today: _months_ago(len(found[1] or "上"), today)),
    ("今年|本年度?|(?:this )?year", lambda _, today: _year(today.year, today)),
    ("去年|last year", lambda _, today: _year(today.year - 1, today)),
    (r"(\d{4})年?", lambda found, today: _year(int(found[1]), today)),
    (_LAST + r"(\d{1,4}) ?(?:天|d|days?)内?", lambda found, today: recent(int(found[1]), today)),
    (r"(?:最?近|过去) ?(\d{1,4}) ?日", lambda found, today: recent(int(found[1]), today)),
    (_LAST + r"(\d{1,3}) ?(?:周|个?星期|w|weeks?)内?", lambda found, today: recent(7 * int(found[1]), today)),
    (_LAST + r"(\d{1,2}) ?(?:个月|m|months?)内?", lambda found, today: recent(30 * int(found[1]), today)),
    (r"(?:最?近|过去)(\d{1,2})月", lambda found, today: recent(30 * int(found[1]), today)),
    (_LAST + r"(\d{1,2}) ?(?:年|y|years?)内?", lambda found, today: recent(365 * int(found[1]), today)),
    (_LAST + "半(个?月|年)", lambda found, today: recent(180 if found[1] == "年" else 15, today)),
    (
        r"(今年|去年)(\d{1,2})月份?",
        lambda found, today: _month(today.year - (found[1] == "去年"), int(found[2]), today),
    ),
    (r"(\d{4})[-/.年] ?(\d{1,2})(?:月份?)?", lambda found, today: _month(int(found[1]), int(found[2]), today)),
    (r"(\d{1,2}) ?月份?", lambda found, today: _month(None, int(found[1]), today)),
    (rf"({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)})(?: (\d{{4}}))?", _english_month),
    (rf"(?:(\d{{4}})年)?(\d{{1,2}})月?{_TO}(\d{{1,2}})月份?", _months),
    (_DAY, _one_day),
    (rf"从?(?:{_DAY}){_TO}(?:{_DAY})", _two_days),
    (rf"从?(?:{_DAY}){_TO}(\d{{1,2}})[日号]", _days_of_one_month),
    (rf"从?(?:{_DAY})(?:以来|至今|到今天|起)", lambda found, today: Period(_day(found.groups(), today), today)),
)

"""Dates as shops, spreadsheets and people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import Enum
from functools import lru_cache
from zoneinfo import ZoneInfo

from bot.domain.numerals import with_digits

_YEARS = range(1995, 2100)  # outside these it is a placeholder, such as 1970-01-01, or no date at all
_EXCEL_EPOCH = date(1899, 12, 30)
_DAYS_AGO = {"刚刚": 0, "今天": 0, "今日": 0, "昨天": 1, "昨日": 1, "前天": 2}
_DAYS_IN = {"秒": 0, "分钟": 0, "小时": 0, "天": 1, "周": 7, "星期": 7, "月": 30, "年": 365}

_CLOCK = re.compile(
    r"(?P<part>上午|下午|中午|晚上|凌晨|早上)? ?"
    r"(?<!\d)(?P<hour>\d\d?)[:时点](?P<minute>\d\d?)(?:[:分](?P<second>\d\d?)(?:[.,]\d+)?)?[分秒]?"
    r" ?(?P<half>[AP]M|上午|下午)? ?(?:(?P<utc>Z\b|UTC|GMT)? ?(?P<offset>[+-]\d\d?(?::?\d\d)?)?)(?: ?\(?CST\)?)?",
    re.IGNORECASE,
)
# The quotes that keep Excel from reformatting a cell, and what pages print beside a date.
_AROUND = re.compile(r"""^(?:[='"`]+|(?:发布|发表|更新|评价|评论)(?:于|时间)?:? ?)|"$| ?(?:发布于|来自|IP属地|·).*""")
_WEEKDAY = re.compile(r"\(?(?:星期|周)[一二三四五六日天]\)?")
_NUMBERS = re.compile(r"(\d{1,4}) ?[-/.年月 ] ?(\d\d?) ?(?:[-/.月 ] ?(\d{1,4}) ?)?[日号.]?")
_YEAR_FIRST = re.compile(r"20\d\d[-/.年]")
_AGO = re.compile(rf"(\d{{1,3}}) ?个?({'|'.join(_DAYS_IN)})前")
_ENGLISH = re.compile(
    r"(?:[a-z]{3,9},? )?(?:\d\d?(?:st|nd|rd|th)?[- ])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"[a-z]*[-., \dstndrh]*"
    r"|today|yesterday|\d{1,3} [a-z]+ ago",
    re.IGNORECASE,
)

_CLOCK_IN_TEXT = r"(?:[ T]?(?:上午|下午|晚上)? ?\d\d?[:：]\d\d(?:[:：]\d\d)?)?"
# For finding dates among other words. A date without a year is as likely to be part of a review: "12月3日才到".
DATE_WITH_YEAR = rf"20\d\d[-/.年]\d\d?[-/.月]\d\d?[日号]?{_CLOCK_IN_TEXT}"
DATE_WITHOUT_YEAR = (
    rf"(?:\d\d?月\d\d?[日号]?|[01]\d[-/][0-3]\d|{'|'.join(_DAYS_AGO)}"
    rf"|\d{{1,3}} ?个?(?:{'|'.join(_DAYS_IN)})前){_CLOCK_IN_TEXT}"
)


class DateOrder(Enum):
    """Where the year, the month and the day stand in a date such as 03/12/24."""

    YEAR_FIRST = (0, 1, 2)
    MONTH_FIRST = (2, 0, 1)
    DAY_FIRST = (2, 1, 0)


class AmbiguousDate(Exception):
    def __init__(self, value: str) -> None:
        super().__init__()
        self.value = value


def read_date(value: str, zone: ZoneInfo, today: date, order: DateOrder = DateOrder.YEAR_FIRST) -> datetime | None:
    """The moment that a cell or a label names. `order` matters only where it can be read in several ways."""
    value = _plain(value)
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value):
        return _from_number(value, zone)
    day_part, clock = _split(value)
    days = _days(day_part, today)
    day = days.get(order) or next(iter(days.values()), None)
    if day is None:
        return None
    if clock is None:
        return datetime.combine(day, time(), zone)
    try:
        return _at_clock(day, clock, zone)
    except ValueError:
        return None


def date_order(values: Iterable[str], today: date) -> DateOrder:
    """The order in which a column's dates all make sense. Raises AmbiguousDate rather than guess."""
    possible = set(DateOrder)
    unsettled: dict[str, dict[DateOrder, date]] = {}
    for value in values:
        if _YEAR_FIRST.match(value):
            continue
        days = _days(_split(_plain(value))[0], today)
        possible = possible & days.keys() or possible
        if len(set(days.values())) > 1:
            unsettled[value] = days
    for value, days in unsettled.items():
        candidates = {days[order] for order in possible if order in days}
        # 24-12-03 is a Chinese date, not Christmas Eve of 2003.
        year_first = days.get(DateOrder.YEAR_FIRST) if DateOrder.YEAR_FIRST in possible else None
        if len(candidates) > 1 and year_first != max(candidates):
            raise AmbiguousDate(value)
    return next(order for order in DateOrder if order in possible)


def _plain(value: str) -> str:
    return _AROUND.sub("", " ".join(unicodedata.normalize("NFKC", value[:80]).split()))


def _split(value: str) -> tuple[str, re.Match[str] | None]:
    value = _WEEKDAY.sub(" ", value)
    clock = _CLOCK.search(value)
    if clock:
        value = f"{value[: clock.start()].removesuffix('T')} {value[clock.end() :]}"
    return " ".join(value.split()).removesuffix(" at").rstrip(","), clock


def _at_clock(day: date, clock: re.Match[str], zone: ZoneInfo) -> datetime:
    hour, half = int(clock["hour"]), (clock["part"] or clock["half"] or "").upper()
    if half in ("上午", "凌晨", "AM") or (half == "晚上" and hour % 12 < 4):  # 晚上12:30 is past midnight
        hour %= 12
    elif half in ("下午", "晚上", "PM") or (half == "中午" and hour < 3):
        hour = hour % 12 + 12
    wall = time(hour, int(clock["minute"]), int(clock["second"] or 0))
    at = datetime.combine(day, wall, zone)
    if clock["offset"] or clock["utc"]:
        offset = re.sub(r"(?<=[+-])(?=\d(?::|$))", "0", clock["offset"] or "Z")
        at = datetime.fromisoformat(f"{day}T{wall}{offset}").astimezone(zone)
    return at


def _from_number(value: str, zone: ZoneInfo) -> datetime | None:
    whole = value.partition(".")[0]
    with suppress(ValueError):
        if len(whole) in (8, 12, 14) and int(whole[:4]) in _YEARS:
            return datetime.fromisoformat(f"{whole[:8]}T{whole[8:] or '00'}").replace(tzinfo=zone)
    if len(whole) in (10, 13) and whole[0] in "12":
        return datetime.fromtimestamp(int(whole[:10]), zone)
    if len(whole) == 5 and 36_000 < int(whole) < 60_000:  # a date cell that lost its format
        return datetime.combine(_EXCEL_EPOCH, time(), zone) + timedelta(seconds=round(float(value) * 86_400))
    return None


@lru_cache(maxsize=8192)
def _days(text: str, today: date) -> dict[DateOrder, date]:
    """The day that each order would give. A file has many rows but few days, hence the cache."""
    if text in _DAYS_AGO:
        return dict.fromkeys(DateOrder, today - timedelta(_DAYS_AGO[text]))
    if _ENGLISH.fullmatch(text):
        day = _english(text, today)
        return dict.fromkeys(DateOrder, day) if day and day.year in _YEARS else {}
    text = with_digits(text)
    if ago := _AGO.fullmatch(text):
        day = today - timedelta(int(ago[1]) * _DAYS_IN[ago[2]])
        return dict.fromkeys(DateOrder, day) if day.year in _YEARS else {}
    found = _NUMBERS.fullmatch(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    if found is None:
        return {}
    first, second, third = found.groups()
    if third is None:  # the latest such day that is not still to come
        days = (_day(year, int(first), int(second)) for year in range(today.year, today.year - 5, -1))
        day = next((day for day in days if day and day <= today + timedelta(1)), None)
        return dict.fromkeys(DateOrder, day) if day and not re.search("[年 ]", text) else {}
    if len(first) == 4 or "年" in text:
        day = _day(int(first) + (2000 if len(first) == 2 else 0), int(second), int(third))
        return dict.fromkeys(DateOrder, day) if day else {}
    readings = {}
    for order in DateOrder:
        year, month, day_of_month = (found[place + 1] for place in order.value)
        day = _day(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day_of_month))
        if day and (len(year) == 4 or day.year <= today.year):
            readings[order] = day
    return readings


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None


def _english(text: str, today: date) -> date | None:
    import dateparser  # slow to load, and few files need it

    base = datetime.combine(today, time())
    settings = {"RELATIVE_BASE": base, "PREFER_DATES_FROM": "past", "REQUIRE_PARTS": ["day", "month"]}
    found: datetime | None = dateparser.parse(text, languages=["en"], settings=settings)
    return found.date() if found else None

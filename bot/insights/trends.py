"""What changed from one period to the next, and how a period went day by day."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from bot.domain.periods import Period, midnight
from bot.domain.reviews import Fact
from bot.insights.tally import Tally
from lexicons.labels import Attribute, Sentiment

FEWEST_FOR_A_TREND = 20  # dated reviews, in each of the two periods


@dataclass(frozen=True, slots=True)
class Trend:
    negative_points: int
    complaints: dict[Attribute, int]


def trend(now: Tally, before: Tally) -> Trend | None:
    """A complaint's change is left out where its count and its share move apart, as when sales double."""
    if min(now.judged, before.judged) < FEWEST_FOR_A_TREND:
        return None
    changes = {}
    for attribute, count in now.complaints.items():
        earlier = before.complaints[attribute]
        more, likelier = count - earlier, count / now.judged - earlier / before.judged
        # A change counts in proportion to the share's: 20 more among twice the reviews may be no change at all.
        if more * likelier > 0 and abs(likelier) * max(now.judged, before.judged) >= abs(more) / 2:
            changes[attribute] = more
    return Trend(now.percentages()[Sentiment.NEGATIVE] - before.percentages()[Sentiment.NEGATIVE], changes)


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


@dataclass(frozen=True, slots=True)
class Timeline:
    step: Step
    bars: dict[date, Counter[str]]  # by first day: the reviews of each sentiment


def timeline(dated: Sequence[Fact], period: Period | None, zone: ZoneInfo) -> Timeline | None:
    """`dated` comes newest first."""
    if not dated:
        return None
    oldest, newest = (datetime.fromtimestamp(fact.at, zone).date() for fact in (dated[-1], dated[0]))
    period = period or Period(oldest, newest)
    days = [period.first + timedelta(offset) for offset in range(period.days)]
    if period.days <= 31:
        step, starts = Step.DAY, days
    elif period.days <= 182:
        step, starts = Step.WEEK, days[::7]
    else:
        step, starts = Step.MONTH, [days[0], *(day for day in days[1:] if day.day == 1)]
    edges = [midnight(start, zone) for start in starts]
    bars: dict[date, Counter[str]] = {start: Counter() for start in starts}
    for fact in dated:
        if fact.sentiment:
            bars[starts[bisect_right(edges, fact.at) - 1]][fact.sentiment] += 1
    return Timeline(step, bars)

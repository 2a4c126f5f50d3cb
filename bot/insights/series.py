"""One rate over time, and the day on which it changed."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

import numpy as np

from bot.domain.periods import Period
from bot.insights.evidence import Baseline, Shape
from bot.insights.rates import FEWEST_FOR_SHARES, Rate
from bot.insights.slices import FEWEST_CASES
from bot.insights.table import FactTable, Mask, rate

_LEAST_EVIDENCE = 2.5  # set with benchmarks/causes.py
_MOST_POINTS = 120
_FEWEST_A_DAY = 15  # reviews, on average; with fewer a long run of days is only noise


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


@dataclass(frozen=True, slots=True)
class Series:
    step: Step
    points: dict[date, Rate]  # by the first day of each step, in order


@dataclass(frozen=True, slots=True)
class Shift:
    """A stretch of days on which a rate really was higher."""

    since: date | None
    ended: date | None  # the first day after it
    before: Rate
    during: Rate
    after: Rate


def step_for(period: Period, reviews: int, asked: Step | None = None) -> Step:
    """The step that was asked for, unless it gives too many points to draw."""
    if asked and len(_starts(period, asked)) <= _MOST_POINTS:
        return asked
    if period.days <= 16 or (period.days <= 31 and reviews >= _FEWEST_A_DAY * period.days):
        return Step.DAY
    return Step.WEEK if period.days <= 190 else Step.MONTH


def series(table: FactTable, hits: Mask, period: Period, step: Step) -> Series:
    """The rate in each day, week or month. Weeks run from Monday, and the first step starts with the period."""
    starts = _starts(period, step)
    places = np.array([*(bisect_right(starts, day) - 1 for day in table.dates), 0])[table.days]
    counted = table.during(period)
    counts, reviews = (np.bincount(places[one], minlength=len(starts)).tolist() for one in (counted & hits, counted))
    return Series(step, dict(zip(starts, map(Rate, counts, reviews), strict=True)))


def find_shift(table: FactTable, hits: Mask) -> Shift | None:
    """The days on which the rate really was higher, if any.

    The table's reviews must all be dated. A change in which products sell is no shift.
    """
    if np.count_nonzero(hits) < FEWEST_CASES:
        return None
    baseline, rows = Baseline(hits, table.strata, table.days, len(table.dates)), np.arange(table.size)
    evidence, window = baseline.best_window(rows)
    if evidence < _LEAST_EVIDENCE:
        return None
    window = baseline.settled(rows, window)
    shift = Shift(
        since=None if window.shape is Shape.UNTIL else table.dates[window.start],
        ended=None if window.shape is Shape.SINCE else table.dates[window.end],
        before=rate(hits, table.days < window.start),
        during=rate(hits, window.holds(table.days)),
        after=rate(hits, table.days >= window.end),
    )
    is_thin = shift.during.count < FEWEST_CASES or shift.before.reviews + shift.after.reviews < FEWEST_FOR_SHARES
    return None if is_thin or shift.during.share <= max(shift.before.share, shift.after.share) else shift


def _starts(period: Period, step: Step) -> list[date]:
    days = (period.first + timedelta(offset) for offset in range(1, period.days))
    opens = {Step.DAY: lambda _: True, Step.WEEK: lambda day: day.weekday() == 0, Step.MONTH: lambda day: day.day == 1}
    return [period.first, *filter(opens[step], days)]

"""Facts as columns of numbers, so that many slices of them can be counted quickly."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import count
from operator import attrgetter
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from bot.domain.facets import Facet
from bot.domain.periods import Period
from bot.domain.reviews import Dating, Fact
from bot.insights.problems import Matching, Problem
from bot.insights.rates import Rate
from bot.insights.tally import count_by

Mask = NDArray[np.bool_]
Integers = NDArray[np.intp]
Floats = NDArray[np.float64]

UNKNOWN = -1
_QUARTER_HOUR = 900  # every time zone's midnight falls on one
_SMALLEST_STRATUM = 10  # reviews; rarer products share a stratum


def of_one_model(facts: Iterable[Fact]) -> list[Fact]:
    """The analysed facts of the model that judged most of them.

    Two models find different amounts in the same texts, so a rate across both could show a false change.
    """
    judged = [fact for fact in facts if fact.sentiment]
    models = count_by(judged, "model")
    if len(models) < 2:
        return judged
    model = models.most_common(1)[0][0]
    return [fact for fact in judged if fact.model == model]


def with_dates(facts: Iterable[Fact]) -> list[Fact]:
    """The facts that have a date, and so may be in a trend."""
    unknown = Dating.UNKNOWN  # slow to look up for each fact
    return [fact for fact in facts if fact.dating is not unknown]


@dataclass(frozen=True, slots=True)
class Column:
    values: tuple[str, ...]
    codes: Integers  # each review's place in `values`, or UNKNOWN


class FactTable:
    """Analysed reviews, one to a row.

    A row's day is its place in `dates`, the days that have reviews; an undated row's is `len(dates)`.
    Its stratum stands for its product. Rates are compared within strata, since each product has its usual faults.
    """

    def __init__(self, facts: Sequence[Fact], zone: ZoneInfo, facets: Iterable[str] | None = None) -> None:
        """Makes a column for each of `facets`, or by default for every facet that the facts have."""
        self.size = len(facts)
        self.numbers = np.array([fact.number for fact in facts], np.intp)
        self.dates, self.days = _days(facts, zone)
        names = sorted(set[str]().union(*(fact.facets for fact in facts)) if facets is None else set(facets))
        self.columns = {name: _column([fact.facets.get(name) for fact in facts]) for name in names}
        product = self.columns.get(Facet.PRODUCT)
        self.strata = _strata(product.codes if product else np.zeros(self.size, np.intp))
        # Most reviews share their verdict with many others, so each distinct verdict is numbered and read once.
        verdicts: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
        labelled = map(attrgetter("sentiment", "complaints", "faults"), facts)
        self._verdicts = np.fromiter(map(verdicts.__getitem__, labelled), np.intp, self.size)
        self._verdicts_with: dict[Problem | None, list[int]] = defaultdict(list)
        for (sentiment, complaints, faults), verdict in verdicts.items():
            for label in (sentiment, *complaints, *faults):
                self._verdicts_with[label].append(verdict)

    @property
    def dated(self) -> Mask:
        return self.days < len(self.dates)

    def hits(self, problem: Problem) -> Mask:
        if isinstance(problem, Matching):
            return np.isin(self.numbers, list(problem.numbers))
        found = np.zeros(self.size, bool)
        found[self._verdicts_with.get(problem, [])] = True
        return found[self._verdicts]

    def during(self, period: Period) -> Mask:
        return np.array([*(period.first <= day <= period.last for day in self.dates), False])[self.days]

    def sole_product(self, rows: Mask) -> str | None:
        """The product of all these rows, in a shop that has several."""
        column = self.columns.get(Facet.PRODUCT)
        if column is None or len(column.values) < 2:
            return None
        codes: list[int] = np.unique(column.codes[rows]).tolist()
        return column.values[codes[0]] if len(codes) == 1 and codes != [UNKNOWN] else None


def rate(hits: Mask, rows: Mask) -> Rate:
    return Rate(int(np.count_nonzero(hits & rows)), int(np.count_nonzero(rows)))


def split(strata: Integers, rows: Mask) -> Integers:
    """Strata in which these rows are compared only with each other."""
    doubled = 2 * strata + rows
    renumbered: Integers = (np.bincount(doubled) > 0).cumsum()[doubled] - 1
    return renumbered


def _column(cells: Sequence[str | None]) -> Column:
    values = tuple(sorted(value for value in set(cells) if value))
    places = {None: UNKNOWN, "": UNKNOWN} | {value: place for place, value in enumerate(values)}
    return Column(values, np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)))


def _strata(products: Integers) -> Integers:
    _, places, sizes = np.unique(products, return_inverse=True, return_counts=True)
    return np.unique(np.where(sizes[places] < _SMALLEST_STRATUM, -1, places), return_inverse=True)[1]


def _days(facts: Sequence[Fact], zone: ZoneInfo) -> tuple[list[date], Integers]:
    dated = np.fromiter(map(Dating.UNKNOWN.__ne__, map(attrgetter("dating"), facts)), bool, len(facts))
    times = np.array([fact.at for fact in facts], float)[dated]
    quarters, places = np.unique(times // _QUARTER_HOUR, return_inverse=True)
    ordinals = [datetime.fromtimestamp(at, zone).toordinal() for at in (quarters * _QUARTER_HOUR).tolist()]
    distinct, day_of_quarter = np.unique(np.array(ordinals, np.intp), return_inverse=True)
    days = np.full(len(facts), len(distinct), np.intp)
    days[dated] = day_of_quarter[places]
    return [date.fromordinal(ordinal) for ordinal in distinct.tolist()], days

"""How strongly some reviews, or some days, stand out. Evidence is the natural logarithm of a likelihood ratio."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from bot.insights.table import Floats, Integers, Mask

_MOST_EDGES = 48  # tried for each end of a stretch of days, before the ends are settled to the day
_FITTING_ROUNDS = 8
_TINY = 1e-9


class Shape(Enum):
    ALWAYS = auto()
    SINCE = auto()
    UNTIL = auto()
    BETWEEN = auto()


_PRIORS = {Shape.ALWAYS: 0.45, Shape.SINCE: 0.35, Shape.UNTIL: 0.15, Shape.BETWEEN: 0.05}


@dataclass(frozen=True, slots=True)
class Window:
    """The days from `start` up to but not including `end`, as a FactTable numbers them."""

    shape: Shape
    start: int
    end: int

    def holds(self, days: Integers) -> Mask:
        return (days >= self.start) & (days < self.end)


def likelihood_ratio(count: ArrayLike, expected: ArrayLike, reviews: ArrayLike) -> Floats:
    """How much better a binomial's own rate explains its count than the expected rate does."""
    count, expected, reviews = np.asarray(count), np.asarray(expected), np.asarray(reviews)
    others = reviews - count
    ratio: Floats = xlogy(count, count / np.maximum(expected, _TINY))
    ratio += xlogy(others, others / np.maximum(reviews - expected, _TINY))
    return ratio


class Baseline:
    """How often one problem occurs in each stratum, and the evidence that some rows have more of it."""

    def __init__(self, hits: Mask, strata: Integers, days: Integers, span: int) -> None:
        self.hits, self.strata, self.days = hits, strata, days
        self.span = span  # the number of days, and also the day of every undated row
        self._reviews = np.bincount(strata)
        self._counts = np.bincount(strata, hits)
        self._rates = self._counts / np.maximum(self._reviews, 1)
        self.expected: Floats = self._rates[strata]

    def excess(self, rows: Integers) -> tuple[float, float]:
        """The evidence that something adds cases to these rows, and the share that they would have without it.

        The added cases come at one rate in every stratum. So a slice that takes in an untouched product fits badly,
        even where that product never has the problem.
        """
        reviews = np.bincount(self.strata[rows], minlength=len(self._reviews))
        counts = np.bincount(self.strata[rows], self.hits[rows], len(self._reviews))
        comparable = (reviews > 0) & (reviews < self._reviews)
        reviews, counts = reviews[comparable], counts[comparable]
        all_reviews, all_counts, rates = self._reviews[comparable], self._counts[comparable], self._rates[comparable]
        if counts.sum() <= reviews @ rates:
            return 0.0, 1.0
        rest_reviews, rest_counts = all_reviews - reviews, all_counts - counts
        usual = (rest_counts + _TINY + rates / 10) / (rest_reviews + 1)
        added = max((counts.sum() - reviews @ usual) / reviews.sum(), _TINY)
        for _ in range(_FITTING_ROUNDS):  # expectation-maximisation: each case is shared between its two sources
            weights = counts / (usual + added - usual * added)
            added, usual = added * weights.sum() / reviews.sum(), (rest_counts + usual * weights) / all_reviews
        inside = usual + added - usual * added
        fit = _log_likelihood(counts, reviews, inside) + _log_likelihood(rest_counts, rest_reviews, usual)
        return fit - _log_likelihood(all_counts, all_reviews, rates), float(reviews @ usual / reviews.sum())

    def best_window(self, rows: Integers) -> tuple[float, Window]:
        """The days on which these rows stand out most, and the evidence.

        The evidence of a shape is averaged over all its dates, which pays for the freedom to choose one.
        """
        scan = _Scan(self, rows)
        best = self.excess(rows)[0] + log(_PRIORS[Shape.ALWAYS]), Window(Shape.ALWAYS, 0, self.span + 1)
        for shape, (starts, ends) in _windows(self.span).items():
            ratios = scan.ratios(starts, ends)
            top = int(ratios.argmax())
            window = Window(shape, int(starts[top]), int(ends[top]))
            choice = log(np.exp(ratios - ratios[top]).mean() * _PRIORS[shape])
            evidence = self.excess(rows[window.holds(self.days[rows])])[0] + choice
            if evidence > best[0]:
                best = evidence, window
        return best

    def settled(self, rows: Integers, window: Window) -> Window:
        """The window with each free end at the median of its likely days.

        The best fit always starts on a day with a case, which is too late where cases are days apart.
        """
        scan, start, end = _Scan(self, rows), window.start, window.end
        if window.shape in (Shape.SINCE, Shape.BETWEEN):
            starts = np.arange(1, end)
            start = _median(starts, scan.ratios(starts, np.array(end)))
        if window.shape in (Shape.UNTIL, Shape.BETWEEN):
            ends = np.arange(start + 1, self.span)
            end = _median(ends, scan.ratios(np.array(start), ends))
        return Window(window.shape, start, end)

    def totals_beside(self, rows: Integers) -> tuple[float, float]:
        """The cases and the reviews of every stratum that these rows touch."""
        touched = np.bincount(self.strata[rows], minlength=len(self._reviews)) > 0
        return float(self._counts[touched].sum()), float(self._reviews[touched].sum())


class _Scan:
    """Running totals of some rows by day, from which any window is scored at once."""

    def __init__(self, baseline: Baseline, rows: Integers) -> None:
        def running(weights: Floats | Mask | None) -> Floats:
            return np.bincount(baseline.days[rows] + 1, weights, baseline.span + 2).cumsum(dtype=float)

        self._running = running(baseline.hits[rows]), running(baseline.expected[rows]), running(None)
        self._all_count, self._all_reviews = baseline.totals_beside(rows)

    def ratios(self, starts: Integers, ends: Integers) -> Floats:
        count, expected, reviews = (totals[ends] - totals[starts] for totals in self._running)
        rest = likelihood_ratio(self._all_count - count, self._all_count - expected, self._all_reviews - reviews)
        return np.where(count > expected, likelihood_ratio(count, expected, reviews) + rest, 0.0)


@lru_cache(maxsize=8)
def _windows(span: int) -> dict[Shape, tuple[Integers, Integers]]:
    days = np.arange(1, span)
    edges = days[:: span // _MOST_EDGES + 1]
    first, second = np.triu_indices(len(edges), 1)
    windows = {
        Shape.SINCE: (days, np.full_like(days, span)),
        Shape.UNTIL: (np.zeros_like(days), days),
        Shape.BETWEEN: (edges[first], edges[second]),
    }
    return {shape: (starts, ends) for shape, (starts, ends) in windows.items() if len(starts)}


def _log_likelihood(counts: Floats | Integers, reviews: Integers, rates: Floats) -> float:
    return float((xlogy(counts, rates) + xlogy(reviews - counts, np.maximum(1 - rates, _TINY))).sum())


def _median(days: Integers, ratios: Floats) -> int:
    weights = np.exp(ratios - ratios.max()).cumsum()
    return int(days[np.searchsorted(weights, weights[-1] / 2)])

"""Finds the slice and the days that best explain one problem's excess. docs/causes.md gives the method."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from bot.domain.facets import Facet
from bot.insights.evidence import Baseline, Shape, Window
from bot.insights.slices import FEWEST_CASES, Slice, Slices
from bot.insights.table import UNKNOWN, FactTable, Integers, Mask, split

# Set with benchmarks/causes.py, so that one or two steady shops in a hundred are given a cause.
LEAST_EVIDENCE = 5.0
_SHORTLIST_MARGIN = 3.0  # the quick count understates a short or dense run of cases
_LEAST_FACTOR = 1.7  # a large shop could prove a difference too small to act on
_WIDENED = 3  # of the best slices, so many are tried with more values
_RIVAL_MARGIN = 2.5  # a slice that fits within this of the best explains the cases about as well
_SAME_THING = ({Facet.PROVINCE, Facet.REGION}, {Facet.PRODUCT, Facet.SKU})


@dataclass(frozen=True, slots=True)
class Candidate:
    part: Slice
    window: Window
    fit: float
    evidence: float  # the fit, less the slice's cost


@dataclass(frozen=True, slots=True)
class Explanation:
    part: Slice
    window: Window
    evidence: float
    rows: Mask
    rival: Slice | None = None  # holds much the same reviews under another facet's name


class Search:
    def __init__(self, table: FactTable) -> None:
        self._table = table
        self.slices = Slices(table)

    def explain(self, hits: Mask, strata: Integers) -> Explanation | None:
        """The best explanation of these cases, beyond what the strata explain, if any is strong enough."""
        if np.count_nonzero(hits) < FEWEST_CASES:
            return None
        baseline = self._baseline(hits, strata)
        shortlist = self.slices.shortlist(baseline, LEAST_EVIDENCE - _SHORTLIST_MARGIN)
        ranked = sorted((self._score(baseline, part) for part in shortlist), key=lambda one: -one.evidence)
        ranked[:_WIDENED] = [self._widen(baseline, candidate) for candidate in ranked[:_WIDENED]]
        ranked.sort(key=lambda one: -one.evidence)
        best = next((one for one in ranked if one.evidence > LEAST_EVIDENCE and self._holds(baseline, one)), None)
        if best is None:
            return None
        members = self.slices.rows(best.part)
        window = baseline.settled(np.flatnonzero(members), best.window)
        rival = next((other.part for other in ranked if _rivals(best, other)), None)
        return Explanation(best.part, window, best.evidence, members & window.holds(self._table.days), rival)

    def _baseline(self, hits: Mask, strata: Integers) -> Baseline:
        return Baseline(hits, strata, self._table.days, len(self._table.dates))

    def _score(self, baseline: Baseline, part: Slice) -> Candidate:
        fit, window = baseline.best_window(np.flatnonzero(self.slices.rows(part)))
        return Candidate(part, window, fit, fit - self.slices.cost(part))

    def _widen(self, baseline: Baseline, candidate: Candidate) -> Candidate:
        """Takes in more values of a facet, such as a second province, for as long as that explains more."""
        wider = [self._score(baseline, part) for part in self._wider_slices(baseline, candidate)]
        best = max([candidate, *wider], key=lambda one: one.evidence)
        return candidate if best is candidate else self._widen(baseline, best)

    def _wider_slices(self, baseline: Baseline, candidate: Candidate) -> Iterator[Slice]:
        """For each facet, the slice with one more value: the one whose rate is most like the slice's own."""
        days = candidate.window.holds(self._table.days)
        share = baseline.hits[self.slices.rows(candidate.part) & days].mean()
        for facet, taken in candidate.part.conditions:
            codes = self._table.columns[facet].codes
            rows = self.slices.rows(candidate.part.without(facet)) & days & ~np.isin(codes, (*taken, UNKNOWN))
            reviews, counts = np.bincount(codes[rows]), np.bincount(codes[rows], baseline.hits[rows])
            if np.count_nonzero(reviews) < 2:
                continue
            usual = (np.bincount(codes[rows], baseline.expected[rows]) / np.maximum(reviews, 1)).clip(1e-6, 1 - 1e-6)
            gains = xlogy(counts, share / usual) + xlogy(reviews - counts, (1 - share) / (1 - usual))
            if gains.max() > 0:
                yield candidate.part.widened(facet, int(gains.argmax()))

    def _holds(self, baseline: Baseline, candidate: Candidate) -> bool:
        """Whether the excess is large, and remains among reviews that have the slice's facets and dates.

        Forwarded complaints have neither, and an export has both. That difference is no cause.
        """
        known = self.slices.known(candidate.part)
        if candidate.window.shape is not Shape.ALWAYS:
            known &= self._table.dated
        rows = np.flatnonzero(self.slices.rows(candidate.part) & candidate.window.holds(self._table.days))
        fit, usual = self._baseline(baseline.hits, split(baseline.strata, known)).excess(rows)
        evidence = candidate.evidence + fit - baseline.excess(rows)[0]
        count = int(baseline.hits[rows].sum())
        return evidence > LEAST_EVIDENCE and count >= max(FEWEST_CASES, _LEAST_FACTOR * usual * len(rows))


def _rivals(best: Candidate, other: Candidate) -> bool:
    """Whether the other slice fits as well, with another facet in place of one of the best's."""
    ours, theirs = best.part.facets - other.part.facets, other.part.facets - best.part.facets
    is_swap = len(ours) == len(theirs) == 1 and ours | theirs not in _SAME_THING
    return is_swap and other.window.shape is best.window.shape and other.fit > best.fit - _RIVAL_MARGIN

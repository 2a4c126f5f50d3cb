"""Every slice of one or two facet values, and a quick count that picks the few worth a closer look."""

from dataclasses import dataclass
from itertools import combinations
from math import comb, log

import numpy as np
from scipy.sparse import csc_array
from scipy.special import xlogy

from bot.insights.evidence import Baseline
from bot.insights.table import UNKNOWN, FactTable, Integers, Mask

FEWEST_CASES = 5
_SHORTLIST = 24
_BINS = 12  # the quick count knows time only by twelfths of the reviews
_RUNS = [
    (start, end)
    for start, end in combinations(range(_BINS + 1), 2)
    if start == 0 or end == _BINS or end - start in (1, 2, 4)
]
# Which bins each window of the quick count covers. The first is all time, with the bin of the undated reviews.
_COVERS = np.array([[start <= place < end for start, end in [(0, _BINS + 1), *_RUNS]] for place in range(_BINS + 1)])
_CONDITION_COSTS = (1.5, 0.7, 1.2)  # of a slice with no, one and two conditions, besides the choice among them
_EXTRA_VALUE_COST = 1.0


@dataclass(frozen=True, slots=True)
class Slice:
    """For each of up to two facets, the codes of the values that a review must have."""

    conditions: tuple[tuple[str, tuple[int, ...]], ...] = ()

    @property
    def facets(self) -> frozenset[str]:
        return frozenset(facet for facet, _ in self.conditions)

    def without(self, facet: str) -> "Slice":
        return Slice(tuple(condition for condition in self.conditions if condition[0] != facet))

    def widened(self, facet: str, code: int) -> "Slice":
        return Slice(tuple((name, (*codes, code) if name == facet else codes) for name, codes in self.conditions))


class Slices:
    """The slices of a table that hold enough reviews to stand out."""

    def __init__(self, table: FactTable) -> None:
        self._table = table
        self.facets = [name for name, column in table.columns.items() if _can_differ(column.codes)]
        self._groups = [group for size in range(3) for group in combinations(self.facets, size)]
        self._keys: list[Integers] = []  # for each group of facets, the combinations of values that are kept
        cells = np.empty((len(self._groups), table.size), np.int32)
        count = 1  # cell 0 collects the reviews that are in no slice of a group
        for place, group in enumerate(self._groups):
            keys, inverse = self._combinations(group)
            cells[place] = np.where(inverse == UNKNOWN, 0, inverse + count)
            self._keys.append(keys)
            count += len(keys)
        sizes = [len(keys) for keys in self._keys]
        self._firsts = np.cumsum([1, *sizes])
        self._costs = np.repeat([np.inf, *(self._cost(group) for group in self._groups)], [1, *sizes])

        cells *= _BINS + 1
        cells += _time_bins(table)
        self._places = np.ascontiguousarray(cells.T)  # for each review, its cell and time bin in every group
        starts = np.arange(table.size + 1, dtype=np.int32) * len(self._groups)
        ones = np.ones(self._places.size, np.float32)
        self._members = csc_array((ones, self._places.ravel(), starts), shape=(count * (_BINS + 1), table.size))
        self._sole_strata = self._find_sole_strata()

    def rows(self, part: Slice) -> Mask:
        found = np.ones(self._table.size, bool)
        for facet, codes in part.conditions:
            found &= np.logical_or.reduce([self._table.columns[facet].codes == code for code in codes])
        return found

    def known(self, part: Slice) -> Mask:
        """The reviews that have a value for each of the slice's facets."""
        found = np.ones(self._table.size, bool)
        for facet in part.facets:
            found &= self._table.columns[facet].codes != UNKNOWN
        return found

    def cost(self, part: Slice) -> float:
        """The evidence that a slice must give up for being one of so many like it."""
        cost = self._cost(tuple(facet for facet, _ in part.conditions))
        for facet, codes in part.conditions:
            values = len(self._table.columns[facet].values)
            cost += log(comb(values, len(codes)) / values) + _EXTRA_VALUE_COST * (len(codes) - 1)
        return cost

    def shortlist(self, baseline: Baseline, least_evidence: float) -> list[Slice]:
        """The slices whose counts are furthest above their expectation, at any time."""
        counts = np.bincount(self._places[baseline.hits].ravel(), minlength=self._members.shape[0])
        counts = counts.reshape(-1, _BINS + 1).astype(np.float32)
        cells = np.flatnonzero(counts[1:].sum(axis=1) >= FEWEST_CASES) + 1
        expected = (self._members @ baseline.expected.astype(np.float32)).reshape(-1, _BINS + 1)
        covers = _COVERS.astype(np.float32)
        count, expected = counts[cells] @ covers, expected[cells] @ covers
        # A slice of one product is set against that product's cases alone.
        by_stratum = np.bincount(self._table.strata, baseline.hits)
        totals = np.append(by_stratum, by_stratum.sum())[self._sole_strata[cells]]

        high = np.nonzero((count >= FEWEST_CASES - 1) & (count > expected + np.sqrt(expected)))
        count, expected, total = count[high], expected[high], totals[high[0]]
        ratios = xlogy(count, count / expected) + xlogy(total - count, (total - count) / (total - expected))
        evidence = np.zeros(len(cells))
        np.maximum.at(evidence, high[0], ratios)
        evidence -= self._costs[cells]
        best = np.argsort(-evidence)[:_SHORTLIST]
        return [self._slice(cell) for cell in cells[best[evidence[best] > least_evidence]]]

    def _combinations(self, group: tuple[str, ...]) -> tuple[Integers, Integers]:
        """The group's common combinations of values, each as one number, and every review's place among them."""
        keys, known = np.zeros(self._table.size, np.intp), np.ones(self._table.size, bool)
        for column in (self._table.columns[facet] for facet in group):
            keys = keys * len(column.values) + column.codes
            known &= column.codes != UNKNOWN
        distinct, inverse, sizes = np.unique(np.where(known, keys, UNKNOWN), return_inverse=True, return_counts=True)
        kept = (sizes >= FEWEST_CASES) & (distinct != UNKNOWN)
        return distinct[kept], np.where(kept, kept.cumsum() - 1, UNKNOWN)[inverse]

    def _cost(self, group: tuple[str, ...]) -> float:
        cells = len(self._keys[self._groups.index(group)])
        return _CONDITION_COSTS[len(group)] + log(comb(len(self.facets), len(group)) * max(cells, 1))

    def _find_sole_strata(self) -> Integers:
        """For each cell, the one stratum of all its reviews, or UNKNOWN."""
        strata = self._table.strata.astype(float)
        size, total, squares = ((self._members @ strata**n).reshape(-1, _BINS + 1).sum(axis=1) for n in range(3))
        return np.where(size * squares == total**2, total / np.maximum(size, 1), UNKNOWN).astype(np.intp)

    def _slice(self, cell: int) -> Slice:
        place = int(np.searchsorted(self._firsts, cell, "right")) - 1
        key, conditions = int(self._keys[place][cell - self._firsts[place]]), []
        for facet in reversed(self._groups[place]):
            key, code = divmod(key, len(self._table.columns[facet].values))
            conditions.append((facet, (code,)))
        return Slice(tuple(reversed(conditions)))


def _can_differ(codes: Integers) -> bool:
    """Whether a facet has two values, and one of them is common enough to stand out."""
    sizes = np.bincount(codes[codes != UNKNOWN])
    return len(sizes) > 1 and bool(sizes.max() >= FEWEST_CASES)


def _time_bins(table: FactTable) -> Integers:
    sizes = np.bincount(table.days, minlength=len(table.dates) + 1)[:-1]
    bins = (sizes.cumsum() - sizes) * _BINS // max(sizes.sum(), 1)
    return np.append(bins, _BINS)[table.days]

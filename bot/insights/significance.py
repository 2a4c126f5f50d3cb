"""Tests whether two rates really differ, and estimates how many more reviews would tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from math import ceil

import numpy as np
from scipy.special import gammaln, ndtri

from bot.insights.rates import Rate
from bot.insights.table import Floats, Integers, Mask, rate

SIGNIFICANCE = 0.05  # for all the tests of one answer together
_POWER = 0.8
_MOST_GROWTH = 8  # a difference that would need this many times the reviews is too small to wait for
_WITHIN_REACH = 2_000  # reviews, however few there are now
_CLOSE = 0.2  # of the higher rate
_FEWEST_FOR_ALIKE, _FEWEST_CASES_FOR_ALIKE = 30, 30  # reviews on each side, and cases on both together


class Outcome(Enum):
    HIGHER = auto()
    LOWER = auto()
    PRODUCT_MIX = auto()  # the rates differ, but only because the products do
    UNSURE = auto()
    ALIKE = auto()


@dataclass(frozen=True, slots=True)
class Difference:
    """One rate set against a reference, such as the time after a change against the time before."""

    rate: Rate
    reference: Rate
    outcome: Outcome
    more_needed: int | None = None  # reviews that would probably settle an UNSURE outcome, unless very many
    needs_earlier: bool = False  # the reference is a past time, with too few reviews for later ones to make up

    @property
    def is_real(self) -> bool:
        return self.outcome in (Outcome.HIGHER, Outcome.LOWER)

    @property
    def change(self) -> float:
        return self.rate.share - self.reference.share


def difference(
    hits: Mask, rows: Mask, reference: Mask, strata: Integers, level: float, *, reference_is_over: bool = False
) -> Difference:
    """Tests whether `rows` have more or fewer hits than `reference`.

    It tests product by product too, so that selling more of a fragile fruit does not pass for worse packing.
    `reference_is_over` says that only `rows` can gain more reviews.
    """
    ours, theirs = rate(hits, rows), rate(hits, reference)
    if not (ours.reviews and theirs.reviews):
        return Difference(ours, theirs, Outcome.UNSURE)
    is_higher = ours.share > theirs.share
    if tail([(ours, theirs)], upper=is_higher) < level / 2:
        pairs = _shared_strata(hits, rows, reference, strata)
        comparable = sum(min(one.reviews, other.reviews) for one, other in pairs)
        # Where the two sides sell different things, the products are what is being compared.
        if 4 * comparable < min(ours.reviews, theirs.reviews) or tail(pairs, upper=is_higher) < level / 2:
            return Difference(ours, theirs, Outcome.HIGHER if is_higher else Outcome.LOWER)
        within = _within_strata(pairs)
        if within / (ours.share - theirs.share) < 0.5:
            return Difference(ours, theirs, Outcome.PRODUCT_MIX)
    return _undecided(ours, theirs, level, reference_is_over)


def tail(pairs: Sequence[tuple[Rate, Rate]], *, upper: bool = True) -> float:
    """The chance that luck puts at least (or at most) so many of each pair's cases on its first side.

    With one pair this is Fisher's exact test, and with several the exact Cochran-Mantel-Haenszel test.
    """
    chances, seen = np.ones(1), 0
    for one, other in pairs:
        cases = one.count + other.count
        counts = np.arange(max(0, cases - other.reviews), min(cases, one.reviews) + 1)
        ways = _log_choose(one.reviews, counts) + _log_choose(other.reviews, cases - counts)
        weights = np.exp(ways - ways.max())
        chances = np.convolve(chances, weights / weights.sum())
        seen += one.count - int(counts[0])
    return float(chances[seen:].sum() if upper else chances[: seen + 1].sum())


def _log_choose(size: int, counts: Integers) -> Floats:
    ways: Floats = gammaln(size + 1) - gammaln(counts + 1) - gammaln(size - counts + 1)
    return ways


def _shared_strata(hits: Mask, rows: Mask, reference: Mask, strata: Integers) -> list[tuple[Rate, Rate]]:
    def rates(side: Mask) -> list[Rate]:
        counts, reviews = (np.bincount(strata[one], minlength=strata.max() + 1).tolist() for one in (side & hits, side))
        return list(map(Rate, counts, reviews))

    return [pair for pair in zip(rates(rows), rates(reference), strict=True) if pair[0].reviews and pair[1].reviews]


def _within_strata(pairs: Sequence[tuple[Rate, Rate]]) -> float:
    """The difference of the rates, product by product, with Mantel and Haenszel's weights."""
    weights = [one.reviews * other.reviews / (one.reviews + other.reviews) for one, other in pairs]
    return float(np.average([one.share - other.share for one, other in pairs], weights=weights))


def _undecided(ours: Rate, theirs: Rate, level: float, reference_is_over: bool) -> Difference:
    reviews = ours.reviews + theirs.reviews
    pooled, gap = (ours.count + theirs.count) / reviews, abs(ours.share - theirs.share)
    if gap <= _CLOSE * max(ours.share, theirs.share):
        if min(ours.reviews, theirs.reviews) >= _FEWEST_FOR_ALIKE and pooled * reviews >= _FEWEST_CASES_FOR_ALIKE:
            return Difference(ours, theirs, Outcome.ALIKE)
        gap = pooled * 2 / 3  # too thin to call alike, so ask what would show one rate to be twice the other
    if pooled in (0, 1):
        return Difference(ours, theirs, Outcome.UNSURE)
    # The largest 1/n + 1/m at which a gap of this size would probably pass the test.
    allowed = (gap / (ndtri(1 - level / 2) + ndtri(_POWER))) ** 2 / (pooled * (1 - pooled))
    on_both = ((1 / ours.reviews + 1 / theirs.reviews) / allowed - 1) * reviews
    on_ours = 1 / (allowed - 1 / theirs.reviews) - ours.reviews if allowed > 1 / theirs.reviews else np.inf
    reach = max(_MOST_GROWTH * reviews, _WITHIN_REACH)
    needs_earlier = reference_is_over and on_ours > reach
    more = on_ours if reference_is_over and not needs_earlier else on_both
    if more > reach:
        return Difference(ours, theirs, Outcome.UNSURE)
    return Difference(ours, theirs, Outcome.UNSURE, _rounded_up(max(more, reviews / 10)), bool(needs_earlier))


def _rounded_up(number: float) -> int:
    """To one digit, or two where the first is 1: an estimate should not look exact."""
    digits = str(ceil(number))
    step: int = max(10, 10 ** (len(digits) - 1 - (digits[0] == "1")))
    return ceil(number / step) * step

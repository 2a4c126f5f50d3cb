"""Rates side by side: two sets of reviews, or every value of a facet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np

from bot.domain.facets import Facet
from bot.domain.reviews import Fact
from bot.insights.problems import COMPLAINTS, Problem, attribute_of, overlap, weight
from bot.insights.rates import FEWEST_FOR_SHARES, Rate
from bot.insights.significance import SIGNIFICANCE, Difference, difference
from bot.insights.slices import FEWEST_CASES
from bot.insights.table import UNKNOWN, FactTable, Mask, of_one_model, rate
from lexicons.labels import Attribute, Fault, Sentiment

_MOST_VALUES = 40  # of a facet, commonest first
_FEWEST_OF_A_VALUE = 10
_HEADLINE_SHARE = 0.3  # of the significance level, or all but this where a complaint was asked about
_AIM_WEIGHT = 10  # a complaint that a change was aimed at gets this many shares of the rest


@dataclass(frozen=True, slots=True)
class Gap:
    problem: Problem
    difference: Difference

    @property
    def harm(self) -> float:
        return weight(self.problem) * abs(self.difference.change)


@dataclass(frozen=True, slots=True)
class Contrast:
    """Some reviews set against a reference."""

    reviews: int
    reference_reviews: int
    headlines: tuple[Gap, ...]  # what was asked about, or else negative reviews
    real: tuple[Gap, ...]  # the other complaints that really differ, by harm
    watched: Gap | None  # where nothing that a change was aimed at really differs, what moved most among it
    set_aside: int = 0  # judged by another model than most were

    @property
    def leading(self) -> Gap:
        return self.real[0] if self.real else self.watched or self.headlines[0]


@dataclass(frozen=True, slots=True)
class Breakdown:
    """Each value of a facet set against the others."""

    facet: str
    values: dict[str, Contrast]  # highest rate first
    overall: Rate
    left_out: int  # values with too few reviews to list
    unknown: int  # reviews with no value
    set_aside: int


def contrast(
    facts: Sequence[Fact],
    reference: Sequence[Fact],
    zone: ZoneInfo,
    asked: Sequence[Problem] = (),
    *,
    reference_is_over: bool = False,
    aims: Collection[Attribute] = (),
) -> Contrast:
    """Compares two sets of reviews that have none in common. `aims` is where a difference is looked for first."""
    table, rows = _joint_table(facts, reference, zone)
    set_aside = sum(fact.sentiment is not None for fact in (*facts, *reference)) - table.size
    return _Tester(table, asked, SIGNIFICANCE, reference_is_over, aims).contrast(rows, ~rows, set_aside)


def changes(
    facts: Sequence[Fact], before: Sequence[Fact], zone: ZoneInfo, problems: Sequence[Problem]
) -> dict[Problem, Difference]:
    """Each problem's rate against the period before, tested on its own. Empty where either period is too thin."""
    table, rows = _joint_table(facts, before, zone)
    if min(rows.sum(), (~rows).sum()) < FEWEST_FOR_SHARES:
        return {}
    return {problem: difference(table.hits(problem), rows, ~rows, table.strata, SIGNIFICANCE) for problem in problems}


def break_down(facts: Sequence[Fact], facet: str, zone: ZoneInfo, asked: Problem | None = None) -> Breakdown:
    """Compares each value of a facet with the others, by the problem that was asked or else by negative reviews."""
    alike = of_one_model(facts)
    table = FactTable(alike, zone, [Facet.PRODUCT, facet])
    set_aside = sum(fact.sentiment is not None for fact in facts) - len(alike)
    column = table.columns[facet]
    known = column.codes != UNKNOWN
    sizes = np.bincount(column.codes[known], minlength=len(column.values))
    commonest = np.argsort(-sizes, kind="stable")[:_MOST_VALUES].tolist()
    listed = [code for code in commonest if sizes[code] >= _FEWEST_OF_A_VALUE] or commonest
    if facet == Facet.PRODUCT:
        table.strata = np.zeros_like(table.strata)
    # Two values give one test, seen from both sides.
    tester = _Tester(table, [asked] if asked else [], SIGNIFICANCE / (1 if len(sizes) == 2 else max(len(listed), 1)))
    values = {column.values[c]: tester.contrast(column.codes == c, known & (column.codes != c)) for c in listed}
    ranked = sorted(values.items(), key=lambda item: -item[1].headlines[0].difference.rate.share)
    overall = rate(table.hits(asked or Sentiment.NEGATIVE), known)
    return Breakdown(facet, dict(ranked), overall, len(sizes) - len(listed), int((~known).sum()), set_aside)


def _joint_table(facts: Sequence[Fact], others: Sequence[Fact], zone: ZoneInfo) -> tuple[FactTable, Mask]:
    """One table of both sets, and which of its rows are the first set's."""
    ours, alike = set(map(id, facts)), of_one_model((*facts, *others))
    return FactTable(alike, zone, [Facet.PRODUCT]), np.array([id(fact) in ours for fact in alike], bool)


class _Tester:
    """Shares one significance level among all that a comparison tests.

    Commoner complaints get more of it. That is fair, since a complaint's total says nothing of which side has more.
    """

    def __init__(
        self,
        table: FactTable,
        asked: Sequence[Problem],
        level: float,
        reference_is_over: bool = False,
        aims: Collection[Attribute] = (),
    ) -> None:
        self._table, self._reference_is_over, self._aims = table, reference_is_over, aims
        headlines = list(asked) or [Sentiment.NEGATIVE]
        others = [f for f in Fault if f.attribute in asked and f not in asked] if asked else COMPLAINTS
        self._hits = {problem: table.hits(problem) for problem in (*headlines, *others)}
        totals = {one: total for one in others if (total := int(self._hits[one].sum())) >= FEWEST_CASES}
        weights = {one: total * (_AIM_WEIGHT if attribute_of(one) in aims else 1) for one, total in totals.items()}
        share = 1.0 if not weights else 1 - _HEADLINE_SHARE if asked else _HEADLINE_SHARE
        self._headline_levels = dict.fromkeys(headlines, level * share / len(headlines))
        self._other_levels = {one: level * (1 - share) * part / sum(weights.values()) for one, part in weights.items()}

    def contrast(self, rows: Mask, reference: Mask, set_aside: int = 0) -> Contrast:
        def gap(problem: Problem, level: float) -> Gap:
            hits, strata, is_over = self._hits[problem], self._table.strata, self._reference_is_over
            return Gap(problem, difference(hits, rows, reference, strata, level, reference_is_over=is_over))

        headlines = tuple(gap(problem, level) for problem, level in self._headline_levels.items())
        others = {problem: gap(problem, level) for problem, level in self._other_levels.items()}
        real = _without_duplicates([one for one in others.values() if one.difference.is_real])
        aimed = [one for problem, one in others.items() if attribute_of(problem) in self._aims]
        moved = any(one.difference.is_real for one in aimed)
        watched = None if moved else max(aimed, key=lambda one: one.harm, default=None)
        return Contrast(int(rows.sum()), int(reference.sum()), headlines, real, watched, set_aside)


def _without_duplicates(gaps: Sequence[Gap]) -> tuple[Gap, ...]:
    """By harm, and without an attribute whose change is mostly that of its listed faults."""

    def is_duplicate(gap: Gap) -> bool:
        finer = sum(one.difference.change for one in gaps if one is not gap and overlap(one.problem, gap.problem))
        return isinstance(gap.problem, Attribute) and finer / gap.difference.change >= 0.5

    return tuple(sorted((gap for gap in gaps if not is_duplicate(gap)), key=lambda gap: -gap.harm))

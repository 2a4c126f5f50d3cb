"""Where each complaint gathers, and since when."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import log
from zoneinfo import ZoneInfo

import numpy as np

from bot.domain.facets import Facet
from bot.domain.reviews import Fact
from bot.insights.evidence import Shape, Window, likelihood_ratio
from bot.insights.problems import COMPLAINTS, Problem, overlap, weight
from bot.insights.rates import Rate
from bot.insights.search import LEAST_EVIDENCE, Explanation, Search
from bot.insights.slices import FEWEST_CASES, Slice
from bot.insights.table import UNKNOWN, FactTable, Mask, of_one_model, rate, split
from lexicons.labels import Attribute, Fault

FEWEST_REVIEWS = 40  # with fewer, hardly any cause could pass the test
_MOST_CAUSES = 12
_SAME_SLICE = 0.6  # two slices that share this much of their reviews tell one story
_FEWEST_IN_FOCUS = 2
# What can happen to any product. Other faults come with the goods: rice has weevils, and kiwis arrive hard.
_HANDLING = frozenset(
    {Attribute.DELIVERY, Attribute.SERVICE, Attribute.WEIGHT, Fault.UNDERWEIGHT, Fault.MISSING, Fault.WRONG_ITEM}
    | {fault for fault in Fault if fault.attribute in (Attribute.DELIVERY, Attribute.SERVICE)}
)
_PRODUCT_COST = 3.0
_PRODUCT_FACTOR, _PRODUCT_SHARE = 3, 0.1  # a whole product stands out only this far above the others, and this high

Where = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Cause:
    """Reviews in which one problem is far commoner than in others of the same products."""

    problem: Problem
    where: Where  # the values of each facet; empty for all reviews
    since: date | None
    ended: date | None  # the first day without it
    inside: Rate
    rest: Rate  # of the other reviews of `product`, or of all others if there is none
    product: str | None  # the product of every review inside, unless the slice is that whole product
    before: Rate | None  # the same slice, before `since`
    after: Rate | None  # and from `ended`
    numbers: tuple[int, ...]  # the reviews inside that have the problem
    first_day: date  # of the reviews that were searched
    rival: Where | None = None  # fits as well as `where`, since it holds much the same reviews
    companions: tuple[Problem, ...] = ()  # other problems that gather in the same slice

    @property
    def harm(self) -> float:
        return weight(self.problem) * (self.inside.count - self.rest.share * self.inside.reviews)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """What a search for causes found, and what it searched."""

    causes: tuple[Cause, ...]  # those that go on before those that ended, and then by harm
    traits: tuple[Cause, ...]  # faults that come with a product, wherever and whenever it is sold
    facets: tuple[str, ...]  # those that could be compared
    reviews: int
    set_aside: int  # judged by another model than most were


def find_causes(
    facts: Sequence[Fact],
    zone: ZoneInfo,
    problems: Sequence[Problem] = COMPLAINTS,
    focus: Collection[int] | None = None,
) -> Diagnosis:
    """Finds where each problem gathers.

    All the facts are searched. With a `focus` of review numbers, only the causes in those are kept and counted.
    """
    alike = of_one_model(facts)
    set_aside = sum(fact.sentiment is not None for fact in facts) - len(alike)
    if len(alike) < FEWEST_REVIEWS:
        return Diagnosis((), (), (), len(alike), set_aside)
    finder = _CauseFinder(FactTable(alike, zone), problems, focus)
    found = finder.in_slices()
    whole_products = list(finder.whole_products())
    found += [cause for cause in whole_products if cause.problem in _HANDLING]
    traits = [cause for cause in whole_products if cause.problem not in _HANDLING]
    return Diagnosis(
        tuple(sorted(found, key=lambda cause: (cause.ended is not None, -cause.harm))),
        tuple(sorted(traits, key=lambda cause: -cause.harm)),
        tuple(_in_order(finder.search.slices.facets)),
        len(alike),
        set_aside,
    )


class _CauseFinder:
    """Accepts explanations one at a time, strongest first. Each must hold beyond those accepted before it."""

    def __init__(self, table: FactTable, problems: Sequence[Problem], focus: Collection[int] | None) -> None:
        self.search = Search(table)
        self._table = table
        self._hits = {problem: hits for problem in problems if (hits := table.hits(problem)).sum() >= FEWEST_CASES}
        self._focus = np.ones(table.size, bool) if focus is None else np.isin(table.numbers, list(focus))
        self._accepted: list[tuple[Problem, Explanation]] = []

    def in_slices(self) -> list[Cause]:
        """The causes that lie in a slice, a stretch of days, or both."""
        pending = {problem: found for problem in self._hits if (found := self._explain(problem))}
        while pending and len(self._accepted) < _MOST_CAUSES:
            problem = self._strongest(pending)
            accepted = pending[problem]
            self._accepted.append((problem, accepted))
            cases = accepted.rows & self._hits[problem]
            for other in list(pending):
                if overlap(problem, other) or (cases & self._hits[other]).any():
                    if found := self._explain(other):
                        pending[other] = found
                    else:
                        del pending[other]
        return self._merged()

    def whole_products(self) -> Iterator[Cause]:
        """Products that have much more of a problem than the others, beyond the accepted explanations."""
        column = self._table.columns.get(Facet.PRODUCT)
        if column is None or len(column.values) < 2:
            return
        # A product in which a problem has a cause is not said to have it always.
        products = [(problem, np.unique(column.codes[found.rows])) for problem, found in self._accepted]
        told = [(problem, int(codes[0])) for problem, codes in products if len(codes) == 1]
        for problem in sorted(self._hits, key=lambda problem: not isinstance(problem, Fault)):
            rows = column.codes != UNKNOWN
            for other, explanation in self._accepted:
                rows &= ~(explanation.rows if overlap(problem, other) else explanation.rows & self._hits[other])
            reviews = np.bincount(column.codes[rows])
            counts = np.bincount(column.codes[rows], self._hits[problem][rows])
            rest_reviews, rest_counts = reviews.sum() - reviews, counts.sum() - counts
            usual = counts.sum() / max(reviews.sum(), 1)
            evidence = likelihood_ratio(counts, usual * reviews, reviews) - log(len(column.values))
            evidence += likelihood_ratio(rest_counts, usual * rest_reviews, rest_reviews)
            least_share = np.maximum(_PRODUCT_SHARE, _PRODUCT_FACTOR * rest_counts / np.maximum(rest_reviews, 1))
            for code in np.flatnonzero(
                (evidence > LEAST_EVIDENCE + _PRODUCT_COST) & (counts >= least_share * reviews)
            ).tolist():
                if any(overlap(problem, other) and code == product for other, product in told):
                    continue
                told.append((problem, code))
                part, always = Slice(((Facet.PRODUCT, (code,)),)), Window(Shape.ALWAYS, 0, len(self._table.dates) + 1)
                if cause := self._describe(problem, Explanation(part, always, evidence[code], column.codes == code)):
                    yield cause

    def _explain(self, problem: Problem) -> Explanation | None:
        strata = self._table.strata
        for other, accepted in self._accepted:
            # A buyer whose fruit rotted also complains of the refund, which is no second cause.
            strata = split(strata, accepted.rows if overlap(problem, other) else accepted.rows & self._hits[other])
        return self.search.explain(self._hits[problem], strata)

    def _strongest(self, pending: Mapping[Problem, Explanation]) -> Problem:
        """The problem with most evidence. An attribute gives way to a fault that makes up half its cases."""
        problem = max(pending, key=lambda one: pending[one].evidence)
        cases = pending[problem].rows & self._hits[problem]
        finer = (one for one in pending if isinstance(one, Fault) and one.attribute is problem)
        shares = {fault: self._hits[fault][cases].mean() for fault in finer}
        return max(shares, key=lambda fault: shares[fault]) if max(shares.values(), default=0) >= 0.5 else problem

    def _merged(self) -> list[Cause]:
        """The accepted explanations as causes. Those that hold much the same reviews become one."""
        causes: list[tuple[Mask, Cause]] = []
        for problem, explanation in self._accepted:
            for place, (rows, cause) in enumerate(causes):
                if (rows & explanation.rows).sum() >= _SAME_SLICE * (rows | explanation.rows).sum():
                    if not overlap(problem, cause.problem):
                        causes[place] = rows, replace(cause, companions=(*cause.companions, problem))
                    break
            else:
                if described := self._describe(problem, explanation):
                    causes.append((explanation.rows, described))
        return [cause for _, cause in causes]

    def _describe(self, problem: Problem, explanation: Explanation) -> Cause | None:
        """The explanation in names, dates and rates, if it is at work in the focus."""
        table, window, hits = self._table, explanation.window, self._hits[problem]
        members, inside = self.search.slices.rows(explanation.part), explanation.rows & self._focus
        product, others = table.sole_product(explanation.rows), ~explanation.rows
        if explanation.part.facets <= {Facet.PRODUCT}:
            product = None
        elif product:
            column = table.columns[Facet.PRODUCT]
            same_product = others & (column.codes == column.values.index(product))
            product, others = (product, same_product) if same_product.any() else (None, others)
        if np.count_nonzero(others & self._focus) >= FEWEST_REVIEWS:
            others &= self._focus
        starts, ends = window.shape in (Shape.SINCE, Shape.BETWEEN), window.shape in (Shape.UNTIL, Shape.BETWEEN)
        cause = Cause(
            problem,
            self._named(explanation.part),
            since=table.dates[window.start] if starts else None,
            ended=table.dates[window.end] if ends else None,
            inside=rate(hits, inside),
            rest=rate(hits, others),
            product=product,
            before=rate(hits, members & (table.days < window.start)) if starts else None,
            after=rate(hits, members & (table.days >= window.end) & table.dated) if ends else None,
            numbers=tuple(table.numbers[inside & hits].tolist()),
            first_day=table.dates[0] if table.dates else date.min,
            rival=self._named(explanation.rival) if explanation.rival else None,
        )
        return cause if cause.inside.count >= _FEWEST_IN_FOCUS and cause.inside.share > cause.rest.share else None

    def _named(self, part: Slice) -> Where:
        codes, columns = dict(part.conditions), self._table.columns
        return {name: tuple(columns[name].values[code] for code in sorted(codes[name])) for name in _in_order(codes)}


def _in_order(facets: Sequence[str] | Mapping[str, object]) -> list[str]:
    """The built-in facets as they are listed, and then a shop's own."""
    places = {facet.value: place for place, facet in enumerate(Facet)}
    return sorted(facets, key=lambda name: places.get(name, len(places)))

"""Gathers all that a week's or a month's report says."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from statistics import median

from bot.actions.comparing import ChangeComparison, compare_around
from bot.actions.marking import marks_during
from bot.actions.measuring import example_of
from bot.actions.summarising import Summary, summarise
from bot.domain.facets import Facet
from bot.domain.harm import harm
from bot.domain.periods import Period
from bot.domain.reviews import Fact, Review
from bot.domain.scope import Scope
from bot.domain.shops import Actor, Role
from bot.domain.todos import TodoCounts
from bot.insights.causes import Cause
from bot.insights.comparisons import changes
from bot.insights.problems import Complaint, attribute_of, has, overlap
from bot.insights.quotes import Example
from bot.insights.rates import Rate
from bot.insights.series import Series, Step, series
from bot.insights.significance import Difference
from bot.insights.table import FactTable, of_one_model, with_dates
from bot.ledger import reviews, todos
from bot.ledger.database import Tx
from lexicons.labels import Attribute, Polarity, Sentiment

_MOST_FAULTS = 5
_MOST_VALUES = 6
_MOST_MARKS = 3
_MOST_UNSAFE = 4
_MOST_PRAISES = 3
_WEEKS_OF_TREND = 8
_MARKS_MATTER_FOR = timedelta(45)  # a change takes some weeks of reviews to show
_LOOKED_AT = 200  # reviews, from which the gravest or the best are chosen
_QUOTABLE = range(12, 61)  # characters


@dataclass(frozen=True, slots=True)
class Standing:
    """One store's or product's negative reviews."""

    name: str
    rate: Rate
    before: Rate


@dataclass(frozen=True, slots=True)
class TopFault:
    complaint: Complaint  # an attribute, where its complaints name no fault
    rate: Rate
    change: Difference | None
    weeks: Series | None
    cause: Cause | None
    example: Example | None


@dataclass(frozen=True, slots=True)
class Report:
    summary: Summary
    standings: Mapping[Facet, Sequence[Standing]]
    faults: Sequence[TopFault]
    changes: Sequence[ChangeComparison]
    unsafe: Sequence[Review]  # the gravest few
    handled: int  # in the period
    median_wait: float | None  # seconds from a review's arrival until it was handled
    todos: TodoCounts  # now
    praises: Sequence[Review]


def make_report(tx: Tx, actor: Actor, asked: Scope) -> Report:
    actor.require(Role.ADMIN)
    summary = summarise(tx, actor, asked, most_searched=None)  # it gives each cause's counts
    scope = summary.scope
    facts = [fact for fact in summary.findings.facts if fact.sentiment]
    earlier = reviews.facts(tx, replace(scope.during(scope.period.before()), dated=True)) if scope.period else []
    waits = todos.waits_of_handled(tx, scope.timeless, scope.selection.since, scope.selection.until)
    return Report(
        summary,
        {facet: found for facet in (Facet.STORE, Facet.PRODUCT) if len(found := _standings(facts, earlier, facet)) > 1},
        _top_faults(tx, summary, facts, earlier),
        _marked_changes(tx, actor, scope),
        _gravest(tx, scope),
        len(waits),
        median(waits) if waits else None,
        todos.counts(tx, scope.timeless),
        _best_praise(tx, scope),
    )


def _standings(facts: Sequence[Fact], earlier: Sequence[Fact], facet: Facet) -> list[Standing]:
    """The values with most reviews, the worst first."""
    groups: defaultdict[str, tuple[list[Fact], list[Fact]]] = defaultdict(lambda: ([], []))
    models = {fact.model for fact in facts}
    for side, some in enumerate((facts, (fact for fact in earlier if fact.sentiment and {fact.model} == models))):
        for fact in some:
            if name := fact.facets.get(facet):
                groups[name][side].append(fact)
    largest = sorted((name for name in groups if groups[name][0]), key=lambda name: -len(groups[name][0]))
    found = [
        Standing(name, *(Rate.of(side, Sentiment.NEGATIVE) for side in groups[name])) for name in largest[:_MOST_VALUES]
    ]
    return sorted(found, key=lambda standing: -standing.rate.share)


def _top_faults(tx: Tx, summary: Summary, facts: Sequence[Fact], earlier: Sequence[Fact]) -> list[TopFault]:
    """Those with a cause first, and then by harm. Safety has a section of its own."""
    scope, counts = summary.scope, Counter[Complaint]()
    for fact in facts:
        counts.update(sorted(fact.faults))
    named = {attribute_of(fault) for fault in counts}
    counts.update(
        {attribute: n for attribute, n in summary.findings.tally.complaints.items() if attribute not in named}
    )
    causes = {one: next((cause for cause in summary.causes if cause.problem == one), None) for one in counts}
    ranked = sorted(counts, key=lambda one: (causes[one] is None, -harm(one) * counts[one]))
    ranked = [one for one in ranked if causes[one] or attribute_of(one) is not Attribute.SAFETY][:_MOST_FAULTS]
    differences = changes(with_dates(facts), earlier, scope.zone, ranked) if earlier else {}
    trends = _weekly(tx, scope, ranked)
    found, unclaimed = [], [cause for cause in summary.causes if cause not in causes.values()]
    for one in ranked:
        cause = causes[one] or next((cause for cause in unclaimed if overlap(cause.problem, one)), None)
        unclaimed = [other for other in unclaimed if other is not cause]
        example = example_of(tx, scope.timeless.shop_id, one, [fact.number for fact in facts if has(fact, one)])
        found.append(
            TopFault(one, Rate(counts[one], len(facts)), differences.get(one), trends.get(one), cause, example)
        )
    return found


def _weekly(tx: Tx, scope: Scope, complaints: Sequence[Complaint]) -> dict[Complaint, Series]:
    """Each one's rate in the weeks up to the period's end."""
    if not (scope.period and complaints):
        return {}
    last = scope.period.last
    weeks = Period(last - timedelta(last.weekday() + 7 * (_WEEKS_OF_TREND - 1)), last)
    facts = of_one_model(reviews.facts(tx, replace(scope.during(weeks), dated=True)))
    if not facts:
        return {}
    table = FactTable(facts, scope.zone, facets=())
    return {one: series(table, table.hits(one), weeks, Step.WEEK) for one in complaints}


def _marked_changes(tx: Tx, actor: Actor, scope: Scope) -> list[ChangeComparison]:
    if scope.period is None:
        return []
    marks = marks_during(tx, scope.timeless, Period(scope.period.first - _MARKS_MATTER_FOR, scope.period.last))
    whenever = Scope(scope.timeless, scope.zone)
    return [compare_around(tx, actor, whenever, mark) for mark in reversed(marks[-_MOST_MARKS:])]


def _gravest(tx: Tx, scope: Scope) -> list[Review]:
    unsafe = reviews.newest(tx, replace(scope.selection, complaints=frozenset([Attribute.SAFETY])), _LOOKED_AT)
    return sorted(unsafe, key=lambda review: -review.priority)[:_MOST_UNSAFE]


def _best_praise(tx: Tx, scope: Scope) -> list[Review]:
    """Reviews short enough to quote whole, that praise the most things and complain of none."""
    liked = reviews.newest(tx, replace(scope.selection, sentiment=Sentiment.POSITIVE), _LOOKED_AT)
    merits = {
        review.text: (len(review.verdict.side(Polarity.PRAISE)), review)
        for review in liked
        if review.verdict and len(review.text) in _QUOTABLE and not review.verdict.side(Polarity.COMPLAINT)
    }
    return [review for merit, review in sorted(merits.values(), key=lambda one: -one[0])[:_MOST_PRAISES] if merit]

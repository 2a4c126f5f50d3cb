"""Follows one rate over time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.actions.marking import marks_during
from bot.actions.measuring import days_of, population, problems_in, read_latest
from bot.domain.facets import Facet
from bot.domain.marks import Mark
from bot.domain.periods import Period
from bot.domain.reviews import Fact
from bot.domain.scope import Scope
from bot.domain.shops import Actor
from bot.insights.problems import Problem
from bot.insights.rates import Rate
from bot.insights.series import Series, Shift, Step, find_shift, series, step_for
from bot.insights.table import FactTable, of_one_model, rate, with_dates
from bot.ledger import reviews
from bot.ledger.database import Tx
from lexicons.labels import Sentiment


@dataclass(frozen=True, slots=True)
class Timeline:
    """A rate by day, week or month, as a chart shows it."""

    problem: Problem
    series: Series
    overall: Rate
    before: Series | None  # of the period before
    marks: tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class Trend:
    scope: Scope  # the reviews that were counted
    timeline: Timeline | None  # none: there are no dated reviews
    shift: Shift | None = None
    undated: int = 0
    set_aside: int = 0  # judged by another model than most were


def follow(tx: Tx, actor: Actor, asked: Scope, step: Step | None = None) -> Trend:
    """The rate of what the scope names, or else of negative reviews."""
    everyone = population(actor, asked)
    scope, facts = read_latest(tx, replace(everyone, timeless=replace(everyone.timeless, dated=True)))
    alike = of_one_model(facts)
    if not alike:
        return Trend(scope, None)
    (problem,) = problems_in(tx, actor, asked, alike, as_one=True) or (Sentiment.NEGATIVE,)
    earlier = reviews.facts(tx, scope.during(scope.period.before())) if scope.period and scope.period_given else []
    table = FactTable(alike, scope.zone, [Facet.PRODUCT])
    return Trend(
        scope,
        timeline_of(tx, scope, problem, alike, earlier, step),
        find_shift(table, table.hits(problem)),
        undated=reviews.count(tx, everyone.selection) - reviews.count(tx, replace(everyone.selection, dated=True)),
        set_aside=sum(fact.sentiment is not None for fact in facts) - len(alike),
    )


def timeline_of(
    tx: Tx,
    scope: Scope,
    problem: Problem,
    facts: Sequence[Fact],
    earlier: Sequence[Fact] = (),
    step: Step | None = None,
) -> Timeline | None:
    """Of the scope's dated `facts`, newest first, and of the `earlier` ones that the same model judged."""
    dated = of_one_model(with_dates(facts))
    if not dated:
        return None
    earlier = [fact for fact in earlier if fact.sentiment and fact.model == dated[0].model]
    table = FactTable([*dated, *earlier], scope.zone, facets=())
    hits, period = table.hits(problem), scope.period or days_of(dated, scope.zone)
    past = days_of(earlier, scope.zone) if earlier else period
    step = step_for(max(period, past, key=lambda one: one.days), len(dated), step)
    before = series(table, hits, past, step) if earlier else None
    shown = Period(past.first if earlier else period.first, period.last)
    overall = rate(hits, table.during(period))
    return Timeline(
        problem, series(table, hits, period, step), overall, before, marks_during(tx, scope.timeless, shown)
    )

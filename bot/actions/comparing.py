"""Compares rates: by a facet, between two scopes, or before and after a day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from bot.actions.marking import marks_during
from bot.actions.measuring import day_of, days_of, population, problems_in, read_latest
from bot.actions.trending import Timeline, timeline_of
from bot.domain.facets import Facet
from bot.domain.marks import Mark
from bot.domain.periods import Period, midnight
from bot.domain.reviews import Fact
from bot.domain.scope import NO_VALUE, Scope
from bot.domain.shops import Actor
from bot.insights.causes import Cause, find_causes
from bot.insights.comparisons import Breakdown, Contrast, Gap, break_down, contrast
from bot.insights.problems import COMPLAINTS, Problem
from bot.insights.significance import Outcome
from bot.ledger import reviews
from bot.ledger.database import Tx
from lexicons.labels import Sentiment

_DAYS_AROUND = 60  # on each side of a change; further off, the season has changed too
_NEAR = timedelta(14)  # the effects of two changes this close cannot be told apart


@dataclass(frozen=True, slots=True)
class FacetComparison:
    scope: Scope  # the reviews that were counted
    problem: Problem
    breakdown: Breakdown


@dataclass(frozen=True, slots=True)
class SideComparison:
    one: Scope
    other: Scope  # the reference
    contrast: Contrast


@dataclass(frozen=True, slots=True)
class ChangeComparison:
    scope: Scope  # the reviews that were counted, before and after
    day: date
    mark: Mark | None
    contrast: Contrast  # after, against before
    elsewhere: Gap | None  # the leading change, if the shop's other reviews show it too
    other_marks: tuple[Mark, ...]
    timeline: Timeline | None
    other_causes: tuple[Cause, ...]  # of complaints that rose, where those gather in something else, such as a courier


def compare_by(tx: Tx, actor: Actor, asked: Scope, facet: str) -> FacetComparison:
    scope, facts = read_latest(tx, population(actor, asked))
    problem = next(iter(problems_in(tx, actor, asked, facts, as_one=True)), None)
    return FacetComparison(scope, problem or Sentiment.NEGATIVE, break_down(facts, facet, scope.zone, problem))


def compare_sides(tx: Tx, actor: Actor, one: Scope, other: Scope) -> SideComparison:
    """A review on both sides counts for the smaller, so a part can be set against the whole."""
    sides = population(actor, one), population(actor, other)
    if not (one.period_given or other.period_given) and one.timeless.competitor == other.timeless.competitor:
        period = read_latest(tx, replace(sides[0], timeless=replace(sides[0].timeless, facets={})))[0].period
        sides = replace(sides[0], period=period), replace(sides[1], period=period)
    ours, theirs = (reviews.facts(tx, side.selection) for side in sides)
    ours, theirs = (ours, _without(theirs, ours)) if len(ours) <= len(theirs) else (_without(ours, theirs), theirs)
    problems = problems_in(tx, actor, one, [*ours, *theirs]) or problems_in(tx, actor, other, [*ours, *theirs])
    is_over = bool(one.period and other.period and other.period.last < one.period.first)
    return SideComparison(*sides, contrast(ours, theirs, one.zone, problems, reference_is_over=is_over))


def compare_around(tx: Tx, actor: Actor, asked: Scope, change: Mark | date) -> ChangeComparison:
    """Sets the reviews from a day on against those before it. A mark narrows the scope to what it concerns."""
    mark, day = (change, change.day) if isinstance(change, Mark) else (None, change)
    scope = population(actor, asked)
    facets = {**(mark.facets if mark else {}), **scope.timeless.facets}
    period = (
        scope.period if scope.period_given else Period(day - timedelta(_DAYS_AROUND), day + timedelta(_DAYS_AROUND - 1))
    )
    scope = replace(scope, timeless=replace(scope.timeless, facets=facets, dated=True), period=period)
    facts = reviews.facts(tx, scope.selection)
    problems, start = problems_in(tx, actor, asked, facts), midnight(day, scope.zone)

    def before_and_after(some: Sequence[Fact], counted: Sequence[Problem]) -> Contrast:
        after, before = [fact for fact in some if fact.at >= start], [fact for fact in some if fact.at < start]
        return contrast(after, before, scope.zone, counted, reference_is_over=True, aims=mark.aims if mark else ())

    found, elsewhere = before_and_after(facts, problems), None
    leading = found.leading if not problems else found.headlines[0]
    if facets and leading.difference.is_real:
        others = _without(reviews.facts(tx, replace(scope.selection, facets={})), facts)
        others = [fact for fact in others if all(fact.facets.get(facet, NO_VALUE) for facet in facets)]
        (control,) = before_and_after(others, [leading.problem]).headlines
        is_same = control.difference.outcome is leading.difference.outcome
        elsewhere = control if is_same and control.difference.change / leading.difference.change > 1 / 3 else None
    scope = replace(scope, period=days_of(facts, scope.zone) if facts else period)
    near = [one for one in marks_during(tx, scope.timeless, Period(day - _NEAR, day + _NEAR)) if one != mark]
    later, earlier = [fact for fact in facts if fact.at >= start], [fact for fact in facts if fact.at < start]
    since = replace(scope, period=Period(day, day_of(later[0], scope.zone))) if later else scope
    timeline = timeline_of(tx, since, leading.problem, later, earlier)
    other_marks = tuple(near) if mark else ()
    return ChangeComparison(scope, day, mark, found, elsewhere, other_marks, timeline, _other_causes(tx, scope, found))


def _other_causes(tx: Tx, scope: Scope, found: Contrast) -> tuple[Cause, ...]:
    risen = [gap.problem for gap in (*found.headlines, *found.real) if gap.difference.outcome is Outcome.HIGHER]
    if not (complaints := [problem for problem in risen if problem in COMPLAINTS]):
        return ()
    causes = find_causes(reviews.facts(tx, replace(scope.selection, facets={})), scope.zone, complaints).causes
    # A cause in the courier that was changed is no other cause: the change may have failed.
    changed = scope.timeless.facets.keys() - {Facet.PRODUCT}
    return tuple(cause for cause in causes if cause.where.keys() - {Facet.PRODUCT} and changed.isdisjoint(cause.where))


def _without(facts: Sequence[Fact], others: Sequence[Fact]) -> list[Fact]:
    numbers = {fact.number for fact in others}
    return [fact for fact in facts if fact.number not in numbers]

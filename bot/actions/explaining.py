"""Finds where a shop's complaints gather."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.actions.marking import marks_of
from bot.actions.measuring import example_of, population, problems_in, read_latest
from bot.domain.marks import Mark
from bot.domain.periods import Period
from bot.domain.reviews import Fact
from bot.domain.scope import Scope
from bot.domain.shops import Actor
from bot.insights.causes import Cause, Diagnosis, find_causes
from bot.insights.findings import ranked_by_harm
from bot.insights.phrases import Remark, RisingPhrase, find_rising_phrases, uncovered_clauses
from bot.insights.problems import COMPLAINTS, Problem, attribute_of, has, with_faults
from bot.insights.quotes import Example
from bot.insights.rates import Rate
from bot.insights.table import of_one_model
from bot.ledger import reviews
from bot.ledger.database import Tx
from lexicons.labels import Attribute, Fault, Sentiment

_HISTORY_DAYS = 90  # a cause shows only against the time before it, so a shorter period is searched with its past
# A mark may explain a cause's start or end from so long before it, or, as that day is an estimate, so long after.
_BEFORE, _AFTER = timedelta(7), timedelta(4)
_MOST_REMARKS = 1_500
_MOST_USUAL = 3
_GRAVE_TRAIT = 0.15  # a product's own fault is told unasked only from this share


@dataclass(frozen=True, slots=True)
class Finding:
    cause: Cause
    example: Example | None
    marks: tuple[Mark, ...]  # made about when it started or ended


@dataclass(frozen=True, slots=True)
class Level:
    """How common a problem is in the whole scope."""

    problem: Problem
    rate: Rate
    example: Example | None


@dataclass(frozen=True, slots=True)
class Explanations:
    scope: Scope  # the reviews that were counted
    reviews: int
    asked: tuple[Problem, ...]  # empty: every complaint
    diagnosis: Diagnosis
    findings: tuple[Finding, ...]  # one for each of the diagnosis's causes
    traits: tuple[Finding, ...]
    phrases: tuple[RisingPhrase, ...]
    levels: tuple[Level, ...]  # where there is no finding: of what was asked, or of the most harmful complaints


def explain(tx: Tx, actor: Actor, asked: Scope) -> Explanations:
    scope, facts = read_latest(tx, population(actor, asked))
    judged = [fact for fact in facts if fact.sentiment]
    problems = tuple(one for one in problems_in(tx, actor, asked, judged) if one is not Sentiment.NEGATIVE)
    diagnosis = diagnose(tx, scope, facts, with_faults(problems) or COMPLAINTS)
    marks = [] if scope.timeless.competitor else marks_of(tx, actor.shop_id)

    def finding(cause: Cause) -> Finding:
        related = (mark for mark in marks if _may_explain(mark, cause) and mark.concerns(scope.timeless.facets))
        return Finding(cause, example_of(tx, actor.shop_id, cause.problem, cause.numbers), tuple(related))

    # That only rice has weevils is told to someone who asks about weevils, and to nobody else.
    traits = [
        trait for trait in diagnosis.traits if problems or (trait.rest.count and trait.inside.share >= _GRAVE_TRAIT)
    ]
    unexplained = () if diagnosis.causes else problems or ranked_by_harm(judged)[:_MOST_USUAL]
    return Explanations(
        scope,
        len(judged),
        problems,
        diagnosis,
        tuple(map(finding, diagnosis.causes)),
        tuple(map(finding, traits)),
        () if problems else _rising_phrases(tx, scope, judged, diagnosis),
        tuple(level_of(tx, actor.shop_id, problem, judged) for problem in unexplained),
    )


def level_of(tx: Tx, shop_id: int, problem: Problem, facts: Sequence[Fact]) -> Level:
    judged = [fact for fact in facts if fact.sentiment]
    numbers = [fact.number for fact in judged if has(fact, problem)]
    return Level(problem, Rate(len(numbers), len(judged)), example_of(tx, shop_id, problem, numbers))


def diagnose(
    tx: Tx, scope: Scope, facts: Sequence[Fact], problems: Sequence[Problem] = COMPLAINTS, limit: int | None = None
) -> Diagnosis:
    """The causes at work among the scope's `facts`. At most `limit` reviews are searched, the newest."""
    earlier: list[Fact] = []
    if (period := scope.period) and period.days < _HISTORY_DAYS and (limit is None or len(facts) < limit):
        past = Period(period.last - timedelta(_HISTORY_DAYS - 1), period.first - timedelta(1))
        earlier = reviews.facts(tx, replace(scope.during(past), dated=True), limit and limit - len(facts))
    return find_causes(
        [*facts[:limit], *earlier], scope.zone, problems, frozenset(f.number for f in facts) if earlier else None
    )


def _may_explain(mark: Mark, cause: Cause) -> bool:
    is_near = any(day and day - _BEFORE <= mark.day <= day + _AFTER for day in (cause.since, cause.ended))
    is_aimed = (
        not mark.aims or not isinstance(cause.problem, Fault | Attribute) or attribute_of(cause.problem) in mark.aims
    )
    return is_near and is_aimed and mark.concerns({facet: frozenset(values) for facet, values in cause.where.items()})


def _rising_phrases(tx: Tx, scope: Scope, facts: Sequence[Fact], diagnosis: Diagnosis) -> tuple[RisingPhrase, ...]:
    """Those in the scope's reviews, against all the complaints before them. A cause's reviews are explained already."""
    explained = {number for cause in diagnosis.causes for number in cause.numbers}
    complaining = replace(scope.selection, since=None, complaining=True, dated=True)
    found = reviews.newest(tx, complaining, _MOST_REMARKS)
    kept = {fact.number for fact in of_one_model(review.fact() for review in found)} - explained
    remarks = [
        Remark(review.number, review.at, uncovered_clauses(review.text, review.verdict.opinions))
        for review in found
        if review.verdict and review.number in kept
    ]
    names = {value for fact in facts[:_MOST_REMARKS] for value in fact.facets.values()}
    in_scope = {fact.number for fact in facts}
    return tuple(found for found in find_rising_phrases(remarks, names) if found.numbers[0] in in_scope)

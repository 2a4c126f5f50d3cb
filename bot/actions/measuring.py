"""The steps that every question about rates shares: which reviews are counted, and what is counted in them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.domain.periods import Period
from bot.domain.reviews import Fact
from bot.domain.scope import Scope, Selection
from bot.domain.shops import Actor, Role
from bot.insights.problems import Matching, Problem, complaints_in, countable
from bot.insights.quotes import QUOTES_COMPARED, Example, typical
from bot.ledger import reviews
from bot.ledger.database import Tx
from lexicons.labels import Attribute, Fault

DEFAULT_DAYS = 180


def population(actor: Actor, scope: Scope) -> Scope:
    """The reviews that a rate is a share of: the scope, whatever they say and whoever sent them."""
    actor.require(Role.GROUP_ADMIN)
    whole = replace(scope.without_topic().timeless, stars=frozenset(), word=None)
    return replace(scope, timeless=replace(whole, shop_id=actor.shop_id, visible_to=None))


def problems_in(
    tx: Tx, actor: Actor, scope: Scope, facts: Sequence[Fact], *, as_one: bool = False
) -> tuple[Problem, ...]:
    """What the scope asks to have counted, if anything. `as_one` counts the reviews with any of several complaints."""
    asked = scope.timeless
    complaints = countable(complaints_in(asked), facts)
    if asked.word or asked.stars or asked.praise or (as_one and len(complaints) > 1):
        faults = frozenset(one for one in complaints if isinstance(one, Fault))
        attributes = frozenset(one for one in complaints if isinstance(one, Attribute))
        anywhere = replace(asked, shop_id=actor.shop_id, facets={}, with_competitors=True, visible_to=None)
        anywhere = replace(anywhere, faults=faults, complaints=attributes, complaining=False)
        return (Matching(anywhere, frozenset(fact.number for fact in reviews.facts(tx, anywhere))),)
    return complaints or ((asked.sentiment,) if asked.sentiment else ())


def read_latest(tx: Tx, scope: Scope) -> tuple[Scope, list[Fact]]:
    """The scope's facts. One with no period gets the latest half year that has reviews, cut to their days."""
    if scope.period_given or not (latest := reviews.facts(tx, scope.timeless, limit=1)):
        return scope, reviews.facts(tx, scope.selection)
    last = day_of(latest[0], scope.zone)
    facts = reviews.facts(tx, scope.during(Period(last - timedelta(DEFAULT_DAYS - 1), last)))
    return replace(scope, period=days_of(facts, scope.zone)), facts


def day_of(fact: Fact, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(fact.at, zone).date()


def days_of(facts: Sequence[Fact], zone: ZoneInfo) -> Period:
    """`facts` come newest first."""
    return Period(day_of(facts[-1], zone), day_of(facts[0], zone))


def example_of(tx: Tx, shop_id: int, problem: Problem, numbers: Collection[int]) -> Example | None:
    if not isinstance(problem, Fault | Attribute):
        return None
    these = Selection(shop_id, numbers=frozenset(numbers), with_competitors=True)
    return typical(reviews.newest(tx, these, QUOTES_COMPARED), problem)

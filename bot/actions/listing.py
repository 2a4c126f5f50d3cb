"""Lists and exports of reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.domain.periods import Period, recent
from bot.domain.reviews import Review
from bot.domain.scope import DEFAULT_DAYS, Scope, Selection
from bot.domain.shops import Actor
from bot.ledger import reviews
from bot.ledger.database import Tx

PAGE_SIZE = 8


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    reviews: Sequence[Review]
    total: int  # on all pages
    followed_up: int = 0  # of those, how many are older and are listed for a follow-up

    @property
    def pages(self) -> int:
        return -(-self.total // PAGE_SIZE)


def list_reviews(tx: Tx, actor: Actor, selection: Selection, page: int = 1) -> Page:
    """One page of reviews, newest first. A review is listed in the period of its follow-up too."""
    written = actor.restrict(selection)
    listed = replace(written, or_followed_up=selection.since is not None)
    total = reviews.count(tx, listed)
    followed_up = total - reviews.count(tx, written) if listed.or_followed_up else 0
    return Page(page, reviews.newest(tx, listed, PAGE_SIZE, (page - 1) * PAGE_SIZE), total, followed_up)


def or_latest_week(tx: Tx, scope: Scope) -> Scope:
    """Gives a scope with no period the last 7 days or, where they are empty, the latest 7 that have reviews."""
    if scope.period_given:
        return scope
    week = recent(DEFAULT_DAYS, datetime.fromtimestamp(tx.now, scope.zone).date())
    latest = reviews.facts(tx, scope.timeless, limit=1)
    if not latest or reviews.facts(tx, scope.during(week), limit=1):
        return replace(scope, period=week)
    last = datetime.fromtimestamp(latest[0].at, scope.zone).date()
    return replace(scope, period=Period(last - timedelta(DEFAULT_DAYS - 1), last), fell_back=True)

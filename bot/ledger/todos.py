"""Reads the to-do list. Which reviews are on it is in selecting.py."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import func, select

from bot.domain.reviews import Review
from bot.domain.scope import Selection
from bot.domain.todos import Tier, TodoCounts
from bot.ledger.database import Tx
from bot.ledger.reviews import ordered
from bot.ledger.schema import reviews
from bot.ledger.selecting import IS_ANSWERED, IS_HISTORY, IS_OPEN, UNSAFE, WAITING_SINCE, is_overdue, matching


def in_order(tx: Tx, selection: Selection, limit: int | None = None, skip: int = 0) -> Iterator[Review]:
    """The highest priority first, and then whoever has waited longest."""
    order = (reviews.c.priority.desc(), WAITING_SINCE, reviews.c.number)
    return ordered(tx, replace(selection, to_do=True), order, limit, skip)


def counts(tx: Tx, selection: Selection) -> TodoCounts:
    unanswered = ~IS_ANSWERED
    listed = unanswered if selection.with_history else unanswered & ~IS_HISTORY
    figures = {
        "listed": listed,
        "unsafe": listed & UNSAFE,
        "threats": listed & reviews.c.priority.between(Tier.THREAT, Tier.SAFETY - 1),
        "doubts": listed & reviews.c.maybe_unsafe,
        "overdue": listed & is_overdue(tx.now),
        "answered": IS_ANSWERED,
        "history": unanswered & ~listed,
        "unsafe_history": unanswered & ~listed & UNSAFE,
    }
    query = select(*(func.count().filter(condition).label(name) for name, condition in figures.items()))
    # As on the list itself, a review that is left out of the figures still counts. IS_OPEN drops the competitors'.
    everything = replace(selection, to_do=False, with_competitors=selection.competitor is None)
    query = query.select_from(reviews).where(matching(tx, everything), IS_OPEN)
    return TodoCounts(**tx.sql.execute(query).one()._asdict())


def waits_of_handled(tx: Tx, selection: Selection, since: float | None, until: float | None) -> list[float]:
    """For each review that was handled in that time, the seconds since it, or its follow-up, had reached the shop."""
    wait = reviews.c.handled_at - func.max(reviews.c.received_at, WAITING_SINCE)
    then = reviews.c.handled_at.between(since or 0, until or tx.now)
    return [max(0.0, seconds) for seconds in tx.sql.scalars(select(wait).where(matching(tx, selection), then))]

"""The record of who did what."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Row, delete, func, insert, select, update

from bot.domain.acts import Act, ActKind, line_keys
from bot.domain.reviews import Review
from bot.domain.scope import Selection
from bot.ledger.columns import dump_correction, listed, load_correction
from bot.ledger.database import Tx
from bot.ledger.schema import acts, reviews
from bot.ledger.selecting import matching


def _act(row: Row[Any]) -> Act:
    seen, correction = frozenset(row.seen.split()), load_correction(row.correction)
    return Act(ActKind(row.kind), row.member_id, row.at, row.value, correction, row.target_id, seen)


def _row(shop_id: int, act: Act) -> dict[str, Any]:
    fields = {name: getattr(act, name) for name in ("kind", "member_id", "at", "value", "target_id")}
    return fields | {"shop_id": shop_id, "correction": dump_correction(act.correction)}


def add_to_shop(tx: Tx, shop_id: int, act: Act) -> None:
    tx.sql.execute(insert(acts), _row(shop_id, act))


def add_to_reviews(tx: Tx, changed: Iterable[Review], act: Act) -> None:
    """Records one act on each of the reviews. The caller refreshes what stands."""
    rows = [_row(r.shop_id, act) | {"review_id": r.id, "seen": " ".join(line_keys(r.text))} for r in changed]
    if rows:
        tx.sql.execute(insert(acts), rows)


def of_reviews(tx: Tx, review_ids: Collection[int]) -> dict[int, list[Act]]:
    """Each review's acts, the oldest first."""
    found = defaultdict(list)
    for row in tx.sql.execute(select(acts).where(acts.c.review_id.in_(listed(review_ids))).order_by(acts.c.id)):
        found[row.review_id].append(_act(row))
    return dict(found)


def of_shop(tx: Tx, shop_id: int) -> list[Act]:
    """The shop's acts that concern no one review, the oldest first."""
    query = select(acts).where(acts.c.shop_id == shop_id, acts.c.review_id.is_(None)).order_by(acts.c.id)
    return [_act(row) for row in tx.sql.execute(query)]


def carry_over_edit(tx: Tx, review_id: int, before: str, after: str) -> None:
    """Keeps people's acts valid after an edit, which is no news from the buyer."""
    for row in tx.sql.execute(select(acts).where(acts.c.review_id == review_id)).all():
        if (act := _act(row)).covers(before):
            tx.sql.execute(update(acts).where(acts.c.id == row.id).values(seen=" ".join(act.seen | line_keys(after))))


def last_by(tx: Tx, member_id: int, selection: Selection, since: float) -> dict[int, Act]:
    """What the member last did to some of these reviews at one go, by review id."""
    theirs = (acts.c.shop_id == selection.shop_id, acts.c.member_id == member_id, acts.c.review_id.is_not(None))
    latest = select(acts.c.at).where(*theirs, acts.c.at > since).order_by(acts.c.id.desc()).limit(1).correlate(None)
    query = select(acts).join(reviews).where(*theirs, acts.c.at == latest.scalar_subquery(), matching(tx, selection))
    return {row.review_id: _act(row) for row in tx.sql.execute(query.order_by(acts.c.id))}


def remove(tx: Tx, review_ids: Collection[int], member_id: int, at: float) -> None:
    """Deletes what a member did to these reviews at one moment. The caller refreshes what stands."""
    these = (acts.c.review_id.in_(listed(review_ids)), acts.c.member_id == member_id, acts.c.at == at)
    tx.sql.execute(delete(acts).where(*these))


def handled_last(tx: Tx, selection: Selection) -> frozenset[int]:
    """The numbers of the reviews that were marked as handled most recently, at one go."""
    chosen = matching(tx, selection)
    latest = tx.sql.scalar(select(func.max(reviews.c.handled_at)).where(chosen))
    marked = select(reviews.c.number).where(chosen, reviews.c.handled_at == latest)
    return frozenset(tx.sql.scalars(marked) if latest else ())


def standing_handlings(tx: Tx, selection: Selection) -> dict[int, Act]:
    """The act that closed each of the closed reviews, by review id."""
    handled = (acts.c.shop_id == selection.shop_id, acts.c.kind == ActKind.HANDLED, reviews.c.handled_at.is_not(None))
    query = select(acts).join(reviews).where(*handled, matching(tx, selection)).order_by(acts.c.id)
    return {row.review_id: _act(row) for row in tx.sql.execute(query)}

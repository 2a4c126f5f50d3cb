"""The record of who did what."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Row, func, insert, select, update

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
    """The caller refreshes what stands."""
    rows = [_row(r.shop_id, act) | {"review_id": r.id, "seen": " ".join(line_keys(r.text))} for r in changed]
    if rows:
        tx.sql.execute(insert(acts), rows)


def of_reviews(tx: Tx, review_ids: Collection[int]) -> dict[int, list[Act]]:
    """By review, the oldest first."""
    found = defaultdict(list)
    for row in tx.sql.execute(select(acts).where(acts.c.review_id.in_(listed(review_ids))).order_by(acts.c.id)):
        found[row.review_id].append(_act(row))
    return dict(found)


def of_shop(tx: Tx, shop_id: int) -> list[Act]:
    """Those that concern no one review, the oldest first."""
    query = select(acts).where(acts.c.shop_id == shop_id, acts.c.review_id.is_(None)).order_by(acts.c.id)
    return [_act(row) for row in tx.sql.execute(query)]


def carry_over_edit(tx: Tx, review_id: int, before: str, after: str) -> None:
    """An edit is no news from the buyer: whoever saw a message is taken to have seen it as edited."""
    for row in tx.sql.execute(select(acts).where(acts.c.review_id == review_id)).all():
        if (act := _act(row)).covers(before):
            tx.sql.execute(update(acts).where(acts.c.id == row.id).values(seen=" ".join(act.seen | line_keys(after))))


def handled_last(tx: Tx, selection: Selection) -> frozenset[int]:
    """The numbers of the reviews that were marked as handled most recently, at one go."""
    chosen = matching(tx, selection)
    latest = tx.sql.scalar(select(func.max(reviews.c.handled_at)).where(chosen))
    marked = select(reviews.c.number).where(chosen, reviews.c.handled_at == latest)
    return frozenset(tx.sql.scalars(marked) if latest else ())

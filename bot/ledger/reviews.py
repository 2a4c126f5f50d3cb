"""Reading reviews, and changing or deleting those that are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, Select, bindparam, delete, func, or_, select, update

from bot.domain.verdicts import BITS, Correction, Dating, Fact, Review, Verdict, bits, standing_verdict
from bot.ledger.database import Tx
from bot.ledger.schema import batches, chats, entries, reviews, shops
from bot.ledger.vocabulary import terms_of
from lexicons.labels import SERIOUS, Attribute, Opinion, Polarity, Sentiment
from models.results import Analysis

_OPINIONS = TypeAdapter(tuple[Opinion, ...])
_CORRECTIONS = TypeAdapter(Correction)
_NEWEST_FIRST = (reviews.c.at.desc(), reviews.c.number.desc())
_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Selection:
    """Some of one shop's reviews. Summaries, lists and exports all select through this, and so agree."""

    shop_id: int
    since: float | None = None
    until: float | None = None
    products: frozenset[str | None] | None = None
    stores: frozenset[str] | None = None
    sender_id: int | None = None
    batch_id: int | None = None
    sent_between: tuple[float, float] | None = None
    number: int | None = None
    sentiment: Sentiment | None = None
    complaint: Attribute | None = None
    praise: Attribute | None = None
    complaining: bool = False  # negative, or with any complaint
    to_do: bool = False
    corrected: bool = False
    dated: bool = False

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        columns = reviews.c
        if self.batch_id is not None:
            yield columns.id.in_(select(entries.c.review_id).where(entries.c.batch_id == self.batch_id))
            yield columns.shop_id + 0 == self.shop_id  # + 0 keeps SQLite from walking the whole shop
        else:
            yield columns.shop_id == self.shop_id
        if self.since is not None:
            yield columns.at >= self.since
        if self.until is not None:
            yield columns.at < self.until
        if self.products is not None:
            yield func.coalesce(columns.product, "").in_([product or "" for product in self.products])
        if self.stores is not None:
            yield columns.store.in_(self.stores)
        if self.sender_id is not None:
            yield columns.id.in_(select(entries.c.review_id).join(batches).where(batches.c.person_id == self.sender_id))
        if self.sent_between:
            yield columns.id.in_(_first_sent_between(self.shop_id, *self.sent_between))
        if self.number is not None:
            yield columns.number == self.number
        if self.sentiment:
            yield columns.sentiment == self.sentiment
        if self.complaint:
            yield _any_of(columns.complaints, BITS[self.complaint])
        if self.praise:
            yield _any_of(columns.praises, BITS[self.praise])
        if self.complaining:
            yield or_(columns.sentiment == Sentiment.NEGATIVE, columns.complaints != 0)
        if self.to_do:  # as Verdict.is_serious
            grave = (columns.sentiment == Sentiment.NEGATIVE) & _any_of(columns.complaints, bits(SERIOUS))
            yield (grave | _UNSAFE) & columns.handled_at.is_(None)
        if self.corrected:
            yield columns.correction.is_not(None)
        if self.dated:
            yield columns.dating != Dating.UNKNOWN


def _first_sent_between(shop_id: int, since: float, until: float) -> Select[Any]:
    then = (chats.c.shop_id == shop_id, batches.c.opened_at >= since, batches.c.opened_at < until)
    return select(entries.c.review_id).select_from(entries.join(batches).join(chats)).where(*then, ~entries.c.is_repeat)


def _any_of(column: ColumnElement[int], wanted: int) -> ColumnElement[bool]:
    return column.bitwise_and(wanted) != 0


_UNSAFE = _any_of(reviews.c.complaints, BITS[Attribute.SAFETY])


def _review(row: Row[Any]) -> Review:
    return Review(
        id=row.id,
        shop_id=row.shop_id,
        number=row.number,
        text=row.text,
        at=row.at,
        dating=Dating(row.dating),
        product=row.product,
        store=row.store,
        stars=row.stars,
        analysis=Analysis.from_json(row.analysis) if row.analysis else None,
        correction=_CORRECTIONS.validate_json(row.correction) if row.correction else None,
        verdict=Verdict(Sentiment(row.sentiment), _OPINIONS.validate_json(row.opinions)) if row.sentiment else None,
        failed=row.failed,
        handled=row.handled_at is not None,
    )


def _fetch(tx: Tx, query: Select[Any]) -> Iterator[Review]:
    return map(_review, tx.sql.execute(query))


def every_review(tx: Tx, shop_id: int | None = None) -> Iterator[Review]:
    chosen = () if shop_id is None else (reviews.c.shop_id == shop_id,)
    return _fetch(tx, select(reviews).where(*chosen).order_by(reviews.c.id))


def by_ids(tx: Tx, ids: Sequence[int]) -> list[Review]:
    return list(_fetch(tx, select(reviews).where(reviews.c.id.in_(ids))))


def one(tx: Tx, selection: Selection, number: int) -> Review | None:
    return next(in_order(tx, replace(selection, number=number)), None)


def in_order(tx: Tx, selection: Selection) -> Iterator[Review]:
    return _fetch(tx, select(reviews).where(*selection.conditions()).order_by(reviews.c.number))


def as_entered(tx: Tx, batch_id: int) -> Iterator[tuple[Review, bool]]:
    """A batch's rows in their own order, each with whether it was a repeat."""
    is_repeat = (entries.c.is_repeat & entries.c.length_before.is_(None)).label("is_repeat")  # a follow-up is news
    rows = select(reviews, is_repeat).join(entries).where(entries.c.batch_id == batch_id)
    return ((_review(row), row.is_repeat) for row in tx.sql.execute(rows.order_by(entries.c.position)))


def newest(tx: Tx, selection: Selection, limit: int, skip: int = 0) -> list[Review]:
    order = (_UNSAFE.desc(), *_NEWEST_FIRST) if selection.to_do else _NEWEST_FIRST
    return list(_fetch(tx, select(reviews).where(*selection.conditions()).order_by(*order).limit(limit).offset(skip)))


def count(tx: Tx, selection: Selection) -> int:
    return tx.sql.execute(select(func.count()).where(*selection.conditions())).scalar_one()


def facts(tx: Tx, selection: Selection, limit: int | None = None) -> list[Fact]:
    """Newest first."""
    query = select(*(reviews.c[name] for name in Fact._fields)).where(*selection.conditions())
    return list(map(Fact._make, tx.sql.execute(query.order_by(*_NEWEST_FIRST).limit(limit)).all()))


def products_and_stores(tx: Tx, shop_id: int) -> tuple[set[str], set[str]]:
    pairs = tx.sql.execute(select(reviews.c.product, reviews.c.store).where(reviews.c.shop_id == shop_id).distinct())
    found = pairs.all()
    return {product for product, _ in found if product}, {store for _, store in found if store}


def judge(tx: Tx, changed: Sequence[Review]) -> None:
    """Stores each review's analysis and correction, and the verdict that follows from them."""
    terms = {shop_id: terms_of(tx, shop_id) for shop_id in {review.shop_id for review in changed}}
    rows = []
    for review in changed:
        if review.analysis:
            verdict = standing_verdict(review.text, review.analysis, terms[review.shop_id], review.correction)
            rows.append(
                {
                    "review_id": review.id,
                    "analysis": review.analysis.to_json(),
                    "correction": review.correction and _CORRECTIONS.dump_json(review.correction).decode(),
                    "sentiment": verdict.sentiment,
                    "opinions": _OPINIONS.dump_json(verdict.opinions).decode(),
                    "complaints": verdict.bits(Polarity.COMPLAINT),
                    "praises": verdict.bits(Polarity.PRAISE),
                }
            )
    if rows:
        tx.sql.execute(update(reviews).where(reviews.c.id == bindparam("review_id")), rows)


def mark_handled(tx: Tx, selection: Selection) -> list[int]:
    """Returns their numbers, as `reopen` does."""
    marked = update(reviews).where(*selection.conditions()).values(handled_at=tx.now)
    return sorted(tx.sql.scalars(marked.returning(reviews.c.number)))


def reopen(tx: Tx, selection: Selection, numbers: Sequence[int] | None) -> list[int]:
    """With no numbers, those that were marked last."""
    handled = (*selection.conditions(), reviews.c.handled_at.is_not(None))
    if numbers is None:
        wanted = reviews.c.handled_at == tx.sql.scalar(select(func.max(reviews.c.handled_at)).where(*handled))
    else:
        wanted = reviews.c.number.in_(numbers)
    reopened = update(reviews).where(*handled, wanted).values(handled_at=None)
    return sorted(tx.sql.scalars(reopened.returning(reviews.c.number)))


def set_product(tx: Tx, review_id: int, product: str) -> None:
    tx.sql.execute(update(reviews).where(reviews.c.id == review_id).values(product=product))


def take_unalerted(tx: Tx, selection: Selection) -> list[Review]:
    """Reviews with a safety complaint that the admins have not heard of. Each is returned once."""
    fresh = update(reviews).where(*selection.conditions(), _UNSAFE, ~reviews.c.alerted).values(alerted=True)
    return sorted(map(_review, tx.sql.execute(fresh.returning(reviews))), key=lambda review: -review.at)


def forget(tx: Tx, review_id: int) -> None:
    tx.sql.execute(delete(reviews).where(reviews.c.id == review_id))


def count_older(tx: Tx, shop_id: int, days: int) -> int:
    return tx.sql.execute(select(func.count()).where(*_older(tx, shop_id, days))).scalar_one()


def forget_expired(tx: Tx) -> int:
    limits = tx.sql.execute(select(shops.c.id, shops.c.keep_days).where(shops.c.keep_days.is_not(None))).all()
    return sum(tx.sql.execute(delete(reviews).where(*_older(tx, *limit))).rowcount for limit in limits)


def _older(tx: Tx, shop_id: int, days: int) -> tuple[ColumnElement[bool], ...]:
    return reviews.c.shop_id == shop_id, reviews.c.received_at < tx.now - days * _DAY

"""Reads the reviews as they stand."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, Select, exists, func, select, update

from bot.domain.batches import Outcome
from bot.domain.facets import Facet, Facets
from bot.domain.reviews import Dating, Fact, Review
from bot.domain.scope import Selection
from bot.domain.verdicts import Verdict
from bot.ledger import facets
from bot.ledger.columns import OPINIONS, from_bits, listed, load_correction, load_faults
from bot.ledger.database import Tx
from bot.ledger.schema import analyses, entries, exclusions, reviews
from bot.ledger.selecting import UNSAFE, matching
from lexicons.labels import Sentiment
from models.results import Analysis

_NEWEST_FIRST = (reviews.c.at.desc(), reviews.c.number.desc())
_THAT_STANDS = (analyses.c[name] == reviews.c[name] for name in ("checksum", "model"))
_ANALYSIS = select(analyses.c.result).where(analyses.c.review_id == reviews.c.id, *_THAT_STANDS).scalar_subquery()
_EXCLUDED = exists().where(exclusions.c.review_id == reviews.c.id)
_WHOLE = select(reviews, _ANALYSIS.label("analysis"), _EXCLUDED.label("excluded"))
_FACETS = TypeAdapter(dict[str, str])  # quicker than json.loads, and equal strings are shared
_DATINGS: dict[str, Dating] = {dating: dating for dating in Dating}  # quicker than calling the enum
_SENTIMENTS: dict[str, Sentiment] = {sentiment: sentiment for sentiment in Sentiment}

_FacetReader = Callable[[int, str], tuple[Facets, str | None]]


def _facet_reader(tx: Tx) -> _FacetReader:
    """Reads a shop's stored facets as they are shown, with the listing's title. Most reviews share theirs."""
    products_of = cache(lambda shop_id: facets.products_of(tx, shop_id))

    @cache
    def read(shop_id: int, stored: str) -> tuple[Facets, str | None]:
        found = _FACETS.validate_json(stored)
        return (facets.as_shown(found, products_of(shop_id)) if found else {}), found.get(Facet.PRODUCT)

    return read


def _review(row: Row[Any], read_facets: _FacetReader) -> Review:
    shown, title = read_facets(row.shop_id, row.facets)
    opinions = OPINIONS.validate_json(row.opinions) if row.sentiment else ()
    return Review(
        id=row.id,
        shop_id=row.shop_id,
        number=row.number,
        text=row.text,
        at=row.at,
        dating=Dating(row.dating),
        follow_up_start=row.follow_up_start,
        followed_at=row.followed_at,
        facets=shown,
        title=title,
        order=row.order_number,
        stars=row.stars,
        seller_reply=row.seller_reply,
        is_answered=row.is_answered,
        competitor=row.competitor,
        analysis=Analysis.from_json(row.analysis) if row.analysis else None,
        verdict=Verdict(Sentiment(row.sentiment), opinions, row.maybe_unsafe) if row.sentiment else None,
        failed=row.failed,
        excluded=row.excluded,
        correction=load_correction(row.correction),
        handled=row.handled_at is not None,
        assignee_id=row.assignee_id,
        priority=row.priority,
    )


def _fetch(tx: Tx, query: Select[Any]) -> Iterator[Review]:
    read_facets = _facet_reader(tx)
    return (_review(row, read_facets) for row in tx.sql.execute(query))


def every_review(tx: Tx, shop_id: int | None = None) -> Iterator[Review]:
    chosen = () if shop_id is None else (reviews.c.shop_id == shop_id,)
    return _fetch(tx, _WHOLE.where(*chosen).order_by(reviews.c.id))


def by_ids(tx: Tx, ids: Collection[int]) -> list[Review]:
    return list(_fetch(tx, _WHOLE.where(reviews.c.id.in_(listed(ids)))))


def one(tx: Tx, selection: Selection, number: int) -> Review | None:
    """The selected review with that number, even if it is a competitor's."""
    return next(iter(list(in_order(tx, replace(selection, numbers=frozenset([number]), with_competitors=True)))), None)


def in_order(tx: Tx, selection: Selection) -> Iterator[Review]:
    return _fetch(tx, _WHOLE.where(matching(tx, selection)).order_by(reviews.c.number))


def as_entered(tx: Tx, selection: Selection) -> Iterator[tuple[Review, Outcome]]:
    """The rows of the selection's batch in their own order, repeats included."""
    rows = _WHOLE.add_columns(entries.c.outcome).join(entries, entries.c.review_id == reviews.c.id)
    chosen = rows.where(entries.c.batch_id == selection.batch_id, matching(tx, selection)).order_by(entries.c.position)
    read_facets = _facet_reader(tx)
    return ((_review(row, read_facets), Outcome(row.outcome).reported) for row in tx.sql.execute(chosen))


def newest(tx: Tx, selection: Selection, limit: int, skip: int = 0) -> list[Review]:
    return list(ordered(tx, selection, _NEWEST_FIRST, limit, skip))


def ordered(
    tx: Tx, selection: Selection, order: Sequence[ColumnElement[Any]], limit: int | None, skip: int
) -> Iterator[Review]:
    page = select(reviews.c.id).where(matching(tx, selection)).order_by(*order).limit(limit).offset(skip)
    return _fetch(tx, _WHOLE.where(reviews.c.id.in_(page.correlate(None))).order_by(*order))


def texts(tx: Tx, selection: Selection) -> dict[int, str]:
    """The selected reviews' texts, by number and in order."""
    query = select(reviews.c.number, reviews.c.text).where(matching(tx, selection)).order_by(reviews.c.number)
    return dict(tx.sql.execute(query).all())


def count(tx: Tx, selection: Selection) -> int:
    return tx.sql.execute(select(func.count()).where(matching(tx, selection))).scalar_one()


def earliest(tx: Tx, shop_id: int) -> float | None:
    """When the shop's oldest review was written."""
    at: float | None = tx.sql.scalar(select(func.min(reviews.c.at)).where(matching(tx, Selection(shop_id))))
    return at


def facts(tx: Tx, selection: Selection, limit: int | None = None) -> list[Fact]:
    """The selected reviews without their text, newest first."""
    query = select(*reviews.c[Fact._fields]).where(matching(tx, selection)).order_by(*_NEWEST_FIRST).limit(limit)
    read_facets, shop_id, found = _facet_reader(tx), selection.shop_id, []
    # SQLAlchemy's rows and Fact's constructor are bypassed, which saves a quarter of the time.
    with tx.sql.execute(query) as result:
        rows: Any = result.cursor  # sqlite3's can be iterated, though the DB-API does not promise it
        for number, at, dating, stored, stars, sentiment, bad, good, faults, doubt, model, failed in rows:
            fields = (
                number, at, _DATINGS[dating], read_facets(shop_id, stored)[0], stars, _SENTIMENTS.get(sentiment),
                from_bits(bad), from_bits(good), load_faults(faults), doubt == 1, model, failed == 1,
            )  # fmt: skip
            found.append(tuple.__new__(Fact, fields))
    return found


def take_unalerted(tx: Tx, selection: Selection) -> list[int]:
    """The numbers of safety complaints that the admins have not heard of, newest first. Each is returned once."""
    is_news = UNSAFE & ~reviews.c.alerted & reviews.c.competitor.is_(None)
    fresh = update(reviews).where(matching(tx, selection), is_news).values(alerted=True)
    taken = tx.sql.execute(fresh.returning(reviews.c.at, reviews.c.number))
    return [number for _, number in sorted(taken, reverse=True)]

"""A selection as SQL."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, and_, case, exists, func, or_, select, true

from bot.domain import todos
from bot.domain.batches import NEWS
from bot.domain.facets import Facet, region_of
from bot.domain.reviews import Dating
from bot.domain.scope import NO_VALUE, NOBODY, Selection
from bot.ledger import facets
from bot.ledger.columns import dump_faults, listed, to_bits
from bot.ledger.database import Tx
from bot.ledger.schema import batches, entries, exclusions, reviews
from lexicons.labels import Attribute, Sentiment

UNSAFE = reviews.c.complaints.bitwise_and(to_bits([Attribute.SAFETY])) != 0

WAITING_SINCE = func.coalesce(reviews.c.followed_at, reviews.c.at)
_UNASSIGNED = reviews.c.assignee_id.is_(None)
_HISTORY_AGE = case((UNSAFE, todos.SAFETY_HISTORY_DAYS), else_=todos.HISTORY_DAYS) * todos.DAY
_IN_LARGE_IMPORT = (
    exists()
    .where(entries.c.review_id == reviews.c.id, batches.c.id == entries.c.batch_id)
    .where(batches.c.size > todos.MAX_UNDATED_ROWS)
    .correlate(reviews)
)
# The to-do list holds the open reviews, but for those that are answered and those that are history.
IS_OPEN = and_(reviews.c.handled_at.is_(None), reviews.c.competitor.is_(None), (reviews.c.priority > 0) | ~_UNASSIGNED)
IS_ANSWERED = and_(reviews.c.is_answered, _UNASSIGNED, ~UNSAFE, ~reviews.c.maybe_unsafe)
IS_HISTORY = _UNASSIGNED & or_(
    reviews.c.received_at - WAITING_SINCE > _HISTORY_AGE,
    and_(
        reviews.c.dating == Dating.UNKNOWN,
        reviews.c.followed_at.is_(None),
        reviews.c.priority < todos.Tier.THREAT,
        _IN_LARGE_IMPORT,
    ),
)


def is_overdue(now: float) -> ColumnElement[bool]:
    days = case((reviews.c.priority >= todos.Tier.THREAT, todos.URGENT_DUE_DAYS), else_=todos.DUE_DAYS)
    return WAITING_SINCE + days * todos.DAY < now


def matching(tx: Tx, selection: Selection) -> ColumnElement[bool]:
    return and_(
        *_whose(selection), *_when(selection), *_facets(tx, selection), *_what(selection), *_handling(tx, selection)
    )


def _whose(selection: Selection) -> Iterator[ColumnElement[bool]]:
    if selection.batch_id is not None:
        brought = select(entries.c.review_id).where(entries.c.batch_id == selection.batch_id)
        yield reviews.c.id.in_(brought.where(entries.c.outcome.in_(NEWS)) if selection.without_repeats else brought)
        yield reviews.c.shop_id + 0 == selection.shop_id  # + 0 keeps SQLite from walking the whole shop
    else:
        yield reviews.c.shop_id == selection.shop_id
    if selection.numbers is not None:
        yield reviews.c.number.in_(listed(selection.numbers))
    if not selection.with_competitors:
        by_number = selection.numbers is not None  # then that index is the better one
        yield (reviews.c.competitor.concat("") if by_number else reviews.c.competitor).is_(selection.competitor)
    if not (selection.with_competitors or selection.to_do or selection.numbers is not None):
        yield reviews.c.id.not_in(select(exclusions.c.review_id))
    if selection.visible_to is not None:
        yield or_(reviews.c.sender_id == selection.visible_to, reviews.c.assignee_id == selection.visible_to)


def _when(selection: Selection) -> Iterator[ColumnElement[bool]]:
    written = _between(reviews.c.at, selection.since, selection.until)
    followed = _between(reviews.c.followed_at, selection.since, selection.until)
    yield or_(written, followed) if selection.or_followed_up else written
    if selection.received_between:
        yield _between(reviews.c.received_at, *selection.received_between)
    if selection.dated:
        yield reviews.c.dating != Dating.UNKNOWN


def _between(column: ColumnElement[float], since: float | None, until: float | None) -> ColumnElement[bool]:
    return and_(true() if since is None else column >= since, true() if until is None else column < until)


def _facets(tx: Tx, selection: Selection) -> Iterator[ColumnElement[bool]]:
    for facet, wanted in selection.facets.items():
        if facet == Facet.PRODUCT:
            products, titles = facets.products_of(tx, selection.shop_id), facets.values(tx, selection.shop_id, facet)
            wanted |= {title for title in titles if products.name(title) in wanted}
        elif facet == Facet.REGION:
            facet, provinces = Facet.PROVINCE, facets.values(tx, selection.shop_id, Facet.PROVINCE)
            wanted |= {province for province in provinces if (region_of(province) or NO_VALUE) in wanted}
        yield func.coalesce(func.json_extract(reviews.c.facets, f'$."{facet}"'), NO_VALUE).in_(listed(wanted))
    if selection.stars:
        yield reviews.c.stars.in_(selection.stars)


def _handling(tx: Tx, selection: Selection) -> Iterator[ColumnElement[bool]]:
    if selection.to_do:
        yield IS_OPEN & ~IS_ANSWERED
    if selection.to_do and not selection.with_history:
        yield ~IS_HISTORY
    if selection.overdue:
        yield is_overdue(tx.now)
    if selection.assignee_id is not None:
        yield func.coalesce(reviews.c.assignee_id, NOBODY) == selection.assignee_id


def _what(selection: Selection) -> Iterator[ColumnElement[bool]]:
    columns = reviews.c
    if selection.sentiment:
        yield columns.sentiment == selection.sentiment
    if selection.complaints or selection.faults:
        faults = (func.instr(columns.faults, dump_faults([fault])) > 0 for fault in selection.faults)
        yield or_(columns.complaints.bitwise_and(to_bits(selection.complaints)) != 0, *faults)
    if selection.praise:
        yield columns.praises.bitwise_and(to_bits([selection.praise])) != 0
    if selection.complaining:
        yield or_(columns.sentiment == Sentiment.NEGATIVE, columns.complaints != 0)
    if selection.maybe_unsafe:
        yield columns.maybe_unsafe
    if selection.corrected:
        yield columns.correction.is_not(None)
    if selection.word:
        yield columns.text.contains(selection.word, autoescape=True)
    if selection.has_follow_up:
        yield columns.follow_up_start.is_not(None)
    if selection.order:
        yield columns.order_number.endswith(selection.order, autoescape=True)

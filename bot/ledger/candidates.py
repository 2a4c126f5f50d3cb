"""Finds the stored reviews that a batch's rows might repeat. bot.domain.sameness decides whether they do."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import exists, func, select, text

from bot.domain.batches import Batch, Kind, Outcome
from bot.domain.parts import letters
from bot.domain.sameness import Identity, export_comes_again, is_long
from bot.ledger import parts as stored_parts
from bot.ledger.columns import dump_facets, listed
from bot.ledger.database import Tx
from bot.ledger.parts import StoredPart
from bot.ledger.schema import batches, entries, parts, reviews

MIN_LIST_SIZE = 5  # a shorter pasted list is no export, and may well hold the same few words as another
# Of reviews with one text, the oldest so many are read. So are a few of each kind that has the facets of some row,
# or the oldest could all be reserved for later rows while a row's own review stayed unread.
_MAX_ALIKE = 1_000
_IS_EXPORT = batches.c.kind.in_([Kind.FILE, Kind.PICTURES]) | (batches.c.size >= MIN_LIST_SIZE)
_IS_BARE = (parts.c.precision == 0) & parts.c.source_id.is_(None) & parts.c.order_key.is_(None)

# A common text is in thousands of reviews, so it is looked up by its time: three ranges of the index.
# Each row is [text key, start, end, has an id, has an order, is long]. Where both sides have an id or an order,
# that finds the review. One that the batch has taken matters only if a second row could share it.
_AT_THAT_TIME = text("""
    SELECT review_id FROM (
        SELECT parts.review_id, parts.facets, row_number() OVER (PARTITION BY sent.key ORDER BY parts.id) AS place,
            row_number() OVER (
                PARTITION BY sent.key, parts.facets, parts.stars, parts.follow_up ORDER BY parts.id
            ) AS place_in_kind
        FROM json_each(:rows) AS sent
        CROSS JOIN json_each('[1, 60, 86400]') AS step
        CROSS JOIN parts ON parts.shop_id = :shop_id AND parts.text_key = json_extract(sent.value, '$[0]')
            AND parts.precision = step.value
            AND parts.at > json_extract(sent.value, '$[1]') - step.value AND parts.at < json_extract(sent.value, '$[2]')
        WHERE (parts.source_id IS NULL OR NOT json_extract(sent.value, '$[3]'))
            AND (parts.order_key IS NULL OR NOT json_extract(sent.value, '$[4]'))
            AND (parts.precision = 1 OR json_extract(sent.value, '$[5]') OR NOT EXISTS (
                SELECT 1 FROM entries WHERE entries.part_id = parts.id AND entries.batch_id + 0 = :batch_id
            ))
    ) WHERE place <= :max_alike OR (place_in_kind <= :max_of_kind AND facets IN (SELECT value FROM json_each(:facets)))
""")


@dataclass(slots=True)
class Candidate:
    """A stored review, or one that the batch has just brought."""

    id: int
    parts: list[StoredPart]
    number: int | None = None  # none: it is forgotten
    holders: tuple[int | None, ...] = ()  # the members who may change it, beside the admins
    failed: bool = False
    is_taken: bool = False  # by another row of this batch
    in_repeated_export: bool = False

    @property
    def is_forgotten(self) -> bool:
        return self.number is None


@dataclass(frozen=True, slots=True)
class EarlierExports:
    """The batches that a new one repeats."""

    overlapping: frozenset[int] = frozenset()
    identical: int | None = None  # the same file


def earlier_exports(tx: Tx, batch: Batch, rows: Sequence[Identity]) -> EarlierExports:
    """The earlier batches that these rows repeat, which alone can tell whether a short text with no time is new."""
    same_file = (batches.c.shop_id == batch.shop_id, batches.c.digest == batch.digest, batches.c.id != batch.id)
    identical = tx.sql.scalar(select(func.max(batches.c.id)).where(*same_file)) if batch.digest else None
    sent = Counter(key for row in rows for key in row.texts)
    alike = (parts.c.shop_id == batch.shop_id, parts.c.text_key.in_(listed(sent)))
    # The count below walks every earlier sending of each row, which a daily export makes many.
    if all(row.precision for row in rows) and not tx.sql.scalar(select(exists().where(*alike, parts.c.precision == 0))):
        return EarlierExports(identical=identical)
    counted = (
        select(batches.c.id, batches.c.size, batches.c.kind, parts.c.text_key, func.count())
        .select_from(parts.join(entries).join(batches))
        .where(*alike, batches.c.id != batch.id, _IS_EXPORT)
        .group_by(batches.c.id, parts.c.text_key)
    )
    long_texts = {key for row in rows if row.is_long for key in row.texts}
    may_be_subset = all(row.is_bare for row in rows)
    shared: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for batch_id, size, kind, key, times in tx.sql.execute(counted):
        size = min(size, len(rows)) if may_be_subset else size
        if size > 1 or kind == batch.kind == Kind.FILE:  # one 好吃 in each of two screenshots proves nothing
            shared[batch_id, size][key] = min(times, sent[key])
    overlapping = [
        batch_id
        for (batch_id, size), texts in shared.items()
        if export_comes_again(size, texts.total(), len(long_texts.intersection(texts)))
    ]
    return EarlierExports(frozenset(overlapping), identical)


def count_lookalikes(tx: Tx, batch: Batch) -> int:
    """How many of an export's new reviews have a short text that an earlier export had, and nothing to tell them by."""
    if batch.layout.is_called_new or (batch.is_text and batch.size < MIN_LIST_SIZE):
        return 0
    words, at = func.max(parts.c.text + parts.c.follow_up), func.min(parts.c.at)
    new = (
        select(parts.c.text_key, _IS_BARE.label("is_bare"), words.label("words"), at.label("at"), func.count())
        .join(entries)
        .where(entries.c.batch_id == batch.id, entries.c.outcome == Outcome.NEW, _IS_BARE | (parts.c.precision > 0))
        .group_by(parts.c.text_key, "is_bare")
        .subquery()
    )
    earlier = exists().select_from(parts.join(entries).join(batches))
    earlier = earlier.where(parts.c.shop_id == batch.shop_id, parts.c.text_key == new.c.text_key)
    earlier = earlier.where(batches.c.id + 0 < batch.id, _IS_EXPORT)
    # A dated review may repeat an undated one only if it had been written when that one arrived.
    is_alike = (new.c.is_bare & earlier) | earlier.where(_IS_BARE, parts.c.received_at > new.c.at)
    return sum(
        count for *_, words, _, count in tx.sql.execute(select(new).where(is_alike)) if not is_long(letters(words))
    )


def rows_of(tx: Tx, batch_id: int, first: int, count: int) -> dict[int, int]:
    """The ids of a batch's reviews, by position."""
    wanted = (entries.c.batch_id == batch_id, entries.c.position.between(first, first + count - 1))
    return dict(tx.sql.execute(select(entries.c.position, entries.c.review_id).where(*wanted)).all())


def by_numbers(tx: Tx, shop_id: int, numbers: Collection[int]) -> dict[int, int]:
    """The ids of reviews, by number."""
    wanted = (reviews.c.shop_id == shop_id, reviews.c.number.in_(listed(numbers)))
    return dict(tx.sql.execute(select(reviews.c.number, reviews.c.id).where(*wanted)).all()) if numbers else {}


def of_message(tx: Tx, batch: Batch, message: str) -> list[Candidate]:
    """The reviews that hold a part of that chat message, forgotten ones included."""
    holding = select(parts.c.review_id).where(parts.c.shop_id == batch.shop_id, parts.c.message == message)
    return list(load(tx, batch, set(tx.sql.scalars(holding))).values())


def find(tx: Tx, batch: Batch, rows: Sequence[Identity], overlapping: Collection[int]) -> dict[int, Candidate]:
    """The reviews that any of the rows might repeat, by id and the oldest first."""
    ours, found = select(parts.c.review_id).where(parts.c.shop_id == batch.shop_id), set[int]()
    known = _known_texts(tx, batch.shop_id, rows)
    alike = [row for row in rows if not known.isdisjoint(row.texts)]
    for column, keys in (
        (parts.c.source_id, {row.source_id for row in rows if row.source_id}),
        (parts.c.order_key, {row.order_key for row in rows if row.order_key}),
        (parts.c.text_key, {key for row in alike if row.is_long and row.is_bare for key in row.texts}),
    ):
        found.update(tx.sql.scalars(ours.where(column.is_not(None), column.in_(listed(keys)))) if keys else ())
    if long_texts := {key for row in alike if row.is_long and not row.is_bare for key in row.texts}:
        found.update(tx.sql.scalars(ours.where(parts.c.text_key.in_(listed(long_texts)), _IS_BARE)))
    timed = {
        (key, row.at, row.at + row.precision, bool(row.source_id), bool(row.order_key), row.is_long)
        for row in alike
        if row.precision
        for key in row.texts
    }
    if timed:
        max_of_kind, facets = _kinds(alike)
        wanted = {
            "rows": json.dumps(list(timed)),
            "shop_id": batch.shop_id,
            "batch_id": batch.id,
            "max_alike": _MAX_ALIKE,
        }
        wanted |= {"max_of_kind": max_of_kind, "facets": json.dumps(facets)}
        found.update(tx.sql.scalars(_AT_THAT_TIME, wanted))
    repeated = _in_repeated_exports(tx, batch, alike, overlapping) if overlapping else set()
    candidates = load(tx, batch, found | repeated)
    for review_id in repeated:
        candidates[review_id].in_repeated_export = True
    return candidates


def load(tx: Tx, batch: Batch, review_ids: Collection[int]) -> dict[int, Candidate]:
    if not review_ids:
        return {}
    found = {
        key: Candidate(key, its_parts) for key, its_parts in sorted(stored_parts.of_reviews(tx, review_ids).items())
    }
    columns = reviews.c["id", "number", "failed", "sender_id", "assignee_id"]
    for key, number, failed, *holders in tx.sql.execute(select(*columns).where(reviews.c.id.in_(listed(found)))):
        found[key].number, found[key].failed, found[key].holders = number, failed, tuple(holders)
    taken = select(entries.c.review_id).where(
        entries.c.review_id.in_(listed(found)), entries.c.batch_id + 0 == batch.id
    )
    for key in tx.sql.scalars(taken):
        found[key].is_taken = True
    return found


def _known_texts(tx: Tx, shop_id: int, rows: Sequence[Identity]) -> set[str]:
    """The keys of those texts that the shop has had. A row with another text needs no dearer search."""
    sent = listed({key for row in rows for key in row.texts})
    is_stored = exists().where(parts.c.shop_id == shop_id, parts.c.text_key == sent.selected_columns[0])
    return set(tx.sql.scalars(sent.where(is_stored)))


def _in_repeated_exports(tx: Tx, batch: Batch, rows: Sequence[Identity], overlapping: Collection[int]) -> set[int]:
    """Reviews of those batches with these texts, that no row has taken yet and that no time could tell apart."""
    untimed = {key for row in rows if not row.precision for key in row.texts}
    timed = {key for row in rows if row.precision for key in row.texts}
    brought = exists().where(entries.c.part_id == parts.c.id, (entries.c.batch_id + 0).in_(listed(overlapping)))
    taken = exists().where(entries.c.review_id == parts.c.review_id, entries.c.batch_id + 0 == batch.id)
    place = func.row_number().over(partition_by=parts.c.text_key, order_by=parts.c.id).label("place")
    kind = parts.c["text_key", "facets", "stars", "follow_up"]
    place_in_kind = func.row_number().over(partition_by=list(kind), order_by=parts.c.id).label("place_in_kind")
    free = select(parts.c.review_id, parts.c.facets, place, place_in_kind)
    free = free.where(parts.c.shop_id == batch.shop_id, brought, ~taken)
    max_of_kind, facets = _kinds(rows)
    found: set[int] = set()
    for wanted in (
        parts.c.text_key.in_(listed(untimed)),
        parts.c.text_key.in_(listed(timed)) & (parts.c.precision == 0),
    ):
        ranked = free.where(wanted).subquery()
        is_like_a_row = (ranked.c.place_in_kind <= max_of_kind) & ranked.c.facets.in_(listed(facets))
        found.update(tx.sql.scalars(select(ranked.c.review_id).where((ranked.c.place <= _MAX_ALIKE) | is_like_a_row)))
    return found


def _kinds(rows: Sequence[Identity]) -> tuple[int, list[str]]:
    """How many of the rows at most share a text and facets, and their facets as they are stored."""
    kinds = Counter((row.texts, dump_facets(row.facets)) for row in rows)
    return max(kinds.values(), default=0), list({facets for _, facets in kinds})

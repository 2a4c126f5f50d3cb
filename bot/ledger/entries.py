"""Which batch brought which part of which review, and taking those back."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, delete, exists, func, select, update

from bot.domain.batches import COPIES, LIVE_SIZE, Batch, Outcome
from bot.domain.facets import Facet
from bot.ledger import facets, standing
from bot.ledger.columns import listed
from bot.ledger.database import Tx, insert_many, next_id
from bot.ledger.schema import batches, entries, parts, reviews, shops


class Entry(NamedTuple):
    review_id: int
    part_id: int
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Retraction:
    deleted: tuple[int, ...] = ()  # the reviews' numbers
    spared: int = 0  # another batch brought them too
    shortened: int = 0  # they lost a follow-up or a rewrite


def size_of(tx: Tx, batch_id: int) -> int:
    return int(tx.sql.execute(select(batches.c.size).where(batches.c.id == batch_id)).scalar_one())


def first_free_review_id(tx: Tx) -> int:
    return next_id(tx, reviews)


def take_numbers(tx: Tx, shop_id: int, count: int) -> range:
    taken = update(shops).where(shops.c.id == shop_id).values(last_number=shops.c.last_number + count)
    last = tx.sql.execute(taken.returning(shops.c.last_number)).scalar_one()
    return range(last - count + 1, last + 1)


def append(tx: Tx, batch_id: int, message_id: str, new: Sequence[Entry]) -> None:
    size = size_of(tx, batch_id)
    rows = [entry._asdict() | {"position": position} for position, entry in enumerate(new, size)]
    insert_many(tx, entries, rows, batch_id=batch_id, message_id=message_id)
    tx.sql.execute(update(batches).where(batches.c.id == batch_id).values(size=size + len(new)))


def of_batch(tx: Tx, batch_id: int) -> list[Entry]:
    rows = select(*entries.c[Entry._fields]).where(entries.c.batch_id == batch_id).order_by(entries.c.position)
    return [Entry(review_id, part_id, Outcome(outcome)) for review_id, part_id, outcome in tx.sql.execute(rows)]


def outcomes(tx: Tx, batch_id: int) -> Counter[Outcome]:
    rows = select(entries.c.outcome, func.count()).where(entries.c.batch_id == batch_id).group_by(entries.c.outcome)
    counts = Counter[Outcome]()
    for outcome, count in tx.sql.execute(rows):
        counts[Outcome(outcome).reported] += count
    return counts


def withheld(tx: Tx, batch_id: int) -> dict[int, str]:
    """The follow-ups and rewrites of colleagues' reviews that this batch was the first to bring, by review number."""
    earlier = entries.alias()
    is_known = exists().where(earlier.c.part_id == entries.c.part_id, earlier.c.batch_id < batch_id)
    is_rewrite = (parts.c.follow_up == "") | (func.instr(reviews.c.text, parts.c.follow_up) > 0)
    query = (
        select(reviews.c.number, case((is_rewrite, parts.c.text), else_=parts.c.follow_up))
        .select_from(entries.join(parts).join(reviews, reviews.c.id == entries.c.review_id))
        .where(entries.c.batch_id == batch_id, entries.c.outcome == Outcome.WITHHELD, ~is_known)
    )
    return dict(tx.sql.execute(query.order_by(reviews.c.number)).all())


def stores_of_repeats(tx: Tx, batch_id: int) -> Counter[str]:
    """The stores of the reviews that the batch brought again, where they have one."""
    store = func.json_extract(reviews.c.facets, f"$.{Facet.STORE}")
    again = (entries.c.batch_id == batch_id, entries.c.outcome.in_([Outcome.REPEAT, Outcome.COPY]), store.is_not(None))
    rows = (
        select(store, func.count())
        .join_from(entries, reviews, reviews.c.id == entries.c.review_id)
        .where(*again)
        .group_by(store)
    )
    return Counter({name: int(count) for name, count in tx.sql.execute(rows)})


def brought_all(tx: Tx, batch_id: int, review_ids: Collection[int]) -> bool:
    """Whether the batch brought every one of these reviews."""
    # + 0 keeps SQLite from walking the whole batch.
    theirs = (entries.c.review_id.in_(listed(review_ids)), entries.c.batch_id + 0 == batch_id)
    return tx.sql.scalar(select(func.count(entries.c.review_id.distinct())).where(*theirs)) == len(review_ids)


def message_has_reviews(tx: Tx, chat_id: int, message_id: str) -> bool:
    return bool(tx.sql.scalar(select(exists().where(_of_message(chat_id, message_id)))))


def retract_batch(tx: Tx, batch: Batch) -> Retraction:
    return _retract(tx, batch.shop_id, entries.c.batch_id == batch.id)


def retract_message(tx: Tx, shop_id: int, chat_id: int, message_id: str, *, but_batch: int = 0) -> Retraction:
    return _retract(tx, shop_id, _of_message(chat_id, message_id) & (entries.c.batch_id != but_batch))


def retract_parts(tx: Tx, shop_id: int, part_ids: Collection[int]) -> Retraction:
    return _retract(tx, shop_id, entries.c.part_id.in_(listed(part_ids))) if part_ids else Retraction()


def _of_message(chat_id: int, message_id: str) -> ColumnElement[bool]:
    in_chat = select(batches.c.id).where(batches.c.chat_id == chat_id)
    return entries.c.batch_id.in_(in_chat) & (entries.c.message_id == message_id)


def _retract(tx: Tx, shop_id: int, chosen: ColumnElement[bool]) -> Retraction:
    """Removes entries, then the parts that nothing else brought, then the reviews that have no part left."""
    removed = tx.sql.execute(delete(entries).where(chosen).returning(entries.c.review_id, entries.c.part_id)).all()
    if not removed:
        return Retraction()
    unheld = ~exists().where(entries.c.part_id == parts.c.id)
    dropped = delete(parts).where(parts.c.id.in_(listed(row.part_id for row in removed)), unheld, ~parts.c.forgotten)
    reduced = set(tx.sql.scalars(dropped.returning(parts.c.review_id)))
    touched = reviews.c.id.in_(listed({row.review_id for row in removed}))
    emptied = delete(reviews).where(touched, ~exists().where(parts.c.review_id == reviews.c.id))
    deleted = tx.sql.execute(emptied.returning(reviews.c.number, reviews.c.facets, reviews.c.competitor)).all()

    first = (entries.c.outcome != Outcome.NEW, entries.c.outcome.in_(COPIES), batches.c.id)  # /split renews a batch
    brought_it = select(batches.c.person_id).select_from(entries.join(batches)).order_by(*first)
    first_sender = brought_it.where(entries.c.review_id == reviews.c.id).limit(1).scalar_subquery()
    spared = update(reviews).where(touched).values(sender_id=first_sender).returning(reviews.c.id, reviews.c.checksum)
    before = set(tx.sql.execute(spared))
    spared_ids = {review_id for review_id, _ in before}
    reduced = (reduced & spared_ids) | _promote_copies(tx, spared_ids)
    standing.refresh(tx, shop_id, reduced, live=len(reduced) <= LIVE_SIZE)
    shortened = len(before - set(tx.sql.execute(select(reviews.c.id, reviews.c.checksum).where(touched))))
    if reduced or any(row.facets != "{}" or row.competitor for row in deleted):
        facets.drop_unused_values(tx, shop_id)
    return Retraction(tuple(row.number for row in deleted), len(before) - shortened, shortened)


def _promote_copies(tx: Tx, review_ids: Collection[int]) -> set[int]:
    """Lets the copies count whose sender now holds the review. Returns the ids of the reviews that had any copy."""
    copies = (entries.c.review_id.in_(listed(review_ids)), entries.c.outcome.in_(COPIES))
    copied = set(tx.sql.scalars(select(entries.c.review_id).where(*copies)))
    its_sender = select(reviews.c.sender_id).where(reviews.c.id == entries.c.review_id).correlate(entries)
    holds_it = exists().where(batches.c.id == entries.c.batch_id, batches.c.person_id.is_(its_sender.scalar_subquery()))
    tx.sql.execute(update(entries).where(*copies, holds_it).values(outcome=Outcome.REPEAT))
    return copied

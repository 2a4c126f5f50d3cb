"""Entering a batch's reviews so that each counts once, and taking them back."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, false, func, insert, select, update

from bot.domain.verdicts import Dating
from bot.intake.candidates import Candidate
from bot.intake.captions import Caption
from bot.ledger import jobs
from bot.ledger.batches import LIVE_SIZE, Batch
from bot.ledger.database import Tx
from bot.ledger.repeats import Known
from bot.ledger.schema import batches, entries, reviews, shops
from models.results import MAX_CHARACTERS
from workers.runner import Queue

_UNJUDGED = {"analysis": None, "sentiment": None, "opinions": None, "complaints": 0, "praises": 0, "failed": False}


@dataclass(frozen=True, slots=True)
class Counts:
    read: int
    repeats: int
    follow_ups: int  # joined to reviews that were there already


@dataclass(frozen=True, slots=True)
class Retraction:
    deleted: tuple[int, ...]  # the reviews' numbers
    spared: int
    follow_ups: int


def enter(
    tx: Tx,
    shop_id: int,
    batch: Batch,
    candidates: Sequence[Candidate],
    message_id: str,
    *,
    twin: Batch | None = None,
    freed: int | None = None,
) -> None:
    """Appends to the batch. `twin` brought the same file before; `freed` is the number that an edit has given up."""
    if not candidates:
        return
    size = tx.sql.execute(select(batches.c.size).where(batches.c.id == batch.id)).scalar_one()
    known = Known(tx, shop_id, candidates)
    by_position = _entered(tx, twin, size, len(candidates)) if twin else {}
    last_number = tx.sql.execute(select(shops.c.last_number).where(shops.c.id == shop_id)).scalar_one()
    unused_numbers = chain([freed] if freed else [], count(last_number + 1))

    new_rows: dict[int, dict[str, Any]] = {}  # by number, which is all that names a review until it is inserted
    placed: list[tuple[Candidate, int, bool]] = []
    for position, candidate in enumerate(candidates, size):
        if number := by_position.get(position) or known.copy_of(candidate):
            placed.append((candidate, number, True))
        else:
            number = next(unused_numbers)
            new_rows[number] = _new_row(tx, shop_id, number, candidate)
            known.add(number, candidate)
            placed.append((candidate, number, False))

    queue = Queue.LIVE if size + len(candidates) <= LIVE_SIZE else Queue.BULK
    if new_rows:
        tx.sql.execute(insert(reviews), list(new_rows.values()))
        tx.sql.execute(update(shops).where(shops.c.id == shop_id).values(last_number=max(last_number, *new_rows)))
    stored = _by_number(tx, shop_id, {entry[1] for entry in placed})
    jobs.queue_reviews(tx, shop_id, [stored[new]["id"] for new in new_rows], queue)
    rows = [
        {
            "batch_id": batch.id,
            "position": position,
            "review_id": stored[found]["id"],
            "message_id": message_id,
            "is_repeat": is_repeat,
            "length_before": _complete(tx, stored[found], candidate, queue) if is_repeat else None,
        }
        for position, (candidate, found, is_repeat) in enumerate(placed, size)
    ]
    tx.sql.execute(insert(entries), rows)
    tx.sql.execute(update(batches).where(batches.c.id == batch.id).values(size=size + len(candidates)))


def enter_follow_up(tx: Tx, shop_id: int, batch: Batch, candidate: Candidate, message_id: str, after: Batch) -> bool:
    """Joins a follow-up that came alone to the last review of `after`. False where that review is gone."""
    number = _entered(tx, after, after.size - 1, 1).get(after.size - 1)
    if number is None:
        return False
    review = _by_number(tx, shop_id, {number})[number]
    entry = {"batch_id": batch.id, "position": batch.size, "review_id": review["id"], "message_id": message_id}
    length_before = _complete(tx, review, candidate, Queue.LIVE)
    tx.sql.execute(insert(entries).values(**entry, is_repeat=True, length_before=length_before))
    tx.sql.execute(update(batches).where(batches.c.id == batch.id).values(size=batch.size + 1))
    return True


def _new_row(tx: Tx, shop_id: int, number: int, candidate: Candidate) -> dict[str, Any]:
    copied = ("text", "source_id", "likeness", "at", "dating", "product", "store", "stars")
    fields = {name: getattr(candidate, name) for name in copied}
    return {"shop_id": shop_id, "number": number, "received_at": tx.now, **fields}


def _entered(tx: Tx, batch: Batch, first: int, size: int) -> dict[int, int]:
    wanted = (entries.c.batch_id == batch.id) & entries.c.position.between(first, first + size - 1)
    return dict(tx.sql.execute(select(entries.c.position, reviews.c.number).join(reviews).where(wanted)).all())


def _by_number(tx: Tx, shop_id: int, numbers: set[int]) -> dict[int, dict[str, Any]]:
    columns = reviews.c["id", "shop_id", "number", "text", "dating", "product", "store", "stars", "source_id", "failed"]
    rows = tx.sql.execute(select(*columns).where(reviews.c.shop_id == shop_id, reviews.c.number.in_(numbers)))
    return {row.number: row._asdict() for row in rows}


def _complete(tx: Tx, review: dict[str, Any], copy: Candidate, queue: Queue) -> int | None:
    """Fills in what a later copy knows. Returns the text's earlier length if a follow-up was added."""
    changes = {name: getattr(copy, name) for name in ("product", "store", "stars", "source_id") if review[name] is None}
    changes = {name: value for name, value in changes.items() if value is not None}
    if review["dating"] != Dating.OWN and copy.dating is Dating.OWN:
        changes |= {"at": copy.at, "dating": Dating.OWN}
    longer = f"{review['text']}\n{copy.follow_up}"
    follows_up = copy.follow_up not in review["text"] and len(longer) <= MAX_CHARACTERS
    length_before = len(review["text"]) if follows_up else None
    if follows_up:
        # Whoever judged or handled it had not seen these words. The complaints that they added still stand.
        standing = func.json_remove(reviews.c.correction, "$.sentiment", "$.removed")
        changes |= {"text": longer, "handled_at": None, "alerted": False, "correction": standing}
    if follows_up or review["failed"]:
        changes |= _UNJUDGED
        jobs.queue_reviews(tx, review["shop_id"], [review["id"]], queue)
    if changes:
        tx.sql.execute(update(reviews).where(reviews.c.id == review["id"]).values(changes))
        review.update(changes)
    return length_before


def counts(tx: Tx, batch_id: int) -> Counts:
    tallies = select(func.count(), func.count().filter(entries.c.is_repeat), func.count(entries.c.length_before))
    read, matched, follow_ups = tx.sql.execute(tallies.where(entries.c.batch_id == batch_id)).one()
    return Counts(read, matched - follow_ups, follow_ups)


def relabel(tx: Tx, batch_id: int, caption: Caption, earlier: Caption) -> None:
    """For a caption that was edited after its batch was stored."""
    brought = select(entries.c.review_id).where(entries.c.batch_id == batch_id, ~entries.c.is_repeat)
    theirs = update(reviews).where(reviews.c.id.in_(brought))
    for field in ("product", "store"):
        column, name = reviews.c[field], getattr(caption, field)
        if name:  # a name from the file's own column stands
            tx.sql.execute(theirs.where(column.is_(None) | (column == getattr(earlier, field))).values({field: name}))
    if caption.written_at:
        by_caption = reviews.c.at == earlier.written_at.timestamp() if earlier.written_at else false()
        undated = theirs.where((reviews.c.dating != Dating.OWN) | by_caption)
        tx.sql.execute(undated.values(at=caption.written_at.timestamp(), dating=Dating.OWN))


def retract_batch(tx: Tx, batch_id: int) -> Retraction:
    return _retract(tx, entries.c.batch_id == batch_id)


def retract_message(tx: Tx, chat_id: int, message_id: str) -> Retraction:
    return _retract(tx, _of_message(chat_id, message_id))


def detach_follow_ups(tx: Tx, chat_id: int, message_id: str) -> str:
    """Returns what later messages added to this message's review, and drops their hold on it."""
    its_own = select(entries.c.review_id).where(_of_message(chat_id, message_id), ~entries.c.is_repeat)
    added = entries.c.review_id.in_(its_own.correlate(None)) & entries.c.length_before.is_not(None)
    words = select(func.substr(reviews.c.text, entries.c.length_before + 2)).select_from(entries.join(reviews))
    follow_ups: str | None = tx.sql.scalar(words.where(added).order_by(entries.c.length_before).limit(1))
    tx.sql.execute(delete(entries).where(added))
    return follow_ups or ""


def brought_all(tx: Tx, shop_id: int, batch_id: int, numbers: Collection[int]) -> bool:
    named = func.json_each(json.dumps(list(numbers))).table_valued("value")  # they may outnumber SQLite's variables
    theirs = (reviews.c.shop_id == shop_id, reviews.c.number.in_(select(named.c.value)))
    # + 0 keeps SQLite from walking the whole batch.
    is_brought = exists().where(entries.c.review_id == reviews.c.id, entries.c.batch_id + 0 == batch_id)
    return not tx.sql.scalar(select(exists().where(*theirs, ~is_brought)))


def has_follow_ups(tx: Tx, batch_id: int) -> bool:
    adding = (entries.c.batch_id == batch_id, entries.c.length_before.is_not(None))
    return bool(tx.sql.scalar(select(exists().where(*adding))))


def _of_message(chat_id: int, message_id: str) -> ColumnElement[bool]:
    in_chat = entries.c.batch_id.in_(select(batches.c.id).where(batches.c.chat_id == chat_id))
    return in_chat & (entries.c.message_id == message_id)


def _retract(tx: Tx, chosen: ColumnElement[bool]) -> Retraction:
    """Reviews that something else also brought are spared, less any follow-up that only these entries added."""
    brought = select(entries.c.review_id).where(chosen)
    total = tx.sql.execute(select(func.count(entries.c.review_id.distinct())).where(chosen)).scalar_one()
    others = exists().where(entries.c.review_id == reviews.c.id, ~chosen)
    deleted = tx.sql.scalars(
        delete(reviews).where(reviews.c.id.in_(brought), ~others).returning(reviews.c.number)
    ).all()

    extended = select(entries.c.batch_id, entries.c.review_id, entries.c.length_before, reviews.c.shop_id).join(reviews)
    follow_ups = 0
    for batch_id, review_id, length, shop_id in tx.sql.execute(
        extended.where(chosen, entries.c.length_before.is_not(None)).order_by(entries.c.length_before.desc())
    ).all():
        if not tx.sql.scalar(select(exists().where(entries.c.review_id == review_id, entries.c.batch_id > batch_id))):
            shortened = {"text": func.substr(reviews.c.text, 1, length), **_UNJUDGED}
            tx.sql.execute(update(reviews).where(reviews.c.id == review_id).values(shortened))
            jobs.queue_reviews(tx, shop_id, [review_id], Queue.LIVE if total <= LIVE_SIZE else Queue.BULK)
            follow_ups += 1
    tx.sql.execute(delete(entries).where(chosen))
    return Retraction(tuple(deleted), max(0, total - len(deleted) - follow_ups), follow_ups)

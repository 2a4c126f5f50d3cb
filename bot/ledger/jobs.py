"""Work for the model, and its leases. This is the only place where anything is tried again."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from sqlalchemy import bindparam, delete, exists, func, insert, select, update

from bot.ledger.columns import listed
from bot.ledger.database import Tx, Work, insert_many
from bot.ledger.schema import jobs, reviews, shops, uploads
from workers.runner import LEASE_SECONDS, LONGEST_TASK_SECONDS, Queue

_MAX_FAILURES = 3  # alone in a task
_MAX_JOBS = 1_000


@dataclass(frozen=True, slots=True)
class Lease:
    id: str
    jobs: tuple[int, ...]
    inputs: tuple[str, ...]  # the reviews' texts, or a picture's key


def queue_reviews(tx: Tx, shop_id: int, review_ids: Sequence[int], *, live: bool) -> None:
    """Queues reviews for analysis. `live` says that somebody is waiting for them."""
    if review_ids:
        tx.sql.execute(
            update(reviews).where(reviews.c.id.in_(listed(review_ids)), reviews.c.failed).values(failed=False)
        )
        tx.sql.execute(delete(jobs).where(jobs.c.review_id.in_(listed(review_ids))))
        rows, queue = [{"review_id": one} for one in dict.fromkeys(review_ids)], Queue.LIVE if live else Queue.BULK
        insert_many(tx, jobs, rows, shop_id=shop_id, queue=queue.value, queued_at=tx.now)
        tx.left.add(Work.JOBS)


def cancel(tx: Tx, review_ids: Collection[int]) -> None:
    if review_ids:
        tx.sql.execute(delete(jobs).where(jobs.c.review_id.in_(listed(review_ids))))
        tx.left.add(Work.ANSWERS)


def queue_picture(tx: Tx, shop_id: int, upload_id: int) -> None:
    tx.sql.execute(insert(jobs).values(shop_id=shop_id, queue=Queue.OCR, queued_at=tx.now, upload_id=upload_id))
    tx.left.add(Work.JOBS)


# These run at every turn of the dispatcher, and building a statement costs more than running it.
_FREE = (jobs.c.lease.is_(None), jobs.c.queue == bindparam("queue"))
_ANY_FREE = select(exists().where(*_FREE))
_SHOPS_WAITING = select(shops.c.id).where(exists().where(*_FREE, jobs.c.shop_id == shops.c.id)).order_by(shops.c.id)
_LEASED = jobs.c.lease > ""  # unlike IS NOT NULL, always answered from the index
_IN_FLIGHT = select(jobs.c.lease, jobs.c.queue).where(_LEASED).distinct()
_EXPIRED = select(jobs.c.lease).where(_LEASED, jobs.c.leased_until < bindparam("now")).distinct()


def shops_waiting(tx: Tx, queue: Queue) -> list[int]:
    wanted = {"queue": queue}
    return list(tx.sql.scalars(_SHOPS_WAITING, wanted)) if tx.sql.scalar(_ANY_FREE, wanted) else []


def has_live_work(tx: Tx) -> bool:
    """Whether somebody is waiting for a review to be analysed."""
    return bool(tx.sql.scalar(_ANY_FREE, {"queue": Queue.LIVE})) or Queue.LIVE in in_flight(tx).values()


def lease(tx: Tx, queue: Queue, shop_id: int, characters: int) -> Lease | None:
    """The shop's oldest jobs, up to that many characters."""
    oldest = (
        select(jobs.c.id, jobs.c.max_task_size, func.coalesce(reviews.c.text, uploads.c.key))
        .select_from(jobs.outerjoin(reviews).outerjoin(uploads))
        .where(jobs.c.lease.is_(None), jobs.c.queue == queue, jobs.c.shop_id == shop_id)
        .order_by(jobs.c.id)
    )
    taken: dict[int, str] = {}
    room = 1 if queue is Queue.OCR else _MAX_JOBS
    with tx.sql.execute(oldest.limit(room)) as rows:
        for job, max_task_size, text in rows:
            room = min(room, max_task_size or room)
            characters -= len(text)
            if taken and (characters < 0 or len(taken) >= room):
                break
            taken[job] = text
    if not taken:
        return None
    name = uuid.uuid4().hex
    tx.sql.execute(update(jobs).where(jobs.c.id.in_(taken)).values(lease=name, leased_until=tx.now + LEASE_SECONDS))
    return Lease(name, tuple(taken), tuple(taken.values()))


def in_flight(tx: Tx) -> dict[str, Queue]:
    """The queue of each lease that is out."""
    return {name: Queue(queue) for name, queue in tx.sql.execute(_IN_FLIGHT)}


def renew(tx: Tx, name: str) -> None:
    began_at = func.coalesce(jobs.c.began_at, tx.now)
    alive = update(jobs).where(jobs.c.lease == name, began_at > tx.now - LONGEST_TASK_SECONDS)
    tx.sql.execute(alive.values(began_at=began_at, leased_until=tx.now + LEASE_SECONDS))


def expired(tx: Tx) -> list[str]:
    return list(tx.sql.scalars(_EXPIRED, {"now": tx.now}))


def release(tx: Tx, name: str, *, blameless: bool = False) -> None:
    """Frees a lease's jobs. If a worker began them they have failed: they are halved, or given up when alone."""
    held = tx.sql.execute(select(jobs).where(jobs.c.lease == name)).all()
    freed = update(jobs).where(jobs.c.lease == name).values(lease=None, leased_until=None, began_at=None)
    tx.left.add(Work.JOBS)
    if blameless or not held or held[0].began_at is None:
        tx.sql.execute(freed)
    elif len(held) > 1:
        tx.sql.execute(freed.values(max_task_size=len(held) // 2))
    elif held[0].failures + 1 < _MAX_FAILURES:
        tx.sql.execute(freed.values(max_task_size=1, failures=jobs.c.failures + 1))
    else:
        unjudged = (reviews.c.id == held[0].review_id, reviews.c.sentiment.is_(None))  # an older model's answer stands
        tx.sql.execute(update(reviews).where(*unjudged).values(failed=True))
        _finish(tx, [held[0].id])


def take_reviews(tx: Tx, finished: Sequence[int]) -> dict[int, int]:
    """Ends the jobs that are still there, and returns them by their reviews' ids."""
    taken = dict(tx.sql.execute(select(jobs.c.review_id, jobs.c.id).where(jobs.c.id.in_(finished))).all())
    _finish(tx, finished)
    return taken


def retry_failed(tx: Tx, shop_id: int | None) -> int:
    """Queues the reviews that were given up on, of one shop or of all. Returns how many."""
    chosen = () if shop_id is None else (reviews.c.shop_id == shop_id,)
    failed = tx.sql.execute(select(reviews.c.shop_id, reviews.c.id).where(reviews.c.failed, *chosen)).all()
    for shop, rows in groupby(sorted(failed), key=itemgetter(0)):
        queue_reviews(tx, shop, [row.id for row in rows], live=False)
    return len(failed)


def is_idle(tx: Tx) -> bool:
    return not tx.sql.scalar(select(exists().select_from(jobs)))


def picture_key(tx: Tx, job: int) -> str | None:
    return tx.sql.scalars(select(uploads.c.key).join(jobs).where(jobs.c.id == job)).first()


def finish_picture(tx: Tx, job: int, fault: str | None) -> None:
    upload = select(jobs.c.upload_id).where(jobs.c.id == job).scalar_subquery()
    tx.sql.execute(update(uploads).where(uploads.c.id == upload).values(fault=fault))
    _finish(tx, [job])


def _finish(tx: Tx, finished: Sequence[int]) -> None:
    kinds = tx.sql.scalars(delete(jobs).where(jobs.c.id.in_(finished)).returning(jobs.c.queue)).all()
    tx.left.update((Work.JOBS, Work.UPLOADS if Queue.OCR in kinds else Work.ANSWERS))


def backlog(tx: Tx) -> dict[Queue, tuple[int, float]]:
    """For each queue, how many jobs it holds and how many seconds the oldest has waited."""
    rows = tx.sql.execute(select(jobs.c.queue, func.count(), func.min(jobs.c.queued_at)).group_by(jobs.c.queue))
    return dict.fromkeys(Queue, (0, 0.0)) | {Queue(queue): (size, tx.now - oldest) for queue, size, oldest in rows}

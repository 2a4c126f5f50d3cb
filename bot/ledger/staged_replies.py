"""The outbox under a reply quota.

Before each send, one message is cut from the waiting rows and staged under a key. The platform refuses a key that it
has seen, so a message that is tried again after a crash is shown once.
"""

import secrets
from collections.abc import Sequence

from sqlalchemy import delete, exists, func, insert, select, update

from bot.domain.messages import Address
from bot.domain.quota import Queued, Step
from bot.domain.replies import Urgency
from bot.ledger.database import Tx, Work
from bot.ledger.outbox import State, addressed_to
from bot.ledger.schema import outbox

_PLACE = func.coalesce(outbox.c.rest_of, outbox.c.id)  # the rest of a long text keeps its place in the queue


def queue(tx: Tx, chat: Address) -> list[Queued] | None:
    """Returns the chat's waiting replies in the order of posting, or None while one of them waits for a scrub."""
    waiting = addressed_to(chat) & (outbox.c.state == State.WAITING)
    if tx.sql.scalar(select(exists().where(waiting, outbox.c.after_scrub))):
        return None
    columns = (outbox.c.id, outbox.c.urgency, outbox.c.text, outbox.c.carried_over, outbox.c.thread)
    return [
        Queued(row.id, Urgency(row.urgency), row.text, row.carried_over, has_welcome_code=row.thread is not None)
        for row in tx.sql.execute(select(*columns).where(waiting).order_by(_PLACE, outbox.c.id))
    ]


def drop(tx: Tx, ids: Sequence[int]) -> None:
    tx.sql.execute(delete(outbox).where(outbox.c.id.in_(ids)))


def stage(tx: Tx, chat: Address, step: Step) -> None:
    staged = {"state": State.STAGED, "state_since": tx.now, "key": secrets.token_hex(16), "text": step.text}
    staged |= {"offers_rest": step.offers_rest}
    if not step.ids:
        tx.sql.execute(insert(outbox).values(platform=chat.platform, address=chat.id, in_group=False, **staged))
        return
    this = outbox.c.id == step.ids[0]
    if step.rest:
        row = dict(tx.sql.execute(select(outbox).where(this)).mappings().one())
        place = row.pop("id")
        tx.sql.execute(insert(outbox), row | {"text": step.rest, "rest_of": row["rest_of"] or place})
        staged |= {"buttons": "[]"}
    tx.sql.execute(update(outbox).where(this).values(staged))
    drop(tx, step.ids[1:])
    tx.sql.execute(update(outbox).where(addressed_to(chat), ~this).values(thread=None))  # a welcome code works once


def offers_rest(tx: Tx, message: int) -> bool:
    return bool(tx.sql.scalar(select(outbox.c.offers_rest).where(outbox.c.id == message)))


def mark_sent(tx: Tx, chat: Address, key: str) -> None:
    tx.sql.execute(update(outbox).where(addressed_to(chat), outbox.c.key == key).values(state=State.SENT))


def unstage(tx: Tx, chat: Address, key: str) -> tuple[int, float] | None:
    """Puts a message that failed back in the queue. Returns its row's id and when it was staged, if it is known."""
    this = addressed_to(chat) & (outbox.c.key == key)
    if (row := tx.sql.execute(select(outbox.c.id, outbox.c.state_since).where(this)).first()) is None:
        return None
    tx.sql.execute(delete(outbox).where(this, outbox.c.text == "", outbox.c.document_name.is_(None)))  # only an offer
    tx.sql.execute(update(outbox).where(this).values(state=State.WAITING, key=None, offers_rest=False, thread=None))
    tx.left.add(Work.OUTBOX)
    return row.id, row.state_since


def count_since(tx: Tx, chat: Address, moment: float) -> int:
    """Counts the messages that have been staged for a chat since that moment."""
    spent = (addressed_to(chat), outbox.c.key.is_not(None), outbox.c.state_since > moment)
    return tx.sql.execute(select(func.count()).where(*spent)).scalar_one()

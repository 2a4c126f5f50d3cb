"""Replies that have yet to leave.

On most platforms a row waits, and is deleted once the platform has taken it. Under a reply quota it passes through the
other states too; staged_replies.py has those steps.
"""

import re
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from bot.domain.messages import Address, Button, Document, Outgoing
from bot.domain.replies import Destination, Reply, Urgency
from bot.ledger.database import Tx, Work
from bot.ledger.schema import outbox

HELD_DAYS = 35  # long enough for a monthly report to be replaced
_SENT_SECONDS = 600  # a platform that fails a message after taking it says so within seconds


class State(StrEnum):
    WAITING = "waiting"
    HELD = "held"  # the chat cannot be reached until somebody writes in it
    STAGED = "staged"  # cut to one message and given a key, which it keeps however often it is tried
    SENT = "sent"  # kept a little, in case the platform reports that it failed


_BUTTONS = TypeAdapter(tuple[Button, ...])
_IS_DUE = outbox.c.state.in_([State.WAITING, State.STAGED])
_IS_NOTICE = outbox.c.urgency.in_([Urgency.NOTICE, Urgency.SAFETY])
_FIRST = (
    select(outbox)
    .where(outbox.c.platform == bindparam("platform"), outbox.c.address == bindparam("id"))
    .where(outbox.c.state == bindparam("state"))
    .order_by(outbox.c.id)
    .limit(1)
)


def addressed_to(chat: Address) -> ColumnElement[bool]:
    return (outbox.c.platform == chat.platform) & (outbox.c.address == chat.id)


def post(tx: Tx, to: Destination, reply: Reply, *, may_reroute: bool = True) -> None:
    """Queues a reply. While a notice is held, a copy may go to another chat unless `may_reroute` is false."""
    common: dict[str, object] = {"platform": to.chat.platform, "address": to.chat.id, "in_group": to.in_group}
    common |= {"reply_to": to.reply_to, "thread": to.thread, "urgency": reply.urgency, "may_reroute": may_reroute}
    if reply.text:
        buttons = _BUTTONS.dump_json(reply.buttons).decode()
        tx.sql.execute(
            insert(outbox), common | {"text": reply.text, "buttons": buttons, "after_scrub": reply.after_scrub}
        )
    for document in reply.documents:
        fields = {"document_name": document.name, "document": document.content, "is_picture": document.is_picture}
        tx.sql.execute(insert(outbox), common | fields)
    tx.left.add(Work.SCRUB if reply.after_scrub else Work.OUTBOX)


def chats_waiting(tx: Tx, platform: str) -> list[Address]:
    waiting = select(outbox.c.address).where(outbox.c.platform == platform, _IS_DUE).group_by(outbox.c.address)
    return [Address(platform, address) for address in tx.sql.scalars(waiting.order_by(func.min(outbox.c.id)))]


def first(tx: Tx, chat: Address, state: State = State.WAITING) -> tuple[int, Outgoing] | None:
    """Returns the chat's oldest message in that state, with its row's id."""
    row = tx.sql.execute(_FIRST, {"platform": chat.platform, "id": chat.id, "state": state}).first()
    if row is None or row.after_scrub:
        return None
    document = Document(row.document_name, row.document, row.is_picture) if row.document_name else None
    buttons = _BUTTONS.validate_json(row.buttons)
    return row.id, Outgoing(chat, row.text, document, buttons, row.in_group, row.reply_to, row.thread, row.key)


def has_mail(tx: Tx, chat: Address) -> bool:
    """Whether anything is due to go to the chat. What is held is not."""
    return bool(tx.sql.scalar(select(exists().where(addressed_to(chat), _IS_DUE))))


def size(tx: Tx) -> int:
    return tx.sql.execute(select(func.count()).select_from(outbox).where(_IS_DUE)).scalar_one()


def leave_text(tx: Tx, message: int, text: str) -> None:
    """Records what is still to be sent of a message. With no text left, the message is done."""
    this = outbox.c.id == message
    tx.sql.execute(update(outbox).where(this).values(text=text) if text else delete(outbox).where(this))


def mark_sent(tx: Tx, message: int, text: str, rest: str) -> None:
    """Records that a message's `text` has gone, except for `rest`. If it was withdrawn meanwhile, it stays so."""
    if not rest or tx.sql.scalar(select(outbox.c.text).where(outbox.c.id == message)) == text:
        leave_text(tx, message, rest)


def substitute(tx: Tx, message: int, text: str) -> None:
    """Puts plain words in place of a message that cannot go."""
    plain = {"buttons": "[]", "document_name": None, "document": None, "is_picture": False, "reply_to": None}
    tx.sql.execute(update(outbox).where(outbox.c.id == message).values(plain))
    leave_text(tx, message, text)


def apologise_for(tx: Tx, message: int, apology: str) -> None:
    """Puts an apology in place of a message that the platform refused. A refused apology is dropped."""
    was_apology = tx.sql.scalar(select(outbox.c.text).where(outbox.c.id == message)) == apology
    substitute(tx, message, "" if was_apology else apology)


def drop_all(tx: Tx, chat: Address) -> None:
    tx.sql.execute(delete(outbox).where(addressed_to(chat)))


def withdraw_mentions(tx: Tx, chat: Address, mention: re.Pattern[str], notice: str | None) -> None:
    """Replaces with a notice, or else drops, each unsent reply that may quote a review which is being forgotten."""
    tx.sql.execute(delete(outbox).where(addressed_to(chat), outbox.c.state == State.SENT))
    is_table = outbox.c.document_name.is_not(None) & ~outbox.c.is_picture
    unsent = select(outbox.c.id, outbox.c.text, is_table).where(addressed_to(chat), ~outbox.c.after_scrub)
    for message, text, holds_reviews in tx.sql.execute(unsent).all():
        if not (holds_reviews or mention.search(text)):
            continue
        if notice:
            substitute(tx, message, notice)
        else:
            tx.sql.execute(delete(outbox).where(outbox.c.id == message))


def readdress(tx: Tx, old: Address, new: Address) -> None:
    tx.sql.execute(update(outbox).where(addressed_to(old)).values(address=new.id, reply_to=None))
    tx.left.add(Work.OUTBOX)


def awaiting_scrub(tx: Tx) -> list[int]:
    return list(tx.sql.scalars(select(outbox.c.id).where(outbox.c.after_scrub)))


def release(tx: Tx, messages: list[int]) -> None:
    """Lets go the replies that waited for a scrub."""
    tx.sql.execute(update(outbox).where(outbox.c.id.in_(messages)).values(after_scrub=False))
    tx.left.add(Work.OUTBOX)


def hold(tx: Tx, chat: Address) -> list[Reply]:
    """Holds a chat's replies until somebody writes in it.

    Returns the notices among them that may be told elsewhere. Each is returned only the first time that it is held.
    """
    waiting = addressed_to(chat) & (outbox.c.state == State.WAITING)
    tx.sql.execute(delete(outbox).where(waiting, outbox.c.urgency == Urgency.PROGRESS))
    reroutable = select(outbox).where(waiting, outbox.c.may_reroute, _IS_NOTICE).order_by(outbox.c.id)
    notices = [
        Reply(
            row.text,
            (Document(row.document_name, row.document, row.is_picture),) if row.document_name else (),
            urgency=Urgency(row.urgency),
        )
        for row in tx.sql.execute(reroutable)
    ]
    tx.sql.execute(update(outbox).where(waiting).values(state=State.HELD, state_since=tx.now, may_reroute=False))
    return notices


def has_held(tx: Tx, chat: Address) -> bool:
    return bool(tx.sql.scalar(select(exists().where(addressed_to(chat), outbox.c.state == State.HELD))))


def resume(tx: Tx, chat: Address) -> None:
    """Lets go what was held for a chat."""
    held = update(outbox).where(addressed_to(chat), outbox.c.state == State.HELD)
    if tx.sql.execute(held.values(state=State.WAITING, carried_over=True)).rowcount:
        tx.left.add(Work.OUTBOX)


def drop_held(tx: Tx, chat: Address, *, older_than: float = float("inf")) -> None:
    is_old = outbox.c.state_since < older_than
    tx.sql.execute(delete(outbox).where(addressed_to(chat), outbox.c.state == State.HELD, is_old))


def prune(tx: Tx, platform: str) -> None:
    """Deletes what was sent a while ago, and what has been held for weeks. A safety alert waits without limit."""
    age = tx.now - outbox.c.state_since
    is_done = (outbox.c.state == State.SENT) & (age > _SENT_SECONDS)
    is_stale = (outbox.c.state == State.HELD) & (age > HELD_DAYS * 86_400) & (outbox.c.urgency != Urgency.SAFETY)
    tx.sql.execute(delete(outbox).where(outbox.c.platform == platform, is_done | is_stale))

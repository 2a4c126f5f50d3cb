"""Replies that have yet to leave. A row is deleted once its platform has taken it."""

import re

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from bot.domain.messages import Address, Button, Document, Outgoing
from bot.domain.replies import Destination, Reply
from bot.ledger.database import Tx, Work
from bot.ledger.schema import outbox

_BUTTONS = TypeAdapter(tuple[Button, ...])
_FIRST = (
    select(outbox)
    .where(outbox.c.platform == bindparam("platform"), outbox.c.address == bindparam("id"))
    .order_by(outbox.c.id)
    .limit(1)
)


def _to(chat: Address) -> ColumnElement[bool]:
    return (outbox.c.platform == chat.platform) & (outbox.c.address == chat.id)


def post(tx: Tx, to: Destination, reply: Reply) -> None:
    addressed: dict[str, object] = {"platform": to.chat.platform, "address": to.chat.id, "in_group": to.in_group}
    addressed |= {"reply_to": to.reply_to, "thread": to.thread}
    if reply.text:
        buttons = _BUTTONS.dump_json(reply.buttons).decode()
        tx.sql.execute(
            insert(outbox), addressed | {"text": reply.text, "buttons": buttons, "after_scrub": reply.after_scrub}
        )
    for document in reply.documents:
        fields = {"document_name": document.name, "document": document.content, "is_picture": document.is_picture}
        tx.sql.execute(insert(outbox), addressed | fields)
    tx.left.add(Work.SCRUB if reply.after_scrub else Work.OUTBOX)


def chats_waiting(tx: Tx, platform: str) -> list[Address]:
    waiting = select(outbox.c.address).where(outbox.c.platform == platform).group_by(outbox.c.address)
    return [Address(platform, address) for address in tx.sql.scalars(waiting.order_by(func.min(outbox.c.id)))]


def first(tx: Tx, chat: Address) -> tuple[int, Outgoing] | None:
    row = tx.sql.execute(_FIRST, {"platform": chat.platform, "id": chat.id}).first()
    if row is None or row.after_scrub:
        return None
    document = Document(row.document_name, row.document, row.is_picture) if row.document_name else None
    buttons = _BUTTONS.validate_json(row.buttons)
    return row.id, Outgoing(chat, row.text, document, buttons, row.in_group, row.reply_to, row.thread)


def has_mail(tx: Tx, chat: Address) -> bool:
    return bool(tx.sql.scalar(select(exists().where(_to(chat)))))


def size(tx: Tx) -> int:
    return tx.sql.execute(select(func.count()).select_from(outbox)).scalar_one()


def leave_text(tx: Tx, message: int, text: str) -> None:
    """What is still to be sent of a message; with none, the message is done."""
    this = outbox.c.id == message
    tx.sql.execute(update(outbox).where(this).values(text=text) if text else delete(outbox).where(this))


def substitute(tx: Tx, message: int, text: str) -> None:
    """Plain words in place of a message that the platform will not take."""
    plain = {"buttons": "[]", "document_name": None, "document": None, "reply_to": None}
    tx.sql.execute(update(outbox).where(outbox.c.id == message).values(plain))
    leave_text(tx, message, text)


def drop_all(tx: Tx, chat: Address) -> None:
    tx.sql.execute(delete(outbox).where(_to(chat)))


def withdraw_mentions(tx: Tx, chat: Address, mention: re.Pattern[str], notice: str) -> None:
    """Unsent replies that may quote a review which is being forgotten give way to a notice."""
    is_table = outbox.c.document_name.is_not(None) & ~outbox.c.is_picture
    unsent = select(outbox.c.id, outbox.c.text, is_table).where(_to(chat), ~outbox.c.after_scrub)
    for message, text, holds_reviews in tx.sql.execute(unsent).all():
        if holds_reviews or mention.search(text):
            substitute(tx, message, notice)


def readdress(tx: Tx, old: Address, new: Address) -> None:
    tx.sql.execute(update(outbox).where(_to(old)).values(address=new.id, reply_to=None))
    tx.left.add(Work.OUTBOX)


def awaiting_scrub(tx: Tx) -> list[int]:
    return list(tx.sql.scalars(select(outbox.c.id).where(outbox.c.after_scrub)))


def release(tx: Tx, messages: list[int]) -> None:
    tx.sql.execute(update(outbox).where(outbox.c.id.in_(messages)).values(after_scrub=False))
    tx.left.add(Work.OUTBOX)

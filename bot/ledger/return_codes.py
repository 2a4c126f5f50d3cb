"""The codes with which a chat finds its shop again, after a platform has changed every id. Only digests are kept."""

from sqlalchemy import exists, select, true
from sqlalchemy.dialects.sqlite import insert

from bot.domain.messages import Address
from bot.ledger.database import Tx
from bot.ledger.invites import digest_of, new_code
from bot.ledger.schema import chats, people, return_codes

_CUT_OFF = select(chats.c.id).join(return_codes).where(return_codes.c.cut_off)


def issue(tx: Tx, chat_id: int) -> str:
    """Returns a new code for a chat that is in touch. Its earlier code no longer works."""
    code = new_code()
    issued = insert(return_codes).prefix_with("OR REPLACE")
    tx.sql.execute(issued.values(chat_id=chat_id, digest=digest_of(code), cut_off=False))
    return code


def has_code(tx: Tx, chat_id: int) -> bool:
    in_touch = (return_codes.c.chat_id == chat_id) & ~return_codes.c.cut_off
    return bool(tx.sql.scalar(select(exists().where(in_touch))))


def cut_off(tx: Tx, platform: str) -> list[int]:
    """Marks every chat of a platform as cut off, and returns the ids of their shops."""
    theirs = chats.c.platform == platform
    marked = insert(return_codes).from_select(["chat_id", "cut_off"], select(chats.c.id, true()).where(theirs))
    tx.sql.execute(marked.on_conflict_do_update(index_elements=["chat_id"], set_={"cut_off": True}))
    return list(tx.sql.scalars(select(chats.c.shop_id).where(theirs).distinct().order_by(chats.c.shop_id)))


def mark_in_touch(tx: Tx, chat_id: int) -> None:
    tx.sql.execute(return_codes.delete().where(return_codes.c.chat_id == chat_id, return_codes.c.cut_off))


def is_cut_off(tx: Tx, chat: Address) -> bool:
    return tx.sql.scalar(_CUT_OFF.where(chats.c.platform == chat.platform, chats.c.address == chat.id)) is not None


def find(tx: Tx, platform: str, code: str) -> int | None:
    """Returns the id of the chat that was given this code, if that chat is cut off."""
    chat_id: int | None = tx.sql.scalar(
        _CUT_OFF.where(chats.c.platform == platform, return_codes.c.digest == digest_of(code))
    )
    return chat_id


def is_name_cut_off(tx: Tx, platform: str, name: str) -> bool:
    """Whether somebody of this name was last reached in a chat that is cut off."""
    reached_there = people.c.chat_id.in_(_CUT_OFF.where(chats.c.platform == platform))
    return bool(tx.sql.scalar(select(exists().where(people.c.name == name, reached_there))))

"""Shops and their chats."""

import json
import zlib
from typing import Any

from sqlalchemy import Row, bindparam, delete, insert, select, update

from bot.domain.messages import Address
from bot.domain.shops import Chat, Shop
from bot.ledger import batches
from bot.ledger.database import Tx
from bot.ledger.outbox import readdress
from bot.ledger.schema import adapter_state, chats, deliveries, shops

ShopKey = tuple[int, float]  # its id and time of creation: a shop of another ledger may have the same id
DELETED_SHOPS = "deleted shops"  # their keys are kept in `adapter_state`, under this name in place of a platform's

_CHATS = select(chats, shops.c.timezone, shops.c.keep_days).join(shops).order_by(chats.c.id)
_CHAT_AT = _CHATS.where(chats.c.platform == bindparam("platform"), chats.c.address == bindparam("id"))
_CHAT_BY_ID = _CHATS.where(chats.c.id == bindparam("id"))


def _chat(row: Row[Any]) -> Chat:
    shop, address = Shop(row.shop_id, row.timezone, row.keep_days), Address(row.platform, row.address)
    return Chat(row.id, shop, address, row.is_group, row.slash_commands, row.takes_forwards, row.joined_at)


def find_chat(tx: Tx, address: Address) -> Chat | None:
    row = tx.sql.execute(_CHAT_AT, {"platform": address.platform, "id": address.id}).first()
    return _chat(row) if row else None


def chat_by_id(tx: Tx, chat_id: int) -> Chat:
    return _chat(tx.sql.execute(_CHAT_BY_ID, {"id": chat_id}).one())


def chats_of(tx: Tx, shop_id: int) -> list[Chat]:
    return [_chat(row) for row in tx.sql.execute(_CHATS.where(chats.c.shop_id == shop_id))]


def active_chats(tx: Tx, platform: str, since: float) -> list[Chat]:
    rows = tx.sql.execute(_CHATS.where(chats.c.platform == platform, chats.c.active_at >= since))
    return [_chat(row) for row in rows]


def all_ids(tx: Tx) -> list[int]:
    return list(tx.sql.scalars(select(shops.c.id).order_by(shops.c.id)))


def zones(tx: Tx) -> dict[int, str]:
    """The time zone of each shop that has set one."""
    return dict(tx.sql.execute(select(shops.c.id, shops.c.timezone).where(shops.c.timezone.is_not(None))).all())


def create_shop(tx: Tx) -> int:
    return int(tx.sql.execute(insert(shops).values(created_at=tx.now).returning(shops.c.id)).scalar_one())


def set_timezone(tx: Tx, shop_id: int, name: str) -> None:
    tx.sql.execute(update(shops).where(shops.c.id == shop_id).values(timezone=name))


def set_keep_days(tx: Tx, shop_id: int, days: int | None) -> None:
    tx.sql.execute(update(shops).where(shops.c.id == shop_id).values(keep_days=days))


def skip_numbers(tx: Tx, shop_id: int, last_used: int) -> None:
    tx.sql.execute(
        update(shops).where(shops.c.id == shop_id, shops.c.last_number < last_used).values(last_number=last_used)
    )


def delete_shop(tx: Tx, shop_id: int) -> None:
    """Leaves only the shop's key, so that a restore does not bring it back."""
    created_at = tx.sql.execute(delete(shops).where(shops.c.id == shop_id).returning(shops.c.created_at)).scalar_one()
    note_deleted(tx, (shop_id, created_at))


def note_deleted(tx: Tx, key: ShopKey) -> None:
    noted = insert(adapter_state).prefix_with("OR IGNORE")
    tx.sql.execute(noted.values(platform=DELETED_SHOPS, name=json.dumps(key), value=""))


def add_chat(tx: Tx, shop_id: int, address: Address, *, is_group: bool, slash_commands: bool, at: float) -> Chat:
    fields = {"shop_id": shop_id, "platform": address.platform, "address": address.id, "is_group": is_group}
    added = insert(chats).values(**fields, slash_commands=slash_commands, joined_at=at, active_at=tx.now)
    return chat_by_id(tx, tx.sql.execute(added.returning(chats.c.id)).scalar_one())


def remove_chat(tx: Tx, chat_id: int) -> None:
    """Removes a chat, and leaves its reviews with the shop."""
    batches.close_all(tx, chat_id)
    tx.sql.execute(delete(chats).where(chats.c.id == chat_id))


def take_forwards(tx: Tx, chat_id: int, wanted: bool) -> None:
    tx.sql.execute(update(chats).where(chats.c.id == chat_id).values(takes_forwards=wanted))


def move_chat(tx: Tx, old: Address, new: Address) -> None:
    chat = find_chat(tx, old)
    if chat and not find_chat(tx, new):
        tx.sql.execute(update(chats).where(chats.c.id == chat.id).values(address=new.id))
    readdress(tx, old, new)


def was_delivered(tx: Tx, chat: Chat, message_id: str, text: str, *, edited: bool) -> bool:
    this = (deliveries.c.chat_id == chat.id) & (deliveries.c.message_id == message_id)
    checksum = tx.sql.scalar(select(deliveries.c.checksum).where(this))
    return checksum is not None and (not edited or checksum == _checksum(text))


def note_delivery(tx: Tx, chat: Chat, message_id: str, text: str) -> None:
    noted = insert(deliveries).prefix_with("OR REPLACE")
    tx.sql.execute(noted, {"chat_id": chat.id, "message_id": message_id, "checksum": _checksum(text)})
    tx.sql.execute(update(chats).where(chats.c.id == chat.id).values(active_at=tx.now))


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode()) & 0xFFFFFF  # too short to give a forgotten text away

"""Shops, their chats and people, and the codes that let a chat in."""

import hashlib
import re
import secrets
import zlib
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, delete, insert, select, update

from bot.domain.messages import Address, Person
from bot.ledger.database import Tx
from bot.ledger.outbox import Destination, readdress
from bot.ledger.schema import chats, deliveries, invites, people, shops

INVITE_HOURS = 24
_CODE_LENGTH = 10
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be mistaken for another
CODE = re.compile(f"[{_CODE_LETTERS}]{{{_CODE_LENGTH}}}", re.IGNORECASE | re.ASCII)
_CONFIRM_SECONDS = 300
JOINING = "join"  # an act that an admin confirms from their private chat


@dataclass(frozen=True, slots=True)
class Shop:
    id: int
    timezone: str | None
    keep_days: int | None


@dataclass(frozen=True, slots=True)
class Chat:
    id: int
    shop: Shop
    address: Address
    is_group: bool
    slash_commands: bool
    takes_forwards: bool
    joined_at: float

    def destination(self, reply_to: str | None = None, thread: str | None = None) -> Destination:
        return Destination(self.address, self.is_group, reply_to, thread)


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    platform: str
    name: str
    is_admin: bool
    chat_id: int | None  # where alerts reach them
    address: str

    @property
    def person(self) -> Person:
        return Person(self.address, self.name)


@dataclass(frozen=True, slots=True)
class Invite:
    shop_id: int | None  # none: it makes a new shop
    makes_admin: bool  # always, of a new shop


_CHATS = select(chats, shops.c.timezone, shops.c.keep_days).join(shops).order_by(chats.c.id)
_CHAT_AT = _CHATS.where(chats.c.platform == bindparam("platform"), chats.c.address == bindparam("id"))
_CHAT_BY_ID = _CHATS.where(chats.c.id == bindparam("id"))
_MEMBERS = select(*people.c["id", "platform", "name", "is_admin", "chat_id", "address"]).order_by(people.c.id)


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


def zones(tx: Tx) -> dict[int, str]:
    """Of the shops that have set one."""
    return dict(tx.sql.execute(select(shops.c.id, shops.c.timezone).where(shops.c.timezone.is_not(None))).all())


def create_shop(tx: Tx) -> int:
    return int(tx.sql.execute(insert(shops).values(created_at=tx.now).returning(shops.c.id)).scalar_one())


def configure_shop(tx: Tx, shop: Shop) -> None:
    tx.sql.execute(update(shops).where(shops.c.id == shop.id).values(timezone=shop.timezone, keep_days=shop.keep_days))


def delete_shop(tx: Tx, shop_id: int) -> None:
    tx.sql.execute(delete(shops).where(shops.c.id == shop_id))


def add_chat(tx: Tx, shop_id: int, address: Address, *, is_group: bool, slash_commands: bool, at: float) -> Chat:
    fields = {"shop_id": shop_id, "platform": address.platform, "address": address.id, "is_group": is_group}
    added = insert(chats).values(**fields, slash_commands=slash_commands, joined_at=at, active_at=tx.now)
    return chat_by_id(tx, tx.sql.execute(added.returning(chats.c.id)).scalar_one())


def remove_chat(tx: Tx, chat_id: int) -> None:
    """Its reviews stay with the shop."""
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


def meet(tx: Tx, chat: Chat, person: Person) -> Member:
    """The person as a member of the chat's shop. Alerts reach them in private where they have ever written there."""
    this = (people.c.shop_id == chat.shop.id) & (people.c.platform == chat.address.platform)
    row = tx.sql.execute(_MEMBERS.where(this, people.c.address == person.id)).first()
    if row is None:
        fields = {"shop_id": chat.shop.id, "platform": chat.address.platform, "address": person.id}
        tx.sql.execute(insert(people).values(**fields, name=person.name, chat_id=chat.id))
        return meet(tx, chat, person)
    reached_in = row.chat_id if chat.is_group and row.chat_id else chat.id
    if (row.name, row.chat_id) != (person.name, reached_in):
        tx.sql.execute(update(people).where(people.c.id == row.id).values(name=person.name, chat_id=reached_in))
    return Member(row.id, row.platform, person.name, row.is_admin, reached_in, person.id)


def member_by_id(tx: Tx, member_id: int) -> Member:
    return Member(*tx.sql.execute(_MEMBERS.where(people.c.id == member_id)).one())


def members_of(tx: Tx, shop_id: int) -> list[Member]:
    return [Member(*row) for row in tx.sql.execute(_MEMBERS.where(people.c.shop_id == shop_id))]


def set_admin(tx: Tx, member_id: int, is_admin: bool) -> None:
    tx.sql.execute(update(people).where(people.c.id == member_id).values(is_admin=is_admin))


def demote(tx: Tx, shop_id: int, member_id: int) -> None:
    """The unused codes for members go too, since this admin may hold one."""
    set_admin(tx, member_id, False)
    tx.sql.execute(delete(invites).where(invites.c.shop_id == shop_id, ~invites.c.makes_admin))


def expecting(tx: Tx, platform: str, person: Person) -> int | None:
    """The shop whose admin the person is, and in whose group they were just asked to join in private."""
    theirs = (people.c.platform == platform, people.c.address == person.id, people.c.is_admin)
    asked = select(people.c.shop_id).where(*theirs, _was_asked(tx, JOINING))
    shop_id: int | None = tx.sql.scalar(asked.order_by(people.c.confirming_since.desc()))
    return shop_id


def private_chat_of(tx: Tx, member: Member) -> Chat | None:
    """Whichever shop it belongs to."""
    chat = find_chat(tx, Address(member.platform, member.address))
    return chat if chat and not chat.is_group else None


def ask_to_confirm(tx: Tx, member_id: int, act: str) -> None:
    tx.sql.execute(update(people).where(people.c.id == member_id).values(confirming=act, confirming_since=tx.now))


def confirms(tx: Tx, member_id: int, act: str) -> bool:
    """True once, and only soon after `ask_to_confirm`."""
    asked = update(people).where(people.c.id == member_id, _was_asked(tx, act))
    return tx.sql.execute(asked.values(confirming=None)).rowcount > 0


def _was_asked(tx: Tx, act: str) -> ColumnElement[bool]:
    return (people.c.confirming == act) & (people.c.confirming_since > tx.now - _CONFIRM_SECONDS)


def create_invite(tx: Tx, shop_id: int | None = None, hours: float = INVITE_HOURS, *, makes_admin: bool = False) -> str:
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    tx.sql.execute(delete(invites).where(invites.c.expires_at <= tx.now))
    terms = {"shop_id": shop_id, "expires_at": tx.now + hours * 3600, "makes_admin": makes_admin}
    tx.sql.execute(insert(invites).values(digest=_digest(code), **terms))
    return code


def find_invite(tx: Tx, code: str) -> Invite | None:
    valid = (invites.c.digest == _digest(code)) & (invites.c.expires_at > tx.now)
    row = tx.sql.execute(select(invites.c.shop_id, invites.c.makes_admin).where(valid)).first()
    return Invite(row.shop_id, row.makes_admin or row.shop_id is None) if row else None


def let_in(
    tx: Tx, invite: Invite, address: Address, sender: Person, *, is_group: bool, slash_commands: bool, at: float
) -> Chat:
    shop_id = invite.shop_id or create_shop(tx)
    chat = add_chat(tx, shop_id, address, is_group=is_group, slash_commands=slash_commands, at=at)
    member = meet(tx, chat, sender)
    if invite.makes_admin:
        set_admin(tx, member.id, True)
    return chat


def use_invite(tx: Tx, code: str) -> None:
    tx.sql.execute(delete(invites).where(invites.c.digest == _digest(code)))


def _digest(code: str) -> str:
    return hashlib.sha256(code.upper().encode()).hexdigest()

"""The people of a shop, their roles, and what each has been asked to confirm."""

from dataclasses import fields as fields_of
from dataclasses import replace

from sqlalchemy import ColumnElement, insert, select, update

from bot.domain.messages import Address, Person
from bot.domain.shops import Chat, Member
from bot.ledger.database import Tx
from bot.ledger.schema import people
from bot.ledger.shops import find_chat

_CONFIRM_SECONDS = 300
JOINING = "join"  # an act that an admin confirms from their private chat
_MEMBERS = select(*(people.c[field.name] for field in fields_of(Member))).order_by(people.c.id)


def meet(tx: Tx, chat: Chat, person: Person) -> Member:
    """The person as a member of the chat's shop. Alerts reach them in private where they have ever written there."""
    member = find(tx, chat.shop.id, chat.address.platform, person.id)
    if member is None:
        fields = {"shop_id": chat.shop.id, "platform": chat.address.platform, "address": person.id}
        tx.sql.execute(insert(people).values(**fields, name=person.name, chat_id=chat.id))
        return meet(tx, chat, person)
    reached_in = member.chat_id if chat.is_group and member.chat_id else chat.id
    name = person.name or member.name  # a platform may fail to give it
    if (member.name, member.chat_id) != (name, reached_in):
        tx.sql.execute(update(people).where(people.c.id == member.id).values(name=name, chat_id=reached_in))
    return replace(member, name=name, chat_id=reached_in)


def change_id(tx: Tx, shop_id: int, platform: str, old: str, new: str) -> None:
    """Gives a member a new id. If the shop has already met them under it, that second record gives the id up."""
    ours = update(people).where(people.c.shop_id == shop_id, people.c.platform == platform)
    tx.sql.execute(ours.where(people.c.address == new).values(address=f"{new}:replaced"))
    tx.sql.execute(ours.where(people.c.address == old).values(address=new))


def by_id(tx: Tx, member_id: int) -> Member:
    return Member(*tx.sql.execute(_MEMBERS.where(people.c.id == member_id)).one())


def of_shop(tx: Tx, shop_id: int) -> list[Member]:
    return [Member(*row) for row in tx.sql.execute(_MEMBERS.where(people.c.shop_id == shop_id))]


def find(tx: Tx, shop_id: int, platform: str, person_id: str) -> Member | None:
    this = (people.c.shop_id == shop_id, people.c.platform == platform, people.c.address == person_id)
    row = tx.sql.execute(_MEMBERS.where(*this)).first()
    return Member(*row) if row else None


def name_admin(tx: Tx, member_id: int, in_chat: int) -> None:
    tx.sql.execute(update(people).where(people.c.id == member_id).values(is_admin=True, role_chat_id=in_chat))


def remove_admin(tx: Tx, member_id: int) -> None:
    tx.sql.execute(
        update(people).where(people.c.id == member_id).values(is_admin=False, is_owner=False, role_chat_id=None)
    )


def name_owner(tx: Tx, shop_id: int, member_id: int) -> None:
    """The owner before stays an admin."""
    is_them = people.c.id == member_id
    ours = update(people).where(people.c.shop_id == shop_id)
    tx.sql.execute(ours.values(is_owner=is_them, is_admin=people.c.is_admin | is_them))


def expecting(tx: Tx, platform: str, person: Person) -> int | None:
    """The shop whose admin the person is, and in whose group they were just asked to join in private."""
    theirs = (people.c.platform == platform, people.c.address == person.id, people.c.is_admin)
    asked = select(people.c.shop_id).where(*theirs, _was_asked(tx, JOINING))
    shop_id: int | None = tx.sql.scalar(asked.order_by(people.c.confirming_since.desc()))
    return shop_id


def private_chat_of(tx: Tx, member: Member) -> Chat | None:
    """Their private chat with the bot, whichever shop it belongs to."""
    chat = find_chat(tx, Address(member.platform, member.address))
    return chat if chat and not chat.is_group else None


def ask_to_confirm(tx: Tx, member_id: int, act: str) -> None:
    tx.sql.execute(update(people).where(people.c.id == member_id).values(confirming=act, confirming_since=tx.now))


def confirmed(tx: Tx, member_id: int, act: str, *, says_so: bool) -> bool:
    """Whether the member confirms what they were just asked about. If not, they count as asked from now."""
    asked = update(people).where(people.c.id == member_id, _was_asked(tx, act))
    if says_so and tx.sql.execute(asked.values(confirming=None)).rowcount:
        return True
    ask_to_confirm(tx, member_id, act)
    return False


def was_just_asked(tx: Tx, member_id: int) -> bool:
    """Whether this transaction has asked them to confirm a change."""
    asked = (people.c.id == member_id, people.c.confirming != JOINING, people.c.confirming_since == tx.now)
    return tx.sql.scalar(select(people.c.id).where(*asked)) is not None


def _was_asked(tx: Tx, act: str) -> ColumnElement[bool]:
    return (people.c.confirming == act) & (people.c.confirming_since > tx.now - _CONFIRM_SECONDS)

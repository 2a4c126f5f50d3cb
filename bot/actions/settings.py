"""A shop's time zone, its chats, and what a group takes in."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.actions.common import record
from bot.actions.roles import remove_admins
from bot.domain.acts import ActKind
from bot.domain.refusals import Reason, Refused
from bot.domain.shops import Actor, Chat, Role
from bot.ledger import digests, members, outbox, shops
from bot.ledger.database import Tx


def list_chats(tx: Tx, actor: Actor) -> list[Chat]:
    actor.require(Role.ADMIN)
    return shops.chats_of(tx, actor.shop_id)


def set_timezone(tx: Tx, actor: Actor, zone: ZoneInfo, before: ZoneInfo) -> None:
    actor.require(Role.ADMIN)
    shops.set_timezone(tx, actor.shop_id, zone.key)
    # A digest that went at 9:00 is taken to have gone at the new 9:00, or it would go again.
    moved = datetime.fromtimestamp(tx.now, before).replace(tzinfo=zone)
    digests.shift_digests(tx, actor.shop_id, moved.timestamp() - tx.now)
    record(tx, actor, ActKind.CHANGED_SETTING, f"timezone {zone.key}")


def take_forwards(tx: Tx, actor: Actor, wanted: bool) -> None:
    actor.require(Role.ADMIN)
    if not actor.chat.is_group:
        raise Refused(Reason.GROUPS_ONLY)
    shops.take_forwards(tx, actor.chat.id, wanted)
    record(tx, actor, ActKind.CHANGED_SETTING, f"forwards {'on' if wanted else 'off'}")


def remove_chat(tx: Tx, actor: Actor, chat: Chat) -> None:
    """Takes a chat out of the shop.

    Its reviews stay. An admin loses the role with their private chat, or they could still export from a group.
    """
    actor.require(Role.ADMIN)
    if chat.id == actor.chat.id:
        raise Refused(Reason.NOT_THIS_CHAT)
    others = [member for member in members.of_shop(tx, actor.shop_id) if member.id != actor.member.id]
    reached_there = [member for member in others if member.chat_id == chat.id]
    remove_admins(tx, actor, [member for member in reached_there if member.is_owner or not chat.is_group])
    outbox.drop_all(tx, chat.address)
    shops.remove_chat(tx, chat.id)
    record(tx, actor, ActKind.REMOVED_CHAT, chat.address.platform)

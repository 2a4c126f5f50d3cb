"""Naming and removing admins, and handing a shop on. The admins hear of each change."""

from collections.abc import Sequence

from bot.actions.common import record, tell_admins
from bot.domain.acts import Act, ActKind
from bot.domain.messages import Address
from bot.domain.notices import RoleChange, RoleChanged
from bot.domain.refusals import Reason, Refused
from bot.domain.shops import Actor, Member, Role
from bot.ledger import acts, invites, members, outbox, shops
from bot.ledger.database import Tx


def list_members(tx: Tx, actor: Actor) -> list[Member]:
    actor.require(Role.ADMIN)
    return members.of_shop(tx, actor.shop_id)


def name_admins(tx: Tx, actor: Actor, named: Sequence[Member]) -> None:
    actor.require(Role.ADMIN)
    for member in named:
        if not member.is_admin:
            grant_role(tx, actor, member)


def remove_admins(tx: Tx, actor: Actor, named: Sequence[Member]) -> None:
    actor.require(Role.ADMIN)
    if any(member.is_owner for member in named):
        raise Refused(Reason.OWNER_STAYS)
    for member in named:
        if member.is_admin:
            record(tx, actor, ActKind.REMOVED_ADMIN, target_id=member.id)
            notice = RoleChanged(RoleChange.REMOVED, member.name, actor.member.name)
            tell_admins(tx, actor.shop_id, notice, but=actor.chat)
            _end_role(tx, actor.shop_id, member)


def transfer_shop(tx: Tx, actor: Actor, member: Member, *, confirmed: bool) -> bool:
    """Makes another member the owner, and leaves the actor an admin. Returns False while that is unconfirmed."""
    actor.require(Role.OWNER)
    is_confirmed = members.confirmed(tx, actor.member.id, f"owner {member.id}", says_so=confirmed)
    if is_confirmed:
        grant_role(tx, actor, member, as_owner=True)
    return is_confirmed


def leave_group(tx: Tx, group: Address, person_id: str) -> None:
    """A role ends with leaving the group, if it was given there or the group was the admin's only way in."""
    chat = shops.find_chat(tx, group)
    member = chat and members.find(tx, chat.shop.id, group.platform, person_id)
    if not (chat and member):
        return
    if member.is_admin and not member.is_owner and chat.id in (member.role_chat_id, member.chat_id):
        _end_role(tx, chat.shop.id, member)
        acts.add_to_shop(tx, chat.shop.id, Act(ActKind.REMOVED_ADMIN, None, tx.now, target_id=member.id))
        tell_admins(tx, chat.shop.id, RoleChanged(RoleChange.LEFT, member.name))


def grant_role(tx: Tx, actor: Actor, member: Member, *, as_owner: bool = False) -> None:
    """The caller has checked the right: the actor's own, or a code's."""
    members.name_admin(tx, member.id, actor.chat.id)
    if as_owner:
        members.name_owner(tx, actor.shop_id, member.id)
    record(tx, actor, ActKind.NAMED_OWNER if as_owner else ActKind.NAMED_ADMIN, target_id=member.id)
    by = None if member.id == actor.member.id else actor.member.name
    notice = RoleChanged(RoleChange.OWNER if as_owner else RoleChange.NAMED, member.name, by)
    tell_admins(tx, actor.shop_id, notice, but=actor.chat)


def _end_role(tx: Tx, shop_id: int, member: Member) -> None:
    members.remove_admin(tx, member.id)
    outbox.drop_held(tx, Address(member.platform, member.address))  # alerts that waited for their private chat
    invites.void_for_members(tx, shop_id)  # they may hold one

"""Invitations, and letting a chat into a shop."""

import threading
from collections import deque
from dataclasses import dataclass

from bot.actions.common import record
from bot.actions.roles import grant_role
from bot.domain.acts import ActKind
from bot.domain.messages import Address, Person
from bot.domain.refusals import Reason, Refused
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Invite, Role
from bot.ledger import batches, invites, members, reviews, shops, vocabulary
from bot.ledger.database import Tx

_MAX_WRONG_CODES = 5
_WRONG_CODES_COUNT_FOR = 600


@dataclass(frozen=True, slots=True)
class Newcomer:
    """A chat that asks to be let in, and the person who asks."""

    chat: Address
    sender: Person
    is_group: bool
    slash_commands: bool
    at: float  # by the platform's clock, which also dates the history that it replays


class RecentEvents:
    """What has happened lately, by key. It lives in memory, so that strangers leave nothing in the ledger."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._events: deque[tuple[float, object]] = deque(maxlen=10_000)
        self._lock = threading.Lock()

    def count(self, key: object, now: float) -> int:
        with self._lock:
            while self._events and self._events[0][0] <= now - self._seconds:
                self._events.popleft()
            return sum(earlier == key for _, earlier in self._events)

    def note(self, key: object, now: float) -> None:
        with self._lock:
            self._events.append((now, key))


class CodeChecker:
    """Looks codes up, and limits how many wrong ones a chat or a person may try."""

    def __init__(self) -> None:
        self._wrong = RecentEvents(_WRONG_CODES_COUNT_FOR)

    def check(self, tx: Tx, code: str, chat: Address, sender: Person) -> Invite:
        suspects = (chat, (chat.platform, sender.id))
        if any(self._wrong.count(suspect, tx.now) >= _MAX_WRONG_CODES for suspect in suspects):
            raise Refused(Reason.TOO_MANY_CODES)
        if invite := invites.find(tx, code):
            return invite
        for suspect in suspects:
            self._wrong.note(suspect, tx.now)
        raise Refused(Reason.WRONG_CODE)


def invite_chat(tx: Tx, actor: Actor) -> str:
    """Returns a code with which one more chat joins the shop."""
    actor.require(Role.ADMIN)
    record(tx, actor, ActKind.INVITED)
    return invites.create(tx, actor.shop_id)


def join_with_code(tx: Tx, newcomer: Newcomer, code: str, codes: CodeChecker) -> tuple[Actor, Invite]:
    invite = codes.check(tx, code, newcomer.chat, newcomer.sender)
    invites.use(tx, code)
    return let_in(tx, newcomer, invite), invite


def redeem_code(tx: Tx, actor: Actor, code: str, codes: CodeChecker) -> Invite:
    """Uses a code in a chat that has a shop already: for a role there, or to leave a shop that holds nothing."""
    chat, sender = actor.chat, actor.member.person
    invite = codes.check(tx, code, chat.address, sender)
    if invite.makes_admin and invite.shop_id == actor.shop_id:
        grant_role(tx, actor, actor.member, as_owner=invite.makes_owner)
    elif invite.shop_id not in (None, actor.shop_id) and actor.has(Role.OWNER) and _is_unused(tx, actor):
        shops.delete_shop(tx, actor.shop_id)
        let_in(tx, Newcomer(chat.address, sender, chat.is_group, chat.slash_commands, tx.now), invite)
    else:
        raise Refused(Reason.ALREADY_JOINED)
    invites.use(tx, code)
    return invite


def let_in(tx: Tx, newcomer: Newcomer, invite: Invite) -> Actor:
    """Adds a chat to the invitation's shop, or to a new one that its sender then owns."""
    shop_id = invite.shop_id or shops.create_shop(tx)
    chat = shops.add_chat(
        tx, shop_id, newcomer.chat, is_group=newcomer.is_group, slash_commands=newcomer.slash_commands, at=newcomer.at
    )
    actor = Actor(members.meet(tx, chat, newcomer.sender), chat)
    record(tx, actor, ActKind.JOINED)
    as_owner = invite.makes_owner or invite.shop_id is None
    if as_owner or (invite.makes_admin and not actor.member.is_admin):
        grant_role(tx, actor, actor.member, as_owner=as_owner)
    return Actor(members.by_id(tx, actor.member.id), chat)


def _is_unused(tx: Tx, actor: Actor) -> bool:
    """Whether the shop holds nothing, and has no other chat.

    Under open access a chat is a shop from its first word. While that shop holds nothing, the chat may leave it.
    """
    shop_id = actor.shop_id
    taught = vocabulary.terms_of(tx, shop_id) or vocabulary.aliases_of(tx, shop_id)
    sent = reviews.count(tx, Selection(shop_id, with_competitors=True)) or batches.last_with_content(tx, actor)
    return not (taught or sent) and len(shops.chats_of(tx, shop_id)) == 1

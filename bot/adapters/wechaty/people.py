"""Contacts and groups. We ask the gateway each time, and keep the answers only for when it cannot give them."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from bot.adapters.contract import Unavailable
from bot.adapters.wechaty.gateway import Gateway
from bot.adapters.wechaty.text import unescape
from bot.adapters.wechaty.wire import Contact, Room
from bot.domain.messages import Person

T = TypeVar("T")

REMEMBERED_ANSWERS = 5000
# WeChat's own accounts, which puppets list as people.
_SYSTEM_IDS = frozenset({"weixin", "filehelper", "fmessage", "newsapp", "medianote", "qqmail", "notifymessage"})


@dataclass(frozen=True, slots=True)
class Member:
    person: Person
    names: frozenset[str]  # what a mention or a quote may call them: their own name, and their alias in the room


class People:
    """Looks up contacts and the members of groups."""

    def __init__(self, gateway: Gateway, check_connection: Callable[[], Awaitable[None]]) -> None:
        self._gateway, self._check_connection = gateway, check_connection
        self._answers: OrderedDict[tuple[object, ...], Any] = OrderedDict()

    async def sender(self, contact_id: str) -> Person | None:
        """Returns the person, or None for an official account or one of WeChat's own."""
        if contact_id in _SYSTEM_IDS or contact_id.startswith("gh_"):
            return None
        contact = await self._contact(contact_id)
        return None if contact.official else Person(contact_id, unescape(contact.name))

    async def member(self, room_id: str, contact_id: str) -> Member:
        names = [(await self._contact(contact_id)).name]
        if room_id:
            names += await self._ask(self._gateway.member_names, room_id, contact_id, otherwise=())
        known = [unescape(name) for name in names if name]
        return Member(Person(contact_id, known[0] if known else ""), frozenset(known))

    async def members(self, room_id: str) -> list[Member]:
        room = await self._ask(self._gateway.room, room_id, otherwise=Room())
        return [await self.member(room_id, member_id) for member_id in room.member_ids]

    async def runs(self, room_id: str, contact_id: str) -> bool:
        """Whether the person owns or administers the room. It is never cached, so a former admin cannot get by."""
        try:
            return contact_id in (await self._gateway.room(room_id)).leader_ids
        except Unavailable:
            return False

    async def _contact(self, contact_id: str) -> Contact:
        return await self._ask(self._gateway.contact, contact_id, otherwise=Contact(""))

    async def _ask(self, question: Callable[..., Awaitable[T]], *ids: str, otherwise: T) -> T:
        key = (question.__name__, *ids)
        try:
            self._answers[key] = await question(*ids)
        except Unavailable:
            if key not in self._answers:
                await self._check_connection()
                return otherwise  # all is well, and the puppet just does not know
        self._answers.move_to_end(key)
        if len(self._answers) > REMEMBERED_ANSWERS:
            self._answers.popitem(last=False)
        return cast(T, self._answers[key])

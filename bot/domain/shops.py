"""A shop, its chats and members, and who may do what."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.domain.messages import Address, Person
from bot.domain.replies import Destination
from bot.domain.scope import Selection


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
    is_owner: bool
    chat_id: int | None  # where alerts reach them
    role_chat_id: int | None  # where they were made an admin
    address: str

    @property
    def person(self) -> Person:
        return Person(self.address, self.name)


@dataclass(frozen=True, slots=True)
class Invite:
    shop_id: int | None  # none: it makes a new shop
    makes_admin: bool  # always, of a new shop
    makes_owner: bool = False


class Role(Enum):
    """What a person may do. Each role has the rights of those before it."""

    MEMBER = auto()
    GROUP_ADMIN = auto()  # of one of the shop's groups, while in that group
    ADMIN = auto()
    OWNER = auto()


class NotAllowed(Exception):
    """The actor lacks the role that an action needs."""

    def __init__(self, role: Role) -> None:
        self.role = role


@dataclass(frozen=True, slots=True)
class Actor:
    """Whoever performs an action, and the chat in which they do it."""

    member: Member
    chat: Chat
    runs_group: bool = False  # the platform says that they own or administer this chat

    @property
    def shop_id(self) -> int:
        return self.chat.shop.id

    @property
    def role(self) -> Role:
        if self.member.is_admin:
            return Role.OWNER if self.member.is_owner else Role.ADMIN
        return Role.GROUP_ADMIN if self.runs_group else Role.MEMBER

    @property
    def visible(self) -> Selection:
        return self.restrict(Selection(self.shop_id))

    def has(self, role: Role) -> bool:
        return self.role.value >= role.value

    def require(self, role: Role) -> None:
        if not self.has(role):
            raise NotAllowed(role)

    def restrict(self, selection: Selection) -> Selection:
        """Narrows a selection to the reviews that the actor may read and change.

        An admin may read and change every review. Others may those that they sent first, or were assigned.
        """
        return replace(selection, shop_id=self.shop_id, visible_to=None if self.member.is_admin else self.member.id)

"""The gateway's messages, contacts and rooms as plain types, and the adapter's timeouts."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

PLATFORM = "wechaty"
WEB_ID_PREFIX = "@"  # of ids from a puppet that drives web WeChat, which last for one login


class Kind(IntEnum):
    """A message's type, by wechaty-puppet's numbers. The enum in wechaty-grpc disagrees with them."""

    FILE = 1
    VOICE = 2
    CONTACT_CARD = 3
    RECORD = 4
    STICKER = 5
    PICTURE = 6
    TEXT = 7
    LOCATION = 8
    MINI_PROGRAM = 9
    RECALL = 13
    LINK = 14
    VIDEO = 15
    POST = 16


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    kind: Kind | None  # None for system notices, money, and whatever else nobody wrote to us
    sender_id: str
    room_id: str  # empty in a private chat
    sent_at: datetime
    text: str  # XML for most kinds but TEXT
    file_name: str
    mention_ids: tuple[str, ...]

    @property
    def chat_id(self) -> str:
        return self.room_id or self.sender_id


@dataclass(frozen=True, slots=True)
class Contact:
    name: str
    official: bool = False


@dataclass(frozen=True, slots=True)
class Room:
    member_ids: tuple[str, ...] = ()
    leader_ids: frozenset[str] = frozenset()  # the owner and the admins, as far as the puppet knows them


@dataclass(frozen=True, slots=True)
class Timeouts:
    """How long the adapter waits, in seconds."""

    call: float = 20  # longer than the 15 that a gateway gives its puppet to start
    transfer: float = 90  # a file, either way
    picture_as_file: float = 3  # before the picture is also asked for as an image
    between_checks: float = 30
    between_tries: float = 1
    refusal: float = 600  # for a puppet to take a message that it keeps refusing
    shutdown: float = 5  # for handing over the last messages, once listening has ended

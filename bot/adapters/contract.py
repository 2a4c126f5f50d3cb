"""All that the bot knows of a platform: what arrives, what leaves, what it can do and how it fails."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bot.intake.reading import RecordLine


@dataclass(frozen=True, slots=True)
class Address:
    """A chat."""

    platform: str
    id: str


@dataclass(frozen=True, slots=True)
class Person:
    id: str  # the same in every chat of one platform, and the id of their private chat
    name: str


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    # Called only for a message that counts, so a stranger's file is never fetched. Ends at a deadline with
    # Unavailable, and raises Unreadable(TOO_LARGE) as soon as it is known to pass MAX_FILE_BYTES.
    download: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True, slots=True)
class Forward:
    written_at: datetime | None = None
    source_id: str | None = None  # the original message's id, where the platform gives one
    author: Person | None = None


@dataclass(frozen=True, slots=True)
class Incoming:
    chat: Address
    message_id: str  # unique in its chat, and the same when the message is delivered again or edited
    sender: Person
    sent_at: datetime
    text: str = ""  # or the caption; without the mention of the bot, and with `/summary@OurBot` as `/summary`
    in_group: bool = False
    meant_for_me: bool = True  # in a group: a mention, one of our buttons, or a command that is no other bot's
    sender_runs_group: Callable[[], Awaitable[bool]] | None = None  # its owner or an admin; asked only when needed
    forward: Forward | None = None
    attachments: tuple[Attachment, ...] = ()
    record: tuple[RecordLine, ...] = ()  # a merged chat record
    unsupported: bool = False  # a voice message, a sticker, a video: nothing that we can read
    record_withheld: bool = False  # a merged record whose content the platform did not deliver
    quoted: "Incoming | None" = None  # the message that this one replies to, unless the bot wrote it
    answers: str = ""  # the bot's own words that this replies to
    mentions: tuple[Person, ...] = ()  # others than the bot; their names stay in `text`
    edited: bool = False
    more_may_follow: bool = False  # perhaps one of a burst or an album, which gets a single answer
    thread: str | None = None  # handed back with the reply: a forum topic, or whatever else a reply must carry


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    command: str  # arrives as the text of an Incoming when pressed


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    content: bytes
    is_picture: bool = False


@dataclass(frozen=True, slots=True)
class Outgoing:
    """One message on the platform: plain text within its limit, or one document."""

    chat: Address
    text: str = ""
    document: Document | None = None
    buttons: tuple[Button, ...] = ()
    in_group: bool = False
    reply_to: str | None = None  # a courtesy: the message is sent even if that one is gone
    thread: str | None = None


@dataclass(frozen=True, slots=True)
class Rate:
    messages: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Abilities:
    text_limit: int  # in bytes of `text_encoding`
    text_encoding: str = "utf-8"
    file_limit: int = 20 * 1024 * 1024
    private_rates: tuple[Rate, ...] = ()
    group_rates: tuple[Rate, ...] = ()
    overall_rates: tuple[Rate, ...] = ()
    buttons: bool = False
    slash_commands: bool = False  # replies say /summary, not 汇总; both are always understood
    has_privacy_mode: bool = False  # a setting that hides a group's mentions and forwards
    keeps_messages_for: float = 0  # seconds, for which what is sent while we are away arrives later
    personal_account: bool = False  # strangers get silence, and open access never applies
    trusted: bool = False  # whoever writes owns the machine, and needs no code


class Unavailable(Exception):
    """The platform cannot be reached just now. No message of these errors holds a secret or a user's text."""


class Wait(Unavailable):
    def __init__(self, seconds: float, reason: str = "the platform asks us to slow down") -> None:
        super().__init__(reason)
        self.seconds = seconds


class Misconfigured(Exception):
    """Trying again cannot help. The message is one line that names the setting."""


class Forbidden(Exception):
    """The chat blocked or removed the bot."""


class Moved(Exception):
    def __init__(self, to: Address) -> None:
        super().__init__("the chat has a new id")
        self.to = to


class Rejected(Exception):
    """The platform will never take this one message."""


class Inbox(Protocol):
    async def receive(self, message: Incoming) -> None:
        """Returns once the message is committed; only then may the platform be told that it arrived.

        Call it in order within a chat, and at once for different chats. A repeat is harmless.
        It waits out a ledger that cannot be written, and raises nothing but cancellation.
        """

    async def moved(self, old: Address, new: Address) -> None: ...

    async def settled(self, chat: Address) -> None:
        """Returns once everything that the chat sent has been answered."""


class Adapter(Protocol):
    """The service connects and listens, and on Unavailable disconnects, backs off and connects again."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    @property
    def sees_group_forwards(self) -> bool:
        """False where a setting of the platform hides them from the bot, as Telegram's privacy mode does."""

    async def connect(self) -> None:
        """Returns once messages can be sent and received. Raises Unavailable or Misconfigured."""

    async def listen(self, inbox: Inbox) -> None:
        """Delivers messages until it is cancelled or raises Unavailable. Returning ends the service."""

    async def send(self, message: Outgoing) -> None:
        """Tries once, within a deadline. Raises Unavailable, Wait, Forbidden, Moved or Rejected."""

    async def disconnect(self) -> None:
        """Never raises, even after a `connect` that failed."""

"""What arrives from a platform, what leaves for it, and what the platform can do."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Address:
    """A chat on a platform."""

    platform: str
    id: str


@dataclass(frozen=True, slots=True)
class Person:
    """Somebody who writes to the bot, or is named in a message."""

    id: str  # the same in every chat of one platform, and the id of their private chat
    name: str


@dataclass(slots=True, eq=False)
class Attachment:
    """A picture or a file that has not been fetched yet."""

    name: str  # read it after the download, which sets it on a platform that tells it only then
    # Called only for a message that counts, so a stranger's file is never fetched. Ends at a deadline with
    # Unavailable, and raises Unreadable(TOO_LARGE) as soon as it is known to pass MAX_FILE_BYTES.
    download: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True, slots=True)
class Forward:
    """Where a forwarded message came from, as far as the platform says."""

    written_at: datetime | None = None
    source_id: str | None = None  # the original message's id, where the platform gives one
    author: Person | None = None


@dataclass(frozen=True, slots=True)
class RecordLine:
    """One message of a forwarded conversation. Nested records are flattened, each as its own `conversation`."""

    speaker: str
    text: str | None  # None for a picture, a file or anything else that is not text
    sent_at: datetime | None = None  # naive where the platform gives the wall clock alone
    conversation: int = 0


@dataclass(frozen=True, slots=True)
class Incoming:
    """A message to the bot."""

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
    temporary_ids: bool = False  # the chat's and the sender's ids last only until the bot logs in again
    from_link: bool = False  # nobody wrote it: the sender opened the bot's link, and `text` is what that asks
    thread: str | None = None  # handed back with the reply: a forum topic, or whatever else a reply must carry


@dataclass(frozen=True, slots=True)
class Button:
    """A shortcut under a reply."""

    label: str
    command: str  # arrives as the text of an Incoming when pressed


@dataclass(frozen=True, slots=True)
class Document:
    """A file or a picture that the bot sends."""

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
    key: str | None = None  # under a reply quota: unique to this message, and the same each time it is tried


@dataclass(frozen=True, slots=True)
class Rate:
    """At most so many messages within so many seconds."""

    messages: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Abilities:
    """What a platform can do, and its limits."""

    text_limit: int  # in bytes of `text_encoding`
    text_encoding: str = "utf-8"
    file_limit: int = 20 * 1024 * 1024
    private_rates: tuple[Rate, ...] = ()
    group_rates: tuple[Rate, ...] = ()
    overall_rates: tuple[Rate, ...] = ()
    reply_quota: Rate | None = None  # each message from a chat allows only so many replies, for only so long
    buttons: bool = False
    slash_commands: bool = False  # replies say /summary, not 汇总; both are always understood
    has_privacy_mode: bool = False  # a setting that hides a group's mentions and forwards
    keeps_messages_for: float = 0  # seconds, for which what is sent while we are away arrives later
    personal_account: bool = False  # strangers get silence, and open access never applies
    trusted: bool = False  # whoever writes owns the machine, and needs no code

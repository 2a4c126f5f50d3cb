"""A batch is what gets one answer: a message, a burst of them, a file, or screenshots sent together."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from bot.domain.submissions import Caption, Columns, Doubt
from bot.domain.unreadable import Cause

LIVE_SIZE = 30  # somebody is waiting for a batch up to this size; a larger one is bulk, and gets a workbook
MAX_LISTED = 5  # up to here, each of a batch's verdicts is shown


class Kind(StrEnum):
    MESSAGE = "message"
    BURST = "burst"
    FILE = "file"
    PICTURES = "pictures"


class Stage(StrEnum):
    UNREAD = "unread"  # its uploads have yet to become reviews
    ASKING = "asking"  # its sender has to name a column
    STORED = "stored"
    ANSWERED = "answered"


class Skip(StrEnum):
    """Why something in a batch is no review."""

    EMPTY = "empty"
    DEFAULT_TEXT = "default_texts"
    TOO_LONG = "too_long"
    NO_CHINESE = "no_chinese"
    CHATTER = "chatter"
    OWN_REPLY = "replies"
    NOT_TEXT = "not_text"
    BAD_PICTURE = "bad_pictures"


class Outcome(StrEnum):
    """What became of one of a batch's rows."""

    NEW = "new"
    REPEAT = "repeat"
    FOLLOW_UP = "follow_up"
    REWRITE = "rewrite"
    EDIT = "edit"  # its message was edited
    FORGOTTEN = "forgotten"  # a copy of a review that the shop has deleted
    # A member's row that repeats a colleague's review. It is stored, and changes nothing while that review stands.
    COPY = "copy"  # it has no new words, and is reported as a repeat
    WITHHELD = "withheld"  # it has a follow-up or a rewrite

    @property
    def reported(self) -> "Outcome":
        return Outcome.REPEAT if self is Outcome.COPY else self


NEWS = (Outcome.NEW, Outcome.FOLLOW_UP, Outcome.REWRITE, Outcome.EDIT)
COPIES = (Outcome.COPY, Outcome.WITHHELD)


def is_overlapping(outcomes: Counter[Outcome]) -> bool:
    """Whether a batch adds to what was sent before, as each day's export does. Then its news alone is reported."""
    return outcomes.total() > MAX_LISTED and outcomes[Outcome.REPEAT] > 0 and any(outcomes[one] for one in NEWS)


@dataclass(frozen=True, slots=True)
class Layout:
    """How a batch's text or table was read."""

    column: str | None = None  # the header of the reviews
    columns: Columns = field(default_factory=Columns)
    doubt: Doubt | None = None
    unread_dates: int = 0
    orders: int = 0  # rows of an order table
    is_called_new: bool = False  # its sender has said, by /split, that none of its rows is a repeat


@dataclass(frozen=True, slots=True)
class Authors:
    """Who wrote a burst's forwards. Among buyers' lines, the sender's own are a merchant's replies."""

    last_buyer: int | None = None  # a checksum, which tells buyers apart and names none
    own_messages: tuple[str, ...] = ()  # while no buyer's has come


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a batch's upload could not be read."""

    cause: Cause
    details: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    shop_id: int
    chat_id: int
    person_id: int
    message_id: str
    thread: str | None
    kind: Kind
    stage: Stage
    opened_at: float
    closes_at: float  # until then, more of a burst may join
    size: int
    digest: str | None  # of a file's content
    told_at: float | None  # when its sender last heard of its progress
    attempts: int  # at reading its uploads
    superseded: bool  # one of its messages has since been edited or recalled
    overtaken: bool  # its sender has since changed another review, and may mean that by /undo
    photo_text: str  # a picture's caption, masked: the review, if the picture holds none. Kept until that is known
    caption: Caption
    skipped: Mapping[Skip, int]
    layout: Layout
    authors: Authors
    failure: Failure | None

    @property
    def is_text(self) -> bool:
        return self.kind in (Kind.MESSAGE, Kind.BURST)

    def skipping(self, more: Mapping[Skip, int]) -> Self:
        return replace(self, skipped=dict(Counter(self.skipped) + Counter(more)))


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    key: str  # in the private folder
    fault: str | None = None

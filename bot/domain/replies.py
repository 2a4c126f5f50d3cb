"""What the bot says, before any platform's limits are applied."""

from dataclasses import dataclass
from enum import StrEnum

from bot.domain.messages import Address, Button, Document


class Urgency(StrEnum):
    """Why a reply is sent. It decides what goes first where a platform allows only a few messages."""

    PROGRESS = "progress"  # says that an answer is on its way
    ANSWER = "answer"
    NOTICE = "notice"  # an alert, a digest or a report that nobody has just asked for
    SAFETY = "safety"  # an alert about a safety complaint


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    documents: tuple[Document, ...] = ()
    buttons: tuple[Button, ...] = ()  # shortcuts only: the text says how to do without them
    after_scrub: bool = False  # held back until deleted text is gone from the ledger's files
    urgency: Urgency = Urgency.ANSWER
    verbatim: bool = False  # it is for copying, so nothing may be added to it


@dataclass(frozen=True, slots=True)
class Destination:
    chat: Address
    in_group: bool
    reply_to: str | None = None
    thread: str | None = None

"""Which reviews need an answer, in what order, and how soon."""

from dataclasses import dataclass
from enum import IntEnum

from bot.domain.harm import harm
from bot.domain.threats import find_threat
from bot.domain.verdicts import Verdict
from lexicons.labels import SERIOUS, Attribute, Fault, Polarity, Sentiment

DAY = 86_400
HISTORY_DAYS = 14  # a review that is older when it arrives is left off the list
SAFETY_HISTORY_DAYS = 30
MAX_UNDATED_ROWS = 200  # a larger import with no dates is taken for history
DUE_DAYS = 2
URGENT_DUE_DAYS = 1  # for safety complaints and threats

# The buyer is still owed something, however kindly they write.
_OWED = frozenset({Fault.NOT_RECEIVED, Fault.WRONG_ITEM, Fault.MISSING, Fault.NO_REPLY, Fault.UNRESOLVED})
_GRAVE = SERIOUS | {Attribute.SERVICE}


class Tier(IntEnum):
    """The least priority of each part of the list. A review's priority is its tier plus its harm."""

    NONE = 0
    COMPLAINT = 100
    DOUBT = 200  # it may be about safety
    THREAT = 300
    SAFETY = 400

    @classmethod
    def of(cls, priority: int) -> "Tier":
        return max(tier for tier in cls if tier <= priority)


@dataclass(frozen=True, slots=True)
class TodoCounts:
    """How many reviews are on a to-do list, and how many that would be are left off."""

    listed: int = 0
    unsafe: int = 0
    threats: int = 0
    doubts: int = 0
    overdue: int = 0
    answered: int = 0  # left off: the seller has replied
    history: int = 0  # left off: old when they arrived
    unsafe_history: int = 0


def priority(text: str, verdict: Verdict) -> int:
    """A review's place on the to-do list, the highest first. It is 0 where nobody needs to answer."""
    complaints = verdict.side(Polarity.COMPLAINT)
    is_negative = verdict.sentiment is Sentiment.NEGATIVE
    if verdict.complaint(Attribute.SAFETY):
        tier = Tier.SAFETY
    elif (complaints or verdict.sentiment is not Sentiment.POSITIVE) and find_threat(text):
        tier = Tier.THREAT
    elif verdict.maybe_unsafe:
        tier = Tier.DOUBT
    elif verdict.faults & _OWED or (is_negative and verdict.attributes(Polarity.COMPLAINT) & _GRAVE):
        tier = Tier.COMPLAINT
    else:
        return Tier.NONE.value
    return tier + max((harm(what) for one in complaints for what in one.faults or [one.attribute]), default=0)


def due_days(priority: int) -> int:
    """For how long a buyer may wait before the item is overdue."""
    return URGENT_DUE_DAYS if priority >= Tier.THREAT else DUE_DAYS

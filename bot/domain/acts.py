"""The record of who did what, and which of those acts still stand for a review."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.domain.parts import text_key
from bot.domain.verdicts import Correction


class ActKind(StrEnum):
    # To a review
    CORRECTED = "corrected"  # with no correction, it takes the earlier ones back
    LABELLED = "labelled"  # the value is the product
    HANDLED = "handled"  # the value is a note
    REOPENED = "reopened"
    ASSIGNED = "assigned"
    # To the shop
    UNDID = "undid"
    FORGOT = "forgot"
    EXPORTED = "exported"
    EXCLUDED = "excluded"
    INCLUDED = "included"
    RETRIED = "retried"
    TAUGHT = "taught"
    REMOVED_TERM = "removed_term"
    ADDED_ALIAS = "added_alias"
    REMOVED_ALIAS = "removed_alias"
    MARKED = "marked"  # the value is the mark's number
    REMOVED_MARK = "removed_mark"
    SET_COLUMN = "set_column"
    RESET_COLUMN = "reset_column"
    CHANGED_SETTING = "changed_setting"
    SCHEDULED = "scheduled"
    SET_REPLY_TEXT = "set_reply_text"
    INVITED = "invited"
    JOINED = "joined"
    REMOVED_CHAT = "removed_chat"
    NAMED_ADMIN = "named_admin"
    REMOVED_ADMIN = "removed_admin"
    NAMED_OWNER = "named_owner"


@dataclass(frozen=True, slots=True)
class Act:
    kind: ActKind
    member_id: int | None  # none: the operator, or nobody knows
    at: float
    value: str = ""
    correction: Correction | None = None
    target_id: int | None = None  # the member whom it concerns
    seen: frozenset[str] = frozenset()  # the keys of the review's lines at the time

    def covers(self, text: str) -> bool:
        """Whether this person saw every line of the text. A follow-up makes it false, until that is undone."""
        return line_keys(text) <= self.seen


@dataclass(frozen=True, slots=True)
class Handling:
    """What people's acts on a review come to."""

    correction: Correction | None = None
    product: str | None = None
    handled_at: float | None = None
    assignee_id: int | None = None


def standing_acts(acts: Sequence[Act], text: str) -> Handling:
    """A follow-up or a rewrite reopens a review and voids a corrected verdict. Complaints that were added stay."""
    handling = Handling()
    for act in acts:
        match act.kind:
            case ActKind.CORRECTED if act.correction and not act.covers(text):
                added = act.correction.added
                handling = replace(handling, correction=Correction(added=added) if added else None)
            case ActKind.CORRECTED:
                handling = replace(handling, correction=act.correction)
            case ActKind.LABELLED:
                handling = replace(handling, product=act.value)
            case ActKind.HANDLED if act.covers(text):
                handling = replace(handling, handled_at=handling.handled_at or act.at)  # a later one adds a note
            case ActKind.REOPENED:
                handling = replace(handling, handled_at=None)
            case ActKind.ASSIGNED:
                handling = replace(handling, assignee_id=act.target_id)
    return handling


def line_keys(text: str) -> frozenset[str]:
    return frozenset(text_key(line)[:8] for line in text.splitlines())

"""What people hear without asking. An action leaves a notice, and it is worded when it is sent.

Notices name reviews by number and never quote them, so a review that is forgotten meanwhile is not told of.
"""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from lexicons.labels import Attribute, Fault


@dataclass(frozen=True, slots=True)
class SafetyAlert:
    numbers: tuple[int, ...]  # the newest first


@dataclass(frozen=True, slots=True)
class Rise:
    attribute: Attribute
    count: int
    reviews: int
    usual_share: float
    fault: Fault | None = None  # of most of these complaints
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the facets' values that they gather in, if any
    product: str | None = None  # the only one with those values
    since: date | None = None


class RoleChange(StrEnum):
    NAMED = "named"
    REMOVED = "removed"
    LEFT = "left"  # the group in which they had the role
    OWNER = "owner"


@dataclass(frozen=True, slots=True)
class RoleChanged:
    change: RoleChange
    name: str
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Assigned:
    numbers: tuple[int, ...]
    member_id: int
    by: str


@dataclass(frozen=True, slots=True)
class Unassigned:
    numbers: tuple[int, ...]
    member_id: int  # who had them
    by: str


@dataclass(frozen=True, slots=True)
class Exported:
    by: str
    count: int


@dataclass(frozen=True, slots=True)
class Withheld:
    """A member's batch had follow-ups or rewrites of colleagues' reviews, which they may not change."""

    batch_id: int
    by: str


@dataclass(frozen=True, slots=True)
class Restored:
    newest_at: float  # the last activity that the backup knows of


@dataclass(frozen=True, slots=True)
class Reanalysed:
    count: int


@dataclass(frozen=True, slots=True)
class AdminUnreachable:
    name: str


Notice = (
    SafetyAlert
    | Assigned
    | Unassigned
    | Rise
    | RoleChanged
    | Exported
    | Withheld
    | Restored
    | Reanalysed
    | AdminUnreachable
)

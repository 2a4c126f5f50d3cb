"""Which reviews a summary, a list or an export is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self
from zoneinfo import ZoneInfo

from bot.domain.periods import Period
from lexicons.labels import Attribute, Fault, Sentiment

DEFAULT_DAYS = 7
NO_VALUE = ""  # selects the reviews that lack a facet
NOBODY = 0  # selects the reviews that have no assignee


@dataclass(frozen=True, slots=True)
class Selection:
    """Some of one shop's reviews. Summaries, lists and exports all select through this, and so agree."""

    shop_id: int
    since: float | None = None
    until: float | None = None
    or_followed_up: bool = False  # an older review counts too if the buyer added to it in that time
    facets: Mapping[str, frozenset[str]] = field(default_factory=dict)  # any of each facet's values, as a Fact has them
    competitor: str | None = None  # none: the shop's own reviews
    with_competitors: bool = False  # whosever they are, and even if they are left out of the figures
    stars: frozenset[int] = frozenset()
    word: str | None = None
    has_follow_up: bool = False
    order: str | None = None  # an order number, or its last digits
    sentiment: Sentiment | None = None
    complaints: frozenset[Attribute] = frozenset()  # any of these, or any of the faults
    faults: frozenset[Fault] = frozenset()
    praise: Attribute | None = None
    complaining: bool = False  # negative, or with any complaint
    maybe_unsafe: bool = False
    to_do: bool = False
    with_history: bool = False  # the to-do list takes in the reviews that were old when they arrived
    overdue: bool = False
    assignee_id: int | None = None
    corrected: bool = False
    dated: bool = False
    visible_to: int | None = None  # a member; see Actor.restrict
    batch_id: int | None = None
    without_repeats: bool = False  # of the batch, only what it added or changed
    received_between: tuple[float, float] | None = None
    numbers: frozenset[int] | None = None

    def where(self, facet: str, *values: str) -> Self:
        """The same selection, with these values for one facet."""
        return replace(self, facets={**self.facets, facet: frozenset(values)})


@dataclass(frozen=True, slots=True)
class Scope:
    """A selection as a person asked for it."""

    timeless: Selection  # all but the period
    zone: ZoneInfo
    period: Period | None = None  # none: all time
    period_given: bool = False
    names: tuple[str, ...] = ()  # of its facets' values, as they were asked for
    words: tuple[str, ...] = ()  # to ask for the same scope again
    fell_back: bool = False  # no period was given, and the last days were empty

    @property
    def selection(self) -> Selection:
        return self.during(self.period)

    @property
    def has_topic(self) -> bool:
        """Whether it asks what the reviews say: a sentiment, a complaint or praise."""
        return self.timeless != self.without_topic().timeless

    def without_topic(self) -> Self:
        """The reviews of which its topic is a share."""
        whole = replace(self.timeless, sentiment=None, complaints=frozenset(), faults=frozenset(), praise=None)
        return replace(self, timeless=replace(whole, complaining=False))

    def during(self, period: Period | None) -> Selection:
        since, until = period.bounds(self.zone) if period else (None, None)
        return replace(self.timeless, since=since, until=until)

"""A review as it stands, whole or without its text."""

from dataclasses import dataclass, field
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from bot.domain.facets import Facet, Facets
from bot.domain.verdicts import Correction, Verdict
from lexicons.labels import Attribute, Fault, Polarity, Sentiment
from models.results import Analysis


class Dating(StrEnum):
    """Where a review's date comes from, the best source first."""

    OWN = "own"
    ARRIVAL = "arrival"  # a message with no date, which is taken to be fresh
    UNKNOWN = "unknown"  # an import with no date: filed under its arrival, and kept out of trends


class Fact(NamedTuple):
    """A review without its text, light enough to count a hundred thousand of."""

    number: int
    at: float
    dating: Dating = Dating.OWN
    facets: Facets = MappingProxyType({})  # the product by its short name, and with the region
    stars: int | None = None
    sentiment: Sentiment | None = None  # none while it waits, and for good where it `failed`
    complaints: frozenset[Attribute] = frozenset()
    praises: frozenset[Attribute] = frozenset()
    faults: frozenset[Fault] = frozenset()
    maybe_unsafe: bool = False
    model: str | None = None
    failed: bool = False

    @property
    def product(self) -> str | None:
        return self.facets.get(Facet.PRODUCT)


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    shop_id: int
    number: int  # what the shop calls it: #128
    text: str  # the first text or its rewrite, then each follow-up on a new line
    at: float
    dating: Dating
    follow_up_start: int | None = None  # in `text`
    followed_at: float | None = None  # when the buyer last added to it or rewrote it
    facets: Facets = field(default_factory=dict)  # as a Fact has them
    title: str | None = None  # the product as the source names it
    order: str | None = None
    stars: int | None = None
    seller_reply: str = ""
    is_answered: bool = False  # the seller has replied, and the buyer has added nothing since
    competitor: str | None = None
    analysis: Analysis | None = None
    verdict: Verdict | None = None  # none while it waits, and for good where it `failed`
    failed: bool = False
    excluded: bool = False  # from the figures, as one of a group of copies
    correction: Correction | None = None
    handled: bool = False
    assignee_id: int | None = None
    priority: int = 0  # on the to-do list; see todos.py

    @property
    def waiting_since(self) -> float:
        return self.followed_at or self.at

    @property
    def product(self) -> str | None:
        return self.facets.get(Facet.PRODUCT)

    @property
    def store(self) -> str | None:
        return self.facets.get(Facet.STORE)

    @property
    def first_text(self) -> str:
        return self.text[: self.follow_up_start].removesuffix("\n")

    @property
    def follow_up(self) -> str:
        return "" if self.follow_up_start is None else self.text[self.follow_up_start :]

    def fact(self) -> Fact:
        fact = Fact(self.number, self.at, self.dating, self.facets, self.stars, failed=self.failed)
        if self.verdict is None:
            return fact
        return fact._replace(
            sentiment=self.verdict.sentiment,
            complaints=self.verdict.attributes(Polarity.COMPLAINT),
            praises=self.verdict.attributes(Polarity.PRAISE),
            faults=self.verdict.faults,
            maybe_unsafe=self.verdict.maybe_unsafe,
            model=self.analysis.model if self.analysis else None,
        )

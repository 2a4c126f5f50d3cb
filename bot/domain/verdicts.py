"""A stored review, and how its verdict is reached: the model's result, the shop's terms, a person's correction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

from lexicons.labels import SERIOUS, Attribute, Opinion, Polarity, Sentiment
from lexicons.terms import Term, apply_terms
from models.results import Analysis

# Stored in the ledger, so a new attribute goes at the end.
BITS = {attribute: 1 << place for place, attribute in enumerate(Attribute)}


def bits(attributes: Iterable[Attribute]) -> int:
    return sum(BITS[attribute] for attribute in set(attributes))


class Dating(StrEnum):
    OWN = "own"
    ARRIVAL = "arrival"  # a message with no date, which is taken to be fresh
    UNKNOWN = "unknown"  # an import with no date: filed under its arrival, and kept out of trends


@dataclass(frozen=True, slots=True)
class Verdict:
    sentiment: Sentiment
    opinions: tuple[Opinion, ...]

    def side(self, polarity: Polarity) -> list[Opinion]:
        return [opinion for opinion in self.opinions if opinion.polarity is polarity]

    def bits(self, polarity: Polarity) -> int:
        return bits(opinion.attribute for opinion in self.side(polarity))

    def complaint(self, attribute: Attribute) -> Opinion | None:
        return next((opinion for opinion in self.side(Polarity.COMPLAINT) if opinion.attribute is attribute), None)

    @property
    def is_serious(self) -> bool:
        """Selection.to_do says the same in SQL, and a test keeps the two in step."""
        grave = self.sentiment is Sentiment.NEGATIVE and any(map(self.complaint, SERIOUS))
        return grave or self.complaint(Attribute.SAFETY) is not None


@dataclass(frozen=True, slots=True)
class Correction:
    sentiment: Sentiment | None = None
    added: tuple[Opinion, ...] = ()  # complaints
    removed: tuple[Attribute, ...] = ()

    def adding(self, complaint: Opinion) -> Self:
        """Whatever the model said against that attribute gives way."""
        cleared = self.removing(complaint.attribute)
        return replace(cleared, added=(*cleared.added, complaint))

    def removing(self, attribute: Attribute) -> Self:
        added = tuple(opinion for opinion in self.added if opinion.attribute is not attribute)
        return replace(self, added=added, removed=tuple(dict.fromkeys((*self.removed, attribute))))


def standing_verdict(text: str, analysis: Analysis, terms: Sequence[Term], correction: Correction | None) -> Verdict:
    sentiment, opinions = apply_terms(text, analysis.sentiment, analysis.opinions, terms)
    if correction is None:
        return Verdict(sentiment, opinions)
    kept = [o for o in opinions if o.polarity is Polarity.PRAISE or o.attribute not in correction.removed]
    added = [replace(o, end=min(o.end, len(text))) for o in correction.added if o.start < len(text)]
    return Verdict(correction.sentiment or sentiment, tuple(sorted(kept + added, key=lambda opinion: opinion.start)))


class Fact(NamedTuple):
    """A review without its text, light enough to count a hundred thousand of."""

    number: int
    at: float
    dating: str
    product: str | None
    sentiment: str | None
    complaints: int
    praises: int
    failed: bool


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    shop_id: int
    number: int  # what the shop calls it: #128
    text: str
    at: float
    dating: Dating
    product: str | None
    store: str | None
    stars: int | None
    analysis: Analysis | None
    verdict: Verdict | None  # none while it waits, and for good where it `failed`
    failed: bool
    correction: Correction | None = None
    handled: bool = False

    def fact(self) -> Fact:
        verdict = self.verdict
        complaints, praises = (verdict.bits(Polarity.COMPLAINT), verdict.bits(Polarity.PRAISE)) if verdict else (0, 0)
        sentiment = verdict.sentiment if verdict else None
        return Fact(self.number, self.at, self.dating, self.product, sentiment, complaints, praises, self.failed)

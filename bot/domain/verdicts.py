"""The verdict that stands for a review: the model's result, then the shop's terms, then a person's correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from lexicons.terms import Term, apply_terms
from models.results import Analysis


@dataclass(frozen=True, slots=True)
class Verdict:
    sentiment: Sentiment
    opinions: tuple[Opinion, ...]
    maybe_unsafe: bool = False  # there is no safety complaint, but a person should look

    def side(self, polarity: Polarity) -> list[Opinion]:
        return [opinion for opinion in self.opinions if opinion.polarity is polarity]

    def attributes(self, polarity: Polarity) -> frozenset[Attribute]:
        return frozenset(opinion.attribute for opinion in self.side(polarity))

    def complaint(self, attribute: Attribute) -> Opinion | None:
        return next((opinion for opinion in self.side(Polarity.COMPLAINT) if opinion.attribute is attribute), None)

    @property
    def faults(self) -> frozenset[Fault]:
        return frozenset(fault for opinion in self.opinions for fault in opinion.faults)


@dataclass(frozen=True, slots=True)
class AddedComplaint:
    """A complaint that a person found. It holds words and not offsets, since the review may be edited."""

    attribute: Attribute
    quote: str
    faults: tuple[Fault, ...] = ()

    def in_text(self, text: str) -> Opinion:
        start = text.find(self.quote)
        span = (start, start + len(self.quote)) if start >= 0 else (0, len(text))
        return Opinion(self.attribute, Polarity.COMPLAINT, *span, self.faults)


@dataclass(frozen=True, slots=True)
class Correction:
    sentiment: Sentiment | None = None
    added: tuple[AddedComplaint, ...] = ()
    removed: tuple[Attribute, ...] = ()

    def adding(self, complaint: AddedComplaint) -> Self:
        others = tuple(other for other in self.added if other.attribute is not complaint.attribute)
        return replace(self, added=(*others, complaint))

    def removing(self, attribute: Attribute) -> Self:
        added = tuple(complaint for complaint in self.added if complaint.attribute is not attribute)
        return replace(self, added=added, removed=tuple(dict.fromkeys((*self.removed, attribute))))


def standing_verdict(
    text: str, analysis: Analysis, terms: Sequence[Term] = (), correction: Correction | None = None
) -> Verdict:
    sentiment, opinions = apply_terms(text, analysis.sentiment, analysis.opinions, terms)
    overruled: set[Attribute] = set()
    if correction:
        overruled = {*correction.removed, *(complaint.attribute for complaint in correction.added)}
        kept = [o for o in opinions if o.polarity is Polarity.PRAISE or o.attribute not in overruled]
        added = [complaint.in_text(text) for complaint in correction.added]
        sentiment, opinions = correction.sentiment or sentiment, tuple(sorted(kept + added, key=lambda o: o.start))
    verdict = Verdict(sentiment, opinions)
    if analysis.maybe_unsafe and Attribute.SAFETY not in overruled and not verdict.complaint(Attribute.SAFETY):
        return replace(verdict, maybe_unsafe=True)
    return verdict

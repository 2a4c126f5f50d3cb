"""What a set of reviews comes to: its counts, and each leading complaint with a quote and a product."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.domain.reviews import Fact, Review
from bot.insights.tally import Tally
from lexicons.labels import Attribute

_LEADING = 3
QUOTES_COMPARED = 60
_READABLE = range(4, 17)  # characters: enough to stand alone, and short enough for a line


@dataclass(frozen=True, slots=True)
class Example:
    number: int
    quote: str


@dataclass(frozen=True, slots=True)
class Complaint:
    attribute: Attribute
    count: int
    example: Example
    product: tuple[str | None, int] | None  # the one most hit and its count, where there are several


@dataclass(frozen=True, slots=True)
class Findings:
    facts: Sequence[Fact]
    tally: Tally
    unsafe: Complaint | None
    leading: tuple[Complaint, ...]


def find(facts: Sequence[Fact], newest_about: Callable[[Attribute], Sequence[Review]]) -> Findings:
    """`newest_about` gives the reviews from which a complaint's quote is chosen."""
    tally = Tally.of(facts)
    reviewed = Counter(fact.product for fact in facts if fact.sentiment)

    def complaint(attribute: Attribute) -> Complaint:
        hit = Counter(fact.product for fact in facts if attribute in fact.complaints)
        return Complaint(attribute, hit.total(), typical(newest_about(attribute), attribute), most_hit(hit, reviewed))

    ranked = [attribute for attribute, _ in tally.complaints.most_common() if attribute is not Attribute.SAFETY]
    unsafe = complaint(Attribute.SAFETY) if tally.complaints[Attribute.SAFETY] else None
    return Findings(facts, tally, unsafe, tuple(map(complaint, ranked[:_LEADING])))


def most_hit(hit: Counter[str | None], reviewed: Counter[str | None]) -> tuple[str | None, int] | None:
    """A best-seller has the most of every complaint, so only a product with at least its share of this one is named."""
    usual = hit.total() / reviewed.total()
    named = ((name, count) for name, count in hit.most_common() if count > 1 and count / reviewed[name] >= usual)
    return next(named, None) if len(reviewed) > 1 else None


def examples(complaining: Sequence[Review], attribute: Attribute) -> list[Example]:
    found = [(review, review.verdict and review.verdict.complaint(attribute)) for review in complaining]
    return [Example(review.number, opinion.quote(review.text)) for review, opinion in found if opinion]


def typical(complaining: Sequence[Review], attribute: Attribute) -> Example:
    """The quote that shares most with the others."""
    candidates = examples(complaining, attribute)
    popularity = Counter(character for example in candidates for character in set(example.quote))

    def merit(example: Example) -> tuple[bool, float]:
        shared = sum(popularity[character] - 1 for character in set(example.quote) if character.isalpha())
        return len(example.quote) in _READABLE, shared / (len(example.quote) + 4)

    return max(candidates, key=merit)

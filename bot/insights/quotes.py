"""Chooses the buyer's words that stand for a complaint."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.reviews import Review
from bot.insights.problems import Complaint, attribute_of
from lexicons.labels import Fault

QUOTES_COMPARED = 60
_READABLE = range(4, 17)  # characters: enough to stand alone, and short enough for a line


@dataclass(frozen=True, slots=True)
class Example:
    number: int
    quote: str
    faults: tuple[Fault, ...] = ()


def examples(reviews: Sequence[Review], complaint: Complaint) -> list[Example]:
    found = [(review, review.verdict and review.verdict.complaint(attribute_of(complaint))) for review in reviews]
    return [
        Example(review.number, opinion.quote(review.text), opinion.faults)
        for review, opinion in found
        if opinion and (complaint in opinion.faults or not isinstance(complaint, Fault))
    ]


def typical(reviews: Sequence[Review], complaint: Complaint) -> Example | None:
    """The quote that shares most with the others."""
    candidates = examples(reviews, complaint)
    popularity = Counter(character for example in candidates for character in set(example.quote))

    def merit(example: Example) -> tuple[bool, bool, float]:
        shared = sum(popularity[character] - 1 for character in set(example.quote) if character.isalpha())
        # Of several faults, the quote may state another than the one it is shown for.
        return len(example.quote) in _READABLE, len(example.faults) < 2, shared / (len(example.quote) + 4)

    return max(candidates, key=merit, default=None)

"""What the analyser says of a review. The bot imports this, so it must stay free of torch."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from lexicons.normalise import has_chinese

MAX_CHARACTERS = 5_000


class Decider(StrEnum):
    BERT = "bert"
    DICTIONARY = "dictionary"


class Refusal(StrEnum):
    """Why a text gets no verdict."""

    EMPTY = "empty"
    TOO_LONG = "too_long"
    NO_CHINESE = "no_chinese"


def refusal(text: str) -> Refusal | None:
    if not text.strip():
        return Refusal.EMPTY
    if len(text) > MAX_CHARACTERS:
        return Refusal.TOO_LONG
    return None if has_chinese(text) else Refusal.NO_CHINESE


@dataclass(frozen=True, slots=True)
class Analysis:
    """A model's result for one review. It holds offsets and never text, so it is safe to cache."""

    sentiment: Sentiment
    probabilities: dict[Sentiment, float]  # the network's, whoever decided
    decided_by: Decider
    model: str
    opinions: tuple[Opinion, ...]
    maybe_unsafe: bool = False  # there is no safety complaint, but a person should look

    def to_json(self) -> str:
        opinions = [[each.attribute, each.polarity, each.start, each.end, *each.faults] for each in self.opinions]
        fields = [self.sentiment, self.probabilities, self.decided_by, self.model, opinions, self.maybe_unsafe]
        return json.dumps(fields, separators=(",", ":"))

    @classmethod
    def from_json(cls, stored: str | bytes) -> Self:
        """Read what `to_json` wrote, also in a release that had no faults and no `maybe_unsafe`."""
        sentiment, probabilities, decided_by, model, opinions, *maybe_unsafe = json.loads(stored)
        return cls(
            Sentiment(sentiment),
            {Sentiment(name): share for name, share in probabilities.items()},
            Decider(decided_by),
            model,
            tuple(
                Opinion(Attribute(attribute), Polarity(polarity), start, end, tuple(map(Fault, faults)))
                for attribute, polarity, start, end, *faults in opinions
            ),
            any(maybe_unsafe),
        )

"""What the analyser says of a review. The bot imports this, so it must stay free of torch."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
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
    """Holds offsets and never text, so it is safe to cache."""

    sentiment: Sentiment
    probabilities: dict[Sentiment, float]  # the network's, whoever decided
    decided_by: Decider
    model: str
    opinions: tuple[Opinion, ...]

    def to_json(self) -> str:
        opinions = [[opinion.attribute, opinion.polarity, opinion.start, opinion.end] for opinion in self.opinions]
        fields = [self.sentiment, self.probabilities, self.decided_by, self.model, opinions]
        return json.dumps(fields, separators=(",", ":"))

    @classmethod
    def from_json(cls, stored: str | bytes) -> Self:
        sentiment, probabilities, decided_by, model, opinions = json.loads(stored)
        return cls(
            Sentiment(sentiment),
            {Sentiment(name): share for name, share in probabilities.items()},
            Decider(decided_by),
            model,
            tuple(Opinion(Attribute(about), Polarity(side), start, end) for about, side, start, end in opinions),
        )

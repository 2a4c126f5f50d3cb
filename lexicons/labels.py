"""What can be said of a review. Every layer speaks in these terms."""

from dataclasses import dataclass
from enum import StrEnum


class Sentiment(StrEnum):
    POSITIVE = "positive"
    NEUTRAL = "neutral"
    NEGATIVE = "negative"


class Polarity(StrEnum):
    COMPLAINT = "complaint"
    PRAISE = "praise"


class Attribute(StrEnum):
    FRESHNESS = "freshness"
    TASTE = "taste"
    RIPENESS = "ripeness"
    APPEARANCE = "appearance"
    WEIGHT = "weight"
    DAMAGE = "damage"
    PACKAGING = "packaging"
    DELIVERY = "delivery"
    PRICE = "price"
    SERVICE = "service"
    DESCRIPTION = "description"
    SAFETY = "safety"
    QUALITY = "quality"


# A complaint about one of these outweighs any praise.
SERIOUS = frozenset({Attribute.SAFETY, Attribute.FRESHNESS, Attribute.WEIGHT, Attribute.DAMAGE})


@dataclass(frozen=True, slots=True)
class Opinion:
    """A complaint or praise. Its offsets count code points in the review as given."""

    attribute: Attribute
    polarity: Polarity
    start: int
    end: int

    def quote(self, text: str) -> str:
        return text[self.start : self.end]

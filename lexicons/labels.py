"""The labels that a review can be given, shared by every layer."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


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


class Fault(StrEnum):
    """What exactly went wrong. Each fault belongs to one attribute."""

    attribute: Attribute

    def __new__(cls, value: str, *attribute: Attribute) -> Self:
        fault = str.__new__(cls, value)
        fault._value_ = value
        (fault.attribute,) = attribute
        return fault

    ROTTEN = "rotten", Attribute.FRESHNESS
    MOULDY = "mouldy", Attribute.FRESHNESS
    WILTED = "wilted", Attribute.FRESHNESS
    SPROUTED = "sprouted", Attribute.FRESHNESS
    OLD_STOCK = "old_stock", Attribute.FRESHNESS
    TURNED = "turned", Attribute.FRESHNESS
    NOT_SWEET = "not_sweet", Attribute.TASTE
    SOUR = "sour", Attribute.TASTE
    BITTER = "bitter", Attribute.TASTE
    BLAND = "bland", Attribute.TASTE
    DRY = "dry", Attribute.TASTE
    TEXTURE = "texture", Attribute.TASTE
    OVERPOWERING = "overpowering", Attribute.TASTE
    ODD_FLAVOUR = "odd_flavour", Attribute.TASTE
    UNRIPE = "unripe", Attribute.RIPENESS
    NEVER_RIPENS = "never_ripens", Attribute.RIPENESS
    OVERRIPE = "overripe", Attribute.RIPENESS
    SMALL = "small", Attribute.APPEARANCE
    UNEVEN = "uneven", Attribute.APPEARANCE
    BLEMISHED = "blemished", Attribute.APPEARANCE
    DIRTY = "dirty", Attribute.APPEARANCE
    FRAGMENTS = "fragments", Attribute.APPEARANCE
    LITTLE_FLESH = "little_flesh", Attribute.APPEARANCE
    UNDERWEIGHT = "underweight", Attribute.WEIGHT
    MISSING = "missing", Attribute.WEIGHT
    SMALL_PORTION = "small_portion", Attribute.WEIGHT
    BRUISED = "bruised", Attribute.DAMAGE
    BROKEN = "broken", Attribute.DAMAGE
    LEAKED = "leaked", Attribute.DAMAGE
    TEMPERATURE = "temperature", Attribute.DAMAGE
    FLIMSY = "flimsy", Attribute.PACKAGING
    TORN = "torn", Attribute.PACKAGING
    UNSEALED = "unsealed", Attribute.PACKAGING
    SOILED = "soiled", Attribute.PACKAGING
    NO_COOLING = "no_cooling", Attribute.PACKAGING
    AWKWARD = "awkward", Attribute.PACKAGING
    LATE_DISPATCH = "late_dispatch", Attribute.DELIVERY
    SLOW = "slow", Attribute.DELIVERY
    NOT_RECEIVED = "not_received", Attribute.DELIVERY
    NOT_TO_DOOR = "not_to_door", Attribute.DELIVERY
    COURIER = "courier", Attribute.DELIVERY
    EXPENSIVE = "expensive", Attribute.PRICE
    PRICE_DROP = "price_drop", Attribute.PRICE
    PRICE_RISE = "price_rise", Attribute.PRICE
    FEES = "fees", Attribute.PRICE
    NO_REPLY = "no_reply", Attribute.SERVICE
    RUDE = "rude", Attribute.SERVICE
    UNRESOLVED = "unresolved", Attribute.SERVICE
    NO_GIFT = "no_gift", Attribute.SERVICE
    INVOICE = "invoice", Attribute.SERVICE
    NOTE_IGNORED = "note_ignored", Attribute.SERVICE
    UNLIKE_LISTING = "unlike_listing", Attribute.DESCRIPTION
    WRONG_ITEM = "wrong_item", Attribute.DESCRIPTION
    NOT_GENUINE = "not_genuine", Attribute.DESCRIPTION
    INSECTS = "insects", Attribute.SAFETY
    FOREIGN_MATTER = "foreign_matter", Attribute.SAFETY
    CHEMICALS = "chemicals", Attribute.SAFETY
    EXPIRED = "expired", Attribute.SAFETY
    ILLNESS = "illness", Attribute.SAFETY
    SKIN_REACTION = "skin_reaction", Attribute.SAFETY
    WORKMANSHIP = "workmanship", Attribute.QUALITY
    FIT = "fit", Attribute.QUALITY
    MALFUNCTION = "malfunction", Attribute.QUALITY
    INEFFECTIVE = "ineffective", Attribute.QUALITY
    SMELL = "smell", Attribute.QUALITY


# A complaint about one of these outweighs any praise.
SERIOUS = frozenset({Attribute.SAFETY, Attribute.FRESHNESS, Attribute.WEIGHT, Attribute.DAMAGE})


@dataclass(frozen=True, slots=True)
class Opinion:
    """A complaint or praise. Its offsets count code points in the review as given."""

    attribute: Attribute
    polarity: Polarity
    start: int
    end: int
    faults: tuple[Fault, ...] = ()  # only of a complaint, and all of its attribute

    def quote(self, text: str) -> str:
        return text[self.start : self.end]


def complaints_in(opinions: Iterable[Opinion] | None) -> dict[Attribute, tuple[Fault, ...]]:
    """Return each attribute that is complained of, with its faults."""
    return {one.attribute: one.faults for one in opinions or () if one.polarity is Polarity.COMPLAINT}

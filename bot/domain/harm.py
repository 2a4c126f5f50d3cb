"""How much a complaint costs a shop, so that one 味道偏淡 does not stand above frozen fruit."""

from collections.abc import Iterable

from lexicons.labels import Attribute, Fault, Opinion

_BY_ATTRIBUTE = {
    Attribute.SAFETY: 10,
    Attribute.FRESHNESS: 4,
    Attribute.DAMAGE: 4,
    Attribute.WEIGHT: 4,
    Attribute.DESCRIPTION: 3,
    Attribute.SERVICE: 3,
    Attribute.RIPENESS: 2,
    Attribute.QUALITY: 2,
}
_BY_FAULT = {
    Fault.ILLNESS: 20,
    Fault.FOREIGN_MATTER: 15,
    Fault.INSECTS: 15,
    Fault.MOULDY: 6,
    Fault.NOT_RECEIVED: 5,
    Fault.WRONG_ITEM: 4,
    Fault.NEVER_RIPENS: 3,
    Fault.SMALL_PORTION: 1,
}


def harm(complaint: Attribute | Fault) -> int:
    """A weight for ranking, where a matter of taste is 1."""
    if isinstance(complaint, Fault):
        return _BY_FAULT.get(complaint) or harm(complaint.attribute)
    return _BY_ATTRIBUTE.get(complaint, 1)


def by_harm(complaints: Iterable[Opinion]) -> list[Opinion]:
    """The most harmful first."""
    return sorted(complaints, key=lambda one: max(map(harm, one.faults or [one.attribute])), reverse=True)

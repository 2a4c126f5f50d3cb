"""What people send in, once it has been read."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.domain.facets import Facets


class Doubt(StrEnum):
    """Pasted lines that could be read either way, and the way they were read."""

    READ_AS_ONE = "read_as_one"
    READ_AS_MANY = "read_as_many"


@dataclass(frozen=True, slots=True)
class Columns:
    """Which of a table's columns were used, and which were left."""

    used: dict[str, str] = field(default_factory=dict)  # by header: a facet, or a role such as "order" or "stars"
    left: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Order:
    """A row of an order table. It gives its facets to the reviews that have its number."""

    number: str
    facets: Facets

"""What people send in, once it has been read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from bot.domain.facets import Facet, Facets


class Doubt(StrEnum):
    """Pasted lines that could be read either way, and the way they were read."""

    READ_AS_ONE = "read_as_one"
    READ_AS_MANY = "read_as_many"


@dataclass(frozen=True, slots=True)
class Caption:
    """What the words sent with a batch say of all its reviews."""

    product: str | None = None
    store: str | None = None
    written_at: datetime | None = None  # aware; the start of the day where only a day is given
    facets: Facets = field(default_factory=dict)  # all but the product and the store
    order: str | None = None
    competitor: str | None = None
    unused: bool = field(default=False, compare=False)  # it also said something that labels nothing

    @property
    def all_facets(self) -> dict[str, str]:
        named = {Facet.PRODUCT.value: self.product, Facet.STORE.value: self.store}
        return {facet: value for facet, value in (named | dict(self.facets)).items() if value}

    def over(self, earlier: "Caption") -> "Caption":
        """This caption, with an earlier one's labels where it gives none."""
        return Caption(
            self.product or earlier.product,
            self.store or earlier.store,
            self.written_at or earlier.written_at,
            {**earlier.facets, **self.facets},
            self.order or earlier.order,
            self.competitor or earlier.competitor,
        )


@dataclass(frozen=True, slots=True)
class Columns:
    """Which of a table's columns were used, and which were left."""

    used: dict[str, str] = field(default_factory=dict)  # by header: a facet, or a role such as "order" or "stars"
    left: tuple[str, ...] = ()

    @property
    def roles(self) -> dict[str, str]:
        """What each header was used as, with "" for a column that was left."""
        return dict.fromkeys(self.left, "") | self.used


@dataclass(frozen=True, slots=True)
class Order:
    """A row of an order table. It gives its facets to the reviews that have its number."""

    number: str
    facets: Facets


def order_facets(tables: Iterable[Sequence[Facets]]) -> Facets:
    """An order's facets, from its rows in each table: those that the rows agree on. A later table overrides."""
    found: dict[str, str] = {}
    for first, *others in tables:
        found |= {facet: value for facet, value in first.items() if all(row.get(facet) == value for row in others)}
    return found

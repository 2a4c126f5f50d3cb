"""What every reader returns."""

from dataclasses import dataclass, field
from datetime import datetime

from bot.domain.facets import Facets
from bot.domain.submissions import Columns, Doubt, Order


@dataclass(slots=True)  # not frozen: a table's reader fills it in steps, and a frozen one is much slower to make
class Draft:
    """A review as it was read, before it is masked, matched against the ledger or judged."""

    text: str  # empty where only a follow-up was written
    follow_up: str = ""
    written_at: datetime | None = None  # aware; the start of the day where only a day is known
    source_id: str | None = None  # the review's own id; never a row number, an order's, a product's or a buyer's
    product: str | None = None
    store: str | None = None
    stars: int | None = None
    order: str | None = None  # the order number
    facets: Facets = field(default_factory=dict)  # all but the product and the store
    follow_up_at: datetime | None = None
    seller_reply: str = ""
    number: int | None = None  # our own, in a row of a workbook that we exported
    given_id: object = None  # a JSON row's "id", of whatever type, for handing back with the answer

    @property
    def whole_text(self) -> str:
        return "\n".join(part for part in (self.text, self.follow_up) if part)


@dataclass(frozen=True, slots=True)
class Reading:
    drafts: tuple[Draft, ...] = ()  # in order, repeats included
    empty: int = 0  # rows with other cells but no review
    default_texts: int = 0  # written by the platform for a buyer who wrote nothing; its follow-up is still a draft
    skipped: int = 0  # pictures, files and the like inside a chat record, which cannot be fetched
    unread_dates: int = 0  # reviews left undated because their date cell could not be read
    column: str | None = None  # the header of the review column, where there is one
    columns: Columns = field(default_factory=Columns)
    orders: tuple[Order, ...] = ()  # of an order table, which holds no reviews
    doubt: Doubt | None = None

"""What every reader returns, and how it refuses."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Self

from models.sheets.rows import MAX_COLUMNS as MAX_COLUMNS
from models.sheets.rows import MAX_FILE_BYTES as MAX_FILE_BYTES
from models.sheets.rows import MAX_ROWS as MAX_ROWS
from models.sheets.rows import MAX_UNPACKED_BYTES as MAX_UNPACKED_BYTES
from models.sheets.rows import Fault

if TYPE_CHECKING:  # Pillow is slow to load, and `tingke --help` imports this module
    from models.page import PictureFault


@dataclass(frozen=True, slots=True)
class Draft:
    """A review as it was read, before it is masked, matched against the ledger or judged."""

    text: str  # empty where only a follow-up was written
    follow_up: str = ""
    written_at: datetime | None = None  # aware; the start of the day where only a day is known
    timed: bool = False  # `written_at` is exact to the second, so it can tell two buyers apart
    source_id: str | None = None  # the review's own id; never a row number, an order's, a product's or a buyer's
    product: str | None = None
    store: str | None = None
    stars: int | None = None
    given_id: object = None  # a JSON row's "id", of whatever type, for handing back with the answer

    @property
    def whole_text(self) -> str:
        return "\n".join(part for part in (self.text, self.follow_up) if part)


class Doubt(StrEnum):
    """Pasted lines that could be read either way, and the way they were read."""

    READ_AS_ONE = "read_as_one"
    READ_AS_MANY = "read_as_many"


@dataclass(frozen=True, slots=True)
class Reading:
    drafts: tuple[Draft, ...] = ()  # in order, repeats included
    empty: int = 0  # rows with other cells but no review
    default_texts: int = 0  # written by the platform for a buyer who wrote nothing; its follow-up is still a draft
    skipped: int = 0  # pictures, files and the like inside a chat record, which cannot be fetched
    unread_dates: int = 0  # reviews left undated because their date cell could not be read
    column: str | None = None  # the header of the review column, where there is one
    doubt: Doubt | None = None


class Cause(StrEnum):
    TOO_LARGE = "too_large"
    TOO_MANY_ROWS = "too_many_rows"
    TOO_MANY_COLUMNS = "too_many_columns"
    UNPACKS_TOO_LARGE = "unpacks_too_large"
    TOO_MANY_CELLS = "too_many_cells"  # usually one stray cell, far from the table
    TOO_MANY_PIXELS = "too_many_pixels"
    SHRUNK = "shrunk"
    CORRUPT = "corrupt"
    PASSWORD = "password"
    UNKNOWN_FORMAT = "unknown_format"
    UNKNOWN_ENCODING = "unknown_encoding"
    NO_REVIEWS = "no_reviews"  # an empty file, or no column that holds reviews
    ORDER_TABLE = "order_table"
    WHICH_COLUMN = "which_column"  # details: the columns that could be the review
    NO_SUCH_COLUMN = "no_such_column"  # details: the columns that there are
    AMBIGUOUS_DATE = "ambiguous_date"  # details: the row and the value
    BAD_ROW = "bad_row"  # details: the row
    NO_TEXT = "no_text"  # a picture with no review in it
    NOT_READ = "not_read"  # reading it failed again and again

    @classmethod
    def of(cls, fault: "Fault | PictureFault") -> Self:
        """Each fault has a cause of the same name."""
        return cls[fault.name]


class Unreadable(Exception):
    """Nothing can be taken from the input. bot.replies words the cause."""

    def __init__(self, cause: Cause, *details: str, samples: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.details = details
        self.samples = samples  # a masked cell of each column in `details`, to be shown and not kept


@dataclass(frozen=True, slots=True)
class RecordLine:
    """One message of a forwarded conversation. Nested records are flattened, each as its own `conversation`."""

    speaker: str
    text: str | None  # None for a picture, a file or anything else that is not text
    sent_at: datetime | None = None  # naive where the platform gives the wall clock alone
    conversation: int = 0

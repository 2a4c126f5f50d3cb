"""Why nothing could be read from a file, a picture or a text, and the limits on them."""

from enum import StrEnum
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:  # Pillow is slow to load, and `tingke --help` imports this module
    from models.page import PictureFault

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 500


class Cause(StrEnum):
    TOO_LARGE = "too_large"
    TOO_MANY_ROWS = "too_many_rows"
    TOO_MANY_COLUMNS = "too_many_columns"
    UNPACKS_TOO_LARGE = "unpacks_too_large"
    TOO_MANY_CELLS = "too_many_cells"  # usually one stray cell, far from the table
    TOO_MANY_PIXELS = "too_many_pixels"
    WITHHELD = "withheld"  # the platform sent a notice in place of a large picture
    SHRUNK = "shrunk"
    CORRUPT = "corrupt"
    PASSWORD = "password"
    UNKNOWN_FORMAT = "unknown_format"
    UNKNOWN_ENCODING = "unknown_encoding"
    BROKEN_CHARACTER = "broken_character"  # details: the line
    NO_REVIEWS = "no_reviews"  # an empty file, or no column that holds reviews
    ORDER_TABLE = "order_table"  # where only reviews can be used
    NO_ORDERS = "no_orders"  # an order table with no order numbers, or with nothing to tell about them
    WHICH_COLUMN = "which_column"  # details: the columns that could be the review
    NO_SUCH_COLUMN = "no_such_column"  # details: the columns that there are
    AMBIGUOUS_DATE = "ambiguous_date"  # details: the row and the value
    BAD_ROW = "bad_row"  # details: the row
    NO_TEXT = "no_text"  # a picture with no review in it
    NOT_READ = "not_read"  # reading it failed again and again

    @classmethod
    def of(cls, fault: "PictureFault") -> Self:
        """The cause of the same name as a picture's fault."""
        return cls[fault.name]


class Unreadable(Exception):
    """Nothing can be taken from the input. bot.chat.replies words the cause."""

    def __init__(self, cause: Cause, *details: str, samples: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.details = details
        self.samples = samples  # a masked cell of each column in `details`, to be shown and not kept

"""What the readers give, their limits, and how they refuse."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 500

MAX_FILLED_ROWS = MAX_ROWS + 100  # titles and headers are not the user's rows, but only a caller can tell them apart


class Fault(StrEnum):
    TOO_LARGE = f"the file is larger than {MAX_FILE_BYTES >> 20} MB"
    TOO_MANY_ROWS = f"the file has more than {MAX_ROWS:,} rows"
    UNPACKS_TOO_LARGE = f"the workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB"
    TOO_MANY_CELLS = "a sheet spans too many cells; delete any stray cell far from the table, or save it as CSV"
    CORRUPT = "the file is damaged or incomplete"
    PASSWORD = "the file is protected by a password"
    UNKNOWN_FORMAT = "the file is not text, CSV, TSV, xlsx or xls"
    UNKNOWN_ENCODING = "the text is not UTF-8, UTF-16, GBK or Big5"
    BAD_ROW = "a quotation mark is out of place or never closed"


class BadFile(Exception):
    def __init__(self, fault: Fault, row: int | None = None) -> None:
        super().__init__(f"row {row}: {fault}" if row else str(fault))
        self.fault = fault
        self.row = row


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet program shows it, from 1
    cells: tuple[str, ...]  # from column A; rows differ in length. A workbook's 5.0 is "5", and its dates are ISO 8601


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: Iterator[Row]  # those that hold something
    delimiter: str = ""  # where the cells were cut from lines of text


def check_size(content: bytes) -> None:
    if len(content) > MAX_FILE_BYTES:
        raise BadFile(Fault.TOO_LARGE)


def check_rows(count: int) -> None:
    if count > MAX_FILLED_ROWS:
        raise BadFile(Fault.TOO_MANY_ROWS)


def filled_rows(grid: Iterable[list[str]]) -> Iterator[Row]:
    return (Row(number, tuple(cells)) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells)))

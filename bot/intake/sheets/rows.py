"""Sheets and rows, which every file format is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.domain.unreadable import MAX_FILE_BYTES, MAX_ROWS, Cause, Unreadable

MAX_FILLED_ROWS = MAX_ROWS + 100  # titles and headers are not the user's rows, but only a caller can tell them apart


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
        raise Unreadable(Cause.TOO_LARGE)


def check_rows(count: int) -> None:
    if count > MAX_FILLED_ROWS:
        raise Unreadable(Cause.TOO_MANY_ROWS)


def filled_rows(grid: Iterable[list[str]]) -> Iterator[Row]:
    return (Row(number, tuple(cells)) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells)))

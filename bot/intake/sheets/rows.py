"""Sheets and rows, which every file format is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bot.domain.unreadable import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, Cause, Unreadable

MAX_FILLED_ROWS = MAX_ROWS + 100  # titles and headers are not the user's rows, but only a caller can tell them apart


class Row(NamedTuple):
    number: int  # as a spreadsheet program shows it, from 1
    cells: tuple[str, ...]  # from column A; rows differ in length. A workbook's 5.0 is "5", and its dates are ISO 8601
    merged: tuple[int, ...] = ()  # the cells that only continue a merged cell above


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


def with_merged_cells(rows: Iterable[Row], merges: Iterable[tuple[int, int, int]]) -> Iterator[Row]:
    """Repeats each merged cell in the rows that it covers. A merge is its first row, its last row and its column."""
    waiting = sorted((merge for merge in merges if merge[2] < MAX_COLUMNS), reverse=True)
    covering: dict[int, tuple[int, str]] = {}
    for row in rows:
        if covering := {column: (last, value) for column, (last, value) in covering.items() if last >= row.number}:
            cells = [*row.cells, *[""] * (max(covering) + 1 - len(row.cells))]
            for column, (_, value) in covering.items():
                cells[column] = value
            row = Row(row.number, tuple(cells), tuple(covering))
        while waiting and waiting[-1][0] <= row.number:
            first, last, column = waiting.pop()
            if first == row.number and column < len(row.cells):
                covering[column] = last, row.cells[column]
        yield row

"""A worksheet that is written row by row, and in which text stays text."""

from collections.abc import Sequence
from datetime import date
from typing import Any

Cell = str | int | float | date | None  # a float is a share


class Sheet:
    def __init__(self, book: Any, name: str, headers: Sequence[str], widths: Sequence[int]) -> None:
        self._sheet = book.add_worksheet(name)
        # With the quote prefix, "=1+1" stays text even after someone edits the cell.
        self._text = book.add_format({"text_wrap": True, "valign": "top", "quote_prefix": True})
        self._number = book.add_format({"valign": "top", "align": "left"})
        self._share = book.add_format({"valign": "top", "align": "left", "num_format": "0.0%"})
        self._date = book.add_format({"valign": "top", "align": "left", "num_format": "yyyy-mm-dd hh:mm"})
        self._rows, self._columns = 1, len(widths)
        heading = book.add_format({"bold": True, "bg_color": "#eeeeee", "quote_prefix": True})
        for column, (header, width) in enumerate(zip(headers, widths, strict=True)):
            self._sheet.set_column(column, column, width)
            self._sheet.write_string(0, column, header, heading)
        self._sheet.freeze_panes(1, 0)

    def append(self, cells: Sequence[Cell]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                if cell:
                    self._sheet.write_string(self._rows, column, cell, self._text)
            elif isinstance(cell, date):
                self._sheet.write_datetime(self._rows, column, cell, self._date)
            elif cell is not None:
                self._sheet.write_number(
                    self._rows, column, cell, self._number if isinstance(cell, int) else self._share
                )
        self._rows += 1

    def add_filter(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, self._columns - 1)

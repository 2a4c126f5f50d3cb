"""HTML tables and Excel 2003's XML, which back offices save under the name .xls."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from bot.domain.unreadable import MAX_COLUMNS, Cause, Unreadable
from bot.intake.sheets.rows import Sheet, check_rows, filled_rows, with_merged_cells

_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|!--|html|head|meta|body|style|div|table)\b", re.IGNORECASE)
_WIDEST_SPAN = 100


def is_markup(text: str) -> bool:
    return _MARKUP.match(text) is not None


def read_markup(text: str, name: str) -> Iterator[Sheet]:
    parser = _Tables()
    try:
        parser.feed(re.sub(r"<!\[CDATA\[|\]\]>", "", text))
    except AssertionError:  # html.parser's answer to a broken declaration
        raise Unreadable(Cause.CORRUPT) from None
    if not parser.tables:
        raise Unreadable(Cause.UNKNOWN_FORMAT)
    if not re.search("</table", text, re.IGNORECASE):
        raise Unreadable(Cause.CORRUPT)
    return (Sheet(name, with_merged_cells(filled_rows(table), merges)) for table, merges in parser.tables)


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[tuple[list[list[str]], list[tuple[int, int, int]]]] = []  # each one's rows and merges
        self._covered: dict[int, int] = {}  # by column, the last row that a merged cell covers
        self._rows = 0
        self._cell: list[str] | None = None
        self._spanned = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        numbers = {key: int(value) for key, value in attrs if value and re.fullmatch("[0-9]{1,5}", value)}
        if tag == "table":
            self.handle_endtag(tag)
            self.tables.append(([], []))
            self._covered = {}
        elif tag in ("tr", "row") and self.tables:
            self.handle_endtag(tag)
            self.tables[-1][0].append([])
            self._rows += 1
            check_rows(self._rows)
        elif tag in ("td", "th", "cell") and self.tables and self.tables[-1][0]:
            self.handle_endtag(tag)
            self._open_cell(numbers)
        elif tag in ("br", "p"):
            self.handle_data("\n")

    def _open_cell(self, numbers: dict[str, int]) -> None:
        rows, merges = self.tables[-1]
        row = rows[-1]
        if len(row) >= MAX_COLUMNS:  # or a few bytes could ask for any number of empty cells
            numbers = {}
        row += [""] * (min(numbers.get("ss:index", 1), _WIDEST_SPAN) - 1 - len(row))
        while self._covered.get(len(row), 0) >= len(rows):
            row.append("")
        across = min(numbers.get("colspan", 1) - 1 + numbers.get("ss:mergeacross", 0), _WIDEST_SPAN)
        if (last := len(rows) + numbers.get("rowspan", 1) - 1 + numbers.get("ss:mergedown", 0)) > len(rows):
            merges.append((len(rows), last, len(row)))
            self._covered |= dict.fromkeys(range(len(row), len(row) + across + 1), last)
        self._cell, self._spanned = [], across

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "tr", "row", "table") and self._cell is not None:
            self.tables[-1][0][-1] += ["".join(self._cell).strip()] + [""] * self._spanned
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self._cell.append(data)

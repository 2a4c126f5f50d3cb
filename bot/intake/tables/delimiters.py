"""Delimited text as people and crawlers write it: with full-width commas, and with commas that nobody quoted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.domain.goods import GOODS
from bot.intake.boilerplate import MASKED_NAME, stars_of
from bot.intake.sheets.rows import Row, Sheet
from bot.intake.speech import SELLER, is_speech
from bot.intake.tables.headers import Role
from bot.intake.tables.layout import GRADE, Column, Layout, find_layout, is_figure, is_header, is_total
from lexicons.normalise import has_chinese

_FULL_WIDTH = "，；｜"
_FEW_ROWS = 5
_FREE_TEXT = (Role.REVIEW, Role.MAYBE_REVIEW, Role.FOLLOW_UP, None, Role.REPLY, Role.PRODUCT)  # the likeliest first
_FIGURES = (Role.DATE, Role.STARS, Role.ID, Role.ORDER, Role.FOLLOW_UP_DATE)
_DATUM = re.compile(rf"{MASKED_NAME}|{GRADE.pattern}|[-A-Za-z\d_:/.#?=&%+]+")


def with_true_delimiter(sheet: Sheet, sample: Sequence[Row]) -> Sheet:
    """The sheet cut at a full-width mark, where only that makes it a table. Reviews are full of such marks."""
    if not sample or _is_table(sample):
        return sheet

    def recut(row: Row, mark: str) -> Row:
        cells = sheet.delimiter.join(row.cells).split(mark)
        return Row(row.number, tuple(cell.strip('"') for cell in cells))

    for mark in _FULL_WIDTH:
        rows = [cut for row in sample if "".join((cut := recut(row, mark)).cells).strip()]
        if rows and _is_table(rows) and not _is_numbered_list(rows):
            return Sheet(sheet.name, (recut(row, mark) for row in sheet.rows), mark)
    return sheet


def realigned(rows: Iterator[Row], sample: Sequence[Row], delimiter: str) -> Iterator[Row]:
    """The rows, with the pieces of each text that its own commas cut up joined again."""
    layout = find_layout(sample)
    body = [row for row in sample if row.number >= layout.first_row and not is_total(row)]
    if layout.header and len(layout.header.cells) > 1:
        return map(_Aligner(layout, len(layout.header.cells), body, delimiter), rows)
    is_ragged = len({len(row.cells) for row in body}) > 1 or delimiter in _FULL_WIDTH
    is_quoted = any(delimiter in cell for row in body for cell in row.cells)
    if body and not layout.header and is_ragged and not is_quoted and any(margins := _margins(body, _is_label)):
        return _between(rows, body, *margins, delimiter)
    if layout.header or not body or _is_one_column(layout, body, delimiter):
        return (Row(row.number, (delimiter.join(row.cells),)) for row in rows)
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    return _between(rows, body, width - 1, 0, delimiter) if is_ragged and not is_quoted else rows


def _is_table(rows: Sequence[Row]) -> bool:
    if any(map(is_header, rows[:30])):
        return True
    first_row = find_layout(rows[: _FEW_ROWS * 2]).first_row
    body = [row for row in rows if row.number >= first_row]
    return len(body) > 1 and any(_margins(body, _is_datum))


def _is_numbered_list(rows: Sequence[Row]) -> bool:
    before, after = _margins(rows, _is_datum)
    numbers = [cell for row in rows if (cell := row.cells[0 if before else -1]).isdecimal()]
    counted = all(len(later) < 7 > len(one) and int(later) == int(one) + 1 for one, later in pairwise(numbers))
    return before + after == 1 and len(numbers) > len(rows) * 0.8 and counted


def _is_datum(column: Column) -> bool:
    """Whether a column holds figures, stars, grades, codes, masked names or goods, as no piece of a review would."""
    return column.share(lambda v: is_figure(v) or stars_of(v) or _DATUM.fullmatch(v) or _is_goods(v)) > 0.8


def _is_goods(value: str) -> bool:
    name = re.sub(r"\s*[\d.]+\w{1,3}$", "", value[:40])
    return not is_speech(name) and any(name[start:] in GOODS for start in range(len(name)))


def _is_label(column: Column) -> bool:
    """Whether a column holds data or a few names that repeat, such as products."""
    repeats = len(column.values) >= _FEW_ROWS and not column.is_varied and column.share(is_speech) < 0.2
    return repeats or _is_datum(column)


def _margins(rows: Sequence[Row], fits: Callable[[Column], bool]) -> tuple[int, int]:
    """How many columns stand before a row's text, counted from the left, and after it, counted from the right.

    Such a column holds buyers' nicknames, or whatever `fits` accepts.
    """
    width = sorted(len(row.cells) for row in rows)[len(rows) // 5]
    wide_rows = [row for row in rows if len(row.cells) >= width]

    def column(index: int, among: Sequence[Row] = wide_rows) -> Column:
        return Column(index, "", tuple(cell for row in among if (cell := row.cells[index].strip()[:200])))

    def holds_nicknames(index: int, margin: int = 1) -> bool:
        # Every row has a review beside its nickname, but only some reviews have a second clause.
        with_more = [row for row in rows if len(row.cells) > (index + 1 if index >= 0 else -index)]
        return len(with_more) >= 0.9 * len(rows) and column(index, with_more).holds_nicknames(margin)

    def is_text(index: int) -> bool:
        found = column(index)
        is_filled = len(found.values) * 2 > len(wide_rows)
        return is_filled and not fits(found) and found.share(SELLER.search) < 0.5 and not holds_nicknames(index)

    after = next((count for count in range(width) if is_text(-1 - count)), 0)
    texts = list(filter(is_text, range(width - after)))
    if not texts:
        return 0, 0
    # The review is the last run of neighbouring texts.
    before = next(index for place, index in enumerate(texts) if texts[-1] - index == len(texts) - 1 - place)
    # With no data beside them, it takes more nicknames to tell a table from a list of reviews.
    outside = map(column, range(-after, before))
    is_table = any((found.values and fits(found)) or holds_nicknames(found.index, margin=2) for found in outside)
    return (before, after) if is_table else (0, 0)


def _between(rows: Iterator[Row], body: Sequence[Row], before: int, after: int, delimiter: str) -> Iterator[Row]:
    """Joins what lies between the margins, but for a seller's reply that only some rows have."""
    extras = [row.cells[-1] for row in body if len(row.cells) > before + after + 1]
    has_replies = not after and sum(bool(SELLER.search(cell)) for cell in extras) * 2 > len(extras)
    for row in rows:
        end = len(row.cells) - after
        if end > before + 1 and has_replies and SELLER.search(row.cells[-1]):
            end = next(index for index in range(before + 1, end) if SELLER.search(row.cells[index]))
        text = delimiter.join(row.cells[before:end]).rstrip(delimiter)
        yield Row(row.number, (*row.cells[:before], text, *row.cells[end:])) if end > before else row


class _Aligner:
    """Gives a long row's surplus cells to the column with which the rest of the row fits the header best."""

    def __init__(self, layout: Layout, width: int, body: Sequence[Row], delimiter: str) -> None:
        self._first_row, self._delimiter = layout.first_row, delimiter
        self._width = _row_width(layout, width, body)
        whole = [row.cells for row in body if len(row.cells) == self._width]
        named = [column for column in layout.columns if column.index < width]
        self._columns = [replace(c, values=tuple(cells[c.index] for cells in whole)) for c in named]
        self._seen = {column.index: frozenset(column.values) for column in self._columns}
        self._figures = {c.index for c in self._columns if c.role in _FIGURES or c.share(is_figure) > 0.8}
        self._replies = {column.index for column in named if column.role is Role.REPLY}
        texts = (column for column in self._columns if column.role in _FREE_TEXT and column.index not in self._figures)
        self._texts = sorted(texts, key=lambda column: _FREE_TEXT.index(column.role))[:8]

    def __call__(self, row: Row) -> Row:
        has_other_commas = self._delimiter == "，" and any("," in cell for cell in row.cells)
        if (len(row.cells) == self._width and not has_other_commas) or row.number < self._first_row:
            return row
        pieces = [cell + self._delimiter for cell in row.cells]
        if self._delimiter in ",，" and (has_other_commas or len(pieces) < self._width):  # typed with both commas
            pieces = re.findall("[^,，]*[,，]", "".join(pieces))
        readings = list(self._readings(pieces))
        # A row stays as it is on a tie, unless that would lose words.
        loses_words = bool("".join(row.cells[self._width :]).strip()) and any(map(has_chinese, row.cells))
        return Row(row.number, max([*readings, row.cells] if loses_words else [row.cells, *readings], key=self._fit))

    def _readings(self, pieces: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """The ways to make a row as wide as the header. Each piece ends in its delimiter."""
        surplus = len(pieces) - self._width
        for column in self._texts if surplus >= 0 else ():
            at, end = column.index, column.index + surplus + 1
            cells = [*pieces[:at], "".join(pieces[at:end]), *pieces[end:]]
            if at + 1 in self._replies:  # the reply has commas too, and begins where the seller speaks
                start = next((place for place in range(at + 1, end) if SELLER.search(pieces[place])), end)
                cells[at : at + 2] = "".join(pieces[at:start]), "".join(pieces[start : end + 1])
            yield tuple(cell[:-1] for cell in cells)

    def _fit(self, cells: Sequence[str]) -> int:
        fit = 0
        for column in self._columns:
            cell = cells[column.index].strip() if column.index < len(cells) else ""
            if column.index in self._figures:
                fit += 2 * bool(is_figure(cell) or stars_of(cell)) - is_speech(cell)
            elif column.role is Role.REPLY:
                fit += bool(SELLER.match(cell)) + (not cell and len(cells) == self._width)
            elif column.role in (Role.REVIEW, Role.MAYBE_REVIEW):
                fit += has_chinese(cell) - 2 * bool(SELLER.search(cell))
            else:
                fit += (cell in self._seen[column.index]) - (column.role not in _FREE_TEXT and is_speech(cell))
        return fit


def _row_width(layout: Layout, named: int, body: Sequence[Row]) -> int:
    """How many cells a row should have. All may end in a delimiter, or in figures that the header does not name."""
    narrowest = min((len(row.cells) for row in body), default=0)
    if narrowest <= named:
        return named
    if any(column.index == named - 1 and column.role is Role.REVIEW for column in layout.columns):
        return narrowest if sum(not has_chinese(row.cells[-1]) for row in body) > 0.8 * len(body) else named
    return named + all(not row.cells[-1] and row.cells[-2] and not is_speech(row.cells[-2]) for row in body)


def _is_one_column(layout: Layout, body: Sequence[Row], delimiter: str) -> bool:
    """Whether what looked like delimiters are the reviews' own commas."""
    widths = Counter(len(row.cells) for row in body)
    width, rows = widths.most_common(1)[0]
    if width == 1:
        return True
    if len(widths) == len(layout.columns) == 1:  # padded with empty cells
        return False
    if any(column.share(is_figure) > 0.8 and len(column.values) * 2 > widths.total() for column in layout.columns):
        return False
    # A few lines can have as many commas each by chance, if their writer never uses the Chinese one.
    cells = [cell for row in body for cell in row.cells]
    if delimiter == "," and rows < _FEW_ROWS and all(has_chinese(cell) and "，" not in cell for cell in cells):
        return True
    # Those who do use it seldom type the other one too, and never as often in every line.
    if len(widths) == 1 < rows <= 2 * sum("，" in "".join(row.cells) for row in body):
        return False
    return rows < widths.total() * 0.8 or (delimiter != "\t" and all(c.could_be_a_clause for c in layout.columns))

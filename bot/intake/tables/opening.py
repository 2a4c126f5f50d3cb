"""The tables in a sheet: where each begins, and how it is laid out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from bot.domain.unreadable import MAX_COLUMNS, Cause, Unreadable
from bot.intake.sheets.rows import Row, Sheet
from bot.intake.speech import is_speech
from bot.intake.tables.delimiters import realigned, with_true_delimiter
from bot.intake.tables.layout import Layout, filled, find_layout, is_figure, is_header, is_title
from lexicons.normalise import has_chinese

SAMPLE_ROWS = 300
_LONGEST_TITLE = 3  # rows


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    layout: Layout
    rows: Iterator[Row]
    review: str | None = None  # the review's header, where the format settles it
    given_ids: dict[int, object] | None = None  # by a row's place, where each row must get an answer


@dataclass(slots=True)
class PackedRows:
    """Rows held as one string each, in a fraction of the memory that their cells would take."""

    packed: list[tuple[int, str, tuple[int, ...]]] = field(default_factory=list)

    def append(self, row: Row) -> None:
        line = "\0".join(row.cells)
        if line.count("\0") >= len(row.cells):
            line = "\0".join(cell.replace("\0", "") for cell in row.cells)
        self.packed.append((row.number, line, row.merged))

    def __iter__(self) -> Iterator[Row]:
        return (Row(number, tuple(line.split("\0")), merged) for number, line, merged in self.packed)

    def __len__(self) -> int:
        return len(self.packed)


def open_tables(sheet: Sheet) -> list[Table]:
    """A sheet's tables, from the top. A header unlike the last one begins another."""
    if sheet.delimiter:
        first = list(islice(sheet.rows, SAMPLE_ROWS))
        sheet = with_true_delimiter(Sheet(sheet.name, chain(first, sheet.rows), sheet.delimiter), _sample(first))
    return [table for section in _sections(sheet.rows) if (table := _open(sheet, iter(section)))]


def check_width(cells: Iterable[str]) -> None:
    """Refuses Chinese text past the last column that is looked at, since it could be a review."""
    if has_chinese("".join(islice(cells, MAX_COLUMNS, None))):
        raise Unreadable(Cause.TOO_MANY_COLUMNS)


def _open(sheet: Sheet, rows: Iterator[Row]) -> Table | None:
    first = list(islice(rows, SAMPLE_ROWS))
    if sheet.delimiter and (sample := _sample(first)):
        rows = realigned(chain(first, rows), sample, sheet.delimiter)
        first = list(islice(rows, SAMPLE_ROWS))
    for row in first:
        check_width(row.cells)
    return Table(sheet.name, find_layout(sample), chain(first, rows)) if (sample := _sample(first)) else None


def _sample(rows: Iterable[Row]) -> list[Row]:
    return [Row(row.number, cells) for row in rows if "".join(cells := row.cells[:MAX_COLUMNS]).strip()]


def _sections(rows: Iterable[Row]) -> list[PackedRows]:
    sections = [PackedRows()]
    header: Row | None = None
    for row in rows:
        if is_header(row):
            section = sections[-1]
            has_data = section.packed[-1][0] > header.number if header else not _is_preamble(section, row)
            if has_data:
                _drop_titles(section)
                if header and row.cells == header.cells:
                    continue
                sections.append(PackedRows())
            header = row
        sections[-1].append(row)
    return sections


def _is_preamble(section: PackedRows, header: Row) -> bool:
    """Whether the rows above a sheet's first header are titles and notes, and not a table without a header."""
    rows = _sample(islice(section, SAMPLE_ROWS))
    if sum(any(map(is_speech, row.cells)) and any(map(is_figure, row.cells)) for row in rows) * 2 > len(rows):
        return False
    return find_layout([*rows, header]).header == header


def _drop_titles(section: PackedRows) -> None:
    """Takes the next table's title off the end of a section."""
    for _ in range(min(_LONGEST_TITLE, len(section) - 1)):
        above, row = PackedRows(section.packed[-2:])
        cells = filled(row)
        stands_apart = row.number > above.number + 1 or re.search(r"[月店表]|评[价论]", "".join(cells))
        if not (is_title(row) or (len(cells) == 1 and stands_apart and not is_speech(cells[0] + " "))):
            return
        section.packed.pop()

"""A file's sheets, read as reviews."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count, islice
from zoneinfo import ZoneInfo

from bot.domain.unreadable import MAX_COLUMNS, MAX_ROWS, Cause, Unreadable
from bot.intake.boilerplate import cell_text, follow_up_of, is_default_text, stars_of, without_reply
from bot.intake.dates import AmbiguousDate, order_of, read_date
from bot.intake.headers import Role
from bot.intake.layout import TOTAL, Column, Layout, find_layout, is_figure, is_total
from bot.intake.masking import mask
from bot.intake.reading import Draft, Reading
from bot.intake.sheets.rows import Row, Sheet
from lexicons.normalise import has_chinese

_SAMPLE_ROWS = 300
_FEW_ROWS = 5
_SHORTEST_BARE_ID = 8  # under a header that says only "id", anything shorter is a row number
_NOTES_SHEET = re.compile("说明|备注|帮助|汇总|统计|概[览况]|目录|notes?|readme|summary|about|info", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    layout: Layout
    rows: Iterator[Row]
    delimiter: str


def open_table(sheet: Sheet) -> Table | None:
    """None for an empty sheet."""
    first = list(islice(sheet.rows, _SAMPLE_ROWS))
    rows = chain(first, sheet.rows)
    sample = [Row(row.number, cells) for row in first if "".join(cells := row.cells[:MAX_COLUMNS]).strip()]
    layout = find_layout(sample) if sample else None
    if layout and sheet.delimiter and _is_one_column(layout, sample, sheet):
        whole = (Row(row.number, (sheet.delimiter.join(row.cells),)) for row in rows)
        return open_table(Sheet(sheet.name, whole))
    for row in first:
        check_width(row.cells)
    return Table(sheet.name, layout, rows, sheet.delimiter) if layout else None


def check_width(cells: Iterable[str]) -> None:
    """Columns past the limit are not looked at, so they must hold nothing that could be a review."""
    if has_chinese("".join(islice(cells, MAX_COLUMNS, None))):
        raise Unreadable(Cause.TOO_MANY_COLUMNS)


def read_tables(tables: Sequence[Table], zone: ZoneInfo, today: date, column: str | None) -> Reading:
    chosen = _asked_for(tables, column) if column else _review_columns(tables)
    counter = count(1)
    parts = [_read_table(table, review, zone, today, counter) for table, review in chosen]
    total = Reading(
        tuple(draft for part in parts for draft in part.drafts),
        empty=sum(part.empty for part in parts),
        default_texts=sum(part.default_texts for part in parts),
        unread_dates=sum(part.unread_dates for part in parts),
        # A chosen letter is named too, or the file's other column would later count as a repeat of it.
        column=next((review.label for _, review in chosen if review.header or column), None),
    )
    if not (total.drafts or total.empty or total.default_texts):
        raise Unreadable(Cause.NO_REVIEWS)
    return total


def _is_one_column(layout: Layout, sample: Sequence[Row], sheet: Sheet) -> bool:
    """Whether what looked like delimiters are the reviews' own commas."""
    if layout.header:
        return len(layout.header.cells) == 1
    widths = Counter(len(row.cells) for row in sample if row.number >= layout.first_row)
    width, rows = widths.most_common(1)[0]
    if width == 1:
        return True
    if len(widths) == len(layout.columns) == 1:  # padded with empty cells
        return False
    if any(column.share(is_figure) > 0.8 and len(column.values) * 2 > widths.total() for column in layout.columns):
        return False
    # A few lines can have as many commas each by chance, if their writer never uses the Chinese one.
    cells = [cell for row in sample for cell in row.cells]
    if sheet.delimiter == "," and rows < _FEW_ROWS and all(has_chinese(cell) and "，" not in cell for cell in cells):
        return True
    # Those who do use it seldom type the other one too, and never as often in every line.
    if len(widths) == 1 < rows <= 2 * sum("，" in "".join(row.cells) for row in sample):
        return False
    return rows < widths.total() * 0.8 or (sheet.delimiter != "\t" and all(c.could_be_a_clause for c in layout.columns))


def _review_columns(tables: Sequence[Table]) -> list[tuple[Table, Column]]:
    called = {_shape(table): table.layout for table in reversed(tables) if table.layout.called_review()}
    only_notes = not called and all(_NOTES_SHEET.search(table.name) for table in tables)
    chosen = []
    for table in tables:
        candidates = table.layout.called_review()
        if not candidates and table.layout.is_of_orders():
            continue
        if not candidates and (only_notes or not _NOTES_SHEET.search(table.name)):
            candidates = table.layout.reading_like_reviews()
            like = called.get(_shape(table))
            if like and candidates and not table.layout.header:  # the same table, carried on without its header
                table = replace(table, layout=replace(table.layout, columns=like.columns))
                candidates = like.called_review()
            elif called and not table.layout.header:
                candidates = [column for column in candidates if len(column.values) > 3]  # else a cover or a note
        if len(candidates) > 1:
            labels = [column.label for column in candidates]
            distinct = len(set(labels)) == len(labels)
            labels = labels if distinct else [column.letter for column in candidates]
            raise Unreadable(Cause.WHICH_COLUMN, *labels, samples=tuple(map(_sample, candidates)))
        chosen += [(table, column) for column in candidates]
    if not chosen and any(table.layout.is_of_orders() for table in tables):
        raise Unreadable(Cause.ORDER_TABLE)
    return chosen


def _shape(table: Table) -> tuple[int, ...]:
    return tuple(column.index for column in table.layout.columns)


def _sample(column: Column) -> str:
    return mask(next((value for value in column.values if not is_default_text(value)), ""))


def _asked_for(tables: Sequence[Table], name: str) -> list[tuple[Table, Column]]:
    chosen = []
    answered = False
    for table in tables:
        column, called = table.layout.named(name), table.layout.called_review()
        if column and (len(tables) == 1 or called or not _NOTES_SHEET.search(table.name)):
            chosen.append((table, column))
            answered = True
        elif len(called) == 1:
            chosen.append((table, called[0]))
    if not answered:
        labels = dict.fromkeys(column.label for table in tables for column in table.layout.columns)
        raise Unreadable(Cause.NO_SUCH_COLUMN, *labels)
    return chosen


def _read_table(table: Table, review: Column, zone: ZoneInfo, today: date, counter: Iterator[int]) -> Reading:
    layout = replace(table.layout, columns=tuple(c for c in table.layout.columns if c.index != review.index))
    ids = layout.best(Role.ID)
    columns = (
        review,
        layout.best(Role.FOLLOW_UP, lambda value: not is_figure(value) and value not in ("是", "否", "有")),
        layout.dates(zone, today),
        ids,
        layout.best(Role.PRODUCT, lambda value: not is_figure(value) and value != "comment"),
        layout.best(Role.STORE, lambda value: not is_figure(value)),
        layout.stars(),
    )
    drafts: list[Draft] = []
    dates: list[tuple[int, str]] = []
    names: dict[str, str] = {}  # one copy of each product's long title
    empty = default_texts = 0
    for row in _data_rows(table, review):
        if next(counter) > MAX_ROWS:
            raise Unreadable(Cause.TOO_MANY_ROWS)
        text, follow_up, written, id_, product, store, stars = (
            cell_text(row.cells[column.index]) if column and column.index < len(row.cells) else "" for column in columns
        )
        text, follow_up = without_reply(text), without_reply(follow_up)
        follow_up = "" if is_default_text(follow_up) else follow_up_of(follow_up) or follow_up
        by_default = is_default_text(text)
        default_texts += by_default
        if not follow_up and (by_default or not text):
            empty += not by_default
            continue
        dates.append((row.number, written))
        drafts.append(
            Draft(
                "" if by_default else text,
                follow_up,
                source_id=id_.strip("='\"`").removesuffix(".0") or None,
                product=names.setdefault(product, product) or None,
                store=names.setdefault(store, store) or None,
                stars=stars_of(stars),
            )
        )
    if ids and not _are_review_ids(ids, drafts):
        drafts = [replace(draft, source_id=None) for draft in drafts]
    return replace(with_dates(drafts, dates, zone, today), empty=empty, default_texts=default_texts)


def with_dates(drafts: Iterable[Draft], dates: Sequence[tuple[int, str]], zone: ZoneInfo, today: date) -> Reading:
    """Gives each draft its date, from its row's number and date cell. One row can settle how all are read."""
    try:
        order = order_of((written for _, written in dates if written), today)
    except AmbiguousDate as error:
        number = next(number for number, written in dates if written == error.value)
        raise Unreadable(Cause.AMBIGUOUS_DATE, str(number), error.value) from None
    moments = [read_date(written, zone, today, order) if written else None for _, written in dates]
    # A workbook gives every time its seconds, even where the platform knew only the minute.
    has_seconds = any(moment.at.second for moment in moments if moment)
    dated = tuple(
        replace(draft, written_at=moment.at, timed=moment.timed and has_seconds) if moment else draft
        for draft, moment in zip(drafts, moments, strict=True)
    )
    return Reading(dated, unread_dates=sum(bool(written) for _, written in dates) - sum(map(bool, moments)))


def _data_rows(table: Table, review: Column) -> Iterator[Row]:
    header, at = table.layout.header, review.index
    for row in table.rows:
        check_width(row.cells)
        cells = row.cells[:MAX_COLUMNS]
        if row.number < table.layout.first_row or (header and cells == header.cells):
            continue
        if is_total(row) and not any(_is_remark(cell) for cell in cells[at : at + 1]):
            continue
        surplus = len(cells) - len(header.cells) if header and table.delimiter else 0
        if surplus > 0 and any(map(has_chinese, cells[at + 1 : at + surplus + 1])) and _overflows(table, at):
            whole = table.delimiter.join(cells[at : at + surplus + 1])
            row = Row(row.number, (*cells[:at], whole, *cells[at + surplus + 1 :]))
        yield row


def _is_remark(cell: str) -> bool:
    return has_chinese(cell) and not (TOTAL.match(cell) and not re.search("[，,。！]|[坏烂好差]", cell))


def _overflows(table: Table, at: int) -> bool:
    """Whether a row is too long because its review's commas were not quoted, and not, say, its seller's reply's."""
    after = next((column for column in table.layout.columns if column.index == at + 1), None)
    if after is None or not after.header:
        return True
    return after.role in (Role.DATE, Role.STARS, Role.ID) or after.share(is_figure) > 0.5


def _are_review_ids(column: Column, drafts: Sequence[Draft]) -> bool:
    """A wrong id would make a new review count as a repeat, so any sign of one discards the column."""
    texts: dict[str, str] = {}
    for draft in drafts:
        id_ = draft.source_id
        if id_ is None or not draft.text:
            continue
        rounded_by_excel = re.fullmatch(r"\d(?:\.\d+)?[eE]\+\d+", id_)
        too_short = len(id_) < _SHORTEST_BARE_ID and column.header.strip("_").lower() == "id"
        if rounded_by_excel or too_short or texts.setdefault(id_, draft.text) != draft.text:
            return False
    return not ({"1", "2"} <= texts.keys() or texts.keys() == {"1"})

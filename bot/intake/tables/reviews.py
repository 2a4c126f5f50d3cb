"""A file's tables, read as reviews."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from zoneinfo import ZoneInfo

from bot.domain.masking import mask
from bot.domain.submissions import Columns
from bot.domain.unreadable import MAX_COLUMNS, MAX_ROWS, Cause, Unreadable
from bot.intake.boilerplate import follow_up_of, identifier, is_default_text, order_number, split_reply, without_quotes
from bot.intake.dates import AmbiguousDate, date_order, read_date
from bot.intake.reading import Draft, Reading
from bot.intake.sheets.rows import Row
from bot.intake.tables.fields import Fields
from bot.intake.tables.headers import Role
from bot.intake.tables.layout import TOTAL, Column, is_figure, is_total
from bot.intake.tables.opening import Table, check_width
from bot.intake.tables.orders import is_of_orders, merged, read_orders
from bot.intake.tables.ratings import as_stars
from lexicons.normalise import has_chinese

_SHORTEST_BARE_ID = 8  # under a header that says only "id", anything shorter is a row number
_ROUNDED_BY_EXCEL = re.compile(r"\d(?:\.\d+)?[eE]\+\d+")
_NOTES_SHEET = re.compile(
    "说明|备注|帮助|汇总|统计|概[览况]|目录|^按|^by |notes?|readme|summary|about|info", re.IGNORECASE
)


def read_tables(
    tables: Sequence[Table],
    zone: ZoneInfo,
    today: date,
    column: str | None = None,
    choices: Mapping[str, str] | None = None,
) -> Reading:
    """All the reviews and orders in a file. `column` and `choices` are as `read_file` describes them."""
    chosen = _asked_for(tables, column) if column else _review_columns(tables)
    with_reviews = {id(table.rows) for table, _ in chosen}
    of_orders = [table for table in tables if id(table.rows) not in with_reviews and is_of_orders(table.layout)]
    counter, choices = count(1), choices or {}
    parts = [
        _read_table(
            table, _data_rows(table, review, counter), Fields(table.layout, review, choices, zone, today), zone, today
        )
        for table, review in chosen
    ]
    parts += [
        read_orders(_data_rows(table, None, counter), table.layout, Fields(table.layout, None, choices, zone, today))
        for table in of_orders
    ]
    used = {label: name for part in reversed(parts) for label, name in part.columns.used.items()}
    labels = dict.fromkeys(label for part in parts for label in (*part.columns.used, *part.columns.left))
    total = Reading(
        tuple(draft for part in parts for draft in part.drafts),
        empty=sum(part.empty for part in parts),
        default_texts=sum(part.default_texts for part in parts),
        unread_dates=sum(part.unread_dates for part in parts),
        # A chosen letter is named too, or the file's other column would later count as a repeat of it.
        column=next((review.label for _, review in chosen if review.header or column), None),
        columns=Columns({x: used[x] for x in labels if x in used}, tuple(x for x in labels if x not in used)),
        orders=tuple(merged(order for part in parts for order in part.orders)),
    )
    if not (total.drafts or total.empty or total.default_texts or total.orders):
        raise Unreadable(Cause.NO_ORDERS if of_orders else Cause.NO_REVIEWS)
    return total


def _review_columns(tables: Sequence[Table]) -> list[tuple[Table, Column]]:
    called = {_shape(table): table.layout for table in reversed(tables) if table.layout.called_review()}
    only_notes = not called and all(_NOTES_SHEET.search(table.name) for table in tables)
    chosen = []
    for table in tables:
        settled = table.review and table.layout.named(table.review)
        candidates = [settled] if settled else table.layout.called_review()
        if not candidates and is_of_orders(table.layout):
            continue
        if not candidates and (only_notes or not _NOTES_SHEET.search(table.name)):
            candidates = table.layout.reading_like_reviews()
            like = called.get(_shape(table))
            indexes = {column.index for column in candidates}
            # The same table may be carried on without its header.
            if like and not table.layout.header and like.called_review()[0].index in indexes:
                table = replace(table, layout=replace(table.layout, columns=like.columns))
                candidates = like.called_review()
            elif called and not (table.layout.header or any(c.share(is_figure) > 0.8 for c in table.layout.columns)):
                candidates = [column for column in candidates if len(column.values) > 3]  # else a cover or a note
        if len(candidates) > 1:
            labels = [column.label for column in candidates]
            distinct = len(set(labels)) == len(labels)
            labels = labels if distinct else [column.letter for column in candidates]
            raise Unreadable(Cause.WHICH_COLUMN, *labels, samples=tuple(map(_sample, candidates)))
        chosen += [(table, column) for column in candidates]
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


def _read_table(table: Table, rows: Iterator[Row], fields: Fields, zone: ZoneInfo, today: date) -> Reading:
    review, given_ids = fields.columns[Role.REVIEW], table.given_ids
    drafts: list[Draft] = []
    dates: list[tuple[int, str, str]] = []
    ratings: list[str] = []
    empty = default_texts = 0
    for place, row in enumerate(rows):
        cells = fields.cells(row.cells)
        text, reply = split_reply(without_quotes(cells.review))
        follow_up = cells.follow_up and _follow_up(cells.follow_up)
        if given_ids is not None:
            if review.header == table.review:  # a program counts offsets in the text as it gave it
                text = "".join(row.cells[review.index : review.index + 1])
        elif review.index in row.merged:  # one review beside several items
            if not follow_up or fields.columns[Role.FOLLOW_UP].index in row.merged:
                continue
        elif (by_default := is_default_text(text)) or not text:
            text = ""
            default_texts += by_default
            empty += not (by_default or follow_up)
            if not follow_up:
                continue
        elif not follow_up and (cells.id or cells.order) and (words := follow_up_of(text)):
            text, follow_up = "", words  # a row of its own, whose id or order finds its review
        product, store, facets = fields.facets(row.cells)
        number = cells.number.lstrip("#")
        draft = Draft(
            text,
            follow_up,
            source_id=(cells.id and identifier(cells.id)) or None,
            product=product,
            store=store,
            order=order_number(cells.order) if cells.order else None,
            facets=facets,
            seller_reply=cells.reply or reply,
            number=int(number) if number.isdecimal() and len(number) < 13 else None,
            given_id=given_ids.get(place) if given_ids else None,
        )
        drafts.append(draft)
        dates.append((row.number, cells.date, follow_up and cells.follow_up_date))
        ratings.append(cells.stars)

    # One row can settle how a whole column of stars, ids or dates is read, so these wait for the last.
    if rated := fields.columns.get(Role.STARS):
        for draft, stars in zip(drafts, as_stars(ratings, rated.header), strict=True):
            draft.stars = stars
    if (ids := fields.columns.get(Role.ID)) and not _are_review_ids(ids, drafts):
        for draft in drafts:
            draft.source_id = None
    unread_dates = _set_dates(drafts, dates, zone, today)
    return Reading(tuple(drafts), empty, default_texts, unread_dates=unread_dates, columns=fields.report())


def _follow_up(cell: str) -> str:
    text = split_reply(cell)[0]
    return "" if is_default_text(text) else follow_up_of(text) or text


def _set_dates(drafts: Sequence[Draft], rows: Sequence[tuple[int, str, str]], zone: ZoneInfo, today: date) -> int:
    """Dates the drafts, and counts the cells that are no dates. A row is its number, date and follow-up's date."""
    values = dict.fromkeys(value for row in rows for value in row[1:])
    try:
        order = date_order(values, today)
    except AmbiguousDate as error:
        number = next(number for number, *cells in rows if error.value in cells)
        raise Unreadable(Cause.AMBIGUOUS_DATE, str(number), error.value) from None
    moments = {value: read_date(value, zone, today, order) for value in values}
    for draft, (_, written, followed_up) in zip(drafts, rows, strict=True):
        draft.written_at, draft.follow_up_at = moments[written], moments[followed_up]
    return sum(1 for _, written, _ in rows if written and not moments[written])


def _data_rows(table: Table, review: Column | None, counter: Iterator[int]) -> Iterator[Row]:
    """A table's rows, without its titles, headers and totals. `counter` counts those of the whole file."""
    header = table.layout.header.cells if table.layout.header else None
    for row in table.rows:
        if len(row.cells) > MAX_COLUMNS:
            check_width(row.cells)
        if row.number < table.layout.first_row:
            continue
        if table.given_ids is None and (row.cells == header or (is_total(row) and not _has_review(row, review))):
            continue
        if next(counter) > MAX_ROWS:
            raise Unreadable(Cause.TOO_MANY_ROWS)
        yield row


def _has_review(row: Row, review: Column | None) -> bool:
    """Whether a row that begins like a total is a review all the same: 合计烂了三个."""
    cell = "".join(row.cells[review.index : review.index + 1]) if review else ""
    return has_chinese(cell) and not (TOTAL.match(cell) and not re.search("[，,。！]|[坏烂好差]", cell))


def _are_review_ids(column: Column, drafts: Sequence[Draft]) -> bool:
    """Whether a column holds the reviews' own ids. A wrong id would make a new review count as a repeat."""
    shortest = _SHORTEST_BARE_ID if column.header.strip("_").lower() == "id" else 0
    texts: dict[tuple[str | None, str], str] = {}
    for draft in drafts:
        if (id_ := draft.source_id) and draft.text:
            is_reused = texts.setdefault((draft.store, id_), draft.text) != draft.text
            if is_reused or len(id_) < shortest or _ROUNDED_BY_EXCEL.fullmatch(id_):
                return False
    ids = {id_ for _, id_ in texts}
    return not ({"1", "2"} <= ids or ids == {"1"})

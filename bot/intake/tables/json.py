"""The lists of reviews in a JSON file, at any depth, as tables."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from bot.domain.unreadable import MAX_COLUMNS, MAX_ROWS, Cause, Unreadable
from bot.intake.sheets.objects import json_values
from bot.intake.sheets.rows import Row
from bot.intake.speech import is_speech
from bot.intake.tables.headers import Role, heading_of
from bot.intake.tables.layout import Column, Layout, find_layout, is_figure, layout_below
from bot.intake.tables.opening import SAMPLE_ROWS, PackedRows, Table
from bot.intake.tables.orders import is_of_orders
from lexicons.normalise import has_chinese

_OUR_KEY = "text"
_DEEPEST = 50
_MOST_LISTS = 2000
_SHORT_TAG = 12  # characters
_SAYS_REVIEWS = re.compile("(?i)comment|review|rate|feedback|eval|评")
_SAYS_TAGS = re.compile("(?i)(?<![sn])tag|label|keyword|impress|filter|标签|印象|关键词")
_SAYS_STATUS = re.compile("(?i).*(?:msg|message|error)")  # a platform's answer says how the request went
_COUNTED_TAG = re.compile(r"[(（]\d+[万+]*[)）]$")

Path = tuple[str, ...]  # the keys that lead to a list, without the places in the lists above it


@dataclass(slots=True)
class _Records:
    """All the records at one path. A crawler's pages repeat the path, and make one table."""

    keys: dict[str, int] = field(default_factory=dict)
    rows: PackedRows = field(default_factory=PackedRows)
    ids: dict[int, object] = field(default_factory=dict)
    review_key: str | None = None
    refusal: Cause | None = None  # it matters only if these turn out to be the reviews

    def add(self, line: int, record: object, wanted: str) -> None:
        if (place := len(self.rows)) > MAX_ROWS:
            self.refusal = Cause.TOO_MANY_ROWS
        elif isinstance(record, dict):
            self.ids[place] = record.get("id")
            self.rows.append(Row(line, self._cells(_flattened(record), wanted)))
        else:
            self.rows.append(Row(line, tuple(map(_scalar, record if isinstance(record, list) else [record])) or ("",)))

    def _cells(self, values: dict[str, str], wanted: str) -> tuple[str, ...]:
        if self.review_key not in values and (key := wanted if wanted in values else _review_key(values)):
            self.review_key = self.review_key or key  # joined files may call it by different names
            values[self.review_key] = values.pop(key)
        for key in (self.review_key, *values) if not values.keys() <= self.keys.keys() else ():
            if key is not None and (len(self.keys) < MAX_COLUMNS or key in self.keys):
                self.keys.setdefault(key, len(self.keys))
            elif key is not None and wanted not in values and has_chinese(values[key]):
                self.refusal = Cause.TOO_MANY_COLUMNS
        return tuple([values.get(key, "") for key in self.keys]) or ("",)

    def layout(self) -> Layout | None:
        sample = [row for row in islice(self.rows, SAMPLE_ROWS) if any(map(str.strip, row.cells))]
        if self.keys:
            return layout_below(Row(0, tuple(self.keys)), 1, sample)
        return find_layout([Row(row.number, row.cells[:MAX_COLUMNS]) for row in sample]) if sample else None


def json_tables(text: str, column: str | None, *, every_row: bool) -> list[Table]:
    """The tables that hold reviews or orders, in the file's order."""
    found: dict[Path, _Records] = {}
    wanted = column or _OUR_KEY
    for count, (line, value) in enumerate(json_values(text)):
        if count > MAX_ROWS:
            raise Unreadable(Cause.TOO_MANY_ROWS)
        if isinstance(value, str):
            value = {_OUR_KEY: value}
        is_ours = isinstance(value, dict) and has_chinese(_scalar(value.get(wanted)))
        for path, record in [((), value)] if is_ours else _records((), [value]):
            if path in found or len(found) < _MOST_LISTS:
                records = found.get(path) or found.setdefault(path, _Records())
                records.add(line if isinstance(record, dict) and not path else len(records.rows) + 1, record, wanted)
    for records in found.values():
        if not records.keys:
            records.rows = _aligned(records.rows)
    layouts = {path: layout for path, records in found.items() if (layout := records.layout())}
    tables = []
    for path in _paths_of_reviews(layouts, wanted) or ([()] if column and () in layouts else []):
        records = found[path]
        if records.refusal:
            raise Unreadable(records.refusal)
        review = _OUR_KEY if _OUR_KEY in records.keys else None
        tables.append(Table("", layouts[path], iter(records.rows), review, records.ids if every_row else None))
    return tables


def _records(path: Path, items: Sequence[object]) -> Iterator[tuple[Path, object]]:
    """The records among a list's items, and those of every list inside them."""
    are_rows = _are_rows([item for item in items[:SAMPLE_ROWS] if isinstance(item, list)])
    for item in items if len(path) < _DEEPEST else ():
        if isinstance(item, list) and not are_rows:
            yield from _records((*path, ""), item)
        elif isinstance(item, dict) and _OUR_KEY not in item and (listed := _as_list(item)):
            yield from _records((*path, ""), listed)
        elif isinstance(item, dict | list | str):
            yield path, item
            if isinstance(item, dict):
                yield from _records_inside(path, item)


def _records_inside(path: Path, record: Mapping[str, object]) -> Iterator[tuple[Path, object]]:
    for key, value in record.items():
        if not value or not isinstance(value, dict | list) or _role(key) in (Role.REPLY, Role.FOLLOW_UP):
            continue
        if listed := value if isinstance(value, list) else _as_list(value):
            yield from _records((*path, key), listed)
        elif isinstance(value, dict) and len(path) < _DEEPEST:
            yield from _records_inside((*path, key), value)


def _as_list(value: Mapping[str, object]) -> list[object] | None:
    """The items of an object that stands for a list: records under their ids, or a data frame's columns."""
    items = list(value.values())
    kind = type(items[0]) if items else None
    if isinstance(names := value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows if isinstance(row, list)]
    if len(items) < 2 or any(type(item) is not kind for item in items):
        return None
    columns = [list(item.values()) if isinstance(item, dict) and "".join(item).isdecimal() else item for item in items]
    lists = [
        column for column in columns if isinstance(column, list) and column and not isinstance(column[0], dict | list)
    ]
    if len(lists) == len(items) and len(set(map(len, lists))) == 1 and _review_key(value):
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    if any(_role(key) not in (None, Role.MAYBE_REVIEW) or _SAYS_TAGS.search(key) for key in islice(value, 20)):
        return None
    first, second = items[:2]
    if isinstance(first, dict) and isinstance(second, dict):
        return items if len(first.keys() & second.keys()) * 2 > len(first.keys() | second.keys()) else None
    if kind is list:
        return items if len(lists) == len(items) else None
    return items if len(items) > 2 and sum(is_speech(_scalar(item)) for item in items) > 0.7 * len(items) else None


def _are_rows(lists: Sequence[list[object]]) -> bool:
    """Whether arrays are rows of cells, such as a text and its date, and not lists of reviews."""
    if not lists or any(isinstance(item, dict | list) for items in lists for item in items[:1]):
        return False
    cells = [list(map(_scalar, items[:MAX_COLUMNS])) for items in lists]
    if sum(any(map(is_figure, row)) for row in cells) * 2 >= len(cells):
        return len(lists) > 1 or sum(map(has_chinese, cells[0])) * 2 <= len(cells[0]) < 10
    places = [sum(is_speech(cell) for cell in place) / len(cells) for place in zip(*cells, strict=False)]
    return len(cells) > 1 and len(set(map(len, cells))) == 1 and min(places, default=1) < 0.2


def _aligned(rows: PackedRows) -> PackedRows:
    """Arrays that leave cells out, with the figure that ends each of them in one column."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if sum(is_figure(row.cells[-1]) for row in sample) <= 0.8 * len(sample):
        return rows
    width, aligned = min(max(len(row.cells) for row in sample), MAX_COLUMNS), PackedRows()
    for row in rows:
        gap = [""] * (width - len(row.cells)) if len(row.cells) > 1 else []
        aligned.append(Row(row.number, (*row.cells[:-1], *gap, row.cells[-1])))
    return aligned


def _flattened(record: Mapping[str, object], prefix: str = "", depth: int = 0) -> dict[str, str]:
    """A record's cells. Those of a part, such as its follow-up, are named after the part: appendComment.content."""
    cells = {}
    for key, value in record.items():
        if isinstance(value, list) and value and _role(key) in (Role.REPLY, Role.FOLLOW_UP):
            value = value[0]
        if not isinstance(value, (dict, list)):
            cells[prefix + key] = _scalar(value)
        elif isinstance(value, dict) and depth < _DEEPEST and not _as_list(value):
            is_envelope = not prefix and _role(key) is None and not _review_key(record) and _review_key(value)
            cells |= _flattened(value, "" if is_envelope else prefix or f"{key}.", depth + 1)
    return cells


def _paths_of_reviews(layouts: Mapping[Path, Layout], wanted: str) -> list[Path]:
    """Leaves out filter tags, a product's description around its reviews, and the answers under a review."""
    texts: dict[Path, Column] = {}
    for path, layout in layouts.items():
        asked = layout.named(wanted) if layout.header or wanted != _OUR_KEY else None
        columns = [asked] if asked else layout.called_review() or layout.reading_like_reviews()
        if columns and not any(map(_SAYS_TAGS.search, path)) and columns[0].share(_COUNTED_TAG.search) < 0.5:
            texts[path] = columns[0]
    if () in texts and _SAYS_STATUS.fullmatch(texts[()].header) and len(set(texts[()].values)) == 1:
        del texts[()]
    if () in texts and texts[()].header == wanted and (len(texts[()].values) != 1 or texts[()].share(has_chinese)):
        return [()]

    def evidence(path: Path) -> tuple[int, int]:
        column, others = texts[path], layouts[path].columns
        is_prose = any(len(value) > _SHORT_TAG or re.search("[，。！,!]", value) for value in column.values)
        is_dated = any(other.role is Role.DATE or other.share(_is_date) > 0.5 for other in others)
        is_named = column.role is Role.REVIEW or column.header == wanted
        return is_prose + is_dated + is_named + any(map(_SAYS_REVIEWS.search, path[-2:])), len(column.values)

    scores = {path: evidence(path) for path in texts}
    best = max(scores, key=scores.__getitem__, default=None)
    orders = [path for path, layout in layouts.items() if is_of_orders(layout)]
    if best is None or best in orders:
        return orders
    if not scores[best][0] and texts[best].share(is_speech) < 0.15 and any(best):
        return []  # some list of names or sizes

    def is_like_the_best(path: Path) -> bool:
        """Whether it is another list of the same records, such as the pinned reviews beside the newest."""
        ours, theirs = ({column.header for column in layouts[one].columns} for one in (path, best))
        is_nested = path[: len(best)] == best or best[: len(path)] == path
        is_alike = texts[path].header == texts[best].header and len(ours & theirs) * 2 > len(ours | theirs)
        is_bare = not texts[path].header and texts[path].share(is_speech) < 0.3
        return is_alike and not is_nested and not is_bare

    return [path for path in texts if path == best or is_like_the_best(path)]


def _is_date(value: str) -> bool:
    return re.match(r"20\d\d[-/年]\d", value) is not None


def _review_key(keys: Iterable[str]) -> str | None:
    headings = {key: heading for key in islice(keys, MAX_COLUMNS) if (heading := heading_of(key))}
    return min(
        (key for key in headings if headings[key].role is Role.REVIEW), key=lambda k: headings[k].rank, default=None
    )


def _role(key: str) -> Role | None:
    return heading.role if (heading := heading_of(key)) else None


def _scalar(value: object) -> str:
    """A JSON value as a cell. Null, NaN, booleans, arrays and objects give an empty one."""
    if isinstance(value, str):
        return value
    return str(value) if type(value) in (int, float) and value == value else ""

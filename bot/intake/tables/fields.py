"""Which column gives each of a review's fields and facets."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.domain.facets import COURIERS, Facet, Facets, canonical, provinces_in
from bot.domain.goods import goods_in
from bot.domain.masking import mask
from bot.domain.names import is_name
from bot.domain.submissions import Columns
from bot.intake.boilerplate import MASKED_NAME, cell_text, order_number, stars_of
from bot.intake.dates import read_date
from bot.intake.speech import is_speech
from bot.intake.tables.headers import Role, is_facet, may_give, spelling
from bot.intake.tables.layout import Column, Layout, is_figure
from bot.intake.tables.ratings import is_rating
from lexicons.normalise import has_chinese

_RECENT = timedelta(days=5 * 365)
_FLAG = re.compile("(?i)[是否有]|[已未待].{2}|true|false")
_NEVER_PERSONAL = (Role.PROVINCE, Role.DATE, Role.STARS, Role.FOLLOW_UP, Role.REPLY)  # they are reduced or masked
_OUR_HEADERS = ({"编号", "判断"}, {"no", "verdict"})
# For each role, what most cells under its header must be like.
_FITS: dict[Role, Callable[[str], object]] = {
    Role.FOLLOW_UP: lambda value: not (is_figure(value) or _FLAG.fullmatch(value)),
    Role.FOLLOW_UP_DATE: re.compile(r"\d{2}").search,
    Role.REPLY: lambda value: has_chinese(value) and not _FLAG.fullmatch(value),
    Role.STARS: is_rating,
    Role.ID: bool,
    Role.ORDER: order_number,
    Role.PRODUCT: lambda value: not is_figure(value) and value != "comment",
    Role.STORE: lambda value: not is_figure(value),
    Role.SKU: bool,
    Role.COURIER: lambda value: (name := canonical(Facet.COURIER, value)) and not (is_figure(name) or is_speech(name)),
    Role.PROVINCE: lambda value: canonical(Facet.PROVINCE, value),
    Role.ORIGIN: bool,
    Role.BATCH: bool,
    Role.WAREHOUSE: bool,
    Role.SUPPLIER: bool,
}
# Roles that a column shows by its cells alone, where its header is unknown or missing.
_EVIDENT: dict[Role, Callable[[str], object]] = {
    Role.STARS: lambda value: stars_of(value) and not is_figure(value),
    Role.COURIER: lambda value: len(value) < 8 and value != "京东" and canonical(Facet.COURIER, value) in COURIERS,
    Role.PROVINCE: provinces_in,
    Role.PRODUCT: lambda value: goods_in(value) and not is_speech(value),
}


class RowCells(NamedTuple):
    """A row's cells, named by their roles. A cell that the table lacks is empty."""

    review: str
    follow_up: str
    follow_up_date: str
    reply: str
    date: str
    stars: str
    id: str
    order: str
    number: str


_NO_CELLS = ("",) * len(RowCells._fields)


class RowFacets(NamedTuple):
    product: str | None
    store: str | None
    others: Facets


_NO_FACETS = RowFacets(None, None, {})


class Fields:
    """A table's columns by what they give: a role, or a facet that the shop added."""

    def __init__(
        self, layout: Layout, review: Column | None, choices: Mapping[str, str], zone: ZoneInfo, today: date
    ) -> None:
        self._layout = layout
        others = [column for column in layout.columns if not review or column.index != review.index]
        chosen = {spelling(name): name for name in choices.values() if name and name not in frozenset(Role)}
        chosen |= {spelling(header): name for header, name in choices.items()}
        decided = {column.index: chosen[key] for column in others if (key := spelling(column.header)) and key in chosen}
        self.columns = _by_role([column for column in others if column.index not in decided], zone, today)
        for column in others:
            name = decided.get(column.index)
            if name and may_give(column.header, name) and (name in _NEVER_PERSONAL or not _is_personal(column)):
                self.columns[name] = column
        if review:
            self.columns[Role.REVIEW] = review
        named = enumerate(map(self.columns.get, RowCells._fields))
        self._places = [(place, column.index) for place, column in named if column]
        self._facets = {name: column.index for name, column in self.columns.items() if is_facet(name)}
        self._known: dict[tuple[str, ...], RowFacets] = {}
        self._values: dict[tuple[str, str], str] = {}

    def cells(self, cells: Sequence[str]) -> RowCells:
        found = list(_NO_CELLS)
        for place, index in self._places:
            if index < len(cells):
                found[place] = cell_text(cells[index])
        return RowCells._make(found)

    def facets(self, cells: Sequence[str]) -> RowFacets:
        """A row's facets. Rows with the same ones share them, which saves most of a large file's memory."""
        if not self._facets:
            return _NO_FACETS
        values = tuple([self._value(name, cells[at]) if at < len(cells) else "" for name, at in self._facets.items()])
        if values not in self._known:
            named = {str(name): value for name, value in zip(self._facets, values, strict=True) if value}
            self._known[values] = RowFacets(named.pop(Facet.PRODUCT, None), named.pop(Facet.STORE, None), named)
        return self._known[values]

    def report(self) -> Columns:
        roles = {column.index: str(name) for name, column in self.columns.items()}
        columns = [column for column in self._layout.columns if column.values]
        return Columns(
            {column.label: roles[column.index] for column in columns if column.index in roles},
            tuple(column.label for column in columns if column.index not in roles),
        )

    def _value(self, facet: str, cell: str) -> str:
        if len(cell) > 10 and facet == Facet.PROVINCE:  # addresses seldom repeat
            return canonical(facet, cell)
        if (facet, cell) not in self._values:
            text = cell_text(cell)
            self._values[facet, cell] = mask(text if facet in (Facet.PRODUCT, Facet.STORE) else canonical(facet, text))
        return self._values[facet, cell]


def _by_role(columns: Sequence[Column], zone: ZoneInfo, today: date) -> dict[str, Column]:
    found: dict[str, Column] = {}
    for role, fits in _FITS.items():
        called = sorted((column for column in columns if column.role is role), key=lambda column: column.rank)
        fitting = (column for column in called if column.share(fits) > (0.2 if role is Role.PROVINCE else 0.5))
        # A follow-up column may be empty for longer than the sample lasts.
        if column := next(fitting, None) or next((column for column in called if not column.values), None):
            found[role] = column
    for role, shows in _EVIDENT.items():
        # Provinces under a header that we do not know could be where the goods came from.
        open_ = (c for c in columns if c.role in (None, Role.REVIEW) and not (c.header and role is Role.PROVINCE))
        if role not in found and (column := next((c for c in open_ if c.share(shows) > 0.8), None)):
            found[role] = column
    titles = (c for c in columns if c.role is Role.MAYBE_PRODUCT and _is_of_titles(c))
    if Role.PRODUCT not in found and (column := next(titles, None)):
        found[Role.PRODUCT] = column
    if column := _dates(columns, zone, today):
        found[Role.DATE] = column
    headers = {spelling(column.header): column for column in columns}
    if any(ours <= headers.keys() for ours in _OUR_HEADERS):
        found[Role.NUMBER] = headers.get("编号") or headers["no"]
    return found


def _is_of_titles(column: Column) -> bool:
    """Whether a column called 标题 holds listings' titles, and not the headlines that buyers gave their reviews."""
    return column.share(is_speech) < 0.5 and (
        column.share(goods_in) > 0.8 or bool(column.values and not column.is_varied)
    )


def _is_personal(column: Column) -> bool:
    """Whether a column's cells are buyers' names, accounts, phone numbers or addresses."""
    if column.share(lambda value: mask(value) != value or re.fullmatch(MASKED_NAME, value)) > 0.2:
        return True
    return column.role is not Role.SUPPLIER and column.is_varied and column.share(is_name) > 0.6


def _dates(columns: Sequence[Column], zone: ZoneInfo, today: date) -> Column | None:
    def is_spelt_date(value: str) -> bool:
        """A bare number under no header could be anything."""
        spelt = re.search(r"\d+\D+\d+\D+\d|月|^[A-Za-z]{3,9} \d|\d[- ][A-Za-z]{3}", value)
        return bool(spelt and read_date(value, zone, today))

    def is_recent_number(value: str) -> bool:
        """Excel's 45717, or 20250301. A price or a code is seldom one, and hardly ever all down a column."""
        moment = re.fullmatch(r"\d{5}(?:\.\d+)?|\d{8}", value) and read_date(value, zone, today)
        return bool(moment and today - _RECENT <= moment.date() <= today)

    def latest(column: Column) -> float:
        return max(moment.timestamp() for value in column.values if (moment := read_date(value, zone, today)))

    called = sorted((column for column in columns if column.role is Role.DATE), key=lambda column: column.rank)
    if called:  # the review's own date, even where it is unreadable: an order's is another day
        return next((column for column in called if column.values), called[0])
    unnamed = [column for column in columns if column.role is None]
    found = [column for column in unnamed if column.share(is_spelt_date) > 0.5]
    found = found or [column for column in unnamed if column.share(is_recent_number) > 0.9]
    return max(found, key=latest, default=None)  # of an order's time and its review's, the review's is the later

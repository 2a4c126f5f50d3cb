"""Where a sheet's header is, and which column holds what, judged by the headers and by the cells beneath."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from statistics import median_high
from zoneinfo import ZoneInfo

from xlsxwriter.utility import xl_col_to_name

from bot.intake.boilerplate import cell_text, is_default_text, stars_of
from bot.intake.dates import read_date
from bot.intake.headers import Heading, Role, heading_of, spelling
from bot.intake.sheets.rows import Row
from lexicons.normalise import has_chinese

_HEADER_WITHIN = 30  # rows
_SHORT_TITLE = 4  # rows
_RECENT = timedelta(days=5 * 365)
_TITLE = re.compile(
    r"[^，。！]{0,30}(?:导出|报表|明细|列表|汇总|清单|数据|记录|统计)表?\W*(?:[(（].*|[-\d年月日 ]*)|"
    r"(?:导出|统计|生成)(?:时间|日期).*"
)
TOTAL = re.compile(
    r"\s*(?:(?:合计|总计|total)(?:\W|\d|$)|共计? ?\d+ ?条|(?:导出|生成)(?:时间|日期|人)[:：])", re.IGNORECASE
)
_GRADE = re.compile(r"[好中差]评|(?:非常|很|比较)?不?满意|一般|推荐|[是否有]|[正负中][面向性]|已评价|未评价|.星")
_SPEECH = re.compile("[，。！？!?~～…]|[很太不挺还没真好差了]")
_DATA = re.compile(r"""https?:|//|\[?\{["']|\[["']""")  # a link, or a crawler's dump of tags
_SELLER = re.compile(r"^(?:亲[亲爱，,~～ ]|尊敬的|您好)|感谢[您亲]|[给为]您|您的(?:支持|反馈|评价|认可|光临)")
_LONE_HEADER = re.compile(
    r"[a-z_]{3,}\d?|字段\d(?:_文本)?|(?:买家|用户|顾客|客户).{0,2}(?:反馈|留言|意见|心声|说)|反馈|留言|(?:商家|卖家|掌柜)?回复(?:内容)?|"
    r"(?:京东|淘宝|天猫|拼多多|抖音|美团)?评[价论](?:信息|描述|内容)?",
    re.IGNORECASE,
)
_SIGNS_OF_ORDERS = ("订单编?号", "收[货件](?:人|地址)", "(?:买家|订单)(?:留言|备注)")
_PERSONAL = re.compile(r"^.{1,3}\*\*+.{0,3}$|^[^，。]{2,8}[省市区县][^，。]*[路街镇村区][^，。]*[\d号室栋楼]$")


@dataclass(frozen=True)
class Column:
    index: int
    header: str  # empty where there is none
    values: tuple[str, ...]  # a sample of the filled cells

    @property
    def letter(self) -> str:
        return str(xl_col_to_name(self.index))

    @property
    def label(self) -> str:
        return self.header or self.letter

    @cached_property
    def heading(self) -> Heading | None:
        return heading_of(self.header) if self.header else None

    @property
    def could_be_a_clause(self) -> bool:
        """Unlike a column of names, products, figures or the seller's replies."""
        spoken = self.share(_SPEECH.search) > 0.15 and self.share(_is_wording) > 0.3
        return spoken and self.share(_SELLER.search) < 0.5

    @property
    def role(self) -> Role | None:
        return self.heading.role if self.heading else None

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / max(len(self.values), 1)


@dataclass(frozen=True)
class Layout:
    header: Row | None
    first_row: int  # the number of the first row that is data
    columns: tuple[Column, ...]

    def named(self, name: str) -> Column | None:
        """By header, by letter or by position: "评价内容", "C", "C列", "3" or "第3列"."""
        wanted = spelling(name)
        place = wanted.removeprefix("第").removesuffix("列")
        matches = [column for column in self.columns if column.header and spelling(column.header) == wanted]
        matches.sort(key=lambda column: column.header != name.strip())
        matches += [column for column in self.columns if place in (column.letter.lower(), str(column.index + 1))]
        return next(iter(matches), None)

    def called_review(self) -> list[Column]:
        """The columns whose headers say that they hold the review, and whose cells do not deny it."""
        called = [column for column in self.columns if column.role is Role.REVIEW]
        worded = [column for column in called if column.share(_is_wording) > 0.3]
        if len(worded) > 1:
            worded = [column for column in worded if column.share(_SELLER.search) < 0.6] or worded
        if worded or self.reading_like_reviews():
            return worded or [column for column in called if spelling(column.header).endswith("内容")]
        return sorted(called, key=_rank)[:1]

    def reading_like_reviews(self) -> list[Column]:
        """The columns, not called anything else, that hold what people say."""
        open_ = [column for column in self.columns if column.role in (None, Role.MAYBE_REVIEW)]
        chinese = [
            column
            for column in open_
            if column.share(lambda value: has_chinese(value) and _is_wording(value)) > 0.3
            and column.share(_PERSONAL.search) < 0.5
            and (len(self.columns) == 1 or column.share(_SELLER.search) < 0.5)
        ]
        enough = 0.4 if len(chinese) > 1 else 0.15  # with no rival, terse reviews need less to show for themselves
        spoken = [column for column in chinese if column.share(_SPEECH.search) >= enough or column.role]
        varied = [column for column in spoken if _is_varied(column)]
        return varied or spoken or (chinese if len(self.columns) == 1 else [])

    def is_of_orders(self) -> bool:
        """An order's 留言 reads like a review, but is a note to the seller from before the goods came."""
        roles = {column.role for column in self.columns if "留言" not in column.header}
        names = " ".join(spelling(column.header) for column in self.columns)
        signs = sum(re.search(sign, names) is not None for sign in _SIGNS_OF_ORDERS)
        if signs < 2 or not roles.isdisjoint((Role.MAYBE_REVIEW, Role.FOLLOW_UP, Role.STARS)):
            return False
        return all(re.search("留言|备注", column.header) for column in self.reading_like_reviews())

    def best(self, role: Role, fits: Callable[[str], object] = bool) -> Column | None:
        found = [column for column in self.columns if column.role is role]
        # A follow-up column may be empty for longer than the sample lasts.
        fitting = [column for column in found if column.share(fits) > 0.5]
        return min(fitting or [column for column in found if not column.values], key=_rank, default=None)

    def dates(self, zone: ZoneInfo, today: date) -> Column | None:
        def is_date(value: str) -> bool:
            return read_date(value, zone, today) is not None

        def is_recent_number(value: str) -> bool:
            """Excel's 45717, or 20250301. A price or a code is seldom one, and hardly ever all down a column."""
            moment = re.fullmatch(r"\d{5}(?:\.\d+)?|\d{8}", value) and read_date(value, zone, today)
            return bool(moment and today - _RECENT <= moment.at.date() <= today)

        called = sorted((column for column in self.columns if column.role is Role.DATE), key=_rank)
        if called:  # the review's own date, even where it is unreadable: an order's is another day
            return next((column for column in called if column.values), called[0])
        unnamed = [column for column in self.columns if column.role is None]
        spelt = [
            column for column in unnamed if column.share(lambda value: _is_spelt_date(value) and is_date(value)) > 0.5
        ]
        found = spelt or [column for column in unnamed if column.share(is_recent_number) > 0.9]
        # Of an order's time and its review's, the review's is the later.
        return max(found, key=lambda column: _latest(column, zone, today), default=None)

    def stars(self) -> Column | None:
        called = self.best(Role.STARS, stars_of)
        if called:  # a scale of ten is not stars
            return None if called.share(re.compile(r"(?:[6-9]|10)(?:\.0)?$").match) else called
        drawn = (column for column in self.columns if column.role in (None, Role.REVIEW))
        return next((c for c in drawn if c.share(lambda value: stars_of(value) and not is_figure(value)) > 0.8), None)


def find_layout(rows: Sequence[Row]) -> Layout:
    """From a sheet's first rows."""
    header = _known_header(rows) or _unknown_header(rows)
    first_row = header.number + 1 if header else _first_below_titles(rows).number
    names = [cell.strip() for cell in header.cells] if header else []
    body = [row for row in rows if row.number >= first_row and not (header and row.cells == header.cells)]
    body = [row for row in body if not is_total(row)] or body
    values: dict[int, list[str]] = {index: [] for index, name in enumerate(names) if name}
    for row in body:
        for index, cell in enumerate(row.cells):
            if text := cell_text(cell):
                values.setdefault(index, []).append(text[:200])
    names += [""] * (max(values, default=0) + 1 - len(names))
    return Layout(header, first_row, tuple(Column(i, names[i], tuple(values[i])) for i in sorted(values)))


def is_figure(cell: str) -> bool:
    return re.fullmatch(r"\d[-\d/.:年月日T ]*", cell.strip()) is not None


def is_total(row: Row) -> bool:
    first = next(filter(None, row.cells), "")
    return len(first) < 40 and TOTAL.match(first) is not None


def _filled(row: Row) -> list[str]:
    return list(filter(None, map(str.strip, row.cells)))


def _known_header(rows: Sequence[Row]) -> Row | None:
    best, best_score = None, (False, 0)
    widest = 0
    for place, row in enumerate(rows[:_HEADER_WITHIN]):
        cells = _filled(row)
        roles = [heading.role for cell in cells if (heading := heading_of(cell))]
        score = (Role.REVIEW in roles, len(roles))
        # "差评" and "质量" are reviews too, so it takes more than one such cell to make a header.
        plausible = score[0] or (len(roles) >= 2 and len(roles) * 2 >= len(cells) and not any(map(is_figure, cells)))
        if len(cells) == 1 and len(cells[0]) <= 2:  # a buyer who must write something writes "评价"
            plausible = plausible and not any(_SPEECH.search("".join(above.cells)) for above in rows[:place])
        if plausible and score > best_score and (place <= _SHORT_TITLE or len(cells) > widest):
            best, best_score = row, score
        widest = max(widest, len(cells))
    return best


def _unknown_header(rows: Sequence[Row]) -> Row | None:
    """A row of short words above columns that hold something else."""
    width = max(len(_filled(row)) for row in rows[:_HEADER_WITHIN])
    place, row = next((place, row) for place, row in enumerate(rows) if len(_filled(row)) * 2 > width)
    cells, below = _filled(row), rows[place + 1 : place + 20]
    if place > _SHORT_TITLE or any(len(cell) > 20 or is_figure(cell) or _SPEECH.search(cell) for cell in cells):
        return None
    if width == 1:
        return row if _LONE_HEADER.fullmatch(cells[0]) else None
    figures = (
        all(index < len(other.cells) and is_figure(other.cells[index]) for other in below)
        for index, cell in enumerate(row.cells)
        if cell.strip()
    )
    silent = len(below) > 2 and all(sum(bool(_SPEECH.search(cell)) for cell in other.cells) > 1 for other in below)
    is_header = any(figures) or silent or any(map(heading_of, cells)) or "".join(cells).isascii()
    return row if below and is_header else None


def _first_below_titles(rows: Sequence[Row]) -> Row:
    """Above rows that hold figures, a narrower row in which nobody speaks is a title, whatever it says."""
    width = median_high(len(_filled(row)) for row in rows)
    figured = sum(any(map(is_figure, _filled(row))) for row in rows) * 2 >= len(rows)
    for row in rows:
        cells = _filled(row)
        narrow = figured and len(cells) < width and not is_figure(cells[0]) and not _SPEECH.search("".join(cells))
        if not (narrow or _is_title(row)):
            return row
    return rows[0]


def _is_title(row: Row) -> bool:
    cells = _filled(row)
    return len(cells) == 1 and len(cells[0]) < 60 and bool(_TITLE.fullmatch(cells[0])) and not _SPEECH.search(cells[0])


def _is_wording(value: str) -> bool:
    return not (is_figure(value) or _GRADE.fullmatch(value) or stars_of(value) or _DATA.match(value))


def _is_varied(column: Column) -> bool:
    """Product titles repeat down a column, and reviews do not."""
    written = [value for value in column.values if not is_default_text(value)]
    return len(set(written)) * 2 > len(written)


def _is_spelt_date(value: str) -> bool:
    """A bare number under no header could be anything."""
    return (
        len(re.findall(r"\d+", value)) >= 3
        or re.search("月|^[A-Za-z]{3,9} [0-9]|[0-9][- ][A-Za-z]{3}", value) is not None
    )


def _latest(column: Column, zone: ZoneInfo, today: date) -> float:
    return max(moment.at.timestamp() for value in column.values if (moment := read_date(value, zone, today)))


def _rank(column: Column) -> int:
    return column.heading.rank if column.heading else 0

"""Where a sheet's header is, and which column holds what, judged by the headers and by the cells beneath."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

from bot.intake.boilerplate import cell_text, is_default_text, stars_of
from bot.intake.sheets.rows import Row
from bot.intake.speech import SELLER, SPEECH, is_nickname, is_speech
from bot.intake.tables.headers import Heading, Role, heading_of, spelling
from lexicons.normalise import has_chinese

_HEADER_WITHIN = 30  # rows
_SHORT_TITLE = 4  # rows
_TITLE = re.compile(
    r"[^，。！]{0,30}(?:导出|报表|明细|列表|汇总|清单|数据|记录|统计)表?\W*(?:[(（].*|[-\d年月日 ]*)|"
    r"(?:导出|统计|生成)(?:时间|日期).*|"
    r"(?!.*[再来才后])[^，。！]{0,20}(?:[月年店园的]|京东|淘宝|天猫|抖音|买家|顾客|客户)[^，。！]{0,10}(?:评价|评论|反馈)[:：]?(?:[(（].*)?"
)
TOTAL = re.compile(
    r"\s*(?:(?:合计|总计|total)(?:\W|\d|$)|共计? ?\d+ ?条|(?:导出|生成)(?:时间|日期|人)[:：])", re.IGNORECASE
)
GRADE = re.compile(r"[好中差]评|(?:非常|很|比较)?不?满意|一般|推荐|[是否有]|[正负中][面向性]|已评价|未评价|.星")
_DATA = re.compile(r"""https?:|//|\[?\{["']|\[["']""")  # a link, or a crawler's dump of tags
_LONE_HEADER = re.compile(
    r"[a-z_]{3,}\d?|字段\d(?:_文本)?|(?:买家|用户|顾客|客户).{0,2}(?:反馈|留言|意见|心声|说)|反馈|留言|(?:商家|卖家|掌柜)?回复(?:内容)?|"
    r"(?:京东|淘宝|天猫|拼多多|抖音|美团)?评[价论](?:信息|描述|内容)?",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"^.{1,3}\*\*+.{0,3}$|^[^，。]{2,8}[省市区县][^，。]*[路街镇村区][^，。]*[\d号室栋楼]$")
_SIGN_OF_DATA = re.compile(r"(?m)[，。！]|^ ?\d")


@dataclass(frozen=True)
class Column:
    """A table's column, with a sample of its cells."""

    index: int
    header: str  # empty where there is none
    values: tuple[str, ...]  # a sample of the filled cells

    @property
    def letter(self) -> str:
        from xlsxwriter.utility import xl_col_to_name  # slow to load, and a column with a header seldom needs it

        return str(xl_col_to_name(self.index))

    @property
    def label(self) -> str:
        return self.header or self.letter

    @cached_property
    def heading(self) -> Heading | None:
        return heading_of(self.header) if self.header else None

    @property
    def could_be_a_clause(self) -> bool:
        """Whether it reads like pieces of reviews, unlike names, products, figures or the seller's replies."""
        spoken = self.share(SPEECH.search) > 0.15 and self.share(is_wording) > 0.3
        return spoken and self.share(SELLER.search) < 0.5

    @property
    def role(self) -> Role | None:
        return self.heading.role if self.heading else None

    @property
    def rank(self) -> int:
        return self.heading.rank if self.heading else 0

    @property
    def is_varied(self) -> bool:
        """Whether most of its cells differ, as reviews do and product titles do not."""
        written = [value for value in self.values if not is_default_text(value)]
        return len(set(written)) * 2 > len(written)

    def holds_nicknames(self, margin: int = 1) -> bool:
        """Whether a third of its cells, and `margin` more, look like nicknames. One clause in twenty does too."""
        return sum(map(is_nickname, self.values)) >= len(self.values) / 3 + margin

    def share(self, test: Callable[[str], object]) -> float:
        """The fraction of its sampled cells that pass a test."""
        return sum(bool(test(value)) for value in self.values) / max(len(self.values), 1)


@dataclass(frozen=True)
class Layout:
    """A table's header and columns."""

    header: Row | None
    first_row: int  # the number of the first row that is data
    columns: tuple[Column, ...]

    def named(self, name: str) -> Column | None:
        """The column with that header, letter or position: 评价内容, C, C列, 3 or 第3列."""
        wanted = spelling(name)
        place = wanted.removeprefix("第").removesuffix("列")
        matches = [column for column in self.columns if column.header and spelling(column.header) == wanted]
        matches.sort(key=lambda column: column.header != name.strip())
        by_place = (column for column in self.columns if place in (column.letter.lower(), str(column.index + 1)))
        return matches[0] if matches else next(by_place, None)

    def called_review(self) -> list[Column]:
        """The columns whose headers say that they hold the review, and whose cells do not deny it."""
        called = [column for column in self.columns if column.role is Role.REVIEW]
        worded = [column for column in called if column.share(is_wording) > 0.3]
        if len(worded) > 1:
            worded = [column for column in worded if column.share(SELLER.search) < 0.6] or worded
        if worded or self.reading_like_reviews():
            return worded or [column for column in called if spelling(column.header).endswith("内容")]
        return sorted(called, key=lambda column: column.rank)[:1]

    def reading_like_reviews(self) -> list[Column]:
        """The columns, not called anything else, that hold what people say."""
        open_ = [column for column in self.columns if column.role in (None, Role.MAYBE_REVIEW)]
        chinese = [
            column
            for column in open_
            if column.share(lambda value: has_chinese(value) and is_wording(value)) > 0.3
            and column.share(_PERSONAL.search) < 0.5
            and (len(self.columns) == 1 or column.share(SELLER.search) < 0.5)
        ]
        chinese = [column for column in chinese if column.role or not column.holds_nicknames()] or chinese
        enough = 0.4 if len(chinese) > 1 else 0.15  # with no rival, terse reviews need less to show for themselves
        spoken = [column for column in chinese if column.share(SPEECH.search) >= enough or column.role]
        varied = [column for column in spoken if column.is_varied]
        return varied or spoken or (chinese if len(self.columns) == 1 else [])


def find_layout(rows: Sequence[Row]) -> Layout:
    """A table's layout, from its first rows."""
    header = _known_header(rows) or _unknown_header(rows)
    first_row = header.number + 1 if header else _first_below_titles(rows).number
    return layout_below(header, first_row, rows)


def layout_below(header: Row | None, first_row: int, rows: Sequence[Row]) -> Layout:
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
    """Whether a cell is a number, a date or a time."""
    return re.fullmatch(r"\d[-\d/.:年月日T ]*", cell.strip()) is not None


def is_total(row: Row) -> bool:
    first = next(filter(None, row.cells), "")
    return len(first) < 40 and TOTAL.match(first) is not None


def filled(row: Row) -> list[str]:
    return list(filter(None, map(str.strip, row.cells)))


def is_header(row: Row) -> bool:
    """Whether a row is plainly a header wherever it stands: it names two things, and holds no data."""
    if len(row.cells) < 2 or _SIGN_OF_DATA.search("\n".join(row.cells)):
        return False
    cells = filled(row)
    roles = [heading.role for cell in cells if not GRADE.fullmatch(cell) and (heading := heading_of(cell))]
    telling = set(roles) - {Role.OTHER, Role.BUYER, Role.REPLY}
    named_review = len(set(roles)) > 1 and not telling.isdisjoint((Role.REVIEW, Role.MAYBE_REVIEW))
    return len(roles) * 2 >= len(cells) and (named_review or len(telling) > 1)


def _known_header(rows: Sequence[Row]) -> Row | None:
    best, best_score = None, (False, 0)
    widest = 0
    for place, row in enumerate(rows[:_HEADER_WITHIN]):
        cells = filled(row)
        roles = [heading.role for cell in cells if (heading := heading_of(cell))]
        score = (Role.REVIEW in roles, len(roles))
        # "差评" and "质量" are reviews too, so it takes more than one such cell to make a header.
        plausible = score[0] or (len(roles) >= 2 and len(roles) * 2 >= len(cells) and not any(map(is_figure, cells)))
        if len(cells) == 1 and len(cells[0]) <= 2:  # a buyer who must write something writes "评价"
            plausible = plausible and not any(SPEECH.search("".join(above.cells)) for above in rows[:place])
        if plausible and score > best_score and (place <= _SHORT_TITLE or len(cells) > widest):
            best, best_score = row, score
        widest = max(widest, len(cells))
    return best


def _unknown_header(rows: Sequence[Row]) -> Row | None:
    """A row of short words above columns that hold something else."""
    width = max(len(filled(row)) for row in rows[:_HEADER_WITHIN])
    place, row = next((place, row) for place, row in enumerate(rows) if len(filled(row)) * 2 > width)
    cells, below = filled(row), rows[place + 1 : place + 20]
    if place > _SHORT_TITLE or any(len(cell) > 20 or is_figure(cell) or SPEECH.search(cell) for cell in cells):
        return None
    if width == 1:
        return row if _LONE_HEADER.fullmatch(cells[0]) else None
    figures = (
        all(index < len(other.cells) and is_figure(other.cells[index]) for other in below)
        for index, cell in enumerate(row.cells)
        if cell.strip()
    )
    silent = len(below) > 2 and all(sum(bool(SPEECH.search(cell)) for cell in other.cells) > 1 for other in below)
    differs = any(figures) or silent or any(map(heading_of, cells)) or "".join(cells).isascii()
    return row if below and differs else None


def _first_below_titles(rows: Sequence[Row]) -> Row:
    """The first row of data. A narrower row above it is a title, unless it speaks where the other rows speak."""
    width = median_high(len(filled(row)) for row in rows)
    below = Counter(index for row in rows[1:] for index, cell in enumerate(row.cells) if is_speech(cell))
    figured = sum(any(map(is_figure, filled(row))) for row in rows) * 2 >= len(rows)
    is_table = figured or (below[0] * 4 < below.total() and all(len(row.cells) > 1 for row in rows[_SHORT_TITLE:]))
    for row in rows[:_HEADER_WITHIN]:
        cells = filled(row)
        is_review = any(is_speech(cell) and below[index] * 4 >= below.total() for index, cell in enumerate(row.cells))
        narrow = is_table and len(cells) < width and not is_review and (len(cells) == 1 or not is_figure(cells[0]))
        if not (narrow or is_title(row)):
            return row
    return rows[0]


def is_title(row: Row) -> bool:
    cells = filled(row)
    return len(cells) == 1 and len(cells[0]) < 60 and bool(_TITLE.fullmatch(cells[0])) and not is_speech(cells[0])


def is_wording(value: str) -> bool:
    """Whether a cell is free text, and not a figure, a grade, stars or a link."""
    return not (is_figure(value) or GRADE.fullmatch(value) or stars_of(value) or _DATA.match(value))

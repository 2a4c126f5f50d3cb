"""One chat message, or standard input, read as one review or several."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from bot.domain.submissions import Doubt
from bot.domain.unreadable import MAX_ROWS, Cause, Unreadable
from bot.intake.boilerplate import is_default_text, without_quotes
from bot.intake.lists import Listing, find_list
from bot.intake.reading import Draft, Reading
from bot.intake.sheets.text import read_text_sheets
from bot.intake.shop_page import has_marks, read_page
from bot.intake.tables.headers import Role, heading_of
from bot.intake.tables.opening import open_tables
from bot.intake.tables.reviews import read_tables

_NOT_A_TABLE = (Cause.NO_REVIEWS, Cause.BAD_ROW, Cause.CORRUPT, Cause.UNKNOWN_FORMAT, Cause.UNKNOWN_ENCODING)
_MANY_LINES = 5  # buyers seldom write as many without joining them up
_LONGEST_ITEM = 10  # lines
_MANY_PARAGRAPHS = 3
# The merchant's own words above a list.
_TITLE = re.compile(
    r"评[价论](?:内容)?|[^，。！]{0,20}(?:的|些|条|批|下|是|新|天|日|周|月|[户客家]|^)(?:评价|评论|反馈|[好中差]评)(?:如下|汇总|列表|清单|[(（].*)?[:：]"
    r"|[^，。！]{0,20}(?:的|些|条|批)(?:[户客家用顾买]{2})?(?:评价|评论|反馈|[好中差]评)(?:如下|汇总)?"
    r"|(?:请|麻烦)?(?:帮我|帮忙|分析一下|分析下|看一?下这|看看这)[^。！]{0,20}|[^，。！]{0,12}(?:评价|评论)(?:汇总|列表|清单|如下)"
)
_ANNOUNCES_POINTS = re.compile(r"[:：]\s*$|问题|缺点|优点|不足|原因|理由|毛病|槽点|建议|感受|[几两三四五]点|如下")
_CONCLUDES = re.compile("总之|综上|总的来说|总体|总结|以上")
_CARRIES_ON = re.compile(
    "但|不过|可是|而且|并且|另外|还有|再就是|就是|所以|因此|结果|然后|后来|其次|最后|再说|况且|何况|关键|重点是|唯一|第[二三]天|ps|PS|"
    + _CONCLUDES.pattern
)
_TEMPLATE = re.compile(r"[【\[]?\w{2,8}[:：】\]]")  # JD offers "外形外观：", "口感：" and hundreds more


def read_pasted(text: str, zone: ZoneInfo, *, today: date, facet_columns: Mapping[str, str] | None = None) -> Reading:
    """The reviews in a message: a table, a list, a copied page or plain lines, tried in that order."""
    text = without_quotes(text)
    lines = _lines(text)
    if not _length(lines):
        return Reading((Draft(text),))  # to be refused, with its reason
    if len(lines) == 1:
        return read_page(lines, zone, today) or _each([text])
    if table := _read_cells(text, zone, today, facet_columns):
        if table.orders and not table.drafts:
            raise Unreadable(Cause.ORDER_TABLE)
        return table
    listing = find_list(lines)
    if listing and _is_of_reviews(listing):
        return _read_items(listing, zone, today)
    headed = _TITLE.fullmatch(lines[0].strip()) is not None
    if page := read_page(lines[headed:], zone, today):
        return page if _is_plainly_a_page(lines, page) else replace(page, doubt=Doubt.READ_AS_MANY)
    if listing:
        announced = not listing.lead_in or any(map(_ANNOUNCES_POINTS.search, listing.lead_in))
        return Reading((Draft(text),), doubt=None if announced else Doubt.READ_AS_ONE)
    return _read_plain(text, [line.strip() for line in lines], headed)


def read_copied(text: str, zone: ZoneInfo, today: date) -> Reading | None:
    """A text file's reviews, where it is a list or a page throughout; in any other, each line is a review."""
    lines = _lines(text)
    filled = [line for line in lines if line.strip()]
    listing = find_list(lines)
    if listing and _is_of_reviews(listing) and max(map(_length, listing.items)) <= _LONGEST_ITEM:
        return _read_items(listing, zone, today)
    sample = filled[:200]
    return read_page(lines, zone, today) if sum(map(has_marks, sample)) >= max(2, len(sample) / 8) else None


def split_lines(text: str) -> tuple[Draft, ...]:
    """Each line as a review, for a user who says that it is one."""
    lines = _lines(without_quotes(text))
    if listing := find_list(lines):
        lines = [*listing.lead_in, *(line for item in listing.items for line in item)]
    return _each(line.strip() for line in lines).drafts


def _lines(text: str) -> list[str]:
    lines = text.strip().removeprefix("\ufeff").splitlines()
    if len(lines) > MAX_ROWS and _length(lines) > MAX_ROWS:
        raise Unreadable(Cause.TOO_MANY_ROWS)
    return lines


def _length(lines: Sequence[str]) -> int:
    return sum(1 for line in lines if line.strip())


def _read_cells(text: str, zone: ZoneInfo, today: date, choices: Mapping[str, str] | None) -> Reading | None:
    """Rows copied from a spreadsheet: under the review's header, or parted by tabs throughout."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    headings = (heading_of(cell.strip()) for cell in re.split("[\t,，]", lines[0][:2000]))
    headed = lines[0][-1] not in ":：" and any(heading and heading.role is Role.REVIEW for heading in headings)
    if not headed and not all("\t" in line for line in lines):
        return None
    try:
        tables = [table for sheet in read_text_sheets(text, "") for table in open_tables(sheet)]
        return (
            read_tables(tables, zone, today, None, choices) if any(len(t.layout.columns) > 1 for t in tables) else None
        )
    except Unreadable as unreadable:
        if unreadable.cause not in _NOT_A_TABLE:  # line by line it would be misread
            raise
        return None


def _each(texts: Iterable[str]) -> Reading:
    filled = [text for text in texts if text]
    drafts = tuple(Draft(text) for text in filled if not is_default_text(text))
    return Reading(drafts, default_texts=len(filled) - len(drafts))


def _is_of_reviews(listing: Listing) -> bool:
    """Whether a list is of reviews, and not of one buyer's points."""
    if not all(_TITLE.fullmatch(line.strip()) for line in listing.lead_in if line.strip()):
        return False
    closing = [line.strip() for line in listing.items[-1][1:]]
    one_sentence = all(item[-1].rstrip().endswith(("；", ";")) for item in listing.items[:-1])
    return bool(listing.lead_in) or not (one_sentence or any(map(_CONCLUDES.match, closing)))


def _read_items(listing: Listing, zone: ZoneInfo, today: date) -> Reading:
    parts = [read_page(item, zone, today) or _each(["\n".join(item).strip()]) for item in listing.items]
    return Reading(
        tuple(draft for part in parts for draft in part.drafts),
        empty=sum(not (part.drafts or part.default_texts) for part in parts),
        default_texts=sum(part.default_texts for part in parts),
    )


def _is_plainly_a_page(lines: Sequence[str], page: Reading) -> bool:
    """Whether lines are surely a shop's page. If each begins with a date, they may be one buyer's account."""
    diary = all(re.match(r"\s*20\d\d\S+ +\D", line) for line in lines[1:] if line.strip())
    return len(page.drafts) < 2 or not diary or any(draft.stars for draft in page.drafts)


def _read_plain(text: str, lines: Sequence[str], headed: bool) -> Reading:
    """Reads lines that have no markers. A message is one review unless it looks like more."""
    filled = [line for line in lines[headed:] if line]
    paragraphs = [part.strip() for part in re.split(r"\n{2,}", "\n".join(lines[headed:])) if part.strip()]
    apart = paragraphs if len(paragraphs) > 1 else filled
    if headed or any(map(is_default_text, apart)):
        return _each(apart) if len(filled) > 1 or not headed else Reading((Draft(text),))
    labelled = sum(_TEMPLATE.match(line) is not None for line in filled)
    joined = sum(line.endswith(("，", ",", "、", "；", "：")) for line in filled[:-1])
    joined += sum(_CARRIES_ON.match(line) is not None for line in filled[1:])
    if (labelled + joined) * 3 >= len(filled):
        return Reading((Draft(text),), doubt=Doubt.READ_AS_ONE if len(filled) >= _MANY_LINES else None)
    if len(filled) >= _MANY_LINES or len(paragraphs) >= _MANY_PARAGRAPHS:
        return replace(_each(apart if len(paragraphs) >= _MANY_PARAGRAPHS else filled), doubt=Doubt.READ_AS_MANY)
    return Reading((Draft(text),), doubt=Doubt.READ_AS_ONE)

"""Names the part that each row of a shop page plays: by its place and looks first, since a buyer may write anything."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from bot.intake.screenshots.column import Column
from bot.intake.screenshots.kinds import Kind, after_label, could_be_name, has_date, is_seller, kind_of
from bot.intake.screenshots.looks import Row, em, han, is_coloured, is_same_paper, reaches
from models.page import Line

HEADINGS = (Kind.NAME, Kind.DATE, Kind.DETAIL)
TEXTS = (Kind.PROSE, Kind.DEFAULT)

_PRICE = re.compile(r"[¥￥] ?\d")


@dataclass(slots=True)
class Block:
    """A row of the app's own, or a paragraph."""

    kind: Kind
    top: int
    bottom: int
    lines: list[Line] = field(default_factory=list)  # a review's, a follow-up's or a product's words
    when: str = ""  # the words that hold a date
    marked: bool = False  # a date, stars or a masked name share its row


def without_replies(rows: Sequence[Row], page_width: int) -> list[Row]:
    """A seller's reply runs from its label to the next gap, however it is set."""
    kept: list[Row] = []
    reach = 0.0  # a row that starts above this goes on with the reply
    for row in rows:
        kinds = [kind_of(line.text) for line in row.lines]
        size = max(map(em, row.lines))
        if Kind.REPLY in kinds:
            words = "".join(line.text for line in row.lines[kinds.index(Kind.REPLY) :] if not has_date(line.text))
            reach = row.bottom + size * (1 if after_label(words) else 2)
        elif is_seller(row.text) and could_be_name(row.first.text) and _is_beside_avatar(row.first, page_width):
            reach = row.bottom + size * 2
        elif row.top < reach and kinds[0] not in (Kind.NAME, Kind.DATE, Kind.FOLLOW_UP):
            reach = row.bottom + size
        else:
            reach = 0
            kept.append(row)
    return kept


def blocks_of(rows: Sequence[Row], column: Column, page_width: int) -> list[Block]:
    blocks: list[Block] = []
    for row in rows:
        if block := _price_card(row, blocks, rows) or _block(row, blocks, column, page_width):
            blocks.append(block)
    _mark_bare_names(blocks, em(column.model))
    return _paragraphs(blocks, em(column.model))


def _block(row: Row, above: Sequence[Block], column: Column, page_width: int) -> Block | None:
    """None for text that plays no part, such as a label in a photo."""
    size, line, first = em(column.model), column.text_in(row), row.first
    last = above[-1] if above and row.top - above[-1].bottom < 1.1 * size else None
    on_the_page = [part for part in row.lines if is_same_paper(part.paper, column.model.paper)]
    kinds = {kind_of(part.text) for part in on_the_page}
    marked = any(kind_of(part.text) in HEADINGS for part in on_the_page if line and part.left > line.right)
    dates = (part.text for part in on_the_page if has_date(part.text) and not (line and part.text in line.text))

    def block(kind: Kind, words: Line | None = None) -> Block:
        when = next(dates, first.text if kind in (Kind.NAME, Kind.DATE) and has_date(first.text) else "")
        return Block(kind, row.top, row.bottom, [words] if words else [], when, bool(when) or marked)

    label = kind_of(first.text)
    if label is Kind.PRODUCT and not (line and last and last.kind is Kind.PROSE):
        return block(label, replace(first, text=after_label(first.text)))
    if label is Kind.FOLLOW_UP and first.left < column.model.left + 3 * size:
        rest = [part for part in row.lines if part.left > first.left and kind_of(part.text) is Kind.PROSE]
        text = " ".join([after_label(first.text), *(part.text for part in rest)]).strip()
        has_words = text and kind_of(text) is not Kind.DATE
        return block(label, replace(first, text=text, right=(rest or [first])[-1].right) if has_words else None)
    if last and (words := _continuation(last, line, first, column)):
        return block(Kind.PROSE, words)
    named = label is not Kind.BUTTON and first in on_the_page and (not line or could_be_name(line.text))
    if named and _is_beside_avatar(first, page_width) and not _is_under_name(row, above, size):
        return block(Kind.NAME)
    # The app's word for the stars, such as 很差, stands beside them.
    is_verdict = line and len(line.text) <= 4 and last and last.kind is Kind.NAME and Kind.DETAIL in kinds
    if line and not is_verdict and (han(line.text) or len(line.text) > 1):  # a lone letter is an icon
        kind = kind_of(line.text)
        return block(kind, line if kind in TEXTS else None)
    if any(has_date(part.text) for part in on_the_page):
        kinds.add(Kind.DATE)
    # Whatever else is written on the page's own paper still parts the text above it from the text below.
    return block(next((kind for kind in (Kind.DEFAULT, *HEADINGS) if kind in kinds), Kind.BUTTON)) if kinds else None


def _continuation(last: Block, line: Line | None, first: Line, column: Column) -> Line | None:
    """The rest of a sentence, even where it reads like a button: "客服一直不 / 回复"."""
    wrapped = bool(last.lines) and last.kind is not Kind.PRODUCT and reaches(last.lines[-1], column.margin)
    if line:
        is_heading = kind_of(line.text) in HEADINGS and len(line.text) > 4
        return line if wrapped and not is_heading and last.lines[-1].text[-1] not in "。！？!?" else None
    # A follow-up may be set apart, in grey or in a box.
    set_apart = wrapped and (last.kind is Kind.FOLLOW_UP or column.text_in(Row((last.lines[-1],))) is None)
    awaited = set_apart or (last.kind is Kind.FOLLOW_UP and not last.lines)
    is_prose = kind_of(first.text) is Kind.PROSE and not is_coloured(first.ink)
    return first if awaited and is_prose and 0.8 < em(first) / em(column.model) < 1.25 else None


def _is_beside_avatar(line: Line, page_width: int) -> bool:
    """The paper stops just short of it on the left, with room for a picture there."""
    if line.paper_left is None or not 1.8 * em(line) < line.paper_left < min(page_width / 3, 8 * em(line)):
        return False
    return line.left - line.paper_left < 2 * em(line)


def _is_under_name(row: Row, above: Sequence[Block], size: int) -> bool:
    """An avatar is two or three rows tall, and stars or emoji at the start of a row look like one."""
    if not above or row.top - above[-1].bottom > 1.5 * size:
        return False
    return any(block.kind is Kind.NAME and row.top - block.top < 5.5 * size for block in above[-3:])


def _price_card(row: Row, above: Sequence[Block], rows: Sequence[Row]) -> Block | None:
    """A product's card: its title beside a picture, and the price just below."""
    title = row.first
    if title.paper_left is None or title.left < 3 * em(title) or han(title.text) < 2 or _PRICE.match(title.text):
        return None
    below = (other.first for other in rows if 0 < other.top - row.bottom < 3.5 * em(title))
    if not any(_PRICE.match(line.text) and abs(line.left - title.left) < em(title) for line in below):
        return None
    is_title = not (above and above[-1].kind is Kind.PRODUCT and row.top - above[-1].bottom < 2 * em(title))
    return Block(Kind.PRODUCT, row.top, row.bottom, [title]) if is_title else Block(Kind.BUTTON, row.top, row.bottom)


def _mark_bare_names(blocks: Sequence[Block], size: int) -> None:
    """With no avatar, a nickname set like a review shows by its place: at each date or stars, with the text to come."""
    openers: list[Block] = []
    for place, block in enumerate(blocks):
        headings = list(takewhile(lambda other: other.kind in (Kind.DATE, Kind.DETAIL), blocks[place + 1 : place + 5]))
        if block.kind is Kind.PROSE and (block.marked or (headings and headings[0].top - block.bottom < 1.5 * size)):
            after = blocks[place + 1 + len(headings) :][:1]
            if after and after[0].kind in TEXTS and not after[0].marked:
                openers.append(block)
    names = [block for block in openers if could_be_name(block.lines[0].text)]
    if len(names) >= 0.8 * len(openers):
        for block in names:
            block.kind, block.lines = Kind.NAME, []


def _paragraphs(blocks: Sequence[Block], size: int) -> list[Block]:
    # A blank line leaves a gap of two ems: inside a review where they have headings, and else between two.
    widest_gap = size * (2.6 if any(block.kind in HEADINGS for block in blocks) else 1.1)
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined and joined[-1].kind in (Kind.PROSE, Kind.FOLLOW_UP) else None
        if last and block.kind is Kind.PROSE and not block.marked and block.top - last.bottom < widest_gap:
            last.lines += block.lines
            last.bottom = block.bottom
        else:
            joined.append(block)
    return joined

"""Classifies the rows of a page of reviews. Place and style come before words, since a buyer may write anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from bot.intake.screenshots.bylines import Layout
from bot.intake.screenshots.column import Column, has_same_style
from bot.intake.screenshots.kinds import Kind, after_label, could_be_name, has_date, kind_of
from bot.intake.screenshots.measures import (
    Row,
    chinese_length,
    em,
    is_coloured,
    is_punctuated,
    is_same_paper,
    middle,
    reaches,
)
from models.page import Line

TEXTS = (Kind.PROSE, Kind.DEFAULT)
_LABELLED = (Kind.NAME, Kind.DATE, Kind.STARS, Kind.DETAIL)


@dataclass(slots=True)
class Block:
    """A paragraph, or a row of the app's own."""

    kind: Kind
    top: int
    bottom: int
    lines: list[Line] = field(default_factory=list)  # the words of a review, a follow-up, a reply or a product
    beside: list[Line] = field(default_factory=list)  # the rest of its rows
    in_byline: bool = False  # its first row holds a mark, or is level with an avatar
    has_avatar: bool = False


def find_blocks(layout: Layout, column: Column) -> list[Block]:
    """The page's blocks from top to bottom."""
    blocks: list[Block] = []
    for row in layout.rows:
        # What lies far left of the reviews, and is no byline, is a desktop's menu.
        own = tuple(one for one in row.lines if one.right > column.model.left - 2 * layout.size or one in layout.marks)
        if own and (block := _block(Row(own), blocks[-1] if blocks else None, layout, column)):
            blocks.append(block)
    for title in layout.products:
        blocks.append(Block(Kind.PRODUCT, title.top, title.bottom, [title]))
    for reply in layout.replies:
        top, bottom = reply.lines[0].top, reply.lines[-1].bottom
        blocks.append(Block(Kind.REPLY, top, bottom, [replace(reply.lines[0], text=reply.text)]))
    _mark_names_and_verdicts(blocks, layout)
    for avatar in layout.avatars:
        # Just above its top, so that it comes before the name beside it.
        top = avatar.top - round(layout.size / 2)
        blocks.append(Block(Kind.NAME, top, round(middle(avatar)), in_byline=True, has_avatar=True))
    blocks.sort(key=lambda block: block.top)
    return _paragraphs(blocks, em(column.model), has_bylines=bool(layout.marks or layout.avatars))


def _block(row: Row, above: Block | None, layout: Layout, column: Column) -> Block | None:
    """A row as a block, or None for one that means nothing, such as a stray letter."""
    size, first = em(column.model), row.first
    line = column.text_in([one for one in row.lines if one not in layout.names and one not in layout.marks])
    in_byline = any(one in layout.marks for one in row.lines)

    def block(kind: Kind, words: Line | None = None) -> Block:
        beside = [one for one in row.lines if not (words and words.left <= one.left < words.right)]
        return Block(kind, row.top, row.bottom, [words] if words else [], beside, in_byline)

    last = above if above and row.top - above.bottom < 1.3 * size else None
    label = kind_of(first.text)
    if label is Kind.PRODUCT and not (line and last and last.kind is Kind.PROSE):
        return block(label, replace(first, text=after_label(first.text)))
    if label is Kind.FOLLOW_UP and abs(first.left - column.model.left) < 3 * size:
        rest = [
            one for one in row.lines if one.left > first.left and one not in layout.marks and chinese_length(one.text)
        ]
        text = " ".join([after_label(first.text), *(one.text for one in rest)]).strip()
        has_words = text and kind_of(text) is not Kind.DATE
        words = replace(first, text=text, right=(rest or [first])[-1].right) if has_words else None
        return replace(block(label, words), beside=list(row.lines), in_byline=False)
    if last and (words := _continuation(last, line, first, column)):
        return block(Kind.PROSE, words)
    if line and (chinese_length(line.text) or len(line.text) > 1):  # a lone letter is an icon
        kind = kind_of(line.text)
        is_spread = any(
            one.left > line.right and has_same_style(one, line) and chinese_length(one.text) > 1 for one in row.lines
        )
        if kind in TEXTS and (in_byline or is_punctuated(line.text) or not is_spread):  # tabs are spread over a row
            return block(kind, line)
    kinds = {kind_of(one.text) for one in row.lines}
    if in_byline or len(first.text) > 1 or chinese_length(first.text):
        return block(next((kind for kind in (Kind.DEFAULT, *_LABELLED) if kind in kinds), Kind.OTHER))
    return None


def _continuation(last: Block, line: Line | None, first: Line, column: Column) -> Line | None:
    """The rest of a wrapped sentence, even where it reads like a label."""
    wrapped = bool(last.lines) and last.kind is not Kind.PRODUCT and reaches(last.lines[-1], column.margin)
    if line:
        is_labelled = kind_of(line.text) in _LABELLED and len(line.text) > 4
        return line if wrapped and not is_labelled and last.lines[-1].text[-1] not in "。！？!?" else None
    # A follow-up may be set apart, in grey or in a box.
    set_apart = wrapped and (last.kind is Kind.FOLLOW_UP or column.text_in(last.lines[-1:]) is None)
    awaited = last.kind is Kind.FOLLOW_UP and not last.lines
    goes_on = awaited or (set_apart and is_same_paper(first.paper, last.lines[-1].paper))
    is_prose = kind_of(first.text) is Kind.PROSE and not is_coloured(first.ink)
    return first if goes_on and is_prose and 0.8 < em(first) / em(column.model) < 1.25 else None


def _mark_names_and_verdicts(blocks: list[Block], layout: Layout) -> None:
    """Takes out of the reviews the nicknames and verdicts (非常满意) that are set just like them."""
    blocks.sort(key=lambda block: block.top)
    texts = [(place, block) for place, block in enumerate(blocks) if block.kind is Kind.PROSE]
    # In a table, the review itself shares a row with its date.
    is_table = any(block.in_byline and not _is_short(block) for _, block in texts)
    shared = [block for _, block in texts if block.in_byline and not is_table]
    verdicts = [block for place, block in texts if _is_verdict(block, blocks[place + 1 : place + 2], layout)]
    openers = [block for place, block in texts if _opens_byline(block, blocks[place + 1 : place + 5], layout)]
    names = list(filter(_is_short, openers))
    for block in (*shared, *verdicts, *(names if len(names) >= 0.8 * len(openers) else ())):
        block.kind, block.lines, block.beside = Kind.NAME, [], block.lines + block.beside


def _is_short(block: Block) -> bool:
    return could_be_name(block.lines[0].text)


def _is_verdict(block: Block, following: Sequence[Block], layout: Layout) -> bool:
    """Whether it is the app's word for the stars: beside them, or beside the avatar with more to come."""
    word = block.lines[0]
    has_stars = any(kind_of(line.text) is Kind.STARS for line in block.beside)
    beside_avatar = any(one.top < middle(word) < one.bottom and one.right < word.right for one in layout.avatars)
    goes_on = bool(block.beside) or any(one.kind in TEXTS and one.top - word.bottom < 2 * em(word) for one in following)
    return len(word.text) <= 4 and (has_stars or (beside_avatar and goes_on))


def _opens_byline(block: Block, following: Sequence[Block], layout: Layout) -> bool:
    """Whether it stands as a name with no avatar does: right above a date or stars, with a text right below those."""
    marks = list(takewhile(lambda other: other.kind in _LABELLED, following))
    text = following[len(marks)] if len(marks) < len(following) else None
    if not (text and text.kind in TEXTS and any(mark.in_byline for mark in marks)):
        return False
    if any(block.top < avatar.bottom and avatar.top < text.top for avatar in layout.avatars):
        return False
    over, under = layout.distance(block.bottom, marks[0].top), layout.distance(marks[-1].bottom, text.top)
    return over < 1.2 and under < over + 1


def _paragraphs(blocks: Sequence[Block], size: int, *, has_bylines: bool) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined and joined[-1].kind in (Kind.PROSE, Kind.FOLLOW_UP) else None
        if last and block.kind is Kind.PROSE and _continues(last, block, size, has_bylines=has_bylines):
            last.lines += block.lines
            last.beside += block.beside
            last.bottom = block.bottom
        else:
            joined.append(block)
    return joined


def _continues(last: Block, block: Block, size: int, *, has_bylines: bool) -> bool:
    """Whether a row belongs to the paragraph above it. A buyer may leave a blank line before another sentence."""
    gap, text = (block.top - last.bottom) / size, block.lines[0].text
    if any(has_date(line.text) for line in block.beside) and last.lines and gap > 0.9:
        return False
    return gap < 1.25 or (
        gap < 2.8 and (not last.lines or (has_bylines and (is_punctuated(text) or chinese_length(text) > 7)))
    )

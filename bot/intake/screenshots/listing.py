"""A shop's page of reviews, read from top to bottom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from bot.intake.screenshots.column import Column, find_column, is_beside_avatar
from bot.intake.screenshots.kinds import Kind, after_follow_up_label, is_bare_reply_label, kind_of
from bot.intake.screenshots.looks import Row, em, han, is_boxed, is_punctuated, reaches, rows_of, unwrap
from models.page import Line, Page

_LONGEST_NAME = 16
_HEADINGS = (Kind.NAME, Kind.DATE, Kind.DETAIL)


@dataclass(slots=True)
class Entry:
    """One buyer's place on the page."""

    text: str = ""
    follow_up: str = ""
    when: str = ""  # the line that holds its date
    headed: bool = False  # a name, a date or the like shows that it is a review, and that this is its start
    runs_on: bool = False  # the picture ends in the middle of a sentence


@dataclass(slots=True)
class _Block:
    """A row of furniture, or a paragraph."""

    kind: Kind
    top: int
    bottom: int
    lines: list[Line] = field(default_factory=list)  # those set as a review is
    when: str = ""


def read_listing(page: Page) -> list[Entry]:
    rows = _without_replies(rows_of(page.lines))
    column = find_column(rows, page.width)
    if column is None:
        return []
    blocks = _blocks(rows, column, page.width)
    entries = [_entry(group, column) for group in _groups(blocks)]
    entries = [entry for entry in entries if entry.text or entry.follow_up]
    if entries and blocks[-1].lines:
        last = blocks[-1].lines[-1]
        entries[-1].runs_on = reaches(last, column.margin) and last.text[-1] not in "。！？!?"
    if not any(entry.headed for entry in entries):
        return entries if _is_plain_crop(page, blocks) else []
    # Before the first name there may be the end of a review that was cut off. Other loose text is the app's own.
    return [
        entry
        for place, entry in enumerate(entries)
        if entry.headed or (place == 0 and (entry.follow_up or (is_punctuated(entry.text) and han(entry.text) >= 8)))
    ]


def _without_replies(rows: Sequence[Row]) -> list[Row]:
    """A seller's reply runs from its label to the next gap, however it is set."""
    kept: list[Row] = []
    reply: Line | None = None
    for row in rows:
        label = next((line for line in row.lines if kind_of(line.text) is Kind.REPLY), None)
        first = row.lines[0]
        if label:
            reply = row.lines[-1] if han(row.lines[-1].text) > 6 else label
        elif reply and first.top - reply.bottom < em(first) * (2 if is_bare_reply_label(reply.text) else 1):
            reply = first
        else:
            reply = None
            kept.append(row)
    return kept


def _blocks(rows: Sequence[Row], column: Column, page_width: int) -> list[_Block]:
    blocks: list[_Block] = []
    size = em(column.model)
    for row in rows:
        line = column.text_in(row)
        above = blocks[-1] if blocks else None
        gap = row.top - above.bottom if above else 0
        kind = _kind(row, line, above, column, page_width)
        if kind is None:
            continue
        lines = [line] if line and kind in (Kind.PROSE, Kind.DEFAULT) else []
        if kind is Kind.FOLLOW_UP:
            lines = _after_label(row, column)
        # A blank line inside a review leaves a gap of about two ems.
        if above and kind is Kind.PROSE and above.kind in (Kind.PROSE, Kind.FOLLOW_UP) and gap < 2.6 * size:
            above.lines += lines
            above.bottom = row.bottom
        else:
            when = next((part.text for part in row.lines if kind_of(part.text) is Kind.DATE and not lines), "")
            blocks.append(_Block(kind, row.top, row.bottom, lines, when))
    return blocks


def _kind(row: Row, line: Line | None, above: _Block | None, column: Column, page_width: int) -> Kind | None:
    """By its place and its looks first, since a buyer may write anything. None for text that plays no part."""
    size = em(column.model)
    gap = row.top - above.bottom if above else float("inf")
    kinds = [kind_of(part.text) for part in row.lines]
    if line and above and above.lines and gap < size and reaches(above.lines[-1], column.margin):
        return Kind.FOLLOW_UP if kinds[0] is Kind.FOLLOW_UP else Kind.PROSE
    if Kind.FOLLOW_UP in kinds and not is_boxed(row.lines[kinds.index(Kind.FOLLOW_UP)]):
        return Kind.FOLLOW_UP
    first = next((part for part in row.lines if len(part.text) > 1), row.lines[0])  # an avatar may be read as O
    under_heading = above is not None and above.kind in _HEADINGS and gap < 1.5 * size
    could_be_name = kind_of(first.text) is not Kind.BUTTON and han(first.text) <= _LONGEST_NAME
    on_the_page = abs(first.paper - column.model.paper) < 0x060000
    if could_be_name and on_the_page and is_beside_avatar(first, page_width):
        if not (under_heading and above and above.kind is Kind.NAME) and not (line and above and above.lines and gap < size):
            return Kind.NAME
    if line:
        kind = kind_of(line.text)
        # "包装：很用心" has the form of a specification, but those are set smaller or paler.
        return Kind.PROSE if kind is Kind.DETAIL and not any(mark in line.text for mark in "★☆⭐") and is_punctuated(line.text) else kind
    return next((kind for kind in (Kind.DEFAULT, *_HEADINGS, Kind.BUTTON) if kind in kinds), None)


def _after_label(row: Row, column: Column) -> list[Line]:
    from dataclasses import replace

    parts = [line for line in row.lines if kind_of(line.text) is Kind.FOLLOW_UP or kind_of(line.text) is Kind.PROSE]
    text = after_follow_up_label("".join(line.text for line in parts))
    return [replace(parts[0], text=text, right=parts[-1].right)] if text else []


def _groups(blocks: Sequence[_Block]) -> Iterator[list[_Block]]:
    """Each buyer's blocks. A name starts an entry; without names, the furniture goes with the nearer text."""
    texts = [place for place, block in enumerate(blocks) if _is_text(block, blocks[place - 1] if place else None)]
    starts = {0, *(place for place, block in enumerate(blocks) if block.kind is Kind.NAME)}
    for one, other in pairwise(texts):
        if not starts.intersection(range(one + 1, other + 1)):
            starts.add(max(range(other, one, -1), key=lambda place: _break_before(blocks, place)))
    for start, end in pairwise([*sorted(starts), len(blocks)]):
        yield list(blocks[start:end])


def _is_text(block: _Block, above: _Block | None) -> bool:
    return block.kind in (Kind.PROSE, Kind.DEFAULT)


def _break_before(blocks: Sequence[_Block], place: int) -> tuple[bool, int]:
    above, block = blocks[place - 1], blocks[place]
    return block.kind not in (Kind.FOLLOW_UP, Kind.BUTTON), block.top - above.bottom


def _entry(blocks: Sequence[_Block], column: Column) -> Entry:
    entry = Entry()
    for block in blocks:
        text = unwrap(block.lines, column.margin)
        if block.kind is Kind.FOLLOW_UP:
            entry.follow_up = "\n".join(filter(None, (entry.follow_up, text)))
        elif block.kind is Kind.DEFAULT:
            entry.text = text or "此用户未填写评价内容"
        elif block.kind is Kind.PROSE:
            entry.text = text
        entry.when = entry.when or block.when
        entry.headed |= block.kind in _HEADINGS
    return entry


def _is_plain_crop(page: Page, blocks: Sequence[_Block]) -> bool:
    """Nothing marks it as a review, so it must be most of the picture's text, and not a label in a photo."""
    lines = [line for block in blocks for line in block.lines]
    text = "".join(line.text for line in lines)
    if not lines or han(text) < 0.6 * sum(han(line.text) for line in page.lines):
        return False
    on_open_paper = all((line.paper_right or page.width) - (line.paper_left or 0) > 0.8 * page.width for line in lines)
    return (is_punctuated(text) and han(text) >= 8) or (on_open_paper and page.height < 12 * em(lines[0]) * len(lines))

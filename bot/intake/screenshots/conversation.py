"""Reads a screenshot of a chat as the record of who said what. The merchant took it, so theirs is the right side."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from statistics import median
from zoneinfo import ZoneInfo

from bot.domain.messages import RecordLine
from bot.intake.reading import Reading
from bot.intake.records import read_record
from bot.intake.screenshots.bubbles import Bubble, Side, find_bubbles
from bot.intake.screenshots.kinds import Kind, date_in, has_date, is_clock, is_voice, kind_of, without_date
from bot.intake.screenshots.measures import (
    avatars_of,
    chinese_length,
    contrast,
    difference,
    em,
    is_boxed,
    is_faint,
    is_inside,
    letters,
    middle,
    page_em,
    rows_of,
    unwrap,
)
from models.page import Line, Page

_QUOTATION = re.compile(r"[^，。]{1,20}[:：]")


def read_conversation(page: Page, zone: ZoneInfo, today: date) -> Reading | None:
    """The buyers' messages in a chat, or None where the page is not a chat."""
    size, bubbles = page_em(page), find_bubbles(page)
    theirs, ours = _on_margin(bubbles, Side.LEFT, size), _on_margin(bubbles, Side.RIGHT, size)
    if not theirs and not ours:
        return None
    left = min(bubble.box.left for bubble in theirs) if theirs else 0
    right = max(bubble.box.right for bubble in ours) if ours else page.width - min(left, 4 * size)
    # A desktop has other panes beside the chat.
    in_pane = (line for line in page.lines if left - 5 * size < line.left < right)
    others = [line for line in in_pane if not any(is_inside(line, bubble.box) for bubble in theirs + ours)]
    clocks = _clocks(others, page, (left + right) / 2)
    if not _is_chat(theirs, ours, [line for line in others if line not in clocks], clocks, page):
        return None
    return read_record(_record(theirs, others, clocks, zone, today), zone, merchant="")


def _clocks(lines: Sequence[Line], page: Page, pane_middle: float) -> list[Line]:
    """The times that a chat shows between messages, each in the middle of a row of its own."""
    clocks, avatars = [], avatars_of(page)
    for line in (row.first for row in rows_of(lines) if is_clock(row.text)):
        in_status_bar = line.top < 3 * em(line) and page.height > page.width
        in_byline = any(
            one.top < middle(line) < one.bottom and 0 < line.left - one.right < 12 * em(line) for one in avatars
        )
        offset = min(abs((line.left + line.right) / 2 - centre) for centre in (page.width / 2, pane_middle))
        if offset < 2 * em(line) and not in_status_bar and not in_byline:
            clocks.append(line)
    return clocks


def _on_margin(bubbles: Sequence[Bubble], side: Side, size: float) -> list[Bubble]:
    """The messages of one side, which line up at its margin. Notices, hints and the input box do not, or are faint."""

    def edge(bubble: Bubble) -> int:
        return bubble.box.left if side is Side.LEFT else bubble.box.right

    def lined_up(model: Bubble) -> list[Bubble]:
        alike = (
            one for one in spoken if side is Side.RIGHT or one.has_avatar or difference(one.paper, model.paper) < 20
        )
        return [one for one in alike if abs(edge(one) - edge(model)) < 0.7 * size]

    spoken = [one for one in bubbles if one.side is side and (side is Side.RIGHT or one.words)]
    if side is Side.LEFT and not any(one.side is Side.RIGHT and not one.is_tinted for one in bubbles):
        spoken = [one for one in spoken if one.has_avatar or not one.is_tinted]
    groups = (lined_up(model) for model in spoken if model.is_whole)
    return max(groups, key=lambda group: sum(min(_length([one]), 8) + 8 * one.has_avatar for one in group), default=[])


def _is_chat(
    theirs: Sequence[Bubble], ours: Sequence[Bubble], others: Sequence[Line], clocks: Sequence[Line], page: Page
) -> bool:
    """Whether the page is a chat: its text is in bubbles, and it has no bylines away from them."""
    # On a page of reviews, the seller's replies are in boxes too.
    bubbles = [one for one in theirs if kind_of(one.lines[0].text) is not Kind.REPLY or one.has_avatar] + [*ours]
    if not bubbles:
        return False
    model = max((line for one in bubbles for line in one.lines), key=lambda line: min(chinese_length(line.text), 4))
    loose = [line for line in others if not any(_is_caption(line, one) for one in bubbles)]
    avatars = sum(one.has_avatar for one in bubbles)
    is_two_sided = bool(theirs and ours)
    if clocks or avatars > 1 or (is_two_sided and len(bubbles) > 3):
        # Above and below the messages are the title, the item on sale and the keyboard.
        top = min([*(one.box.top for one in bubbles), *(clock.top for clock in clocks)])
        loose = [line for line in loose if top < line.top < max(one.box.bottom for one in bubbles)]
    elif page.is_photo:
        # A label on a crate is also text on a patch, so over a wallpaper it takes more to make a chat.
        if len(bubbles) < 3:
            return False
    elif len(bubbles) < 2 and not avatars and _length(bubbles) < 6:
        return False
    if avatars < 2 and any(kind_of(line.text) in (Kind.DATE, Kind.STARS) for line in loose):
        return False
    prose = (line for line in loose if em(line) > 0.84 * em(model) and contrast(line) > 0.7 * contrast(model))
    return sum(chinese_length(line.text) for line in prose if not is_boxed(line) and not is_faint(line)) < _length(
        bubbles
    )


def _is_caption(line: Line, bubble: Bubble) -> bool:
    """Whether it is small print right above or below the bubble: the sender, the time or 已读."""
    gap = max(bubble.box.top - line.bottom, line.top - bubble.box.bottom)
    aligned = min(abs(line.left - bubble.box.left), abs(line.right - bubble.box.right)) < 1.5 * em(line)
    is_paler = contrast(line) < 0.8 * contrast(bubble.lines[0]) or has_date(line.text)
    return (
        gap < (1.2 if bubble.is_whole else 2) * em(bubble.lines[0]) and (aligned or _is_name(line, bubble)) and is_paler
    )


def _record(
    bubbles: Sequence[Bubble], others: Sequence[Line], clocks: Sequence[Line], zone: ZoneInfo, today: date
) -> list[RecordLine]:
    sizes = [em(line) for bubble in bubbles for line in bubble.words if chinese_length(line.text) > 1]
    size = median(sizes) if sizes else 0
    widest = max((bubble.box.right - bubble.box.left for bubble in bubbles), default=0)
    record: list[RecordLine] = []
    names: list[str] = []
    speaker, moment = "", None
    for above, bubble in zip([None, *bubbles], bubbles, strict=False):
        heading = [line for line in others if _is_name(line, bubble) and not is_voice(line.text)]
        if name := letters(without_date(heading[0].text)) if heading else "":
            speaker = next(iter(get_close_matches(name, names, cutoff=0.78)), name)  # OCR may read it two ways
            names.append(speaker)
        since = above.box.top if above else 0
        times = [line for line in (*clocks, *heading) if since < line.top < bubble.box.top]
        if shown := max(
            (line for line in times if is_clock(line.text) or has_date(line.text)), key=middle, default=None
        ):
            moment = date_in(shown.text, zone, today)
        if (text := _text(bubble, size, widest)) and not _is_quotation(bubble, above, size):
            # What a buyer says on another day is another review.
            at, day = (moment, moment.toordinal()) if moment else (None, 0)
            record.append(RecordLine(speaker, text, at, conversation=day))
    # The top of the screen hides the name and the time of the first bubbles.
    only_name = names[0] if len(set(names)) == 1 else ""
    first_day = next((line.conversation for line in record if line.conversation), 0)
    return [
        replace(one, speaker=one.speaker or only_name, conversation=one.conversation or first_day) for one in record
    ]


def _text(bubble: Bubble, size: float, widest: int) -> str:
    # OCR breaks a row at emoji, and misreads one that an edge has cut.
    rows = [replace(row.lines[0], text=row.text, right=row.lines[-1].right) for row in rows_of(bubble.words)]
    rows = [row for row in rows if not is_voice(row.text) and (chinese_length(row.text) < 2 or em(row) > 0.72 * size)]
    if not bubble.is_whole:
        rows = [row for row in rows if row.top > bubble.box.top or em(row) > 0.9 * size]
    wraps = bool(rows) and bubble.box.right - bubble.box.left > max(10 * em(rows[0]), widest - 4 * size)
    return unwrap(rows, bubble.box.right - size * (1 if wraps else -4))


def _is_quotation(bubble: Bubble, above: Bubble | None, size: float) -> bool:
    """Whether it repeats someone's message: "name：words", hung under a bubble in another colour or size."""
    if above is None or bubble.has_avatar or bubble.is_transcript or bubble.box.top - above.box.bottom > size:
        return False
    set_apart = difference(bubble.paper, above.paper) > 5 or em(bubble.lines[0]) < 0.9 * size
    return set_apart and _QUOTATION.match(bubble.lines[0].text) is not None


def _is_name(line: Line, bubble: Bubble) -> bool:
    """Whether it is on the row right above a bubble on the left, where the sender's name and the time go."""
    indent, gap = (line.left - bubble.box.left) / em(line), bubble.box.top - line.bottom
    return -2 < gap < (1.1 if bubble.is_whole else 2) * em(bubble.lines[0]) and -1 < indent < (
        12 if has_date(line.text) else 1.2
    )


def _length(bubbles: Sequence[Bubble]) -> int:
    return sum(chinese_length(line.text) for bubble in bubbles for line in bubble.lines)

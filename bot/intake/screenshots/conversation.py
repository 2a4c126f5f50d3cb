"""A screenshot of a chat, read as the record of who said what. The merchant took it, so theirs is the right side."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from zoneinfo import ZoneInfo

from bot.domain.messages import RecordLine
from bot.intake.reading import Reading
from bot.intake.records import read_record
from bot.intake.screenshots.kinds import Kind, date_in, is_clock, kind_of
from bot.intake.screenshots.looks import (
    em,
    han,
    is_boxed,
    is_coloured,
    is_same_paper,
    is_same_size,
    letters,
    middle,
    rows_of,
    unwrap,
)
from models.page import Line, Page

_VOICE = re.compile(r"\W*\d\d?\W*")


@dataclass(frozen=True, slots=True)
class _Bubble:
    lines: tuple[Line, ...]
    left: int
    right: int

    @property
    def top(self) -> int:
        return self.lines[0].top

    def holds(self, line: Line) -> bool:
        return self.top < middle(line) < self.lines[-1].bottom and self.left <= line.left < self.right

    @property
    def text(self) -> str:
        wraps = self.right - self.left > 10 * em(self.lines[0])
        return unwrap(self.lines, self.right - em(self.lines[0]) * (1 if wraps else -4))


def read_conversation(page: Page, zone: ZoneInfo, today: date) -> Reading | None:
    """None where the page is not a chat."""
    bubbles = _bubbles(page)
    if not bubbles:
        return None
    spoken = {line for bubble in bubbles for line in bubble.lines}
    model = max(spoken, key=lambda line: (han(line.text), line.top))
    others = [line for line in page.lines if not any(bubble.holds(line) for bubble in bubbles)]
    prose = (line for line in others if _is_running_text(line, model, page))
    if sum(han(line.text) for line in prose) >= sum(han(line.text) for line in spoken):
        return None
    # Some phones show the time of day in the middle of the status bar.
    below_status = (line for line in others if line.top > 3 * em(line) or page.height < page.width)
    clocks = [line for line in below_status if _is_centred(line, page) and is_clock(line.text)]
    # A label on a crate is also text on a patch. Over a wallpaper, it takes more to make a chat.
    if not clocks and (len(bubbles) < 3 if page.is_photo else len(bubbles) < 2 and han(bubbles[0].text) < 6):
        return None

    record = []
    speaker = ""
    for bubble in _incoming(bubbles, page):
        # Smaller print is a quotation or a link's summary, and a bare number is the length of a voice message.
        if is_same_size(bubble.lines[0], model) and not _VOICE.fullmatch(bubble.text):
            shown = max((clock for clock in clocks if clock.top < bubble.top), key=middle, default=None)
            moment = date_in(shown.text, zone, today) if shown else None
            speaker = _name_above(bubble, others) or speaker
            # What a buyer says on another day is another review.
            at, day = (moment.at, moment.at.toordinal()) if moment else (None, 0)
            record.append(RecordLine(speaker, bubble.text, at, conversation=day))
    return read_record(record, zone, merchant="")


def _bubbles(page: Page) -> list[_Bubble]:
    bubbles: list[_Bubble] = []
    for row in rows_of(page.lines):
        first = next((line for line in row.lines if _is_in_bubble(line, page)), None)
        if first is None:
            continue
        # OCR breaks a row at emoji. Tags and buttons also come several to a row, but each in a box of its own.
        parts = [line for line in row.lines if line.left >= first.left and is_same_paper(line.paper, first.paper)]
        if len(parts) > 1 and all(map(is_boxed, parts)) and kind_of(parts[1].text) is Kind.BUTTON:
            continue
        line = replace(first, text=" ".join(part.text for part in parts), right=parts[-1].right)
        bubble = _Bubble((line,), line.paper_left or 0, parts[-1].paper_right or 0)
        last = bubbles[-1].lines[-1] if bubbles else None
        if last and line.top - last.bottom < 1.2 * em(last) and is_same_paper(line.paper, last.paper):
            above = bubbles.pop()
            bubble = _Bubble((*above.lines, line), above.left, max(above.right, bubble.right))
        bubbles.append(bubble)
    return bubbles


def _is_in_bubble(line: Line, page: Page) -> bool:
    """On a padded patch that leaves room for an avatar on both sides, and starts or ends beside one."""
    if line.paper_left is None or line.paper_right is None or not letters(line.text):
        return False
    nearer_edge = min(line.paper_left, page.width - line.paper_right)
    return 2 * em(line) < nearer_edge < 7 * em(line) and 0.3 < (line.left - line.paper_left) / em(line) < 1.4


def _incoming(bubbles: list[_Bubble], page: Page) -> list[_Bubble]:
    """A bubble of full width has no side, so its colour decides: the merchant's are tinted, the others all alike."""
    plain = [
        bubble
        for bubble in bubbles
        if not is_coloured(bubble.lines[0].paper) and bubble.left < page.width - bubble.right + em(bubble.lines[0])
    ]
    votes: Counter[int] = Counter()
    for bubble in plain:
        clearly_left = page.width - bubble.right > bubble.left + em(bubble.lines[0])
        votes[bubble.lines[0].paper] += min(han(bubble.text), 8) if clearly_left else 1
    paper = max(votes, key=lambda one: sum(votes[other] for other in votes if is_same_paper(one, other)), default=0)
    return [bubble for bubble in plain if is_same_paper(bubble.lines[0].paper, paper)]


def _is_running_text(line: Line, model: Line, page: Page) -> bool:
    """Outside its bubbles a chat has only small print and a title."""
    on_the_left = line.left < page.width / 4
    return on_the_left and em(line) > 0.84 * em(model) and not is_boxed(line) and kind_of(line.text) is Kind.PROSE


def _is_centred(line: Line, page: Page) -> bool:
    return abs(line.left + line.right - page.width) < 2 * em(line)


def _name_above(bubble: _Bubble, lines: list[Line]) -> str | None:
    first = bubble.lines[0]
    names = (
        line
        for line in lines
        if 0 < first.top - line.bottom < 1.6 * em(first) and abs(line.left - bubble.left) < em(first)
    )
    return next((letters(name.text) for name in names), None)

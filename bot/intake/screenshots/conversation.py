"""A screenshot of a chat, read as the record of who said what. The merchant took it, so theirs is the right side."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from bot.intake.reading import RecordLine
from bot.intake.screenshots.kinds import Kind, date_in, kind_of
from bot.intake.screenshots.looks import (
    em,
    han,
    is_boxed,
    is_coloured,
    is_same_paper,
    is_same_size,
    letters,
    rows_of,
    unwrap,
)
from models.page import Line, Page

MERCHANT = "\0merchant"  # no name on a screen can be the same


@dataclass(frozen=True, slots=True)
class _Bubble:
    lines: tuple[Line, ...]
    left: int
    right: int

    @property
    def text(self) -> str:
        wraps = self.right - self.left > 10 * em(self.lines[0])
        return unwrap(self.lines, self.right - em(self.lines[0]) * (1 if wraps else -4))


def read_conversation(page: Page, zone: ZoneInfo, today: date) -> list[RecordLine] | None:
    """None where the page is not a chat."""
    bubbles = _bubbles(page)
    if not bubbles:
        return None
    spoken = {line for bubble in bubbles for line in bubble.lines}
    model = max(spoken, key=lambda line: (han(line.text), line.top))
    others = [line for line in page.lines if line not in spoken]
    prose = (line for line in others if _is_running_text(line, model, page))
    if sum(han(line.text) for line in prose) >= sum(han(line.text) for line in spoken):
        return None

    incoming = _incoming(bubbles, page)
    clocks = [line for line in others if _is_centred(line, page) and kind_of(line.text) is Kind.DATE]
    record = []
    speaker = ""
    for bubble in bubbles:
        if not is_same_size(bubble.lines[0], model):
            continue
        shown = [clock for clock in clocks if clock.top < bubble.lines[0].top]
        sent_at = _time_of(max(shown, key=lambda clock: clock.top), zone, today) if shown else None
        if bubble in incoming:
            speaker = _name_above(bubble, others) or speaker
            record.append(RecordLine(speaker, bubble.text, sent_at))
        elif page.width - bubble.right < 7 * em(model):
            record.append(RecordLine(MERCHANT, bubble.text, sent_at))
    return record


def _bubbles(page: Page) -> list[_Bubble]:
    bubbles: list[_Bubble] = []
    for row in rows_of(page.lines):
        inside = [line for line in row.lines if _is_in_bubble(line, page)]
        # Tags and buttons come several to a row, each on a paper of its own.
        if not inside or any(line.left > (inside[0].paper_right or 0) for line in inside):
            continue
        first = inside[0]
        line = Line(" ".join(part.text for part in inside), first.left, first.top, inside[-1].right, first.bottom,
                    first.ink, first.paper, first.paper_left, inside[-1].paper_right)
        if bubbles and line.top - bubbles[-1].lines[-1].bottom < 1.2 * em(bubbles[-1].lines[-1]):
            above = bubbles[-1]
            if is_same_paper(line.paper, above.lines[0].paper):
                bubbles[-1] = _Bubble((*above.lines, line), above.left, max(above.right, line.paper_right or 0))
                continue
        bubbles.append(_Bubble((line,), line.paper_left or 0, line.paper_right or 0))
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
        line for line in lines if 0 < first.top - line.bottom < 1.6 * em(first) and abs(line.left - bubble.left) < em(first)
    )
    return next((letters(name.text) for name in names), None)


def _time_of(clock: Line, zone: ZoneInfo, today: date) -> datetime | None:
    return date_in(clock.text, zone, today)

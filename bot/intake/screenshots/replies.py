"""Finds the seller's replies on a page of reviews."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.intake.screenshots.kinds import Kind, after_label, has_date, is_seller, kind_of
from bot.intake.screenshots.measures import (
    Row,
    contrast,
    em,
    is_coloured,
    is_punctuated,
    is_same_paper,
    rows_of,
    unwrap,
)
from models.page import Line


@dataclass(frozen=True, slots=True)
class Reply:
    lines: tuple[Line, ...]  # with its label
    text: str


def find_replies(rows: Sequence[Row], names: set[Line]) -> list[Reply]:
    """Each reply runs from its label, or from the seller's name, to the next gap."""
    replies: list[Reply] = []
    for place, row in enumerate(rows):
        if replies and row.top < replies[-1].lines[-1].bottom:
            continue
        label = next((line for line in row.lines if kind_of(line.text) is Kind.REPLY), None)
        if label:
            replies.append(_reply(label, row, rows[place + 1 :]))
        elif row.first in names and is_seller(row.text):
            body = _paragraph_under(row.first, rows[place + 1 :], gap=2)
            replies.append(Reply((*row.lines, *body), _joined(body)))
    return replies


def _reply(label: Line, row: Row, below: Sequence[Row]) -> Reply:
    opening = _run_from(label, row)
    dates = [line for line in row.lines if line.left > label.left and has_date(line.text)]
    words = [line for line in opening if line is label or line not in dates]
    if after_label("".join(line.text for line in words)):
        body = _paragraph_under(label, below, gap=1)
        return Reply((*dates, *opening, *body), after_label(_joined([*words, *body])))
    body = _paragraph_under(label, below, gap=2)
    return Reply((*dates, *opening, *body), _joined(body))


def _paragraph_under(head: Line, rows: Sequence[Row], gap: float) -> list[Line]:
    """The lines that go on below `head`, the first of them within `gap` ems."""
    lines: list[Line] = []
    bottom, size = head.bottom, em(head)
    for row in rows:
        if row.top - bottom >= gap * size:
            break
        if start := next((line for line in row.lines if -7 * size < line.left - head.left < 3 * size), None):
            if kind_of(start.text) in (Kind.NAME, Kind.DATE, Kind.FOLLOW_UP):
                break
            if gap == 1 and not _continues(lines[0] if lines else head, start):
                break
            lines += _run_from(start, row)
            bottom, size, gap = start.bottom, max(size, em(start)), 1
    return lines


def _continues(first: Line, line: Line) -> bool:
    as_dark = is_coloured(first.ink) or contrast(line) > 0.75 * contrast(first) or is_punctuated(line.text)
    return as_dark and is_same_paper(line.paper, first.paper)


def _run_from(start: Line, row: Row) -> list[Line]:
    """The line and those that follow it closely in its row; one further off is in another column."""
    run = [start]
    for line in row.lines:
        if line.left > run[-1].left and line.left - run[-1].right < 3 * em(start):
            run.append(line)
    return run


def _joined(lines: Sequence[Line]) -> str:
    rows = [Line(row.text, row.lines[0].left, row.top, row.lines[-1].right, row.bottom) for row in rows_of(lines)]
    return unwrap(rows, max((row.right for row in rows), default=0))

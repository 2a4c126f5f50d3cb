"""Joins shots that overlap into the one long page that they were taken of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import permutations
from statistics import median

from bot.intake.screenshots.kinds import Kind, kind_of
from bot.intake.screenshots.looks import (
    BOTTOM_BARS,
    TOP_BARS,
    Row,
    em,
    han,
    is_boxed,
    letters,
    middle,
    rows_of,
    tint,
)
from models.page import Line, Page

_RECURRING = (Kind.BUTTON, Kind.DETAIL, Kind.FOLLOW_UP, Kind.DEFAULT)


def stitch(pages: Sequence[Page]) -> list[Page]:
    """The shots may come in any order. Those that overlap no other stay as they are."""
    strips: list[Page] = []
    for page in pages:
        place = len(strips)
        # A shot can bridge two strips, so whatever it joins is tried against the rest.
        for index in reversed(range(len(strips))):
            if joined := next(filter(None, (_join(*pair) for pair in permutations((strips[index], page)))), None):
                page, place = joined, index
                del strips[index]
        strips.insert(place, page)
    return strips


def _join(upper: Page, lower: Page) -> Page | None:
    if upper.width != lower.width:
        return None
    if upper == lower:
        return upper
    shifts: Counter[int] = Counter()
    for one, other in _twins(upper, lower):
        if one.top - other.top > em(one) / 2:
            shifts[one.top - other.top] += 1 if kind_of(one.text) in _RECURRING else 10
    for shift, _ in shifts.most_common(8):
        moved = [_moved(line, shift) for line in lower.lines]
        start, end = _between_bars(upper, lower, shift)
        seam = _seam(_rows_within(upper.lines, start, end), _rows_within(moved, start, end), start, end)
        if seam is None:
            continue
        if shift + lower.height <= upper.height:
            return upper
        lines = [line for line in upper.lines if middle(line) < seam] + [line for line in moved if middle(line) >= seam]
        return Page(upper.width, shift + lower.height, tuple(lines))
    return None


def _twins(upper: Page, lower: Page) -> list[tuple[Line, Line]]:
    by_text: dict[str, list[Line]] = {}
    for line in lower.lines:
        by_text.setdefault(letters(line.text), []).append(line)
    pairs = ((one, other) for one in upper.lines for other in by_text.get(letters(one.text), ()))
    return [(one, other) for one, other in pairs if abs(one.left - other.left) < em(one) / 2]


def _between_bars(upper: Page, lower: Page, shift: int) -> tuple[float, float]:
    """The stretch of `upper` that both shots show. A bar is known by text that did not move with the rest."""
    # Text alone does not show where a bar ends, and some bars have none.
    start, end = shift + 0.1 * upper.width, min(upper.height, shift + lower.height) - 0.1 * upper.width
    for one, other in _twins(upper, lower):
        if abs(one.top - other.top) <= 2 and one.bottom < TOP_BARS * upper.width:
            start = max(start, shift + other.bottom)
        rise = upper.height - one.top
        if abs(rise - (lower.height - other.top)) <= 2 and rise < BOTTOM_BARS * upper.width:
            end = min(end, one.top, shift + other.top)
    return start, end


def _rows_within(lines: Sequence[Line], start: float, end: float) -> list[Row]:
    """Of the page's own text: what is in photos and icons is read differently every time."""
    inside = (line for line in lines if start < middle(line) < end and (han(line.text) > 1 or len(line.text) > 3))
    # A box in a pure white or grey is a short bubble.
    return rows_of(line for line in inside if not is_boxed(line) or han(line.text) >= 8 or tint(line.paper) <= 3)


def _seam(ours: list[Row], theirs: list[Row], start: float, end: float) -> float | None:
    """Where to pass from one shot to the other, if they show the same thing here."""
    pairs = [(one, other) for one in ours for other in theirs if _same_row(one, other)]
    if not pairs:
        return None
    agreed = {row for pair in pairs for row in pair}
    size = median(em(one.lines[0]) for one, _ in pairs)
    # Near a bar a row may be cut or hidden. Anywhere else, a difference is another buyer's name or date.
    first, last = min(start + 3 * size, pairs[0][0].top), max(end - 4 * size, pairs[-1][0].bottom)
    disputed = [row for row in ours + theirs if row not in agreed and first < row.top and row.bottom < last]
    if sum(_evidence(one) for one, _ in pairs) < 4 or len(disputed) > len(pairs) // 4:
        return None
    return pairs[len(pairs) // 2][0].top


def _same_row(one: Row, other: Row) -> bool:
    level = max(abs(one.top - other.top), abs(one.bottom - other.bottom)) <= (one.bottom - one.top) / 3
    return level and SequenceMatcher(None, letters(one.text), letters(other.text)).ratio() >= 0.8


def _evidence(row: Row) -> int:
    """A sentence is too long to recur by chance. A name, a date or 好吃 may, and buttons always do."""
    if any(han(line.text) >= 8 and kind_of(line.text) is Kind.PROSE for line in row.lines):
        return 4
    return 1 if all(kind_of(line.text) in _RECURRING for line in row.lines) else 2


def _moved(line: Line, shift: int) -> Line:
    return replace(line, top=line.top + shift, bottom=line.bottom + shift)

"""Joins shots that overlap into the one long page that they were taken of."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import permutations
from statistics import median
from typing import TypeVar

from bot.intake.screenshots.kinds import Kind, kind_of
from bot.intake.screenshots.measures import Row, chinese_length, em, is_boxed, letters, middle, rows_of, tint
from models.page import Figure, Line, Page

# How far the bars that stay in place can reach from the top and from the bottom, in screen widths.
_TOP_BARS, _BOTTOM_BARS = 0.6, 0.35
_STATUS_BAR = 0.1
# How strongly a row that two shots share shows that they overlap.
_SENTENCE, _SHORT_TEXT, _BUTTON = 4, 2, 1

_Placed = TypeVar("_Placed", Line, Figure)


def stitch(pages: Sequence[Page]) -> list[Page]:
    """Joins the shots, which may come in any order. Those that overlap no other stay as they are."""
    # One short text can recur by chance, so it joins only the shots that nothing surer has joined.
    return _stitched(_stitched(pages, _SENTENCE), _SHORT_TEXT)


def _stitched(pages: Sequence[Page], least_evidence: int) -> list[Page]:
    strips: list[Page] = []
    for page in pages:
        place = len(strips)
        # A shot can bridge two strips, so whatever it joins is tried against the rest.
        for index in reversed(range(len(strips))):
            joins = (_join(upper, lower, least_evidence) for upper, lower in permutations((strips[index], page)))
            if joined := next(filter(None, joins), None):
                page, place = joined, index
                del strips[index]
        strips.insert(place, page)
    return strips


def _join(upper: Page, lower: Page, least_evidence: int) -> Page | None:
    if upper.width != lower.width:
        return None
    if upper == lower:
        return upper
    if least_evidence < _SENTENCE and not _have_one_title(upper, lower):
        return None  # chats with two buyers share a 好的 too
    recurring = _recurring(upper) | _recurring(lower)
    shifts: Counter[int] = Counter()
    for one, other in _same_lines(upper, lower):
        if one.top - other.top > em(one) / 2:
            shifts[one.top - other.top] += 1 if one.text in recurring else 10
    for shift, _ in shifts.most_common(8):
        moved = [_moved(line, shift) for line in lower.lines]
        start, end = _between_bars(upper, lower, shift, recurring)
        ours, theirs = _rows_within(upper.lines, start, end), _rows_within(moved, start, end)
        seam = _seam(ours, theirs, start, end, recurring, least_evidence)
        if seam is None:
            continue
        if shift + lower.height <= upper.height:
            return upper
        lines, figures = (
            _spliced(upper.lines, lower.lines, shift, seam),
            _spliced(upper.figures, lower.figures, shift, seam),
        )
        return Page(upper.width, shift + lower.height, lines, figures=figures)
    return None


def _have_one_title(upper: Page, lower: Page) -> bool:
    """Whether the first row below the phone's status bar is the same in both."""
    rows = [_rows_within(page.lines, _STATUS_BAR * page.width, _TOP_BARS * page.width) for page in (upper, lower)]
    return all(rows) and _same_row(rows[0][0], rows[1][0])


def _recurring(page: Page) -> set[str]:
    """The texts that come with many reviews, such as buttons, and so say little about where a shot was taken."""
    counts = Counter(line.text for line in page.lines)
    return {text for text in counts if counts[text] > 1 or kind_of(text) not in (Kind.NAME, Kind.DATE, Kind.PROSE)}


def _same_lines(upper: Page, lower: Page) -> list[tuple[Line, Line]]:
    by_text: dict[str, list[Line]] = {}
    for line in lower.lines:
        by_text.setdefault(letters(line.text), []).append(line)
    pairs = ((one, other) for one in upper.lines for other in by_text.get(letters(one.text), ()))
    return [(one, other) for one, other in pairs if abs(one.left - other.left) < em(one) / 2]


def _between_bars(upper: Page, lower: Page, shift: int, recurring: set[str]) -> tuple[float, float]:
    """The stretch of `upper` that both shots show. A bar is known by text that did not move with the rest."""
    # Text alone does not show where a bar ends, and some bars have none.
    start, end = shift + _STATUS_BAR * upper.width, min(upper.height, shift + lower.height) - 0.1 * upper.width
    for one, other in _same_lines(upper, lower):
        if one.text in recurring:  # it may stand at the same place in both by chance
            continue
        if abs(one.top - other.top) <= 2 and one.bottom < _TOP_BARS * upper.width:
            start = max(start, shift + other.bottom)
        rise = upper.height - one.top
        if abs(rise - (lower.height - other.top)) <= 2 and rise < _BOTTOM_BARS * upper.width:
            end = min(end, one.top, shift + other.top)
    return start, end


def _rows_within(lines: Sequence[Line], start: float, end: float) -> list[Row]:
    """The rows of the page's own text. What is in photos and icons is read differently every time."""
    inside = (
        line for line in lines if start < middle(line) < end and (chinese_length(line.text) > 1 or len(line.text) > 3)
    )
    # A box in a pure white or grey is a short bubble.
    return rows_of(
        line for line in inside if not is_boxed(line) or chinese_length(line.text) >= 8 or tint(line.paper) <= 3
    )


def _seam(
    ours: list[Row], theirs: list[Row], start: float, end: float, recurring: set[str], least_evidence: int
) -> float | None:
    """Where to pass from one shot to the other, if they show the same thing here."""
    pairs = [(one, other) for one in ours for other in theirs if _same_row(one, other)]
    if not pairs:
        return None
    agreed = {row for pair in pairs for row in pair}
    size = median(em(one.lines[0]) for one, _ in pairs)
    # Near a bar a row may be cut or hidden. Anywhere else, a difference is another buyer's name or date.
    first, last = min(start + 3 * size, pairs[0][0].top), max(end - 4 * size, pairs[-1][0].bottom)
    disputed = [row for row in ours + theirs if row not in agreed and first < row.top and row.bottom < last]
    evidence = sum(_evidence(one, recurring) for one, _ in pairs)
    if evidence < least_evidence or len(disputed) > len(pairs) // 4:
        return None
    if evidence < _SENTENCE and not (agreed.issuperset(ours) or agreed.issuperset(theirs)):
        return None
    return pairs[len(pairs) // 2][0].top


def _same_row(one: Row, other: Row) -> bool:
    level = max(abs(one.top - other.top), abs(one.bottom - other.bottom)) <= (one.bottom - one.top) / 3
    # Two buyers' dates may differ in one digit alone.
    dates = [
        [re.sub(r"\D", "", line.text) for line in row.lines if kind_of(line.text) is Kind.DATE] for row in (one, other)
    ]
    if all(dates) and dates[0] != dates[1]:
        return False
    return level and SequenceMatcher(None, letters(one.text), letters(other.text)).ratio() >= 0.8


def _evidence(row: Row, recurring: set[str]) -> int:
    """How much a shared row counts. A sentence is too long to recur by chance; a name, a date or 好吃 may."""
    if any(chinese_length(line.text) >= 8 and kind_of(line.text) is Kind.PROSE for line in row.lines):
        return _SENTENCE
    return _BUTTON if all(line.text in recurring for line in row.lines) else _SHORT_TEXT


def _spliced(upper: Sequence[_Placed], lower: Sequence[_Placed], shift: int, seam: float) -> tuple[_Placed, ...]:
    above = [one for one in upper if middle(one) < seam]
    return tuple(above + [_moved(one, shift) for one in lower if middle(one) + shift >= seam])


def _moved(placed: _Placed, shift: int) -> _Placed:
    if isinstance(placed, Line):
        top, bottom = (None if edge is None else edge + shift for edge in (placed.paper_top, placed.paper_bottom))
        placed = replace(placed, paper_top=top, paper_bottom=bottom)
    return replace(placed, top=placed.top + shift, bottom=placed.bottom + shift)

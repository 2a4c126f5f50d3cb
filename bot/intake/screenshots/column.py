"""Finds the column that holds a page's reviews. Every app sets them in one size and colour, at one margin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import pairwise
from statistics import median_low

from bot.intake.screenshots.bylines import Layout
from bot.intake.screenshots.kinds import Kind, could_be_name, is_price, kind_of
from bot.intake.screenshots.measures import (
    Row,
    chinese_length,
    contrast,
    difference,
    em,
    is_boxed,
    is_coloured,
    is_faint,
    is_punctuated,
    is_same_paper,
    is_same_size,
    letters,
    middle,
)
from models.page import Figure, Line

_WRITTEN_BY_BUYERS = (Kind.PROSE, Kind.FOLLOW_UP, Kind.DEFAULT)
_ICON_WIDTH = 2.2  # in ems; a thumb or an emoji may come before a review's first word
_REACH = 7  # in ems; how far from its byline a review can start


@dataclass(frozen=True, slots=True)
class Column:
    model: Line  # a typical line of a review
    margin: float  # where its rows wrap

    def text_in(self, lines: Sequence[Line]) -> Line | None:
        """The part of a row that is set as a review is. OCR breaks a row at emoji and wide spaces."""
        found: Line | None = None
        for line in lines:
            if not (letters(line.text) and has_same_style(line, self.model)):
                continue
            if found is None and self._starts_row(line):
                found = line
            elif found and line.left - found.right < 4 * em(self.model) and line.right <= self.margin + em(line):
                found = replace(found, text=f"{found.text} {line.text}", right=line.right)
        return found

    def _starts_row(self, line: Line) -> bool:
        indent = (line.left - self.model.left) / em(self.model)
        # A sentence may come after several emoji, which OCR does not see, or after a follow-up's label.
        return -0.7 < indent < (8 if is_punctuated(line.text) else _ICON_WIDTH) and not _is_tag(line)


def find_column(layout: Layout) -> Column | None:
    """The style of text that stands at the most bylines; on a page with none, that of the most prose."""
    weights = {line: weight for row in layout.rows for line in row.lines if (weight := _weight(line, row, layout))}
    bylines: list[Line | Figure] = [*layout.marks, *layout.avatars]
    by_byline = [_candidates(byline, weights, layout) for byline in bylines]
    if not bylines:
        by_byline = [{line: weight} for line, weight in weights.items()]
    best = {max(scores, key=scores.__getitem__): max(scores.values()) for scores in by_byline if scores}
    if not best:
        return None

    def total_score(column: set[Line]) -> float:
        return sum(max((scores[line] for line in scores if line in column), default=0) for scores in by_byline)

    heads = nlargest(20, best, key=lambda line: (best[line], line.top))
    column = max(({line for line in weights if _is_in_column(line, head)} for head in heads), key=total_score)
    chosen = {line for scores in by_byline for line in scores if line in column}
    model = sorted(chosen, key=lambda line: (contrast(line), line.top))[len(chosen) // 2]
    size, left = median_low(em(line) for line in chosen), min(line.left for line in chosen)
    model = replace(model, left=left, bottom=model.top + size)
    widest = max(line.right for line in column if line.top >= min(one.top for one in chosen))
    # Where no row is long, none has wrapped.
    wraps = widest > 0.8 * layout.width or widest - left > 17 * size
    return Column(model, widest if wraps else layout.width)


def has_same_style(line: Line, model: Line) -> bool:
    as_dark = contrast(line) > 0.78 * contrast(model) and not is_coloured(line.ink)
    return as_dark and is_same_paper(line.paper, model.paper) and is_same_size(line, model)


def _weight(line: Line, row: Row, layout: Layout) -> float:
    """How much a line looks like a review: long, dark, punctuated and with its row to itself. Zero if it is none."""
    if line in layout.names or line in layout.marks or kind_of(line.text) not in _WRITTEN_BY_BUYERS:
        return 0
    if is_coloured(line.paper) or is_coloured(line.ink) or is_faint(line) or _is_tag(line):
        return 0
    if _is_app_text(line, row, layout):
        return 0
    manner = 3 if is_punctuated(line.text) else 0.2 if len(row.lines) > 1 and could_be_name(line.text) else 1
    return min(chinese_length(line.text), 12) * manner * (contrast(line) / 255) ** 3


def _is_app_text(line: Line, row: Row, layout: Layout) -> bool:
    """Whether it stands as the app's own words do: centred, one of a row of tabs, or beside a price."""
    is_centred = abs(line.left + line.right - layout.width) < 2 * em(line) and line.left > layout.width / 5
    tabs = [
        one for one in row.lines if chinese_length(one.text) and could_be_name(one.text) and has_same_style(one, line)
    ]
    is_plain_row = layout.marks.isdisjoint(row.lines)
    is_priced = any(is_price(one.text) for one in row.lines)
    is_tab = len(tabs) > 2 and all(other.left - one.right > 1.5 * em(line) for one, other in pairwise(tabs))
    return (is_centred and len(row.lines) == 1) or (is_plain_row and (is_tab or is_priced))


def _candidates(byline: Line | Figure, weights: dict[Line, float], layout: Layout) -> dict[Line, float]:
    """The lines that could be this byline's review. Nearer ones count for more, and so do those below it."""
    scores = {}
    for line, weight in weights.items():
        if abs(line.top - byline.top) > 40 * layout.size or (isinstance(byline, Line) and _is_apart(line, byline)):
            continue
        is_above = middle(line) < byline.top
        away = layout.distance(line.bottom, byline.top) if is_above else layout.distance(byline.bottom, line.top)
        if away < _REACH and not (is_above and isinstance(byline, Figure)):
            scores[line] = weight * (0.2 if is_above else 1) / (1 + away) ** 1.5
    return scores


def _is_apart(line: Line, byline: Line) -> bool:
    """Whether it is on a bar of another colour, or in a pane that a rule parts from the byline's."""
    is_ruled_off = byline.paper_right is not None and 0 <= (line.paper_left or 0) - byline.paper_right <= 3
    return is_ruled_off or difference(line.paper, byline.paper) > 40


def _is_in_column(line: Line, model: Line) -> bool:
    return abs(line.left - model.left) < _ICON_WIDTH * em(model) and has_same_style(line, model)


def _is_tag(line: Line) -> bool:
    return is_boxed(line) and chinese_length(line.text) < 12 and line.paper_top is not None

"""Finds the column of a shop page that holds the reviews. Every app sets them in one size and colour, at one margin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from statistics import median_low

from bot.intake.screenshots.kinds import Kind, kind_of
from bot.intake.screenshots.looks import (
    Row,
    contrast,
    em,
    han,
    is_boxed,
    is_coloured,
    is_punctuated,
    is_same_paper,
    is_same_size,
    letters,
)
from models.page import Line

_WRITTEN_BY_BUYERS = (Kind.PROSE, Kind.FOLLOW_UP, Kind.DEFAULT)


@dataclass(frozen=True, slots=True)
class Column:
    model: Line  # a typical line of a review
    margin: float  # where its rows wrap

    def text_in(self, row: Row) -> Line | None:
        """The part of a row that is set as a review is. OCR breaks a row at emoji and wide spaces."""
        found: Line | None = None
        for line in row.lines:
            if not (letters(line.text) and _is_set_like(line, self.model)):
                continue
            if found is None and self._starts_row(line):
                found = line
            elif found and line.left - found.right < 4 * em(self.model) and line.right <= self.margin + em(line):
                found = replace(found, text=f"{found.text} {line.text}", right=line.right)
        return found

    def _starts_row(self, line: Line) -> bool:
        indent = (line.left - self.model.left) / em(self.model)
        # A sentence may come after emoji, which OCR does not see, or after a follow-up's label.
        return -0.7 < indent < (8 if is_punctuated(line.text) and not is_boxed(line) else 0.7)


def find_column(rows: Sequence[Row], page_width: int) -> Column | None:
    lines = [line for row in rows for line in row.lines if _could_be_review(line)]
    if not lines:
        return None
    weights = {line: _weight(line) for line in lines}
    families = ([line for line in lines if _is_kin(line, head)] for head in nlargest(40, lines, key=_weight))
    kin = max(families, key=lambda family: sum(weights[line] for line in family))
    model = sorted(kin, key=contrast)[len(kin) // 2]
    size = median_low(em(line) for line in kin)
    left, paper_left = median_low(line.left for line in kin), min(line.paper_left or 0 for line in kin)
    model = replace(model, left=left, bottom=model.top + size, paper_left=paper_left or None)
    widest = max(line.right for line in kin)
    # Where no row is long, none has wrapped.
    wraps = widest > 0.8 * page_width or widest - model.left > 17 * size
    return Column(model, widest if wraps else page_width)


def _could_be_review(line: Line) -> bool:
    tinted = is_coloured(line.paper) or is_coloured(line.ink)
    return han(line.text) > 0 and not tinted and kind_of(line.text) in _WRITTEN_BY_BUYERS


def _weight(line: Line) -> float:
    """Reviews are the long, dark, punctuated lines with open paper around them."""
    hemmed_in = line.paper_left is not None and line.left - line.paper_left < 2 * em(line) < line.paper_left
    manner = (4 if is_punctuated(line.text) else 1) * (0.2 if hemmed_in else 1) * (0.2 if is_boxed(line) else 1)
    return han(line.text) * manner * (contrast(line) / 255) ** 3


def _is_kin(line: Line, model: Line) -> bool:
    return abs(line.left - model.left) < 0.7 * em(model) and _is_set_like(line, model)


def _is_set_like(line: Line, model: Line) -> bool:
    as_dark = contrast(line) > 0.8 * contrast(model) and not is_coloured(line.ink)
    return as_dark and is_same_paper(line.paper, model.paper) and is_same_size(line, model)

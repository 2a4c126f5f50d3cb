"""Measures of lines and figures: size, colour and place.

Lengths are compared in ems, the height of a line of text, so any screen size will do.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from models.page import Figure, Line, Page

_CHINESE = re.compile(r"[一-鿿]")
_PUNCTUATION = re.compile(r"[，。！？；,!?;]")


@dataclass(frozen=True, slots=True)
class Row:
    """Lines side by side, from left to right."""

    lines: tuple[Line, ...]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def first(self) -> Line:
        """The first line that is not an avatar or an icon, which may be read as O."""
        return next((line for line in self.lines if len(line.text) > 1 or chinese_length(line.text)), self.lines[0])

    @property
    def top(self) -> int:
        return min(line.top for line in self.lines)

    @property
    def bottom(self) -> int:
        return max(line.bottom for line in self.lines)


def rows_of(lines: Iterable[Line]) -> list[Row]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=middle):
        if rows and middle(line) - middle(rows[-1][0]) < (em(line) + em(rows[-1][0])) * 0.3:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [Row(tuple(sorted(row, key=lambda line: line.left))) for row in rows]


def em(line: Line) -> int:
    return line.bottom - line.top


def page_em(page: Page) -> float:
    """The size of the page's usual text."""
    return median(
        [em(line) for line in page.lines if chinese_length(line.text) > 1] or [em(line) for line in page.lines] or [1]
    )


def middle(box: Line | Figure) -> float:
    return (box.top + box.bottom) / 2


def is_inside(line: Line, figure: Figure) -> bool:
    return figure.top < middle(line) < figure.bottom and figure.left < (line.left + line.right) / 2 < figure.right


def avatars_of(page: Page) -> list[Figure]:
    """The square figures that are larger than an icon and smaller than a photo."""
    size = page_em(page)
    squares = (one for one in page.figures if 0.8 < (one.right - one.left) / (one.bottom - one.top) < 1.25)
    return [one for one in squares if 1.6 * size < one.bottom - one.top < 5.5 * size]


def photos_of(page: Page) -> list[Figure]:
    """The figures that are larger than most avatars, but no wallpaper or banner."""
    size = page_em(page)
    return [one for one in page.figures if one.bottom - one.top > 4 * size and one.right - one.left < 0.9 * page.width]


def chinese_length(text: str) -> int:
    return len(_CHINESE.findall(text))


def letters(text: str) -> str:
    """The text without the spaces and punctuation on which two readings of one line differ."""
    return "".join(filter(str.isalnum, text))


def is_punctuated(text: str) -> bool:
    return _PUNCTUATION.search(text) is not None


def is_sentence(text: str) -> bool:
    return chinese_length(text) >= (6 if is_punctuated(text) else 12)


def difference(one: int, other: int) -> int:
    return max(abs(a - b) for a, b in zip(one.to_bytes(3), other.to_bytes(3), strict=True))


def tint(colour: int) -> int:
    return max(colour.to_bytes(3)) - min(colour.to_bytes(3))


def is_coloured(colour: int) -> bool:
    return tint(colour) > 30


def contrast(line: Line) -> int:
    return difference(line.ink, line.paper)


def is_faint(line: Line) -> bool:
    """Whether it is in the light grey of dates, hints and tags, in which no app sets a buyer's words."""
    return contrast(line) < 125


def is_same_paper(one: int, other: int) -> bool:
    return difference(one, other) <= 5


def is_boxed(line: Line) -> bool:
    """Whether its background ends close by on both sides, as a button's, a tag's or a label's in a photo does."""
    if line.paper_left is None or line.paper_right is None:
        return False
    return max(line.left - line.paper_left, line.paper_right - line.right) < 1.6 * em(line)


def is_same_size(line: Line, model: Line) -> bool:
    """Whether two lines are in one font size. A line that an edge has cut, which OCR would misread, is not."""
    if chinese_length(line.text) < 2:  # letters, digits and a lone 一 do not fill the height, so go by the width
        return em(line) <= 1.3 * em(model) and line.right - line.left >= 0.35 * em(model) * len(line.text)
    return 0.84 <= em(line) / em(model) <= 1.25  # brackets and descenders add a little


def unwrap(lines: Iterable[Line], margin: float) -> str:
    """Joins a paragraph's rows. After a row that stops short of the margin, the writer broke the line."""
    text, joint = "", ""
    for line in lines:
        between_words = re.fullmatch("[A-Za-z]{2}", text[-1:] + line.text[:1])
        text += (joint or (" " if between_words else "")) + line.text
        joint = "" if reaches(line, margin) else "\n"
    return text


def reaches(line: Line, margin: float) -> bool:
    # No row starts with punctuation, so a full one may end two characters early, and in a narrow comma.
    return line.right >= margin - 3 * em(line)

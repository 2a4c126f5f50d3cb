"""How lines of text look and lie. Lengths are compared in ems, a line's own height, so any screen size will do."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from models.page import Line

# How far the bars that stay in place can reach from the top and from the bottom, in screen widths.
TOP_BARS, BOTTOM_BARS = 0.6, 0.35

_HAN = re.compile(r"[一-鿿]")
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
        """Past an avatar or an icon, which may be read as O."""
        return next((line for line in self.lines if len(line.text) > 1 or han(line.text)), self.lines[0])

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


def middle(line: Line) -> float:
    return (line.top + line.bottom) / 2


def han(text: str) -> int:
    return len(_HAN.findall(text))


def letters(text: str) -> str:
    """Without the spaces and punctuation on which two readings of one line differ."""
    return "".join(filter(str.isalnum, text))


def is_punctuated(text: str) -> bool:
    return _PUNCTUATION.search(text) is not None


def difference(one: int, other: int) -> int:
    return max(abs(a - b) for a, b in zip(one.to_bytes(3), other.to_bytes(3), strict=True))


def tint(colour: int) -> int:
    return max(colour.to_bytes(3)) - min(colour.to_bytes(3))


def is_coloured(colour: int) -> bool:
    return tint(colour) > 30


def contrast(line: Line) -> int:
    return difference(line.ink, line.paper)


def is_same_paper(one: int, other: int) -> bool:
    return difference(one, other) <= 5


def is_boxed(line: Line) -> bool:
    """Its paper ends close by on both sides, as a button's, a tag's or a label's in a photo does."""
    if line.paper_left is None or line.paper_right is None:
        return False
    return max(line.left - line.paper_left, line.paper_right - line.right) < 1.6 * em(line)


def is_same_size(line: Line, model: Line) -> bool:
    """Fails for a line that an edge has cut, which OCR would misread."""
    if han(line.text) < 2:  # letters, digits and a lone 一 do not fill the height, so go by the width
        return em(line) <= 1.3 * em(model) and line.right - line.left >= 0.35 * em(model) * len(line.text)
    return 0.84 <= em(line) / em(model) <= 1.25  # brackets and descenders add a little


def unwrap(lines: Iterable[Line], margin: float) -> str:
    """A row that reaches the margin runs on into the next; after a shorter one the writer broke the line."""
    text, joint = "", ""
    for line in lines:
        between_words = re.fullmatch("[A-Za-z]{2}", text[-1:] + line.text[:1])
        text += (joint or (" " if between_words else "")) + line.text
        joint = "" if reaches(line, margin) else "\n"
    return text


def reaches(line: Line, margin: float) -> bool:
    # No row starts with punctuation, so a full one may end two characters early, and in a narrow comma.
    return line.right >= margin - 3 * em(line)

"""Finds the bylines on a page of reviews: the avatars, names, dates and stars that say who wrote, and when.

A review is the text that stands at a byline. Tabs, headings, scores and descriptions have none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.intake.screenshots.kinds import Kind, has_date, is_price, kind_of
from bot.intake.screenshots.looks import (
    Row,
    avatars_of,
    han,
    is_faint,
    is_inside,
    middle,
    page_em,
    photos_of,
    rows_of,
)
from bot.intake.screenshots.replies import Reply, find_replies
from models.page import Figure, Line, Page


@dataclass(frozen=True, slots=True)
class Layout:
    """A page, sorted into the things around its reviews."""

    width: int
    size: float  # the em of its usual text
    rows: list[Row]  # without the replies, the product cards and the text in photos
    marks: set[Line]  # the lines of bylines
    avatars: list[Figure]  # those of bylines
    names: set[Line]  # whatever stands where a name would, beside anything like an avatar
    replies: list[Reply]
    products: list[Line]  # the titles of product cards
    photos: list[Figure]

    def distance(self, top: float, bottom: float) -> float:
        """The ems between two heights, not counting photos."""
        length = max(0.0, bottom - top)
        for photo in self.photos:
            start, end = max(top, photo.top), min(bottom, photo.bottom)
            if start < end:
                length, top = length - (end - start), end
        return length / self.size


def find_layout(page: Page) -> Layout:
    size, photos = page_em(page), sorted(photos_of(page), key=lambda photo: photo.top)
    lines = [line for line in page.lines if not any(is_inside(line, photo) for photo in photos)]
    cards = {figure: card for figure in page.figures if (card := _product_card(figure, lines, size))}
    on_cards = {line for card in cards.values() for line in card}
    lines = [line for line in lines if line not in on_cards]

    squares = [figure for figure in avatars_of(page) if figure not in cards]
    names = {line for line in lines if any(_is_name_of(line, avatar, size) for avatar in squares)}
    replies = find_replies(rows_of(lines), names)
    in_replies = {line for reply in replies for line in reply.lines}
    rows = rows_of(line for line in lines if line not in in_replies)
    squares = [one for one in squares if not any(_is_name_of(reply.lines[0], one, size) for reply in replies)]

    marks = _marks(rows, page.width, size)
    avatars = [one for one in squares if _is_a_buyers(one, squares, lines, marks, size)]
    # A buyer's small photo may recur too, but less often than the avatars, and with no name beside it.
    usual = max(
        avatars, key=lambda one: (sum(_is_in_line(one, other, size) for other in avatars), -one.top), default=None
    )
    named = {one for one in avatars if any(_is_name_of(name, one, size) for name in names)}
    avatars = [one for one in avatars if one in named or (usual and _is_in_line(one, usual, size))]
    titles = [card[0] for card in cards.values() if han(card[0].text) > 1 and not is_price(card[0].text)]
    return Layout(page.width, size, rows, marks, avatars, names, replies, titles, photos)


def _product_card(figure: Figure, lines: Sequence[Line], size: float) -> list[Line]:
    """The lines beside a picture, if a price is among them."""
    if figure.bottom - figure.top < 2 * size:
        return []
    after = [line for line in lines if line.left >= figure.right - size / 2 and line.top > figure.top - size]
    beside = [line for line in after if line.left - figure.right < 2.5 * size]
    prices = [line for line in beside if is_price(line.text) and line.top < figure.bottom + 2.5 * size]
    prices += [line for line in after if is_price(line.text) and line.top < figure.bottom]
    end = max(figure.bottom, *(price.bottom for price in prices)) if prices else 0
    return sorted((line for line in beside if middle(line) < end), key=middle)


def _is_name_of(line: Line, avatar: Figure, size: float) -> bool:
    level = avatar.top - size / 2 < middle(line) < avatar.top + 0.6 * (avatar.bottom - avatar.top)
    return level and -size / 2 <= line.left - avatar.right < 2.2 * size


def _marks(rows: Sequence[Row], page_width: int, size: float) -> set[Line]:
    """Dates and masked names, and the stars and specifications that recur down the page."""
    marks: set[Line] = set()
    recurring: list[Line] = []
    for row in rows:
        for line in row.lines:
            kind = kind_of(line.text)
            is_centred = len(row.lines) == 1 and abs(line.left + line.right - page_width) < 2 * size < line.left / 2
            if kind is Kind.NAME or (
                (kind is Kind.DATE or (has_date(line.text) and is_faint(line))) and not is_centred
            ):
                marks.add(line)
            # Stars with a mean beside them are the shop's own score.
            elif kind is Kind.DETAIL or (kind is Kind.STARS and not re.search(r"\d\.\d", row.text)):
                recurring.append(line)
    for line in recurring:
        twins = [
            one for one in recurring if kind_of(one.text) is kind_of(line.text) and abs(one.left - line.left) < 3 * size
        ]
        # A panel of scores or a table of specifications has its rows one under another.
        if min((abs(one.top - line.top) for one in twins if one is not line), default=0) > 3.5 * size:
            marks.add(line)
    return marks


def _is_a_buyers(
    avatar: Figure, squares: Sequence[Figure], lines: Sequence[Line], marks: set[Line], size: float
) -> bool:
    """Whether it recurs down the page or has a byline beside it. A logo or an icon does neither."""
    side, others = avatar.bottom - avatar.top, [one for one in squares if one is not avatar]
    if any(abs(one.top - avatar.top) < size and abs(one.left - avatar.left) < 1.5 * side for one in others):
        return False  # one of a row of small photos
    if any(_is_in_line(one, avatar, size) for one in others):
        return True
    beside = (line for line in lines if avatar.top - size / 2 < middle(line) < avatar.bottom + size)
    return any(line in marks or kind_of(line.text) is Kind.DETAIL for line in beside)


def _is_in_line(one: Figure, other: Figure, size: float) -> bool:
    return max(abs(one.left - other.left), abs(one.right - other.right)) < size / 3

"""Finds the bylines on a page of reviews: the avatars, names, dates and stars that say who wrote, and when.

A review is the text that stands at a byline. Tabs, headings, scores and descriptions have none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.intake.screenshots.kinds import Kind, has_date, is_price, kind_of, without_date
from bot.intake.screenshots.measures import (
    Row,
    avatars_of,
    chinese_length,
    em,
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
    pictures: list[Figure]  # the photos and the avatars, from top to bottom

    def distance(self, top: float, bottom: float) -> float:
        """The ems between two heights, not counting photos and avatars."""
        length = max(0.0, bottom - top)
        for picture in self.pictures:
            start, end = max(top, picture.top), min(bottom, picture.bottom)
            if start < end:
                length, top = length - (end - start), end
        return length / self.size


def find_layout(page: Page) -> Layout:
    size, photos = page_em(page), photos_of(page)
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

    marks = _marks(rows, squares, page.width, size)
    avatars = [one for one in squares if _is_buyers_avatar(one, squares, lines, marks, size)]
    # A buyer's small photo may recur too, but less often than the avatars, and with no name beside it.
    usual = max(
        avatars, key=lambda one: (sum(_is_in_line(one, other, size) for other in avatars), -one.top), default=None
    )
    named = {one for one in avatars if any(_is_name_of(name, one, size) for name in names)}
    avatars = [one for one in avatars if one in named or (usual and _is_in_line(one, usual, size))]
    titles = [card[0] for card in cards.values() if chinese_length(card[0].text) > 1 and not is_price(card[0].text)]
    marks |= {
        line for line in lines if kind_of(line.text) is Kind.STARS and any(_is_level(line, one) for one in avatars)
    }
    pictures = sorted((*photos, *avatars), key=lambda one: one.top)
    return Layout(page.width, size, rows, marks, avatars, names, replies, titles, pictures)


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
    is_icon = avatar.bottom - avatar.top < 1.5 * em(line)
    return level and not is_icon and -size / 2 <= line.left - avatar.right < 2.2 * size


def _marks(rows: Sequence[Row], squares: Sequence[Figure], page_width: int, size: float) -> set[Line]:
    """Dates and masked names, and the stars and specifications that recur down the page."""
    marks: set[Line] = set()
    fields = {line: row for row in rows for line in row.lines if kind_of(line.text) in (Kind.STARS, Kind.DETAIL)}
    for row in rows:
        for line in row.lines:
            is_date = kind_of(line.text) is Kind.DATE or (has_date(line.text) and is_faint(line))
            # A date alone in the middle of a row is a chat's.
            is_alone = is_date and not without_date(row.text) and not any(_is_level(line, one) for one in squares)
            is_centred = is_alone and abs(line.left + line.right - page_width) < size < line.left / 4
            if kind_of(line.text) is Kind.NAME or (is_date and not is_centred):
                marks.add(line)
    for line, row in fields.items():
        kind = kind_of(line.text)
        twins = (one for one in fields if kind_of(one.text) is kind and abs(one.left - line.left) < 7 * size)
        if kind is Kind.STARS:
            twins = (one for one in twins if _label(one) == _label(line) or abs(one.top - line.top) < 3.5 * size)
        # A panel of scores has its rows one under another, and a mean beside the stars.
        spacing = min((abs(one.top - line.top) for one in twins if fields[one] is not row), default=0)
        if spacing > 3.5 * size and not (kind is Kind.STARS and re.search(r"\d\.\d", row.text)):
            marks.add(line)
    return marks


def _label(stars: Line) -> str:
    return re.split("[★☆⭐]", stars.text)[0].strip()


def _is_buyers_avatar(
    avatar: Figure, squares: Sequence[Figure], lines: Sequence[Line], marks: set[Line], size: float
) -> bool:
    """Whether it recurs down the page or has a byline beside it. A logo or an icon does neither."""
    side, others = avatar.bottom - avatar.top, [one for one in squares if one is not avatar]
    if any(abs(one.top - avatar.top) < size and abs(one.left - avatar.left) < 1.5 * side for one in others):
        return False  # one of a row of small photos
    if any(_is_in_line(one, avatar, size) for one in others):
        return True
    beside = (line for line in lines if avatar.top - size / 2 < middle(line) < avatar.bottom + size)
    if any(line in marks or kind_of(line.text) is Kind.DETAIL for line in beside):
        return True
    # Some apps put the date under the text, indented past the avatar.
    end = min([avatar.bottom + 10 * size, *(one.top - size for one in others if one.top > avatar.bottom)])
    return any(avatar.bottom < mark.top < end and 0 < mark.left - avatar.right < 2.2 * size for mark in marks)


def _is_level(line: Line, avatar: Figure) -> bool:
    return avatar.top < middle(line) < avatar.bottom


def _is_in_line(one: Figure, other: Figure, size: float) -> bool:
    return max(abs(one.left - other.left), abs(one.right - other.right)) < size / 3

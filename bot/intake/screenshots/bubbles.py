"""Finds a chat's bubbles, and the side that each is on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from bot.intake.screenshots.kinds import Kind, is_price, is_voice, kind_of
from bot.intake.screenshots.measures import (
    avatars_of,
    chinese_length,
    contrast,
    em,
    is_coloured,
    is_faint,
    is_inside,
    is_same_paper,
    letters,
    middle,
    page_em,
    photos_of,
    rows_of,
    tint,
)
from models.page import Figure, Line, Page


class Side(Enum):
    LEFT = auto()
    RIGHT = auto()


@dataclass(frozen=True, slots=True)
class Bubble:
    """A patch of colour, or an outline, that fits closely around its text."""

    box: Figure
    lines: tuple[Line, ...]
    is_whole: bool  # its top and its bottom both show
    side: Side | None = None
    has_avatar: bool = False
    is_transcript: bool = False  # of a voice message

    @property
    def words(self) -> list[Line]:
        """The message's own lines, without a grey or coloured name, time or note. A hint in grey has none."""
        lines = [line for line in self.lines if letters(line.text) and not is_coloured(line.ink)]
        darkest = max(lines, key=lambda line: (chinese_length(line.text) > 0, contrast(line)), default=None)
        if darkest is None or (is_faint(darkest) and not self.is_transcript):
            return []
        return [line for line in lines if contrast(line) > 0.65 * contrast(darkest)]

    @property
    def paper(self) -> int:
        return self.lines[0].paper

    @property
    def is_tinted(self) -> bool:
        return tint(self.paper) > 18


def find_bubbles(page: Page) -> list[Bubble]:
    """The bubbles from top to bottom, without the tags, buttons and cards that look like them."""
    size = page_em(page)
    patches = list(_patches(page, size))
    avatars = avatars_of(page)
    bubbles = [_by_avatar(one, avatars, size) for one in patches if not _is_in_a_row(one, patches, size)]
    bubbles = [replace(one, is_transcript=_is_transcript(one, patches, size)) for one in bubbles]
    bubbles = [one for one in bubbles if one.is_transcript or not _is_card(one, page, size)]
    return [replace(one, side=one.side or _side_by_margins(one, bubbles, page, size)) for one in bubbles]


def _patches(page: Page, usual_size: float) -> Iterator[Bubble]:
    photos = photos_of(page)
    lines = sorted((line for line in page.lines if not any(is_inside(line, one) for one in photos)), key=middle)
    taken: set[Line] = set()
    for place, line in enumerate(lines):
        size, left, right = max(em(line), usual_size), line.paper_left, line.paper_right
        # An emoji, which OCR does not see, may come before the first word.
        if line in taken or left is None or right is None or not 0.25 * size < line.left - left < 4 * size:
            continue
        top, bottom = line.paper_top, line.paper_bottom
        own = [line]
        for other in lines[max(0, place - 3) : place + 80]:
            inside = left < other.left and other.right <= right and (top or 0) < middle(other) < (bottom or page.height)
            near = own[0].top - 1.5 * size < other.bottom and other.top - own[-1].bottom < 2.8 * size
            if other is not line and other not in taken and inside and near and is_same_paper(other.paper, line.paper):
                own = sorted([*own, other], key=middle)
        bottom = own[-1].paper_bottom or bottom
        has_top = top is not None and 0.2 * size < own[0].top - top < 2.2 * size
        has_bottom = bottom is not None and 0.2 * size < bottom - own[-1].bottom < 2.6 * size
        has_sides = line.left - left < 1.5 * size and right - max(one.right for one in own) < 1.5 * size
        if (has_top or has_bottom or has_sides) and any(letters(one.text) for one in own):
            taken.update(own)
            upper = top if top is not None and has_top else own[0].top
            lower = bottom if bottom is not None and has_bottom else own[-1].bottom
            yield Bubble(Figure(left, upper, right, lower), tuple(own), has_top and has_bottom)


def _is_in_a_row(bubble: Bubble, patches: Sequence[Bubble], size: float) -> bool:
    """Tags and buttons come several to a row; messages never do."""
    box = bubble.box
    level = (other.box for other in patches if other is not bubble and box.top < middle(other.box) < box.bottom)
    return any(0 <= max(other.left - box.right, box.left - other.right) < 2 * size for other in level)


def _is_transcript(bubble: Bubble, patches: Sequence[Bubble], size: float) -> bool:
    """Whether a voice message's length stands in it, or in a bubble that it hangs from."""
    box = bubble.box
    above = [one for one in patches if 0 <= box.top - one.box.bottom < 0.6 * size and one.box.left < box.right]
    return any(is_voice(one.lines[0].text) for one in (bubble, *above))


def _is_card(bubble: Bubble, page: Page, size: float) -> bool:
    """Whether it is a panel of a page, or an order or a link with a price, a summary or a button under its title."""
    box = bubble.box
    title = next((line for line in bubble.lines if chinese_length(line.text) and not is_faint(line)), bubble.lines[0])
    far_apart = [
        (one, other)
        for row in rows_of(bubble.lines)
        for one, other in pairwise(row.lines)
        if other.left - one.right > 4 * size
    ]
    # A table's row, which JPEG's ripples can seem to outline. Its product's picture passes for an avatar.
    if any(one is title and kind_of(other.text) is Kind.DATE for one, other in far_apart):
        return True
    if not bubble.has_avatar:
        spans_page = (
            max(box.left, page.width - box.right) < 2.5 * size and abs(box.left + box.right - page.width) < size / 2
        )
        is_roomy = box.right - max(line.right for line in bubble.lines) > 6 * size
        has_byline = any(
            line.top < title.top and kind_of(line.text) in (Kind.DATE, Kind.STARS) for line in bubble.lines
        )
        has_tabs = any(chinese_length(one.text) and chinese_length(other.text) for one, other in far_apart)
        if spans_page or is_roomy or has_byline or has_tabs:
            return True
    under = [line for line in page.lines if line.top > title.bottom and is_inside(line, box)]
    has_summary = any(is_faint(line) and chinese_length(line.text) > 7 for line in under)
    has_button = any(tint(line.paper) > tint(title.paper) + 30 for line in under)
    return has_summary or has_button or any(is_price(line.text) for line in under)


def _by_avatar(bubble: Bubble, avatars: Sequence[Figure], size: float) -> Bubble:
    """Gives it the side of the avatar beside it. A voice message's transcript hangs just below that avatar."""
    box = bubble.box
    near = (one for one in avatars if one.top < box.top + size and box.top < one.bottom + 0.6 * size)
    for avatar in sorted(near, key=middle, reverse=True):
        for side, gap in ((Side.LEFT, box.left - avatar.right), (Side.RIGHT, avatar.left - box.right)):
            if -size / 3 < gap < 1.6 * size:
                return replace(bubble, side=side, has_avatar=box.top + size / 3 < avatar.bottom)
    return bubble


def _side_by_margins(bubble: Bubble, bubbles: Sequence[Bubble], page: Page, size: float) -> Side | None:
    """The side whose margin it touches. On a desktop the chat is one pane, whose margins other bubbles show."""
    box = bubble.box
    # Where the seller's bubbles are white too, only its avatar tells whose a bubble of full width is.
    is_full_width = abs(box.left + box.right - page.width) < size
    if is_full_width and not bubble.is_tinted and any(one.side is Side.RIGHT and not one.is_tinted for one in bubbles):
        return None
    on = {
        one.side
        for one in bubbles
        if one.side
        and abs(one.box.left - box.left if one.side is Side.LEFT else one.box.right - box.right) < 0.7 * size
    }
    if len(on) == 1 and not (bubble.is_tinted and Side.LEFT in on):
        return on.pop()
    left, right = box.left, page.width - box.right
    if len({one.is_tinted for one in bubbles if one.is_whole}) == 2 and page.width > 45 * size:
        left = box.left - min(one.box.left for one in bubbles if one.is_whole)
        right = max(one.box.right for one in bubbles if one.is_whole) - box.right
    if abs(left - right) > size:
        return Side.LEFT if left < right else Side.RIGHT
    # A bubble of full width touches both, and apps tint the sender's own.
    return Side.RIGHT if bubble.is_tinted else Side.LEFT

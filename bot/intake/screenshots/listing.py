"""Reads a page of reviews from top to bottom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

from bot.intake.boilerplate import is_default_text
from bot.intake.reading import Draft, Reading
from bot.intake.screenshots.blocks import TEXTS, Block, find_blocks
from bot.intake.screenshots.bylines import Layout, find_layout
from bot.intake.screenshots.column import Column, find_column
from bot.intake.screenshots.details import facets_in, follow_up_time, order_in
from bot.intake.screenshots.kinds import Kind, date_in, has_date, is_price, kind_of, without_fold
from bot.intake.screenshots.measures import chinese_length, contrast, em, is_boxed, is_punctuated, is_sentence, unwrap
from bot.intake.speech import is_opinion
from models.page import Page

# In ems.
_WIDEST_GAP = 3.5  # between the rows of one entry
_TOP_BARS = 16  # how far down the bars that stay in place can reach


@dataclass(frozen=True, slots=True)
class _Entry:
    """One buyer's place on the page."""

    blocks: Sequence[Block]
    body: Block | None  # the review's own text, or else its follow-up
    text: str
    follow_up: str
    product: str
    under_byline: bool
    over_byline: bool


def read_listing(page: Page, zone: ZoneInfo, today: date) -> Reading:
    layout = find_layout(page)
    column = find_column(layout)
    if column is None:
        return Reading()
    entries = [_entry(group, layout, column) for group in _groups(find_blocks(layout, column), layout)]
    reviews = _reviews(entries, page, layout, column)
    if not _are_by_buyers(reviews):
        return Reading()
    drafts = tuple(
        _draft(entry, product, zone, today)
        for entry, product in zip(reviews, _products(reviews, entries), strict=True)
        if entry.text or entry.follow_up
    )
    return Reading(drafts, default_texts=len(reviews) - len(drafts))


def _groups(blocks: Sequence[Block], layout: Layout) -> Iterator[Sequence[Block]]:
    """Each buyer's blocks. An avatar starts an entry; without avatars, the widest gap between two texts does."""

    def break_before(place: int) -> tuple[bool, float]:
        is_attached = blocks[place].kind in (Kind.FOLLOW_UP, Kind.REPLY)
        return not is_attached, layout.distance(blocks[place - 1].bottom, blocks[place].top)

    starts = {0}
    for place, block in enumerate(blocks):
        if block.has_avatar:
            # In a table, a row with the order number heads the entry.
            is_headed = place > 1 and order_in([line.text for line in blocks[place - 1].beside])
            starts.add(place - 1 if is_headed and break_before(place) < break_before(place - 1) else place)
    has_bylines = any(block.in_byline for block in blocks)
    for one, other in pairwise(place for place, block in enumerate(blocks) if block.kind in TEXTS):
        between = range(other, one, -1)
        # A second text with no byline of its own is an aside of the app's.
        if starts.isdisjoint(between) and (not has_bylines or any(blocks[place].in_byline for place in between)):
            starts.add(max(between, key=break_before))
    for start, end in pairwise([*sorted(starts), len(blocks)]):
        yield blocks[start:end]


def _entry(blocks: Sequence[Block], layout: Layout, column: Column) -> _Entry:
    def words(block: Block) -> str:
        return without_fold(unwrap(block.lines, column.margin))

    places = [place for place, block in enumerate(blocks) if block.kind in TEXTS]
    places = places or [place for place, block in enumerate(blocks) if block.kind is Kind.FOLLOW_UP]
    under = [place for place in places if _reaches_byline(blocks[place::-1], layout)]
    over = [place for place in places if _reaches_byline(blocks[place:], layout)]
    place = next(iter(under or over[::-1] or places), None)
    body = None if place is None else blocks[place]
    text = words(body) if body and body.kind is Kind.PROSE else ""
    follow_up = "\n".join(words(block) for block in blocks[place:] if block.kind is Kind.FOLLOW_UP and block.lines)
    by_default = is_default_text(text) or (body is not None and body.kind is Kind.DEFAULT)
    text = text if chinese_length(text) and not by_default else ""  # the analyser reads Chinese
    return _Entry(
        blocks,
        body if text or follow_up or by_default else None,
        text,
        follow_up,
        product=next((words(block) for block in blocks if block.kind is Kind.PRODUCT), ""),
        under_byline=place in under,
        over_byline=place in over,
    )


def _reaches_byline(path: Sequence[Block], layout: Layout) -> bool:
    """Whether a byline follows the first block of `path`, past at most a few badges and no wide gap."""
    for steps, (one, other) in enumerate(pairwise([path[0], *path])):
        if layout.distance(min(one.bottom, other.bottom), max(one.top, other.top)) > _WIDEST_GAP:
            break
        if other.in_byline:
            return sum(block.kind is Kind.OTHER for block in path[:steps]) <= 3
    return False


def _reviews(entries: Sequence[_Entry], page: Page, layout: Layout, column: Column) -> list[_Entry]:
    """The entries whose text stands where the page puts its reviews."""
    written = [entry for entry in entries if entry.body]
    # Some pages put the byline under the text. On the others, text over a byline is a heading.
    bylines_follow = sum(entry.over_byline for entry in written) > max(1, len(written) / 2)
    reviews = [entry for entry in written if entry.under_byline or (entry.over_byline and bylines_follow)]
    # Icons recur as avatars do, so with nothing else to go by, someone must have written a sentence.
    if reviews and (layout.marks or any(is_sentence(entry.text) for entry in reviews)):
        is_cut_off = written[0] not in reviews and _is_cut_off(written[0], entries, column)
        return [written[0], *reviews] if is_cut_off else reviews
    if len(written) == 1 and written[0].over_byline and is_sentence(written[0].text):
        return [] if _is_under_heading(written[0], entries, column) else written
    return written if _is_plain_crop(written, page, column) else []


def _are_by_buyers(entries: Sequence[_Entry]) -> bool:
    """Whether half of the entries show a sign of being a review: stars, a follow-up, a default text or an opinion.

    A parcel's progress, a refund's history and a list of notices also have a sentence at each date.
    """

    def has_sign(entry: _Entry) -> bool:
        has_stars = any(kind_of(line.text) is Kind.STARS for block in entry.blocks for line in block.beside)
        return has_stars or bool(entry.follow_up) or not entry.text or is_opinion(entry.text)

    return 2 * sum(map(has_sign, entries)) >= len(entries)


def _is_cut_off(entry: _Entry, entries: Sequence[_Entry], column: Column) -> bool:
    """Whether it is a review that has lost its byline under the top bar."""
    at_the_top = entry.body is not None and entry.body.top < _TOP_BARS * em(column.model)
    is_prose = bool(entry.follow_up) or is_sentence(entry.text)
    return at_the_top and is_prose and not _is_under_heading(entry, entries, column)


def _is_under_heading(entry: _Entry, entries: Sequence[_Entry], column: Column) -> bool:
    """Whether a heading or a row of filters parts its text from the first byline, so that the list starts later."""
    top, model = entry.body.top if entry.body else 0, column.model
    later = (block for other in entries for block in other.blocks if block.top > top)
    for block in takewhile(lambda block: not block.in_byline, later):
        if block.kind in (Kind.OTHER, Kind.PROSE):
            line = (block.lines or block.beside)[0]
            is_strong = contrast(line) > 0.8 * contrast(model) and em(line) > 0.9 * em(model)
            if line.left < model.left + 4 * em(model) and (is_strong or is_boxed(line)):
                return True
    return False


def _is_plain_crop(entries: Sequence[_Entry], page: Page, column: Column) -> bool:
    """Whether the picture is a crop of reviews alone: they are most of its text, and sentences or closely cropped."""
    text, model = "".join(entry.text + entry.follow_up for entry in entries), column.model
    paper_width = (model.paper_right or page.width) - (model.paper_left or 0)
    if (
        page.is_photo
        or paper_width < 0.7 * page.width
        or chinese_length(text) < 0.6 * sum(chinese_length(one.text) for one in page.lines)
    ):
        return False
    if any(is_price(line.text) for line in page.lines):
        return False
    if len(entries) == len(page.lines) == 1 and page.height < 6 * em(model):
        return True
    return all(is_punctuated(entry.text) or is_sentence(entry.text) for entry in entries) and chinese_length(text) >= 8


def _draft(entry: _Entry, product: str, zone: ZoneInfo, today: date) -> Draft:
    first = [block for block in entry.blocks if block.kind is not Kind.FOLLOW_UP]
    dates = [(block, line.text) for block in first for line in block.beside if block.in_byline and has_date(line.text)]
    body = entry.body or entry.blocks[0]
    # The entry may also hold the date of a neighbour who wrote nothing.
    bias = 0.5 if entry.under_byline else 1
    _, when = min(
        dates, key=lambda one: max(bias * (body.top - one[0].bottom), one[0].top - body.bottom), default=(None, "")
    )
    at = date_in(when, zone, today)
    small_print = [line.text for block in first for line in block.beside]
    labels = [line.text for block in entry.blocks if block.kind is Kind.FOLLOW_UP for line in block.beside]
    return Draft(
        entry.text,
        entry.follow_up,
        written_at=at,
        product=product or None,
        order=order_in(small_print),
        facets=facets_in(small_print),
        follow_up_at=follow_up_time(labels, at, zone, today) if entry.follow_up else None,
        seller_reply="\n".join(
            one.lines[0].text for one in entry.blocks if one.kind is Kind.REPLY and one.top > body.top
        ),
    )


def _products(reviews: Sequence[_Entry], entries: Sequence[_Entry]) -> list[str]:
    """Each review's product. One at the head of the page is every review's."""
    own = [entry.product for entry in reviews]
    if not entries or not entries[0].product:
        return own
    blocks = [block for entry in entries for block in entry.blocks]
    first = next(block for block in blocks if block.kind is Kind.PRODUCT or block.in_byline)
    if first.kind is not Kind.PRODUCT:
        return own
    if sum(block.kind is Kind.PRODUCT for block in blocks) == 1:
        return [entries[0].product] * len(own)
    # With a product before the first review and none after the last, each could belong to either neighbour.
    return own if own and own[-1] else [""] * len(own)

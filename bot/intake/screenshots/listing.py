"""A shop's page of reviews, read from top to bottom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from zoneinfo import ZoneInfo

from bot.intake.boilerplate import is_default_text
from bot.intake.reading import Draft, Reading
from bot.intake.screenshots.blocks import HEADINGS, TEXTS, Block, blocks_of, without_replies
from bot.intake.screenshots.column import Column, find_column
from bot.intake.screenshots.kinds import Kind, date_in, without_fold
from bot.intake.screenshots.looks import TOP_BARS, em, han, is_punctuated, rows_of, unwrap
from models.page import Page


@dataclass(frozen=True, slots=True)
class _Entry:
    """One buyer's place on the page."""

    top: int
    text: str
    follow_up: str
    by_default: bool
    when: str
    product: str
    headed: bool  # a name, a date or the like shows that it is a review


def read_listing(page: Page, zone: ZoneInfo, today: date) -> Reading:
    rows = without_replies(rows_of(page.lines), page.width)
    column = find_column(rows, page.width)
    if column is None:
        return Reading()
    entries = [_entry(group, column) for group in _groups(blocks_of(rows, column, page.width))]
    reviews = _reviews([entry for entry in entries if entry.text or entry.follow_up or entry.by_default], page, column)
    drafts = []
    for entry, product in zip(reviews, _products(reviews, entries), strict=True):
        if entry.text or entry.follow_up:
            moment = date_in(entry.when, zone, today)
            at, timed = (moment.at, moment.timed) if moment else (None, False)
            drafts.append(Draft(entry.text, entry.follow_up, at, timed, product=product or None))
    return Reading(tuple(drafts), default_texts=len(reviews) - len(drafts))


def _groups(blocks: Sequence[Block]) -> Iterator[Sequence[Block]]:
    """Each buyer's blocks. A name starts an entry; without names, the widest gap between two texts does."""

    def break_before(place: int) -> tuple[bool, int]:
        return blocks[place].kind is not Kind.FOLLOW_UP, blocks[place].top - blocks[place - 1].bottom

    starts = {0, *(place for place, block in enumerate(blocks) if block.kind is Kind.NAME)}
    for one, other in pairwise(place for place, block in enumerate(blocks) if block.kind in TEXTS):
        between = range(other, one, -1)
        # Under a name, a second text with no heading of its own is an aside of the app's.
        named = blocks[max(start for start in starts if start <= one)].kind is Kind.NAME
        is_aside = named and not any(blocks[place].kind in HEADINGS or blocks[place].marked for place in between)
        if starts.isdisjoint(between) and not is_aside:
            starts.add(max(between, key=break_before))
    for start, end in pairwise([*sorted(starts), len(blocks)]):
        yield blocks[start:end]


def _entry(blocks: Sequence[Block], column: Column) -> _Entry:
    def paragraphs(kind: Kind) -> Iterator[str]:
        written = (block.lines for block in blocks if block.kind is kind and block.lines)
        return (without_fold(unwrap(lines, column.margin)) for lines in written)

    text = next(paragraphs(Kind.PROSE), "")
    by_default = is_default_text(text) or any(block.kind is Kind.DEFAULT for block in blocks)
    return _Entry(
        top=next((block.top for block in blocks if block.lines), 0),
        text="" if by_default else text,
        follow_up="\n".join(paragraphs(Kind.FOLLOW_UP)),
        by_default=by_default,
        when=next((block.when for block in blocks if block.when), ""),
        product=next(paragraphs(Kind.PRODUCT), ""),
        headed=any(block.kind in HEADINGS or block.marked for block in blocks),
    )


def _reviews(entries: list[_Entry], page: Page, column: Column) -> list[_Entry]:
    """The less there is to show that the picture is of reviews, the more it must look like a screenshot."""
    headed = [entry for entry in entries if entry.headed]
    if len(headed) < 2 and not any(entry.when for entry in headed):
        paper_width = (column.model.paper_right or page.width) - (column.model.paper_left or 0)
        if page.is_photo or paper_width < 0.7 * page.width:
            return []
    if not headed:
        return entries if _is_plain_crop(entries, page, column) else []
    # A review may have lost its name under the top bar. Other loose text is the app's own.
    first = entries[0]
    cut_off = not first.headed and first.top < TOP_BARS * page.width and (first.follow_up or _is_sentence(first.text))
    return [first, *headed] if cut_off else headed


def _is_plain_crop(entries: Sequence[_Entry], page: Page, column: Column) -> bool:
    """Nothing marks the text as a review, so it must be most of what is written, and a sentence or closely cropped."""
    text = "".join(entry.text + entry.follow_up for entry in entries)
    if han(text) < 0.6 * sum(han(line.text) for line in page.lines):
        return False
    return _is_sentence(text) or page.height < 6 * em(column.model) * len(page.lines)


def _is_sentence(text: str) -> bool:
    return is_punctuated(text) and han(text) >= 8


def _products(reviews: Sequence[_Entry], entries: Sequence[_Entry]) -> list[str]:
    """One product at the head of the page is every review's."""
    own = [entry.product for entry in reviews]
    if not entries[0].product or (entries[0] in reviews and entries[0].headed):
        return own
    if not any(entry.product for entry in entries[1:]):
        return [entries[0].product] * len(own)
    # With a product before the first review and none after the last, each could belong to either neighbour.
    return own if own and own[-1] else [""] * len(own)

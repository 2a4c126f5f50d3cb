"""What each source said of a review, and what those parts come to together."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import IntEnum

from bot.domain.facets import Facets
from bot.domain.reviews import Dating
from models.results import MAX_CHARACTERS

_NOT_A_LETTER = re.compile(r"[\W_]+")


class Precision(IntEnum):
    """How exactly a source gives the time of writing, in seconds."""

    NONE = 0  # it gives none. A caption's date, or the day of arrival, tells no two reviews apart
    SECOND = 1
    MINUTE = 60
    DAY = 86_400

    @classmethod
    def of(cls, moment: datetime) -> "Precision":
        return cls.SECOND if moment.second else cls.MINUTE if moment.hour or moment.minute else cls.DAY


@dataclass(frozen=True, slots=True)
class Part:
    """One row or message, masked: a review's first text, a follow-up, a rewrite, or another copy of these."""

    text: str  # empty where only a follow-up was written
    follow_up: str = ""
    at: float = 0
    dating: Dating = Dating.UNKNOWN
    precision: Precision = Precision.NONE
    follow_up_at: float | None = None
    source_id: str | None = None  # a digest of the platform's own id for the review
    message: str | None = None  # a digest that names the chat message, where it was one
    order: str | None = None
    facets: Facets = field(default_factory=dict)
    stars: int | None = None
    seller_reply: str = ""
    competitor: str | None = None
    # These two say nothing of the review, so equal parts may differ in them.
    received_at: float = field(default=0, compare=False)
    exported_as: int | None = field(default=None, compare=False)  # its number, in a workbook of ours

    @property
    def whole_text(self) -> str:
        return "\n".join(filter(None, (self.text, self.follow_up)))

    @property
    def fingerprint(self) -> int:
        """A hash that is equal for a row and its unchanged copy in a later export. It holds only within one process."""
        said = (self.text, self.follow_up, self.precision and self.at, self.stars)
        return hash((said, self.source_id, self.order, self.competitor, frozenset(self.facets.items())))

    def repeats(self, other: "Part") -> bool:
        """Whether it says nothing that the other does not. The day of arrival is no news."""
        return self == other or (self.dating is not Dating.OWN and replace(self, at=other.at) == other)

    def predates(self, other: "Part") -> bool:
        """Whether it was surely written before the other."""
        return bool(self.precision and other.precision) and self.at + self.precision <= other.at


@dataclass(frozen=True, slots=True)
class Content:
    """What a review's parts come to."""

    first: Part  # the text that stands, with its date and all that any part knows of the purchase
    follow_ups: tuple[str, ...]
    followed_at: float | None  # of the latest follow-up or rewrite
    is_answered: bool = False  # the seller has replied, and the buyer has added nothing since

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.first.text, *self.follow_ups)))

    @property
    def follow_up_start(self) -> int | None:
        return len(self.first.text) + bool(self.first.text) if self.follow_ups else None


def combine(parts: Sequence[Part]) -> Content:
    """Combines a review's parts, given in order of arrival. Of two values for one detail, the earlier stands."""
    if len(parts) == 1:
        (only,) = parts
        is_answered = bool(only.seller_reply) and not (only.text and only.follow_up)
        return Content(only, (only.follow_up,) if only.follow_up else (), only.follow_up_at, is_answered)

    with_text = [part for part in parts if part.text] or parts
    original, standing = with_text[0], _latest_wording(with_text)
    dated = min(
        (part for part in with_text if letters(part.text) == letters(original.text)),
        key=lambda part: (list(Dating).index(part.dating), not part.precision, part.precision),
    )
    follow_ups = _follow_ups(parts, room=MAX_CHARACTERS - len(standing.text))
    news = [_follow_up_time(part, is_later=part is not parts[0]) for part in follow_ups]
    if letters(standing.text) != letters(original.text):
        news.append(standing.at if dated.predates(standing) else standing.received_at)
    first = replace(
        dated,
        text=standing.text,
        source_id=next((part.source_id for part in parts if part.source_id), None),
        order=next((part.order for part in parts if part.order), None),
        facets={facet: value for part in reversed(parts) for facet, value in part.facets.items()},
        stars=next((part.stars for part in (standing, *parts) if part.stars), None),
        seller_reply=next((part.seller_reply for part in reversed(parts) if part.seller_reply), ""),
    )
    content = Content(first, tuple(part.follow_up for part in follow_ups), max(filter(None, news), default=None))
    return replace(content, is_answered=_text_answered(parts, first.seller_reply) == content.text)


def _text_answered(parts: Sequence[Part], reply: str) -> str | None:
    """The review as it stood before that reply. A follow-up that arrives with a reply is taken to be the later."""
    if not reply:
        return None
    before = next(place for place, part in enumerate(parts) if part.seller_reply == reply)
    return combine(parts[:before]).text if before else parts[0].text or parts[0].follow_up


def _latest_wording(parts: Sequence[Part]) -> Part:
    """The part whose text stands. A new text is a rewrite, and an older export does not take that back."""
    standing, seen = parts[0], set()
    for part in parts:
        words = letters(part.text)
        is_newer = standing.predates(part) or not (words in seen or part.predates(standing))
        if is_newer and words != letters(standing.text):
            standing = part
        seen.add(words)
    return standing


def _follow_ups(parts: Sequence[Part], room: int) -> list[Part]:
    """The part that first brought each follow-up, or else the first to date it."""
    found: dict[str, Part] = {}
    for part in parts:
        words = letters(part.follow_up) or part.follow_up
        if words in found and part.follow_up_at and not found[words].follow_up_at:
            found[words] = replace(found[words], follow_up_at=part.follow_up_at)
        elif words and words not in found and room > 1:
            found[words] = part if len(part.follow_up) < room else replace(part, follow_up=part.follow_up[: room - 1])
            room -= len(part.follow_up) + 1
    return list(found.values())


def _follow_up_time(part: Part, *, is_later: bool) -> float | None:
    return part.follow_up_at or (part.received_at if is_later else None)


def letters(text: str) -> str:
    """The text without spaces and punctuation, which OCR and pasting change."""
    return _NOT_A_LETTER.sub("", text)


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def text_key(text: str) -> str:
    """A digest that is equal for two copies of one text, whatever their punctuation."""
    return digest(letters(text))

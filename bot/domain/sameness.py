"""When two reviews are the same. The strongest evidence decides, and evidence of difference counts too."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum, auto
from typing import NamedTuple, Self

from bot.domain.facets import Facet, Facets
from bot.domain.parts import Part, Precision, digest, letters

_LONG_TEXT = 15  # different characters; stock praise such as 质量很好，物流很快，非常满意 has fewer
# An export has come again where this share of its rows has, or this many of its long texts.
_MIN_SHARE_REPEATED, _MIN_LONG_TEXTS_REPEATED = 0.8, 3
_ITEM_FACETS = (Facet.STORE, Facet.PRODUCT, Facet.SKU)


class Evidence(IntEnum):
    """Why two reviews are taken for one, the weakest reason first."""

    NONE = 0
    REPEATED_EXPORT = auto()  # the same text, in an export that has come again
    LONG_TEXT = auto()
    TEXT_AND_TIME = auto()
    ORDER = auto()
    ID = auto()


class Identity(NamedTuple):
    """All that tells a review from others. It holds no text, so it may outlive a forgotten review."""

    texts: frozenset[str]  # the key of each wording
    is_long: bool
    at: float
    precision: Precision
    source_id: str | None
    order_key: str | None
    facets: Facets
    competitor: str | None
    is_forgotten: bool = False  # then its facets hold digests: see `without_words`

    @classmethod
    def of(cls, part: Part) -> Self:
        """The identity of one part.

        A source may give a review and its follow-up as one text, so that is a wording too.
        """
        first = letters(part.text or part.follow_up)
        texts = frozenset(map(digest, {first, letters(part.whole_text)} if part.follow_up else [first]))
        order_key = part.order and digest(part.order)
        return cls(
            texts, is_long(first), part.at, part.precision, part.source_id, order_key, part.facets, part.competitor
        )

    @property
    def is_bare(self) -> bool:
        """Whether it has no id, order number or time of its own."""
        return not (self.source_id or self.order_key or self.precision)


def is_long(text_letters: str) -> bool:
    """Whether a text is too varied for two buyers to write by chance."""
    return len(set(text_letters)) >= _LONG_TEXT


def is_anonymous(part: Part) -> bool:
    """Whether another buyer's review could look just the same: a short text with no id, order number or time."""
    return Identity.of(part).is_bare and not is_long(letters(part.text or part.follow_up))


def without_words(part: Part) -> Part:
    """What a forgotten review keeps of a part: enough to recognise it in a later export, and nothing to read."""
    names = {facet.value: digest(name) for facet in _ITEM_FACETS if (name := part.facets.get(facet))}
    return replace(part, text="", follow_up="", seller_reply="", order=None, stars=None, facets=names)


def same_review(new: Identity, old: Identity, *, has_text: bool = True, in_repeated_export: bool = False) -> Evidence:
    """The strongest reason to take two reviews for one.

    `has_text` is false for a follow-up that came alone, and so has no text to agree or disagree.
    """
    if new.competitor != old.competitor:
        return Evidence.NONE
    same_text = not new.texts.isdisjoint(old.texts)
    text_fits = same_text or not has_text
    if old.is_forgotten:  # its id or order keeps it out, however it is rewritten, unless the item differs
        old = _with_names_from(new, old, same_text=same_text)
        text_fits = text_fits or not _differ(_item_of(new), _item_of(old))
    store, product, sku = (_agree(new, old, facet) for facet in _ITEM_FACETS)
    same_id, same_order = _equal(new.source_id, old.source_id), _equal(new.order_key, old.order_key)

    # A rewrite replaces a text, so it needs equal names: 抖音 only resembles 抖音2店, as 苹果 does 苹果醋.
    if same_id and _equal(new.facets.get(Facet.STORE), old.facets.get(Facet.STORE)):
        return Evidence.ID
    if same_id is False and store:
        return Evidence.NONE
    if same_id and store is not False and same_order is not False and (text_fits or same_order):
        return Evidence.ID
    if same_order is not None:
        is_rewrite = product and not _differ(_item_of(new), _item_of(old))
        fits = same_order and False not in (product, sku) and (text_fits or is_rewrite)
        return Evidence.ORDER if fits else Evidence.NONE
    if not same_text or False in (same_id, store, product):
        return Evidence.NONE
    if new.precision and old.precision:
        overlap = new.at < old.at + old.precision and old.at < new.at + new.precision
        return Evidence.TEXT_AND_TIME if overlap else Evidence.NONE
    if new.is_long and (new.is_bare or old.is_bare):
        return Evidence.LONG_TEXT
    return Evidence.REPEATED_EXPORT if in_repeated_export else Evidence.NONE


def may_share(new: Identity, old: Identity, evidence: Evidence, *, has_text: bool = True) -> bool:
    """Whether a review that one row of a batch has matched may match another row too.

    Otherwise copies pair off one to one: two 好吃 in a minute are two, and stay two when the file comes again.
    """
    if evidence is Evidence.ORDER:  # with another text, it is about another item of the order
        return not (has_text and new.texts.isdisjoint(old.texts))
    if evidence is Evidence.TEXT_AND_TIME:
        return new.is_long or new.precision is old.precision is Precision.SECOND
    return evidence in (Evidence.ID, Evidence.LONG_TEXT)


def is_another_item(row: Part, parts: Sequence[Part]) -> bool:
    """Whether a row names another id, store, product or SKU than the review that its batch has already matched.

    One source spells a name one way, so here 5斤 and 15斤 differ.
    """
    item, known = _item_of(row), [_item_of(part) for part in parts]
    return item not in known and any(_differ(item, other) for other in known)


def export_comes_again(rows: int, rows_shared: int, long_texts_shared: int) -> bool:
    """Whether two exports are one, perhaps with rows added or left out. `rows` is the size of either."""
    return rows_shared >= _MIN_SHARE_REPEATED * rows or long_texts_shared >= _MIN_LONG_TEXTS_REPEATED


def _with_names_from(new: Identity, forgotten: Identity, *, same_text: bool) -> Identity:
    """Puts back each name whose digest matches.

    A digest cannot show that one name shortens another, so beside the same text another name counts as unknown.
    """
    names = {facet: name for facet, name in new.facets.items() if forgotten.facets.get(facet) == digest(name)}
    return forgotten._replace(facets=names if same_text else {**forgotten.facets, **names})


def _item_of(review: Identity | Part) -> tuple[str | None, ...]:
    return review.source_id, *map(review.facets.get, _ITEM_FACETS)


def _differ(one: Sequence[str | None], other: Sequence[str | None]) -> bool:
    return False in map(_equal, one, other)


def _equal(one: str | None, other: str | None) -> bool | None:
    """Whether two values are equal, or None where either is unknown."""
    return one == other if one and other else None


def _agree(new: Identity, old: Identity, facet: Facet) -> bool | None:
    """Whether a facet's values could name one thing.

    Sources shorten names, so 苹果 agrees with 洛川苹果. None where either side is unknown.
    """
    one, other = new.facets.get(facet), old.facets.get(facet)
    return one in other or other in one if one and other else None

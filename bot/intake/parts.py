"""Makes what was read ready for the ledger: masked, dated and labelled by its caption."""

from collections import Counter
from datetime import datetime
from functools import lru_cache

from bot.domain.batches import Skip
from bot.domain.facets import Facet
from bot.domain.masking import mask
from bot.domain.parts import Part, Precision, digest
from bot.domain.reviews import Dating
from bot.domain.submissions import Caption
from bot.intake.boilerplate import is_default_text
from bot.intake.reading import Draft, Reading
from models.results import Refusal, refusal

_SHORTEST_ID = 6  # characters; a shorter one may be a row number, which the next file uses again
_CLOCK_SLACK = 86_400
_SKIPS = {Refusal.EMPTY: Skip.EMPTY, Refusal.TOO_LONG: Skip.TOO_LONG, Refusal.NO_CHINESE: Skip.NO_CHINESE}
_mask_name = lru_cache(maxsize=1_000)(mask)  # a file names the same few products in every row


def to_parts(
    reading: Reading, caption: Caption, now: float, *, undated: Dating, message: str | None = None
) -> tuple[list[Part], Counter[Skip]]:
    """The reviews that can be judged, and a count of all else. `message` names the chat message that held them."""
    skipped = Counter({Skip.EMPTY: reading.empty, Skip.DEFAULT_TEXT: reading.default_texts})
    skipped[Skip.NOT_TEXT] = reading.skipped
    parts = []
    for draft in reading.drafts:
        if is_default_text(draft.whole_text):
            skipped[Skip.DEFAULT_TEXT] += 1
        elif reason := refusal(draft.whole_text):
            skipped[_SKIPS[reason]] += 1
        else:
            parts.append(_part(draft, caption, now, undated, message))
    return parts, +skipped


def facets_of(draft: Draft) -> dict[str, str]:
    named = {Facet.PRODUCT.value: draft.product, Facet.STORE.value: draft.store}
    return {facet: value for facet, value in (named | dict(draft.facets)).items() if value}


def _part(draft: Draft, caption: Caption, now: float, undated: Dating, message: str | None) -> Part:
    own_time = _believed(draft.written_at, now)
    written_at, followed_at = own_time or _believed(caption.written_at, now), _believed(draft.follow_up_at, now)
    facets = facets_of(draft)
    for facet in facets.keys() & {Facet.PRODUCT, Facet.STORE}:
        facets[facet] = _mask_name(facets[facet])
    return Part(
        text=mask(draft.text),
        follow_up=draft.follow_up and mask(draft.follow_up),
        at=written_at.timestamp() if written_at else now,
        dating=Dating.OWN if written_at else undated,
        precision=Precision.of(own_time) if own_time else Precision.NONE,
        follow_up_at=followed_at.timestamp() if followed_at and draft.follow_up else None,
        source_id=digest(draft.source_id) if draft.source_id and len(draft.source_id) >= _SHORTEST_ID else None,
        message=message,
        order=draft.order or caption.order,
        facets=caption.all_facets | facets,
        stars=draft.stars,
        seller_reply=draft.seller_reply and mask(draft.seller_reply),
        competitor=caption.competitor,
        received_at=now,
        exported_as=draft.number,
    )


def _believed(moment: datetime | None, now: float) -> datetime | None:
    return moment if moment and moment.timestamp() < now + _CLOCK_SLACK else None

"""A draft made ready for the ledger: masked, dated, and marked so that a second copy can be recognised."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from bot.domain.verdicts import Dating
from bot.intake.captions import Caption
from bot.intake.masking import mask
from bot.intake.reading import Draft
from models.results import Refusal, refusal

_DISTINCTIVE = 15  # different characters; stock praise such as 质量很好，物流很快，非常满意 has fewer
_TRUSTED_ID = 6  # characters; a shorter id may be a row number, which the next file uses again
_CLOCK_SLACK = 86_400


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    follow_up: str
    source_id: str | None
    likeness: str | None
    at: float
    dating: Dating
    product: str | None
    store: str | None
    stars: int | None


def candidates(
    drafts: Iterable[Draft], caption: Caption, now: float, *, undated: Dating
) -> tuple[list[Candidate], Counter[Refusal]]:
    """Those that can be judged, and why the others cannot."""
    accepted = []
    refused: Counter[Refusal] = Counter()
    for draft in drafts:
        if reason := refusal(draft.whole_text):
            refused[reason] += 1
        else:
            accepted.append(_candidate(draft, caption, now, undated))
    return accepted, refused


def _candidate(draft: Draft, caption: Caption, now: float, undated: Dating) -> Candidate:
    body, follow_up = mask(draft.text), mask(draft.follow_up)
    letters = "".join(filter(str.isalnum, body or follow_up))  # OCR and pasting change spaces and punctuation
    likeness = None
    if len(set(letters)) >= _DISTINCTIVE:
        likeness = _digest(letters)
    elif draft.timed and draft.written_at:
        likeness = _digest(f"{letters} {draft.written_at.timestamp():.0f}")
    source_id = draft.source_id and _digest(draft.source_id + ("" if len(draft.source_id) >= _TRUSTED_ID else letters))

    written_at = draft.written_at or caption.written_at
    at, dating = now, undated
    if written_at and written_at.timestamp() < now + _CLOCK_SLACK:
        at, dating = written_at.timestamp(), Dating.OWN
    product, store = (name and mask(name) for name in (draft.product or caption.product, draft.store or caption.store))
    text = "\n".join(filter(None, (body, follow_up)))
    return Candidate(text, follow_up, source_id, likeness, at, dating, product, store, draft.stars)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()

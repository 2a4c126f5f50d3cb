"""Pairs a batch's rows with the stored reviews that they repeat."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from bot.domain.parts import Part, Precision, combine, letters, text_key
from bot.domain.sameness import Evidence, Identity, may_share, same_review
from bot.domain.shops import Member
from bot.ledger.candidates import Candidate


class Matcher:
    """Holds the candidates, and the reviews that the batch adds, by each key under which a row could find them."""

    def __init__(self, sender: Member, candidates: Iterable[Candidate]) -> None:
        self._sender = sender
        self._identities: dict[int, Identity] = {}
        self._by_key: defaultdict[Hashable, dict[int, Candidate]] = defaultdict(dict)
        self._free: defaultdict[str, dict[int, Candidate]] = defaultdict(dict)  # by text, while no row has taken them
        for candidate in candidates:
            self.add(candidate)

    def add(self, candidate: Candidate, identity: Identity | None = None) -> None:
        """Call it again once a row has taken the candidate."""
        identity = self._identities[candidate.id] = identity or identity_of(candidate)
        for key in _telling_keys(identity):
            self._by_key[key][candidate.id] = candidate
        for text in identity.texts:
            if candidate.is_taken:
                self._free[text].pop(candidate.id, None)
            else:
                self._free[text][candidate.id] = candidate

    def match(self, row: Part, new: Identity) -> Candidate | None:
        """The candidate with the strongest evidence and, among equals, the most in common."""
        groups = [self._by_key.get(key, {}) for key in _telling_keys(new)] + [self._free[text] for text in new.texts]
        best, best_rank = None, (Evidence.NONE, True, True)
        for candidate in (candidate for group in groups for candidate in group.values()):
            if not (evidence := self._evidence(row, new, candidate)):
                continue
            if any(row.repeats(stored.part) for stored in candidate.parts) and not candidate.is_taken:
                return candidate
            follow_ups = {letters(stored.part.follow_up) for stored in candidate.parts}
            rank = (evidence, self.has_text_of(candidate, new), letters(row.follow_up) in follow_ups)
            if rank > best_rank:
                best, best_rank = candidate, rank
        return best

    def has_text_of(self, candidate: Candidate, new: Identity) -> bool:
        return not new.texts.isdisjoint(self._identities[candidate.id].texts)

    def _evidence(self, row: Part, new: Identity, candidate: Candidate) -> Evidence:
        old = self._identities[candidate.id]
        has_text = bool(row.text) and any(stored.part.text or stored.forgotten for stored in candidate.parts)
        evidence = same_review(new, old, has_text=has_text, in_repeated_export=candidate.in_repeated_export)
        if candidate.is_taken and not may_share(new, old, evidence, has_text=has_text):
            return Evidence.NONE
        # A copy of a colleague's review gives no right to rewrite it, so the other text is kept as a review of its own.
        may_rewrite = self._sender.is_admin or self._sender.id in candidate.holders
        return evidence if may_rewrite or not has_text or self.has_text_of(candidate, new) else Evidence.NONE


def identity_of(candidate: Candidate) -> Identity:
    content = combine([stored.part for stored in candidate.parts])
    with_text = [stored for stored in candidate.parts if stored.part.text] or candidate.parts
    texts = frozenset((*(stored.text_key for stored in with_text), text_key(content.text)))
    order_key = next((stored.order_key for stored in candidate.parts if stored.order_key), None)
    return replace(Identity.of(content.first), texts=texts, order_key=order_key)


def _telling_keys(identity: Identity) -> Iterator[Hashable]:
    """The keys by which a review can be found even after a row has taken it."""
    yield from filter(None, (identity.source_id, identity.order_key))
    if identity.is_long:
        yield from identity.texts
    elif identity.precision is Precision.SECOND:
        yield from ((text, identity.at) for text in identity.texts)

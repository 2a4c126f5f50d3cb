"""Pairs a batch's rows with the stored reviews that they repeat."""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.domain.parts import Part, Precision, combine, letters, text_key
from bot.domain.sameness import Evidence, Identity, is_another_item, may_share, same_review, without_words
from bot.ledger.candidates import Candidate


class _Shape(NamedTuple):
    """What a review has beside its text. Thousands may share a text, and this rules most of them out at once."""

    has_id: bool
    has_order: bool
    start: float  # the span in which it was written; both are 0 where it has no time of its own
    end: float

    @classmethod
    def of(cls, identity: Identity) -> "_Shape":
        span = (identity.at, identity.at + identity.precision) if identity.precision else (0, 0)
        return cls(bool(identity.source_id), bool(identity.order_key), *span)

    def may_match_by_text(self, other: "_Shape") -> bool:
        if (self.has_id and other.has_id) or (self.has_order and other.has_order):
            return False
        return not (self.end and other.end) or (self.start < other.end and other.start < self.end)


_ByText = defaultdict[str, defaultdict[_Shape, dict[int, Candidate]]]


class Matcher:
    """Holds the candidates, and the reviews that the batch adds, by each key under which a row could find them."""

    def __init__(
        self,
        candidates: Iterable[Candidate],
        sent: Sequence[Identity],
        rows: Counter[int],
        texts_by_order: Container[tuple[str | None, str]],
    ) -> None:
        """Indexes the candidates for the rows in `sent`.

        `sent` will be matched now. `rows` counts the fingerprints of all the batch's rows that have yet to be. A
        candidate that one of them repeats exactly is reserved for it, so the order of the rows makes no difference.
        `texts_by_order` pairs the keys of each order and its texts, for the whole batch.
        """
        self._texts_by_order = texts_by_order
        self._sent = Counter(key for row in sent for key in (*row.texts, *_keys(row)))
        self._identities: dict[int, Identity] = {}
        self._signatures: dict[int, int] = {}  # equal for candidates that no row could tell apart
        self._by_key: defaultdict[str, dict[int, Candidate]] = defaultdict(dict)  # by id, and by order
        self._by_text: _ByText = defaultdict(lambda: defaultdict(dict))
        self._free_by_text: _ByText = defaultdict(lambda: defaultdict(dict))
        self._reserved_for: defaultdict[int, deque[Candidate]] = defaultdict(deque)  # by a row's fingerprint
        self._reserved: set[int] = set()
        for candidate in candidates:
            self._reserve(candidate, rows)
            self.add(candidate)

    def add(self, candidate: Candidate, identity: Identity | None = None) -> None:
        """Indexes a candidate. Call it again once a row has taken the candidate."""
        identity = self._identities[candidate.id] = identity or _identity_of(candidate)
        said = ((one.part.fingerprint, one.part.precision, one.text_key, one.order_key) for one in candidate.parts)
        self._signatures[candidate.id] = hash((candidate.in_repeated_export, *said))
        for key in _keys(identity):
            self._by_key[key][candidate.id] = candidate
        shape = _Shape.of(identity)
        for text in identity.texts:
            self._by_text[text][shape][candidate.id] = candidate
            if self._is_free(candidate):
                self._free_by_text[text][shape][candidate.id] = candidate
            elif text in self._free_by_text:
                self._free_by_text[text][shape].pop(candidate.id, None)

    def add_new(self, review: Candidate, identity: Identity) -> None:
        """Adds a review that a row has just become, if another of the rows could find it."""
        if any(self._sent[key] > 1 for key in (*identity.texts, *_keys(identity))):
            self.add(review, identity)

    def match(self, row: Part, new: Identity) -> Candidate | None:
        """The candidate reserved for the row, else the one with the strongest evidence and the most in common."""
        if not self._identities:
            return None
        reserved = self._reserved_for.get(row.fingerprint) if self._reserved else None
        while reserved:
            candidate = reserved.popleft()
            self._reserved.remove(candidate.id)
            if self._evidence(row, new, candidate):
                return candidate
        best, best_rank = None, (Evidence.NONE, True, True, True)
        compared = set[tuple[int, bool]]()
        for candidate in self._alike(new):
            if (signature := (self._signatures[candidate.id], self._is_free(candidate))) in compared:
                continue
            compared.add(signature)
            if evidence := self._evidence(row, new, candidate):
                same_facets = any(stored.part.facets == row.facets for stored in candidate.parts)
                same_follow_up = letters(row.follow_up) in {letters(one.part.follow_up) for one in candidate.parts}
                rank = (evidence, self.has_text_of(candidate, new), same_facets, same_follow_up)
                if rank > best_rank:
                    best, best_rank = candidate, rank
        return best

    def has_text_of(self, candidate: Candidate, new: Identity) -> bool:
        return not new.texts.isdisjoint(self._identities[candidate.id].texts)

    def _reserve(self, candidate: Candidate, rows: Counter[int]) -> None:
        for stored in () if candidate.is_taken else reversed(candidate.parts):
            fingerprint = stored.part.fingerprint
            if len(self._reserved_for.get(fingerprint, ())) < rows[fingerprint]:
                self._reserved_for[fingerprint].append(candidate)
                self._reserved.add(candidate.id)
                return

    def _is_free(self, candidate: Candidate) -> bool:
        return not candidate.is_taken and candidate.id not in self._reserved

    def _alike(self, new: Identity) -> Iterator[Candidate]:
        for key in _keys(new):
            yield from self._by_key.get(key, {}).values()
        may_be_duplicate_row = new.is_long or new.precision is Precision.SECOND
        by_text, shape = self._by_text if may_be_duplicate_row else self._free_by_text, _Shape.of(new)
        for text in new.texts & by_text.keys():
            for other, group in by_text[text].items():
                if shape.may_match_by_text(other):
                    yield from group.values()

    def _evidence(self, row: Part, new: Identity, candidate: Candidate) -> Evidence:
        old = self._identities[candidate.id]
        has_text = bool(row.text) and any(stored.part.text or stored.forgotten for stored in candidate.parts)
        evidence = same_review(new, old, has_text=has_text, in_repeated_export=candidate.in_repeated_export)
        if evidence not in (Evidence.NONE, Evidence.ID) and not self._is_free(candidate):
            known = [stored.part for stored in candidate.parts]
            item = without_words(row) if old.is_forgotten else row
            if not may_share(new, old, evidence, has_text=has_text) or is_another_item(item, known):
                return Evidence.NONE
        # A forgotten review has no fingerprint to be reserved by. Where its own row is here too, this is no rewrite.
        if old.is_forgotten and evidence is Evidence.ORDER and has_text and not self.has_text_of(candidate, new):
            is_here = any((old.order_key, text) in self._texts_by_order for text in old.texts)
            return Evidence.NONE if is_here else evidence
        return evidence


def _identity_of(candidate: Candidate) -> Identity:
    content = combine([stored.part for stored in candidate.parts])
    with_text = [stored for stored in candidate.parts if stored.part.text] or candidate.parts
    texts = frozenset((*(stored.text_key for stored in with_text), text_key(content.text)))
    order_key = next((stored.order_key for stored in candidate.parts if stored.order_key), None)
    return Identity.of(content.first)._replace(texts=texts, order_key=order_key, is_forgotten=candidate.is_forgotten)


def _keys(identity: Identity) -> Iterator[str]:
    return filter(None, (identity.source_id, identity.order_key))

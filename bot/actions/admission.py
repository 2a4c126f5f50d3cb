"""Enters a batch's rows in the ledger, so that each review counts once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from bot.actions.matching import Matcher
from bot.domain.acts import line_keys
from bot.domain.batches import LIVE_SIZE, Batch, Outcome
from bot.domain.parts import Content, Part, combine, letters, text_key
from bot.domain.reviews import Dating
from bot.domain.sameness import Identity
from bot.domain.shops import Member
from bot.ledger import acts, candidates, entries, jobs, parts, standing
from bot.ledger.candidates import Candidate, EarlierExports
from bot.ledger.database import Tx
from bot.ledger.entries import Entry
from bot.ledger.parts import StoredPart


class SentRows:
    """A batch's rows, with all that is worked out once however many transactions store them."""

    def __init__(self, tx: Tx, batch: Batch, rows: Sequence[Part], *, is_export: bool) -> None:
        self.rows, self.identities = rows, [Identity.of(row) for row in rows]
        self.earlier = candidates.earlier_exports(tx, batch, self.identities) if is_export else EarlierExports()
        self.unstored = Counter(row.fingerprint for row in rows)
        self.texts_by_order = {(row.order_key, text) for row in self.identities if row.order_key for text in row.texts}

    def note_stored(self, start: int, stop: int) -> None:
        self.unstored.subtract(row.fingerprint for row in self.rows[start:stop])


class Admission:
    """Some rows on their way into one batch. Call `revise`, `enter` or `attach`, and then `commit`."""

    def __init__(self, tx: Tx, sender: Member, batch: Batch) -> None:
        self._tx, self._sender, self._batch = tx, sender, batch
        self._size = entries.size_of(tx, batch.id)
        self._review_ids, self._part_ids = count(entries.first_free_review_id(tx)), count(parts.first_free_id(tx))
        self._entries: list[Entry] = []
        self._new_parts: list[tuple[int, StoredPart]] = []
        self._created: dict[int, Candidate] = {}
        self._changed: set[int] = set()
        self._failed: set[int] = set()

    def revise(self, rows: Sequence[Part], *, edited: bool, by_author: bool) -> list[Part]:
        """Replaces what a message said when it came before. Returns the rows that are new in it.

        Its reviews keep their numbers, their dates and all that people did to them. `by_author`: its writer edited it.
        """
        message = rows[0].message if rows else None
        found = candidates.of_message(self._tx, self._batch, message) if message else []
        found = [review for review in found if by_author or not review.is_forgotten]  # to hand it in again is meant
        held = [(review, stored) for review in found for stored in review.parts if stored.part.message == message]
        held = [(review, stored) for review, stored in held if stored.forgotten or not stored.is_copy]
        pairs, unpaired = [], []
        for row in rows:
            if same := next((pair for pair in held if _has_words_of(pair[1], row)), None):
                held.remove(same)
                pairs.append((*same, row))
            else:
                unpaired.append(row)
        colleagues = [pair for pair in held if not (by_author or self._may_change(pair[0]))]
        if len(held) == len(unpaired) and all(_is_edit(*pair, row) for pair, row in zip(held, unpaired, strict=True)):
            pairs, unpaired = pairs + [(*pair, row) for pair, row in zip(held, unpaired, strict=True)], []
        elif colleagues:
            pairs, unpaired = pairs + [(*colleagues[0], row) for row in unpaired], []
        else:
            entries.retract_parts(self._tx, self._batch.shop_id, [one.id for _, one in held if not one.forgotten])
        for review, stored, row in pairs:
            if not review.is_forgotten and (by_author or self._may_change(review)):
                self._overwrite(review, stored, row, edited=edited)
            else:
                self._join(review, row)
        return unpaired

    def enter(self, sent: SentRows, start: int = 0, stop: int | None = None) -> None:
        """Each row from `start` to `stop` joins the review that it repeats, or becomes a new one."""
        tx, batch, earlier = self._tx, self._batch, sent.earlier
        rows, identities = sent.rows[start:stop], sent.identities[start:stop]
        hints = self._hints(rows, earlier)
        found = candidates.find(tx, batch, identities, earlier.overlapping)
        found |= candidates.load(tx, batch, set(filter(None, hints)) - found.keys())
        if batch.is_text and len(rows) < candidates.MIN_LIST_SIZE:  # whoever types a forgotten review again means it
            found = {key: candidate for key, candidate in found.items() if not candidate.is_forgotten}
        matcher = Matcher(found.values(), identities, sent.unstored, sent.texts_by_order)
        for row, identity, hint in zip(rows, identities, hints, strict=True):
            hinted = found.get(hint or 0)
            is_hinted = hinted and matcher.has_text_of(hinted, identity) and _same_owner(hinted, row)
            if review := hinted if is_hinted else matcher.match(row, identity):
                self._join(review, row)
                matcher.add(review)
            else:
                matcher.add_new(self.create(row), identity)

    def attach(self, row: Part, review_id: int) -> None:
        """Adds a follow-up that came alone to its review."""
        self._join(candidates.load(self._tx, self._batch, [review_id])[review_id], row)

    def create(self, row: Part) -> Candidate:
        """Makes a new review, whatever it resembles."""
        review = Candidate(next(self._review_ids), [], number=-1, holders=(self._sender.id,), is_taken=True)
        self._created[review.id] = review
        self._entries.append(Entry(review.id, self._add_part(review, self._keyed(row)), Outcome.NEW))
        return review

    def keep(self, entry: Entry) -> None:
        """Takes over a row of the batch that this one replaces, and leaves its review as it is."""
        self._entries.append(entry)

    def commit(self, message_id: str) -> None:
        """Writes the new parts and reviews, and queues their analysis."""
        if not self._entries:
            return
        tx, shop_id = self._tx, self._batch.shop_id
        is_live = self._size + len(self._entries) <= LIVE_SIZE
        numbered = zip(self._created.values(), entries.take_numbers(tx, shop_id, len(self._created)), strict=True)
        parts.add(tx, shop_id, self._new_parts)
        standing.create(tx, shop_id, self._sender.id, {one.id: (number, _content(one)) for one, number in numbered})
        entries.append(tx, self._batch.id, message_id, self._entries)
        jobs.queue_reviews(tx, shop_id, [*self._created, *self._failed], live=is_live)
        standing.refresh(tx, shop_id, self._changed - self._created.keys(), live=is_live)
        news = (Outcome.FOLLOW_UP, Outcome.REWRITE)
        standing.allow_alert(tx, [entry.review_id for entry in self._entries if entry.outcome in news])

    def _hints(self, rows: Sequence[Part], earlier: EarlierExports) -> list[int | None]:
        """The review that each row probably is: by its place in the same file, or by its number in our workbook."""
        placed = candidates.rows_of(self._tx, earlier.identical, self._size, len(rows)) if earlier.identical else {}
        numbers = {row.exported_as for row in rows if row.exported_as}
        exported = candidates.by_numbers(self._tx, self._batch.shop_id, numbers)
        return [placed.get(at) or exported.get(row.exported_as or 0) for at, row in enumerate(rows, self._size)]

    def _may_change(self, review: Candidate) -> bool:
        return self._sender.is_admin or self._sender.id in review.holders

    def _join(self, review: Candidate, row: Part) -> None:
        review.is_taken = True
        if review.is_forgotten:
            self._join_forgotten(review, row)
        elif self._may_change(review):
            self._join_own(review, row)
        else:
            self._join_colleagues(review, row)

    def _join_own(self, review: Candidate, row: Part) -> None:
        before = _content(review)
        row = _aligned(row, before)
        part_id = next((stored.id for stored in review.parts if not stored.is_copy and row.repeats(stored.part)), None)
        outcome = Outcome.REPEAT
        if part_id is None:
            part_id = self._add_part(review, self._keyed(row))
            self._changed.add(review.id)
            if (after := _content(review)).text != before.text:
                is_rewrite = before.first.text and after.first.text != before.first.text
                outcome = Outcome.REWRITE if is_rewrite else Outcome.FOLLOW_UP
        if review.failed:
            self._failed.add(review.id)
        self._entries.append(Entry(review.id, part_id, outcome))

    def _join_colleagues(self, review: Candidate, row: Part) -> None:
        """Keeps the row beside a review that its sender may not change.

        It is stored as it was sent. Aligned, it would hold the colleague's words, which /split or /undo would show.
        """
        before, counted = _content(review), [stored for stored in review.parts if not stored.is_copy]
        has_news = combine([*(stored.part for stored in counted), _aligned(row, before)]).text != before.text
        message = None if any(stored.part.message == row.message for stored in counted) else row.message
        row = replace(row, message=None)
        if same := next((stored for stored in counted if row.repeats(stored.part)), None):
            self._entries.append(Entry(review.id, same.id, Outcome.REPEAT))
            return
        copies = (stored for stored in review.parts if stored.is_copy)
        part_id = next((stored.id for stored in copies if row.repeats(replace(stored.part, message=None))), None)
        part_id = part_id or self._add_part(review, self._keyed(replace(row, message=message))._replace(is_copy=True))
        self._entries.append(Entry(review.id, part_id, Outcome.WITHHELD if has_news else Outcome.COPY))

    def _join_forgotten(self, review: Candidate, row: Part) -> None:
        """Keeps the digests of a new wording too, since the next source may have nothing else to know it by."""
        blank = parts.blanked(self._keyed(replace(row, message=None)))
        part_id = next((stored.id for stored in review.parts if stored.text_key == blank.text_key), None)
        self._entries.append(Entry(review.id, part_id or self._add_part(review, blank), Outcome.FORGOTTEN))

    def _keyed(self, row: Part) -> StoredPart:
        return parts.keyed(next(self._part_ids), row)

    def _add_part(self, review: Candidate, stored: StoredPart) -> int:
        review.parts.append(stored)
        self._new_parts.append((review.id, stored))
        return stored.id

    def _overwrite(self, review: Candidate, stored: StoredPart, row: Part, *, edited: bool) -> None:
        old = stored.part
        facets = {**old.facets, **row.facets} if edited else {**row.facets, **old.facets}
        new = replace(old, text=row.text, follow_up=row.follow_up, facets=facets, order=old.order or row.order)
        if edited and row.dating is Dating.OWN:
            new = replace(new, at=row.at, dating=row.dating, precision=row.precision)
        parts.overwrite(self._tx, stored.id, new)
        acts.carry_over_edit(self._tx, review.id, old.whole_text, new.whole_text)
        self._changed.add(review.id)
        if review.failed:
            self._failed.add(review.id)
        outcome = Outcome.EDIT if edited or new.whole_text != old.whole_text else Outcome.REPEAT
        self._entries.append(Entry(review.id, stored.id, outcome))


def _content(review: Candidate) -> Content:
    return parts.content_of(review.parts)


def _has_words_of(stored: StoredPart, row: Part) -> bool:
    if stored.forgotten:
        return stored.text_key == text_key(row.text or row.follow_up)
    return stored.part.whole_text == row.whole_text


def _same_owner(review: Candidate, row: Part) -> bool:
    return review.parts[0].part.competitor == row.competitor


def _is_edit(review: Candidate, stored: StoredPart, row: Part) -> bool:
    """Whether the row may take the part's place. A message cannot change a text that another source gave."""
    if stored.forgotten:
        return True
    shares_text = any(other.part.text for other in review.parts if other is not stored and not other.is_copy)
    return bool(row.text) == bool(stored.part.text) and not (
        row.text and shares_text and letters(row.text) != letters(stored.part.text)
    )


def _aligned(row: Part, stored: Content) -> Part:
    """The row, divided into text and follow-up as the stored review is.

    Sources divide them differently, and words that the review already has are no rewrite and no follow-up.
    """
    if row.text == stored.first.text and not row.follow_up:
        return row
    known, is_all_known = line_keys(stored.text), letters(row.whole_text) == letters(stored.text)
    if is_all_known and stored.first.text and not (row.text or row.message):
        row = replace(row, text=row.follow_up)  # another source gave this lone follow-up as the review
    if row.text and stored.first.text and (is_all_known or line_keys(row.text) <= known):
        row = replace(row, text=stored.first.text)
    is_copy = letters(row.follow_up) in map(letters, stored.follow_ups)
    if row.text and not is_copy and (is_all_known or line_keys(row.follow_up) <= known):
        row = replace(row, follow_up="", follow_up_at=None)
    return row

"""Puts what was read into a batch, and so into the ledger."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.domain.messages import Incoming
from bot.domain.verdicts import Dating, Review
from bot.intake.boilerplate import is_default_text
from bot.intake.candidates import Candidate, candidates
from bot.intake.captions import Caption
from bot.intake.reading import Draft, Reading
from bot.ledger import batches, entries, reviews
from bot.ledger.batches import LIVE_SIZE, Batch, Kind, Notes, Stage
from bot.ledger.database import Tx
from bot.ledger.shops import Chat, Member

QUIET_SECONDS = 1.0  # a burst is over once nothing has come for so long
_LONGEST_BURST = 15.0  # or a chat that never pauses would never be answered
_FOLLOWS_WITHIN = 600


@dataclass(frozen=True, slots=True)
class Origin:
    """Who sent something, and where its answer goes."""

    chat: Chat
    member: Member
    message_id: str
    thread: str | None


def open_batch(tx: Tx, origin: Origin, kind: Kind, *, more_may_follow: bool = False) -> Batch:
    """A new batch, or the burst or album that its sender is in the middle of. The caller saves it."""
    batch = running_batch(tx, origin, kind) if more_may_follow else None
    batch = batch or batches.create(tx, origin.chat.id, origin.member.id, origin.message_id, origin.thread, kind)
    return replace(batch, closes_at=tx.now + QUIET_SECONDS) if more_may_follow else batch


def running_batch(tx: Tx, origin: Origin, kind: Kind) -> Batch | None:
    last = batches.last_of(tx, origin.chat.id, origin.member.id)
    if last is None or last.kind is not kind or tx.now > last.opened_at + _LONGEST_BURST:
        return None
    is_open = last.stage is Stage.STORED if last.is_text else last.stage is Stage.UNREAD and not last.notes.attempts
    return last if is_open else None


def prepared(batch: Batch, reading: Reading, now: float, *, undated: Dating) -> tuple[list[Candidate], Notes]:
    """The reviews to enter, and the batch's notes with all that was skipped added to them."""
    notes = batch.notes
    written = [draft for draft in reading.drafts if not is_default_text(draft.whole_text)]  # JSON rows come as given
    accepted, refused = candidates(written, notes.caption, now, undated=undated)
    is_first = not batch.size or not batch.is_text
    return accepted, replace(
        notes,
        column=reading.column,
        empty=notes.empty + reading.empty,
        default_texts=notes.default_texts + reading.default_texts + len(reading.drafts) - len(written),
        skipped=notes.skipped + reading.skipped,
        unread_dates=notes.unread_dates + reading.unread_dates,
        refused=dict(Counter(notes.refused) + refused),
        doubt=reading.doubt if is_first and accepted else None,  # /split and /merge act on a whole batch
    )


def admit(tx: Tx, origin: Origin, batch: Batch, reading: Reading, *, freed: int | None = None) -> None:
    """A few undated reviews are taken to be today's. Many at once are an import, and may be of any age."""
    undated = Dating.ARRIVAL if len(reading.drafts) <= LIVE_SIZE else Dating.UNKNOWN
    accepted, notes = prepared(batch, reading, tx.now, undated=undated)
    entries.enter(tx, origin.chat.shop.id, batch, accepted, origin.message_id, freed=freed)
    batches.save(tx, replace(batch, notes=notes))


def author_of(message: Incoming) -> int | None:
    """Of a forward that somebody else wrote. A short checksum tells buyers apart, and names none."""
    author = message.forward and message.forward.author
    if not author or author.id == message.sender.id or author.name == message.sender.name:
        return None
    return zlib.crc32(author.id.encode()) & 0xFFFF


def note_author(tx: Tx, origin: Origin, batch: Batch, message: Incoming) -> tuple[Batch, bool]:
    """Whether the message counts. Among others' lines, the sender's own are a merchant's replies; alone, a review."""
    notes, author = batch.notes, author_of(message)
    if author is not None:
        for message_id in notes.own_lines:
            entries.retract_message(tx, origin.chat.id, message_id)
        notes = replace(notes, author=author, own_lines=(), replies=notes.replies + len(notes.own_lines))
    elif message.forward and message.forward.author:
        if notes.author is not None:
            return replace(batch, notes=replace(notes, replies=notes.replies + 1)), False
        notes = replace(notes, own_lines=(*notes.own_lines, origin.message_id))
    return replace(batch, notes=notes), True


def review_followed_up(tx: Tx, origin: Origin, author: int | None) -> Batch | None:
    """The batch whose last review a lone follow-up would belong to."""
    last = batches.last_with_reviews(tx, origin.chat.id, origin.member.id)
    if last is None or tx.now - last.opened_at > _FOLLOWS_WITHIN or author not in (None, last.notes.author):
        return None
    return last if last.kind is Kind.BURST or last.size == 1 else None


def admit_follow_up(tx: Tx, origin: Origin, batch: Batch, words: str, after: Batch) -> bool:
    accepted, _ = candidates([Draft("", words)], Caption(), tx.now, undated=Dating.ARRIVAL)
    if not (
        accepted and entries.enter_follow_up(tx, origin.chat.shop.id, batch, accepted[0], origin.message_id, after)
    ):
        return False
    batches.save(tx, batch)
    return True


def last_text(tx: Tx, origin: Origin) -> tuple[Batch, list[Review]] | None:
    """The sender's last batch and its reviews, if it was text, and no follow-up."""
    batch = batches.last_with_reviews(tx, origin.chat.id, origin.member.id)
    if batch is None or not batch.is_text or entries.has_follow_ups(tx, batch.id):
        return None
    return batch, [review for review, _ in reviews.as_entered(tx, batch.id)]


def read_again(tx: Tx, origin: Origin, earlier: Batch, drafts: Sequence[Draft], like: Review) -> None:
    """Replaces a batch with another reading of the same text, under the date and the names that it had."""
    origin = replace(origin, message_id=earlier.message_id)  # so that an edit of that message still finds it
    entries.retract_batch(tx, earlier.id)
    batches.remove(tx, earlier.id)
    written_at = datetime.fromtimestamp(like.at, UTC) if like.dating is Dating.OWN else None
    kept = tuple(replace(draft, written_at=written_at, product=like.product, store=like.store) for draft in drafts)
    admit(tx, origin, open_batch(tx, origin, Kind.MESSAGE), Reading(kept))

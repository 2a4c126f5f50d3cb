"""Submitting reviews as chat messages: typed, pasted, forwarded or quoted."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.actions.admission import Admission, SentRows
from bot.domain.batches import LIVE_SIZE, Authors, Batch, Kind, Layout, Skip, Stage
from bot.domain.messages import Incoming
from bot.domain.parts import Part, digest
from bot.domain.reviews import Dating
from bot.domain.shops import Actor, Chat
from bot.domain.submissions import Caption, Doubt
from bot.intake.boilerplate import follow_up_of
from bot.intake.parts import to_parts
from bot.intake.pasted import read_pasted
from bot.intake.reading import Draft, Reading
from bot.intake.records import read_record
from bot.ledger import batches, candidates, column_choices, entries, parts
from bot.ledger.database import Tx

QUIET_SECONDS = 1.0  # a burst is over once nothing has come for so long
_MAX_BURST_SECONDS = 15.0  # or a chat that never pauses would never be answered
_FOLLOWS_WITHIN = 600


@dataclass(frozen=True, slots=True)
class Origin:
    """Who sent something, and where its answer goes."""

    actor: Actor
    message_id: str
    thread: str | None = None
    more_may_follow: bool = False
    edited: bool = False


@dataclass(frozen=True, slots=True)
class Submission:
    """A message that holds reviews: the one that was sent, or another that it hands in."""

    content: Incoming
    caption: Caption = field(default_factory=Caption)


def submit_message(tx: Tx, origin: Origin, submission: Submission, zone: ZoneInfo) -> None:
    """Stores the reviews in a message. Raises Unreadable before anything is changed."""
    content, actor = submission.content, origin.actor
    follow_up = None if content.record else follow_up_of(content.text)
    followed = _review_followed_up(tx, origin, _buyer_of(content)) if follow_up else None
    reading = Reading((Draft("", follow_up),)) if follow_up and followed else _read(tx, origin, content, zone)
    if origin.edited:
        _supersede(tx, actor.chat, origin.message_id)

    in_burst = origin.more_may_follow and not origin.edited
    batch = open_batch(tx, replace(origin, more_may_follow=in_burst), Kind.BURST if in_burst else Kind.MESSAGE)
    batch, is_buyers = _note_author(tx, origin, replace(batch, caption=submission.caption), content)
    if is_buyers:
        # A few undated reviews are taken to be today's. Many at once are an import, and may be of any age.
        undated = Dating.ARRIVAL if len(reading.drafts) <= LIVE_SIZE else Dating.UNKNOWN
        rows, skipped = to_parts(reading, batch.caption, tx.now, undated=undated, message=_message_key(content))
        _admit(tx, origin, batch, rows, followed, is_quoted=content.message_id != origin.message_id)
        doubt = reading.doubt if rows and not batch.size else None  # /split and /merge act on a whole batch
        layout = Layout(reading.column, reading.columns, doubt, reading.unread_dates)
        batch = replace(batch.skipping(skipped), layout=layout)
    if origin.edited:
        entries.retract_message(tx, actor.shop_id, actor.chat.id, origin.message_id, but_batch=batch.id)
    batches.save(tx, batch)


def skip_in_burst(tx: Tx, origin: Origin, reason: Skip, *, is_forward: bool) -> bool:
    """Counts a message that is no review in its burst's one answer. Returns False where it is in no burst."""
    in_burst = origin.more_may_follow and bool(is_forward or _running_batch(tx, origin, Kind.BURST))
    if in_burst:
        batches.save(tx, open_batch(tx, origin, Kind.BURST).skipping({reason: 1}))
    return in_burst


def withdraw_message(tx: Tx, chat: Chat, message_id: str) -> None:
    """Takes back what a message brought, once it is recalled or edited into something that is no review."""
    _supersede(tx, chat, message_id)
    entries.retract_message(tx, chat.shop.id, chat.id, message_id)


def open_batch(tx: Tx, origin: Origin, kind: Kind) -> Batch:
    """A new batch, or the burst or album that its sender is in the middle of. The caller saves it."""
    batch = _running_batch(tx, origin, kind) if origin.more_may_follow else None
    batch = batch or batches.create(tx, origin.actor, origin.message_id, origin.thread, kind)
    return replace(batch, closes_at=tx.now + QUIET_SECONDS) if origin.more_may_follow else batch


def _running_batch(tx: Tx, origin: Origin, kind: Kind) -> Batch | None:
    last = batches.last_of(tx, origin.actor)
    if last is None or last.kind is not kind or tx.now > last.opened_at + _MAX_BURST_SECONDS:
        return None
    is_open = last.stage is Stage.STORED if last.is_text else last.stage is Stage.UNREAD and not last.attempts
    return last if is_open else None


def _admit(
    tx: Tx, origin: Origin, batch: Batch, rows: Sequence[Part], followed: int | None, *, is_quoted: bool
) -> None:
    admission = Admission(tx, origin.actor.member, batch)
    new = admission.revise(rows, edited=origin.edited, by_author=origin.edited and not is_quoted)
    if new and followed:
        admission.attach(new[0], followed)
    elif new:
        admission.enter(SentRows(tx, batch, new, is_export=len(new) >= candidates.MIN_LIST_SIZE))
    admission.commit(origin.message_id)


def _read(tx: Tx, origin: Origin, content: Incoming, zone: ZoneInfo) -> Reading:
    if content.record:
        return read_record(content.record, zone, merchant=content.sender.name)
    choices = column_choices.of_shop(tx, origin.actor.shop_id) if "\n" in content.text else None
    reading, forward = (
        read_pasted(content.text, zone, today=datetime.fromtimestamp(tx.now, zone).date(), facet_columns=choices),
        content.forward,
    )
    if forward and len(reading.drafts) > 1:
        reading = Reading((Draft(content.text),), doubt=Doubt.READ_AS_ONE)
    is_quoted = content.message_id != origin.message_id
    written_at = forward.written_at if forward else content.sent_at if is_quoted else None
    if written_at and len(reading.drafts) == 1 and not reading.drafts[0].written_at:
        return replace(reading, drafts=(replace(reading.drafts[0], written_at=written_at.astimezone(zone)),))
    return reading


def _message_key(content: Incoming) -> str:
    """A digest that names a message, whoever hands it in and however it is edited."""
    original = content.forward and content.forward.source_id
    return digest(original or f"{content.chat.platform}:{content.chat.id}:{content.message_id}")


def _supersede(tx: Tx, chat: Chat, message_id: str) -> None:
    if batch := batches.of_message(tx, chat.id, message_id):
        batches.save(tx, replace(batch, superseded=True))


def _buyer_of(message: Incoming) -> int | None:
    """A checksum of whoever wrote a forward, unless that is its sender."""
    author = message.forward and message.forward.author
    if not author or author.id == message.sender.id or author.name == message.sender.name:
        return None
    return zlib.crc32(author.id.encode()) & 0xFFFF


def _note_author(tx: Tx, origin: Origin, batch: Batch, message: Incoming) -> tuple[Batch, bool]:
    """Records who wrote a burst's message.

    Also returns whether the message counts. Among buyers' lines, the sender's own are a merchant's replies.
    """
    own = batch.authors.own_messages
    if (buyer := _buyer_of(message)) is not None:
        for message_id in own:
            entries.retract_message(tx, batch.shop_id, batch.chat_id, message_id)
        return replace(batch.skipping({Skip.OWN_REPLY: len(own)}), authors=Authors(buyer)), True
    if not (message.forward and message.forward.author):
        return batch, True
    if batch.authors.last_buyer is not None:
        return batch.skipping({Skip.OWN_REPLY: 1}), False
    return replace(batch, authors=Authors(own_messages=(*own, origin.message_id))), True


def _review_followed_up(tx: Tx, origin: Origin, buyer: int | None) -> int | None:
    """The id of the review that a lone follow-up belongs to: the one that its sender has just sent."""
    actor = origin.actor
    last = batches.of_message(tx, actor.chat.id, origin.message_id) if origin.edited else None
    if last is None:
        last = batches.last_with_content(tx, actor)
        if last is None or tx.now - last.opened_at > _FOLLOWS_WITHIN or buyer not in (None, last.authors.last_buyer):
            return None
    if not (last.kind is Kind.BURST or last.size == 1) or not (brought := entries.of_batch(tx, last.id)):
        return None
    entry = brought[-1]
    # A message cannot follow up the review that it brought itself.
    others = [
        s
        for s in parts.of_reviews(tx, [entry.review_id])[entry.review_id]
        if not origin.edited or s.id != entry.part_id
    ]
    return entry.review_id if any(not stored.forgotten for stored in others) else None

"""Taking back the last batch, or reading its text another way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.actions.admission import Admission, SentRows
from bot.actions.common import record
from bot.actions.submitting import Origin, open_batch, withdraw_message
from bot.domain.acts import ActKind
from bot.domain.batches import Batch, Kind, Outcome, Stage
from bot.domain.messages import Address
from bot.domain.parts import Part
from bot.domain.refusals import Reason, Refused
from bot.domain.reviews import Dating
from bot.domain.sameness import is_anonymous
from bot.domain.shops import Actor
from bot.intake.pasted import split_lines
from bot.ledger import batches, entries, facets, held, members, orders, parts, shops, standing
from bot.ledger.database import Tx
from bot.ledger.entries import Retraction
from models.results import MAX_CHARACTERS

_FRESH_FOR = 3_600  # seconds; whoever undoes an older batch may be thinking of another
_MAX_SPLIT_ROWS = 5_000  # they are stored in one transaction, which every other chat waits for


@dataclass(frozen=True, slots=True)
class Undone:
    batch: Batch
    retraction: Retraction | None  # none: nothing is undone until the actor confirms


def undo(tx: Tx, actor: Actor, *, confirmed: bool = False) -> Undone:
    """Removes what the actor's last batch in this chat brought, and nothing else."""
    batch = batches.last_with_content(tx, actor)
    if batch is None:
        raise Refused(Reason.NOTHING_TO_UNDO)
    may_mean_another = batch.overtaken or tx.now - batch.opened_at > _FRESH_FOR
    if may_mean_another and not members.confirmed(tx, actor.member.id, f"undo {batch.id}", says_so=confirmed):
        return Undone(batch, None)
    record(tx, actor, ActKind.UNDID, str(batch.size))
    return Undone(batch, remove_batch(tx, batch))


def recall_message(tx: Tx, address: Address, message_id: str) -> None:
    """Takes back what a message brought, once its sender has recalled it on the platform."""
    if chat := shops.find_chat(tx, address):
        batch = batches.of_message(tx, chat.id, message_id)
        if batch and not batch.is_text:
            remove_batch(tx, batch)
        held.remove_message(tx, chat.id, message_id)
        withdraw_message(tx, chat, message_id)


def remove_batch(tx: Tx, batch: Batch) -> Retraction:
    with_its_orders = orders.reviews_of_batch(tx, batch)
    retraction = entries.retract_batch(tx, batch)
    batches.remove(tx, batch.id)
    if with_its_orders:
        standing.refresh(tx, batch.shop_id, with_its_orders, live=False)
        facets.drop_unused_values(tx, batch.shop_id)
    return retraction


def split(tx: Tx, origin: Origin) -> None:
    """Separates what was taken for one review: the lines of a text, or two buyers' equal words."""
    batch = batches.last_with_content(tx, origin.actor)
    if batch and has_uncertain_repeats(tx, batch):
        return _count_as_new(tx, origin, batch, is_anonymous)
    batch, rows = _last_text(tx, origin.actor, Reason.CANNOT_SPLIT)
    if len(rows) != 1:
        raise Refused(Reason.CANNOT_SPLIT)
    (row,) = rows
    if entries.outcomes(tx, batch.id)[Outcome.REPEAT]:
        return _count_as_new(tx, origin, batch, lambda _: True)
    if len(drafts := split_lines(row.whole_text)) < 2:
        raise Refused(Reason.CANNOT_SPLIT)
    lines = [replace(row, text=draft.text, follow_up=draft.follow_up) for draft in drafts]
    return _read_again(tx, origin, batch, lines)


def has_uncertain_repeats(tx: Tx, batch: Batch) -> bool:
    """Whether short texts are all that made an export's rows count as repeats. Then `split` counts them after all."""
    if batch.size > _MAX_SPLIT_ROWS or batch.stage is Stage.UNREAD or (batch.is_text and batch.size == 1):
        return False
    repeats = parts.of_batch(tx, batch.id, Outcome.REPEAT, Outcome.COPY)
    return bool(repeats) and all(is_anonymous(stored.part) for _, stored in repeats)


def merge(tx: Tx, origin: Origin) -> None:
    """Makes one review of a text that was read as several, or of a burst of messages."""
    batch, rows = _last_text(tx, origin.actor, Reason.CANNOT_MERGE)
    if len(rows) < 2:
        raise Refused(Reason.CANNOT_MERGE)
    if len(whole := "\n".join(row.whole_text for row in rows)) > MAX_CHARACTERS:
        raise Refused(Reason.TOO_LONG, limit=MAX_CHARACTERS)
    _read_again(tx, origin, batch, [replace(rows[0], text=whole, follow_up="")])


def _last_text(tx: Tx, actor: Actor, otherwise: Reason) -> tuple[Batch, list[Part]]:
    """The actor's last batch and its rows, if it was text, and no follow-up."""
    batch = batches.last_with_content(tx, actor)
    if batch is None or not batch.is_text:
        raise Refused(otherwise)
    rows = [stored.part for _, stored in parts.of_batch(tx, batch.id)]
    if not all(row.text for row in rows):
        raise Refused(otherwise)
    return batch, rows


def _read_again(tx: Tx, origin: Origin, earlier: Batch, rows: Sequence[Part]) -> None:
    """Replaces a batch with other rows."""
    remove_batch(tx, earlier)
    batch = _successor(tx, origin, earlier)
    admission = Admission(tx, origin.actor.member, batch)
    admission.enter(SentRows(tx, batch, rows, is_export=False))
    admission.commit(earlier.message_id)
    batches.save(tx, batch)


def _count_as_new(tx: Tx, origin: Origin, earlier: Batch, is_meant: Callable[[Part], bool]) -> None:
    """Makes a review of each meant row that had joined another. The batch's other rows stay as they are."""
    batch = _successor(tx, origin, earlier)
    admission = Admission(tx, origin.actor.member, batch)
    meant = {stored.id: stored.part for _, stored in parts.of_batch(tx, earlier.id) if is_meant(stored.part)}
    for entry in entries.of_batch(tx, earlier.id):
        if (row := meant.get(entry.part_id)) and entry.outcome not in (Outcome.NEW, Outcome.EDIT):
            # It may be the earlier review's own part, with that one's message and arrival.
            at = row.at if row.dating is Dating.OWN else earlier.opened_at
            admission.create(replace(row, message=None, at=at, received_at=tx.now))
        else:
            admission.keep(entry)
    admission.commit(earlier.message_id)
    batches.save(tx, replace(batch, layout=replace(batch.layout, is_called_new=True)))
    remove_batch(tx, earlier)


def _successor(tx: Tx, origin: Origin, earlier: Batch) -> Batch:
    """A batch to take another's place, under its message's id so that an edit of that message still finds it."""
    kind = Kind.MESSAGE if earlier.is_text else earlier.kind
    batch = open_batch(tx, Origin(origin.actor, earlier.message_id, origin.thread), kind)
    if earlier.is_text:
        return batch
    return replace(batch, stage=Stage.STORED, digest=earlier.digest, caption=earlier.caption, layout=earlier.layout)

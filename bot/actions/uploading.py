"""Submitting files and pictures. They are put away as they arrive, and stored once they have been read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.actions.admission import Admission, SentRows
from bot.actions.submitting import Origin, open_batch
from bot.actions.undoing import remove_batch
from bot.domain.batches import LIVE_SIZE, Batch, Kind, Outcome, Stage, Upload
from bot.domain.facets import Facet
from bot.domain.masking import mask
from bot.domain.parts import Part
from bot.domain.refusals import Reason, Refused
from bot.domain.reviews import Dating
from bot.domain.shops import Actor
from bot.domain.submissions import Caption, Order
from bot.domain.unreadable import Cause
from bot.intake.captions import says_something
from bot.intake.files import is_picture
from bot.ledger import batches, entries, facets, jobs, members, orders, parts, standing
from bot.ledger.attachments import Attachments
from bot.ledger.database import Tx
from models.page import BadPicture, check_picture

_MIN_REPEATS = 3
_MAX_INFERRED = 5_000  # rows; they are labelled in one transaction, which every other chat waits for
_NAMED_WITHIN, _IMPLIED_WITHIN = 3_600, 180  # seconds, for a caption that follows its upload


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    content: bytes = b""
    fault: Cause | None = None


def submit_uploads(
    tx: Tx, origin: Origin, downloads: Sequence[Download], folder: Attachments, caption: Caption, words: str
) -> list[Cause]:
    """Puts files and pictures away to be read.

    Each file is a batch. Pictures sent together are one, since they may overlap. Returns why any was refused. `words`
    were sent with them, and `caption` is what those say of the batch.
    """
    pictures: Batch | None = None
    refused = []
    for download in downloads:
        if fault := download.fault or _fault_of(download.content):
            refused.append(fault)
            continue
        upload = Upload(download.name, folder.keep(tx, download.content))
        if is_picture(download.content):
            batch = pictures or open_batch(tx, origin, Kind.PICTURES)
            jobs.queue_picture(tx, batch.shop_id, batches.add_upload(tx, batch.id, upload))
            if caption == Caption() and says_something(words):
                batch = replace(batch, photo_text=mask(words))
        else:
            batch = open_batch(tx, replace(origin, more_may_follow=False), Kind.FILE)
            batches.add_upload(tx, batch.id, upload)
        if caption != Caption() or batch.caption == Caption():  # an album has one caption, on any of its pictures
            batch = replace(batch, caption=replace(caption, unused=caption.unused or batch.caption.unused))
        batches.save(tx, batch)
        pictures = batch if batch.kind is Kind.PICTURES else pictures
    return refused


def choose_column(tx: Tx, actor: Actor, column: str) -> None:
    """Answers which column of the actor's table holds the reviews."""
    batch = batches.asking(tx, actor)
    if batch is None:
        raise Refused(Reason.NO_QUESTION)
    layout = replace(batch.layout, column=column)
    batches.save(tx, replace(batch, stage=Stage.UNREAD, layout=layout, failure=None, attempts=0))


def store_rows(tx: Tx, batch: Batch, sent: SentRows, count: int) -> None:
    """Stores a file's next rows."""
    admission = Admission(tx, members.by_id(tx, batch.person_id), batch)
    admission.enter(sent, batch.size, batch.size + count)
    admission.commit(batch.message_id)
    sent.note_stored(batch.size, batch.size + count)


def store_orders(tx: Tx, batch: Batch, rows: Sequence[Order], first_position: int) -> None:
    standing.refresh(tx, batch.shop_id, orders.add(tx, batch, rows, first_position), live=False)


def edit_caption(tx: Tx, origin: Origin, caption: Caption) -> None:
    if batch := batches.of_message(tx, origin.actor.chat.id, origin.message_id):
        relabel(tx, replace(batch, caption=caption), batch.caption)
        batches.save(tx, replace(batch, caption=caption))


def with_inferred_store(tx: Tx, batch: Batch) -> Batch:
    """Files a table that names no store under the one whose earlier exports it resembles and overlaps."""
    columns = batch.layout.columns
    if batch.caption.store or batch.caption.competitor or not columns.used or Facet.STORE in columns.used.values():
        return batch
    if entries.size_of(tx, batch.id) > _MAX_INFERRED:
        return batch
    stores = entries.stores_of_repeats(tx, batch.id)
    if len(stores) != 1 or stores.total() < _MIN_REPEATS:
        return batch
    (store,) = stores
    tables = batches.tables_of(tx, batch.shop_id, batches.RECENT_TABLES)
    earlier = [table.layout.columns.roles.keys() for table in tables if table.caption.store == store]
    # A column with no values is not recorded, so one day's export may show more columns than another's.
    if not any(columns.roles.keys() <= headers or headers <= columns.roles.keys() for headers in earlier):
        return batch
    labelled = replace(batch, caption=replace(batch.caption, store=store))
    relabel(tx, labelled, batch.caption)
    return labelled


def upload_to_label(tx: Tx, actor: Actor, caption: Caption, *, is_named: bool) -> Batch | None:
    """The file or pictures that the actor has just sent. Unless their words name it, it must have no other caption."""
    batch = batches.last_with_content(tx, actor)
    if batch is None or batch.is_text or (batch.layout.orders and not batch.size):
        return None
    age = tx.now - batch.opened_at
    is_meant = age < _NAMED_WITHIN if is_named else age < _IMPLIED_WITHIN and batch.caption in (Caption(), caption)
    return batch if is_meant else None


def label_upload(tx: Tx, batch: Batch, caption: Caption) -> bool:
    """Gives a batch a caption that came after it. Returns False where it is taken back, to be sent again.

    That is for more reviews of a known competitor: they were matched against the shop's own, so copies would stay.
    """
    if caption.competitor != batch.caption.competitor and caption.competitor in facets.competitors_of(
        tx, batch.shop_id
    ):
        remove_batch(tx, batch)
        return False
    labelled = replace(batch, caption=caption.over(batch.caption))
    relabel(tx, labelled, batch.caption)
    batches.save(tx, labelled)
    return True


def relabel(tx: Tx, batch: Batch, earlier: Caption) -> None:
    """Gives a batch's stored rows its caption, in place of an earlier one."""
    own = parts.of_batch(tx, batch.id, Outcome.NEW)
    for _, stored in own:
        parts.overwrite(tx, stored.id, _recaptioned(stored.part, earlier, batch.caption))
    standing.refresh(tx, batch.shop_id, {review for review, _ in own}, live=entries.size_of(tx, batch.id) <= LIVE_SIZE)
    facets.drop_unused_values(tx, batch.shop_id)


def _recaptioned(part: Part, earlier: Caption, caption: Caption) -> Part:
    """The part with a new caption's labels in place of the earlier one's. The file's own columns win over both."""
    labels = earlier.all_facets
    own = {facet: value for facet, value in part.facets.items() if value != labels.get(facet)}
    order = caption.order if part.order == earlier.order else part.order
    part = replace(part, facets=labels | caption.all_facets | own, order=order, competitor=caption.competitor)
    if caption.written_at and not part.precision:
        return replace(part, at=caption.written_at.timestamp(), dating=Dating.OWN)
    return part


def _fault_of(content: bytes) -> Cause | None:
    try:
        if is_picture(content):
            check_picture(content)
    except BadPicture as bad:
        return Cause.of(bad.fault)
    return None

"""Files and pictures as they arrive. They are only put away here; bot.service.work.reader reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.admission import open_batch
from bot.chat.commands.command import Call
from bot.chat.commands.obeying import answer
from bot.chat.replies.unreadable import explain
from bot.domain.replies import Reply
from bot.domain.unreadable import Cause
from bot.intake.captions import Caption, read_caption, says_something
from bot.intake.files import is_picture
from bot.intake.masking import mask
from bot.ledger import batches, entries, jobs
from bot.ledger.batches import Batch, Kind, Upload
from bot.service.attachments import Attachments
from models.page import BadPicture, check_picture


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    content: bytes = b""
    fault: Cause | None = None


def accept_uploads(
    call: Call, caption: str, downloads: Sequence[Download], folder: Attachments, *, more_may_follow: bool
) -> None:
    """Each file is a batch. Pictures sent together are one, since they may overlap."""
    tx, labels = call.tx, caption_of(call, caption)
    pictures: Batch | None = None
    for download in downloads:
        if fault := download.fault or _fault_of(download.content):
            answer(call, Reply(explain(call.voice, fault)))
            continue
        upload = Upload(download.name, folder.keep(tx, download.content))
        if is_picture(download.content):
            batch = pictures = pictures or open_batch(tx, call.origin, Kind.PICTURES, more_may_follow=more_may_follow)
            jobs.queue_picture(tx, call.shop_id, batches.add_upload(tx, batch.id, upload))
        else:
            batch = open_batch(tx, call.origin, Kind.FILE)
            batches.add_upload(tx, batch.id, upload)
        if labels != Caption():
            batch = _labelled(batch, labels)
        elif batch.kind is Kind.PICTURES and says_something(caption):
            batch = replace(batch, notes=replace(batch.notes, words=mask(caption)))
        batches.save(tx, batch)


def edit_caption(call: Call, caption: str) -> None:
    if batch := batches.of_message(call.tx, call.chat.id, call.origin.message_id):
        labels = caption_of(call, caption)
        entries.relabel(call.tx, batch.id, labels, batch.notes.caption)
        batches.save(call.tx, _labelled(batch, labels))


def caption_of(call: Call, text: str) -> Caption:
    return read_caption(mask(text), call.voice.zone, today=call.today) if text.strip() else Caption()


def _labelled(batch: Batch, caption: Caption) -> Batch:
    return replace(batch, notes=replace(batch.notes, caption=caption))


def _fault_of(content: bytes) -> Cause | None:
    try:
        if is_picture(content):
            check_picture(content)
    except BadPicture as bad:
        return Cause.of(bad.fault)
    return None

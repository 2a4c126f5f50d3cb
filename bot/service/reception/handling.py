"""Within the transaction that accepts a message: is it a command, good manners, a file or a review?"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot import admission
from bot.chat.commands import column
from bot.chat.commands.command import Call
from bot.chat.commands.obeying import answer, obey
from bot.chat.commands.registry import looks_like_a_command, near_miss
from bot.chat.commands.words import CONFIRM, split_words
from bot.chat.replies.guidance import usage
from bot.chat.replies.unreadable import explain
from bot.domain.messages import Incoming
from bot.domain.replies import Reply
from bot.domain.submissions import Doubt
from bot.domain.unreadable import Unreadable
from bot.intake.chatter import is_greeting, is_thanks
from bot.intake.pasted import follow_up_of, read_pasted
from bot.intake.reading import Draft, Reading
from bot.intake.records import read_record
from bot.ledger import batches, entries
from bot.ledger.batches import Kind
from bot.service.attachments import Attachments
from bot.service.reception.meaning import Meaning, review_answered
from bot.service.reception.uploading import Download, accept_uploads, caption_of, edit_caption


@dataclass(frozen=True, slots=True)
class _Earlier:
    """What an edited review keeps."""

    number: int | None = None
    follow_up: str = ""


def handle(call: Call, message: Incoming, meaning: Meaning, downloads: Sequence[Download], folder: Attachments) -> None:
    content = meaning.content
    if message.edited and message.attachments:
        return edit_caption(call, content.text)
    if downloads:
        return accept_uploads(
            call, meaning.caption or content.text, downloads, folder, more_may_follow=message.more_may_follow
        )
    if content.record_withheld:
        return answer(call, call.reply("refusal.record_withheld"))
    if content.unsupported and not content.text.strip():
        return _skip(call, message, call.reply("refusal.unsupported"), unreadable=1)

    earlier = _retract(call) if message.edited else _Earlier()
    manners = None if content.record else _manners(content.text)
    if not (meaning.is_review or content.record):
        if meaning.spoken and obey(call, meaning.spoken):
            return None
        if not manners and (reply := _no_review(call, content)):
            return answer(call, reply)
    if manners and (message.forward or not meaning.is_review):
        return _skip(call, message, call.reply(manners), chatter=1)
    try:
        return _admit(call, message, meaning, earlier)
    except Unreadable as refusal:
        return answer(call, Reply(explain(call.voice, refusal.cause, refusal.details)))


def _no_review(call: Call, message: Incoming) -> Reply | None:
    """For what is said to the bot, and is no command."""
    text, words = message.text, split_words(message.text[:200])
    if chosen := column.answer(call, words):
        return chosen()
    if not text.strip() and call.chat.is_group:  # a bare mention
        return Reply(call.first_screen())
    if len(words) == 1 and words[0].lower() in CONFIRM:
        return call.reply("command.confirm_whole")
    if (number := review_answered(message)) and not follow_up_of(text):
        return call.reply("command.about_review", number=number)
    if command := near_miss(text):
        suggestion = call.voice.say("command.near_miss", command=call.voice.command(command.name))
        return Reply(f"{suggestion}\n\n{usage(call.voice, command.name)}")
    is_slashed = looks_like_a_command(text) or (call.chat.is_group and text[:1] == "/" and text[1:2].isalpha())
    return call.reply("command.unknown") if is_slashed else None


def _manners(text: str) -> str | None:
    return "help.greeting" if is_greeting(text) else "help.thanks" if is_thanks(text) else None


def _skip(call: Call, message: Incoming, alone: Reply, *, chatter: int = 0, unreadable: int = 0) -> None:
    """In a burst it is counted in the burst's one answer."""
    in_burst = message.more_may_follow and (
        message.forward or admission.running_batch(call.tx, call.origin, Kind.BURST)
    )
    if not in_burst:
        return answer(call, alone)
    batch = admission.open_batch(call.tx, call.origin, Kind.BURST, more_may_follow=True)
    notes = replace(batch.notes, chatter=batch.notes.chatter + chatter, skipped=batch.notes.skipped + unreadable)
    return batches.save(call.tx, replace(batch, notes=notes))


def _retract(call: Call) -> _Earlier:
    """What an edited message first said no longer counts."""
    tx, message = call.tx, (call.chat.id, call.origin.message_id)
    if batch := batches.of_message(tx, *message):
        batches.save(tx, replace(batch, notes=replace(batch.notes, superseded=True)))
    follow_up, freed = entries.detach_follow_ups(tx, *message), entries.retract_message(tx, *message).deleted
    return _Earlier(freed[0] if len(freed) == 1 else None, follow_up)


def _admit(call: Call, message: Incoming, meaning: Meaning, earlier: _Earlier) -> None:
    tx, origin, content = call.tx, call.origin, meaning.content
    follow_up = None if content.record else follow_up_of(content.text)
    author = admission.author_of(content)
    followed = admission.review_followed_up(tx, origin, author) if follow_up else None
    reading = _read(call, content, is_quoted=content.message_id != message.message_id)
    if earlier.follow_up and reading.drafts:
        reading = replace(
            reading, drafts=(*reading.drafts[:-1], replace(reading.drafts[-1], follow_up=earlier.follow_up))
        )

    in_burst = message.more_may_follow and not message.edited
    batch = admission.open_batch(tx, origin, Kind.BURST if in_burst else Kind.MESSAGE, more_may_follow=in_burst)
    notes = replace(batch.notes, edited=earlier.number is not None, caption=caption_of(call, meaning.caption))
    batch, counts = admission.note_author(tx, origin, replace(batch, notes=notes), content)
    if not counts:
        batches.save(tx, batch)
    elif not (follow_up and followed and admission.admit_follow_up(tx, origin, batch, follow_up, followed)):
        admission.admit(tx, origin, batch, reading, freed=earlier.number)


def _read(call: Call, content: Incoming, *, is_quoted: bool) -> Reading:
    zone, forward = call.voice.zone, content.forward
    if content.record:
        reading = read_record(content.record, zone, merchant=content.sender.name)
    else:
        reading = read_pasted(content.text, zone, today=call.today)
    if forward and len(reading.drafts) > 1:
        reading = Reading((Draft(content.text),), doubt=Doubt.READ_AS_ONE)

    # Two members may hand in one message, and it counts once.
    source = (forward and forward.source_id) or f"{content.chat.platform}:{content.chat.id}:{content.message_id}"
    source += f":{zlib.crc32(content.text.encode())}"
    written_at = forward.written_at if forward else content.sent_at if is_quoted else None
    drafts = []
    for place, draft in enumerate(reading.drafts):
        if written_at and not draft.written_at and len(reading.drafts) == 1:
            draft = replace(draft, written_at=written_at, timed=forward is not None)
        drafts.append(replace(draft, source_id=draft.source_id or f"{source}:{place}"))
    return replace(reading, drafts=tuple(drafts))

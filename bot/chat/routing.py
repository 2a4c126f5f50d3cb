"""Routes a message from a shop's chat: to a command, to good manners, or to the ledger as a file or reviews."""

from collections.abc import Sequence

from bot.actions.submitting import Submission, skip_in_burst, submit_message, withdraw_message
from bot.actions.uploading import Download, choose_column, edit_caption, submit_uploads
from bot.chat.commands.column import offered_column
from bot.chat.commands.command import Call
from bot.chat.commands.registry import looks_like_a_command, near_miss
from bot.chat.commands.running import run_command
from bot.chat.commands.words import CONFIRM, split_words
from bot.chat.messages import ParsedMessage, review_answered
from bot.chat.replies.guidance import usage
from bot.chat.replies.unreadable import explain
from bot.domain.batches import Skip
from bot.domain.masking import mask
from bot.domain.messages import Incoming
from bot.domain.replies import Reply
from bot.domain.submissions import Caption
from bot.domain.unreadable import Unreadable
from bot.intake.captions import read_caption
from bot.intake.chatter import is_greeting, is_thanks
from bot.intake.pasted import follow_up_of
from bot.ledger.attachments import Attachments


def route(
    call: Call, message: Incoming, parsed: ParsedMessage, downloads: Sequence[Download], folder: Attachments
) -> None:
    """Runs inside the transaction that accepts the message."""
    content = parsed.content
    if message.edited and message.attachments:
        edit_caption(call.tx, call.origin, _caption(call, content.text))
    elif downloads:
        words = parsed.caption or content.text
        for cause in submit_uploads(call.tx, call.origin, downloads, folder, _caption(call, words), words):
            call.answer(Reply(explain(call.voice, cause)))
    elif not _answer_unless_review(call, message, parsed):
        try:
            submit_message(call.tx, call.origin, Submission(content, _caption(call, parsed.caption)), call.voice.zone)
        except Unreadable as refusal:
            call.answer(Reply(explain(call.voice, refusal.cause, refusal.details)))
    elif message.edited:
        withdraw_message(call.tx, call.chat, message.message_id)


def _answer_unless_review(call: Call, message: Incoming, parsed: ParsedMessage) -> bool:
    """Answers a message that holds no review. Returns False, having done nothing, for one that does."""
    content = parsed.content
    manners = None if content.record else _manners(content.text)
    if content.record_withheld:
        call.answer(call.reply("refusal.record_withheld"))
    elif content.unsupported and not content.text.strip():
        _skip(call, message, Skip.NOT_TEXT, "refusal.unsupported")
    elif not (parsed.is_review or content.record) and parsed.command and run_command(call, parsed.command):
        pass
    elif manners and (message.forward or not parsed.is_review):
        _skip(call, message, Skip.CHATTER, manners)
    elif not (parsed.is_review or content.record) and (reply := _no_review(call, content)):
        call.answer(reply)
    else:
        return False
    return True


def _no_review(call: Call, message: Incoming) -> Reply | None:
    """The answer to words that are said to the bot and are no command, or None if they are a review."""
    text, words = message.text, split_words(message.text[:200])
    if column := offered_column(call, words):
        choose_column(call.tx, call.actor, column)
        return Reply()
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


def _skip(call: Call, message: Incoming, reason: Skip, answer_if_alone: str) -> None:
    if not skip_in_burst(call.tx, call.origin, reason, is_forward=message.forward is not None):
        call.answer(call.reply(answer_if_alone))


def _caption(call: Call, text: str) -> Caption:
    return read_caption(mask(text), call.voice.zone, today=call.today) if text.strip() else Caption()

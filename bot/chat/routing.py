"""Routes a message from a shop's chat: to a command, to plain words, or to the ledger as a file or reviews."""

from collections.abc import Sequence

from bot.actions.submitting import Submission, skip_in_burst, submit_message, withdraw_message
from bot.actions.uploading import Download, choose_column, edit_caption, submit_uploads
from bot.chat import plain_words
from bot.chat.commands.column import offered_column
from bot.chat.commands.command import Call
from bot.chat.commands.registry import looks_like_a_command, misspelt_command
from bot.chat.commands.running import run_command
from bot.chat.commands.words import split_words
from bot.chat.lone_captions import answer_lone_caption, waiting_caption
from bot.chat.memory import forget_shown, note_decision, remember
from bot.chat.mentions import DEGREES, Kind
from bot.chat.messages import ParsedMessage, review_answered
from bot.chat.replies.guidance import usage
from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import review_numbers
from bot.chat.requests.classifier import LONGEST_REQUEST
from bot.chat.requests.detection import Decision
from bot.domain.batches import Skip
from bot.domain.masking import mask
from bot.domain.messages import Incoming
from bot.domain.replies import Reply
from bot.domain.submissions import Caption
from bot.domain.unreadable import Unreadable
from bot.intake.boilerplate import follow_up_of
from bot.intake.captions import read_caption
from bot.intake.chatter import is_greeting, is_thanks
from bot.ledger import held, turns
from bot.ledger.attachments import Attachments
from bot.ledger.turns import Turn
from lexicons.faults import faults_named


def route(
    call: Call, message: Incoming, parsed: ParsedMessage, downloads: Sequence[Download], folder: Attachments
) -> None:
    """Runs inside the transaction that accepts the message."""
    content, turn = parsed.content, _begin_turn(call)
    if message.edited and message.attachments:
        edit_caption(call.tx, call.origin, _caption(call, content.text))
    elif downloads:
        forget_shown(call)
        words = parsed.caption or content.text
        caption = _caption(call, words) if words.strip() else waiting_caption(call, turn)
        for cause in submit_uploads(call.tx, call.origin, downloads, folder, caption, words):
            call.answer(Reply(explain(call.voice, cause)))
    elif not _answer_unless_review(call, message, parsed, turn):
        forget_shown(call)
        try:
            submit_message(call.tx, call.origin, Submission(content, _caption(call, parsed.caption)), call.voice.zone)
        except Unreadable as refusal:
            call.answer(Reply(explain(call.voice, refusal.cause, refusal.details)))
    elif message.edited:
        withdraw_message(call.tx, call.chat, message.message_id)


def _begin_turn(call: Call) -> Turn:
    """Returns the turn before, and clears what waited for a one-word answer: only this message can give it."""
    turn = turns.last_turn(call.tx, call.actor)
    if turn.pending or turn.message_id:
        remember(call, pending="", message_id="", text="")
    if call.origin.edited:
        held.remove_message(call.tx, call.chat.id, call.origin.message_id)
    return turn


def _answer_unless_review(call: Call, message: Incoming, parsed: ParsedMessage, turn: Turn) -> bool:
    """Answers a message that holds no review. Returns False for one that does."""
    content = parsed.content
    is_typed = not (parsed.is_review or content.record)
    manners = None if content.record else _manners(content.text)
    if content.record_withheld:
        call.answer(call.reply("refusal.record_withheld"))
    elif content.unsupported and not content.text.strip():
        _skip(call, message, Skip.NOT_TEXT, "refusal.unsupported")
    elif is_typed and (
        _answers_the_bot(call, content, turn) or _runs_as_typed(call, parsed) or answer_lone_caption(call, content.text)
    ):
        pass
    elif manners and (message.forward or not parsed.is_review):
        _skip(call, message, Skip.CHATTER, manners)
    else:
        return is_typed and _answer_typed(call, parsed)
    return True


def _answers_the_bot(call: Call, message: Incoming, turn: Turn) -> bool:
    """Takes the answer to a question of the bot's: which column, whether to go on, request or review."""
    words = split_words(message.text[:200])
    if column := offered_column(call, words):
        choose_column(call.tx, call.actor, column)
        return True
    return len(words) == 1 and plain_words.answer_one_word(call, words[0].lower(), turn)


def _runs_as_typed(call: Call, parsed: ParsedMessage) -> bool:
    """Runs an exact command. One that reads as a sentence, as 投诉 快递太慢 does, must not look like a review too."""
    command = parsed.command
    if command is None:
        return False
    if command.cannot_be_a_review or command.command.unmistakable or command.rest.isascii():
        return run_command(call, command)
    classified = plain_words.classify(call, parsed.content.text)
    said = classified.said
    before_faults = [said.text[: fault.start] for fault in said.all(Kind.FAULT)]
    has_clause = any(words[-1:].isalpha() and "备注" not in words for words in before_faults)  # a note may say anything
    is_graded = any(not faults_named(m.text) and m.text[:-1].endswith(DEGREES) for m in said.all(Kind.FAULT))
    is_sentence = has_clause or is_graded or not command.set_apart
    return not (is_sentence and classified.decision is not Decision.REQUEST) and run_command(call, command)


def _answer_typed(call: Call, parsed: ParsedMessage) -> bool:
    """Answers typed words that are no exact command, unless they are a review."""
    message = parsed.content
    text, number = message.text, review_answered(message)
    if not text.strip() and call.chat.is_group:  # a bare mention
        call.answer(Reply(call.first_screen()))
    elif command := misspelt_command(text):
        suggestion = call.voice.say("command.misspelt", command=call.voice.command(command.name))
        call.answer(Reply(f"{suggestion}\n\n{usage(call.voice, command.name)}"))
    elif looks_like_a_command(text) or (call.chat.is_group and text[:1] == "/" and text[1:2].isalpha()):
        call.answer(call.reply("command.unknown"))
    elif follow_up_of(text):
        return False
    elif number:
        _answer_about(call, text, number)
    elif not parsed.may_be_a_request:
        note_decision(call)
        return False
    else:
        classified = plain_words.classify(call, text, review_numbers(message.answers))
        return plain_words.answer_unless_review(call, text, classified)
    return True


def _answer_about(call: Call, text: str, number: int) -> None:
    """A reply to a verdict is about that review, and is never a new one: 我已经退款了."""
    for words in (text, f"{number}号{text}") if len(text) <= LONGEST_REQUEST else ():
        classified = plain_words.classify(call, words, (number,))
        if classified.decision is Decision.REQUEST and classified.has_a_sure_intent:
            plain_words.answer_unless_review(call, text, classified)
            return
    call.answer(call.reply("command.about_review", number=number))


def _manners(text: str) -> str | None:
    return "help.greeting" if is_greeting(text) else "help.thanks" if is_thanks(text) else None


def _skip(call: Call, message: Incoming, reason: Skip, answer_if_alone: str) -> None:
    if not skip_in_burst(call.tx, call.origin, reason, is_forward=message.forward is not None):
        call.answer(call.reply(answer_if_alone))


def _caption(call: Call, text: str) -> Caption:
    return read_caption(mask(text), call.voice.zone, today=call.today) if text.strip() else Caption()

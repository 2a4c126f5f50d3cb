"""Runs a command: its words are parsed, its action is performed now or queued, and its answer is sent."""

from bot.chat.commands.command import Call, Command, Handler, NotUnderstood, Slow
from bot.chat.commands.registry import ParsedCommand
from bot.chat.commands.words import CONFIRM, number_of, take_numbers
from bot.chat.memory import remember
from bot.chat.replies.guidance import refusal, usage
from bot.chat.replies.voice import lines, review_numbers
from bot.domain.masking import mask
from bot.domain.refusals import Refused
from bot.domain.replies import Reply
from bot.domain.shops import NotAllowed, Role
from bot.ledger import members, outbox, requests, turns
from bot.ledger.requests import Request


def run_command(call: Call, parsed: ParsedCommand) -> bool:
    """Answers or queues a command. Returns False where its words do not parse, and it may be a review."""
    command, actor = parsed.command, call.actor
    try:
        handler: Handler | NotUnderstood = command.parse(call, parsed.words)
    except NotUnderstood as failure:
        if not parsed.cannot_be_a_review:
            return False
        handler = failure

    if not actor.has(command.role):
        call.answer(not_allowed(call, command, command.role))
    elif isinstance(handler, NotUnderstood):
        call.answer(not_understood(call, parsed, handler))
    elif command.confidential and call.chat.is_group and not members.private_chat_of(call.tx, actor.member):
        call.answer(_ask_to_join_privately(call))
    elif isinstance(handler, Slow):  # it is parsed again when its turn comes
        asked = (str(parsed), call.origin.message_id, call.origin.thread, actor.runs_group, call.note)
        requests.add_request(call.tx, Request(call.chat.id, actor.member.id, *asked))
        if handler.is_question:
            remember(call, question=mask(str(parsed)))
    else:
        if command.about_a_review:  # 这条 is now the review that it names, even where the answer has no number
            turns.note_shown(call.tx, actor, take_numbers(parsed.rest)[0])
        deliver(call, command, perform(call, command, handler))
        _remember_confirmation(call, parsed)
    _remember_reviews(call, parsed)
    return True


def perform(call: Call, command: Command, handler: Handler) -> Reply:
    try:
        return handler()
    except Refused as refused:
        return Reply(refusal(call.voice, refused))
    except NotAllowed as lacking:
        return not_allowed(call, command, lacking.role)


def deliver(call: Call, command: Command, reply: Reply) -> None:
    if command.confidential and call.chat.is_group:
        if own_chat := members.private_chat_of(call.tx, call.actor.member):
            outbox.post(call.tx, own_chat.destination(), reply)
        reply = call.reply("command.sent_privately") if own_chat else _ask_to_join_privately(call)
    call.answer(reply)
    if (call.origin.message_id or command.name == "todo") and not reply.after_scrub:  # a scheduled list counts too
        turns.note_shown(call.tx, call.actor, review_numbers(reply.text))


def not_understood(call: Call, parsed: ParsedCommand, failure: NotUnderstood) -> Reply:
    if failure.hint and parsed.from_plain_words:  # they typed no command, so its usage would not help
        return Reply(failure.hint)
    opening = failure.hint or (call.voice.say("command.not_understood") if parsed.words else None)
    return Reply(lines(opening, usage(call.voice, parsed.command.name)))


def not_allowed(call: Call, command: Command, role: Role) -> Reply:
    if role is Role.OWNER:
        return call.reply("command.owner_only")
    key = "command.admins_and_owners_only" if role is Role.GROUP_ADMIN and call.chat.is_group else "command.admins_only"
    instead = call.voice.say("command.yours_instead") if role is Role.GROUP_ADMIN else None
    return Reply(lines(call.voice.say(key, command=call.voice.command(command.name)), instead))


def _ask_to_join_privately(call: Call) -> Reply:
    members.ask_to_confirm(call.tx, call.actor.member.id, members.JOINING)
    return call.reply("command.only_privately")


def _remember_reviews(call: Call, parsed: ParsedCommand) -> None:
    """Remembers a command about numbered reviews, so that 130也是 can repeat it for another."""
    turn = turns.last_turn(call.tx, call.actor)
    on_reviews = mask(str(parsed)) if parsed.words and number_of(parsed.words[0]) else ""
    if on_reviews != turn.on_reviews:
        remember(call, on_reviews=on_reviews)


def _remember_confirmation(call: Call, parsed: ParsedCommand) -> None:
    """Lets 确认 alone answer a command's own question, unless that could lose a shop, an admin or a batch."""
    if parsed.command.name not in ("forget", "admin", "undo") and members.was_just_asked(call.tx, call.actor.member.id):
        words = [word for word in str(parsed).split() if word.lower() not in CONFIRM]
        remember(call, pending=mask(" ".join((*words, "确认"))))

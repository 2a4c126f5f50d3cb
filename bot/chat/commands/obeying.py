"""Runs a command: its words are read first, then its permission is checked, and then it acts."""

from bot.chat.commands.command import Action, Call, Command, Declined, NotUnderstood, Permission
from bot.chat.commands.registry import Spoken
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply
from bot.ledger import agenda, outbox, shops
from bot.ledger.agenda import Request


def obey(call: Call, spoken: Spoken) -> bool:
    """False if the message is no command after all."""
    command = spoken.command
    try:
        action: Action | NotUnderstood = command.prepare(call, spoken.words)
    except NotUnderstood as failure:
        if not spoken.cannot_be_a_review:
            return False
        action = failure

    if not command.permission.allows(call):
        to_owners = command.permission is Permission.GROUP_ADMIN and call.chat.is_group
        key = "command.admins_and_owners_only" if to_owners else "command.admins_only"
        answer(call, call.reply(key, command=call.voice.command(command.name)))
    elif isinstance(action, NotUnderstood):
        answer(call, correction(call, spoken, action))
    elif command.confidential and call.chat.is_group and not shops.private_chat_of(call.tx, call.member):
        answer(call, _ask_to_join_privately(call))
    elif command.slow:  # it is read again when its turn comes; this reading told it from a review
        origin, text = call.origin, " ".join((f"/{command.name}", *spoken.words))
        agenda.add_request(call.tx, Request(call.chat.id, call.member.id, text, origin.message_id, origin.thread))
    else:
        deliver(call, command, perform(action))
    return True


def correction(call: Call, spoken: Spoken, failure: NotUnderstood) -> Reply:
    opening = failure.hint or (call.voice.say("command.not_understood") if spoken.words else None)
    return Reply(lines(opening, usage(call.voice, spoken.command.name)))


def perform(action: Action) -> Reply:
    try:
        return action()
    except Declined as declined:
        return Reply(declined.why)


def deliver(call: Call, command: Command, reply: Reply) -> None:
    if command.confidential and call.chat.is_group:
        if own_chat := shops.private_chat_of(call.tx, call.member):
            outbox.post(call.tx, own_chat.destination(), reply)
        reply = call.reply("command.sent_privately") if own_chat else _ask_to_join_privately(call)
    answer(call, reply)


def _ask_to_join_privately(call: Call) -> Reply:
    shops.ask_to_confirm(call.tx, call.member.id, shops.JOINING)
    return call.reply("command.only_privately")


def answer(call: Call, reply: Reply) -> None:
    outbox.post(call.tx, call.chat.destination(call.origin.message_id or None, call.origin.thread), reply)

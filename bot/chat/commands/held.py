"""/held: the texts that the bot could not place, and saying what one is."""

from functools import partial

from bot.actions.holding import forget_held, list_held, release_held, submit_text
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import ALL, AS_REQUEST, AS_REVIEW, LIST, REMOVE, number_of
from bot.chat.memory import forget_shown
from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply
from bot.domain.unreadable import Unreadable

_MOST_LISTED = 20


def _parse(call: Call, words: list[str]) -> Handler:
    match sorted((word.lower() for word in words), key=lambda word: number_of(word) is None and word not in ALL):
        case []:
            return partial(_list, call)
        case [word] if word in LIST:
            return partial(_list, call)
        case [which, verb] if verb in REMOVE and (which in ALL or number_of(which)):
            return partial(forget, call, number_of(which))
        case [which, answer] if answer in AS_REVIEW | AS_REQUEST and (number := number_of(which)):
            return partial(_as_review if answer in AS_REVIEW else _as_request, call, number)
    raise NotUnderstood


def _list(call: Call) -> Reply:
    voice, held = call.voice, list_held(call.tx, call.actor)
    if not held:
        return call.reply("held.none")
    listed = (
        voice.say(
            "held.line",
            number=one.number,
            day=voice.day(voice.local(one.held_at).date(), call.today),
            text=voice.quote(one.text, 80),
        )
        for one in held[:_MOST_LISTED]
    )
    return Reply(
        lines(voice.say("held.heading", count=len(held)), *listed, voice.say("usage.held", number=held[0].number))
    )


def forget(call: Call, number: int | None) -> Reply:
    return Reply(call.voice.say("held.forgotten", count=forget_held(call.tx, call.actor, number)), after_scrub=True)


def _as_review(call: Call, number: int) -> Reply:
    held = release_held(call.tx, call.actor, number)
    # An id from another chat may also be that of a message here, whose review this one would then replace.
    message_id = held.message_id if held.chat_id == call.chat.id else call.origin.message_id
    return count_as_review(call, held.text, message_id, held.held_at)


def count_as_review(call: Call, text: str, message_id: str, sent_at: float) -> Reply:
    """Submits an earlier message's text. The reply is empty, because its verdict follows as any review's does."""
    forget_shown(call)
    try:
        submit_text(call.tx, call.origin, text, message_id, sent_at, call.voice.zone)
    except Unreadable as refusal:
        return Reply(explain(call.voice, refusal.cause, refusal.details))
    return Reply()


def _as_request(call: Call, number: int) -> Reply:
    from bot.chat.plain_words import serve  # it runs commands, this one among them

    serve(call, release_held(call.tx, call.actor, number).text)
    return Reply()


COMMAND = Command("held", _parse)

"""What the bot remembers of a member's last messages, so that 这条, 那上周呢 and 确认 have something to refer to."""

from dataclasses import replace
from typing import Any

from bot.actions.handling import just_sent
from bot.chat.commands.command import Call
from bot.chat.requests.utterance import Context
from bot.ledger import reviews, turns


def remember(call: Call, **fields: Any) -> None:
    """Sets some fields of the member's `Turn`."""
    turns.save(call.tx, call.actor, replace(turns.last_turn(call.tx, call.actor), **fields))


def note_decision(call: Call, request_text: str = "") -> None:
    """Remembers that this message was taken for a review, or for a request, so that one word can overrule that."""
    remember(call, message_id=call.origin.message_id, text=request_text)


def forget_shown(call: Call) -> None:
    """Forgets the reviews of the last answer. Once new ones are sent, 这条 cannot mean those."""
    if turns.last_turn(call.tx, call.actor).shown:
        remember(call, shown="")


def context_of(call: Call, quoted: tuple[int, ...]) -> Context:
    """What a request can refer to. `quoted` are the reviews in the answer that it replies to."""
    turn = turns.last_turn(call.tx, call.actor)
    numbers = quoted or tuple(map(int, turn.shown.split())) or _only_one_sent(call)
    return Context(turn.question, numbers, call.actor.member.name, turn.on_reviews)


def _only_one_sent(call: Call) -> tuple[int, ...]:
    sent = just_sent(call.tx, call.actor)
    found = reviews.facts(call.tx, replace(sent, with_competitors=True), limit=2) if sent else []
    return (found[0].number,) if len(found) == 1 else ()

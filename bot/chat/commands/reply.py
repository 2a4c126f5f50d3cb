"""/reply: a draft to copy to the buyer. The bot itself never writes to one."""

import re
from dataclasses import replace
from functools import partial

from bot.actions.drafting import prepare_draft
from bot.actions.handling import just_sent
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import number_of
from bot.chat.drafts import write_draft
from bot.chat.replies.voice import buttons, lines
from bot.domain.replies import Reply
from bot.domain.shops import Role
from bot.ledger import reviews, turns

ANOTHER = re.compile(r"再?换一?[个版种](?:说法)?|再来一[个版]|重写|another")
_VERSION = re.compile(rf"(?:第|v)([1-9][0-9]?)版?|{ANOTHER.pattern}")


def _parse(call: Call, words: list[str]) -> Handler:
    version = _VERSION.fullmatch(words[-1].lower()) if words else None
    named = words[:-1] if version else words
    number = number_of(named[0]) if len(named) == 1 else None if named else _only_one_sent(call)
    if number is None:
        raise NotUnderstood
    return partial(_draft, call, number, int(version[1] or 2) if version else 1)


def _only_one_sent(call: Call) -> int | None:
    sent = just_sent(call.tx, call.actor)
    found = reviews.facts(call.tx, sent, limit=2) if sent else []
    return found[0].number if len(found) == 1 else None


def _draft(call: Call, number: int, version: int) -> Reply:
    """Sends an introduction, and returns the draft as a message of its own, so that one long press copies it."""
    voice, request = call.voice, prepare_draft(call.tx, call.actor, number)
    draft, another = write_draft(request, version), voice.say("reply.version_word", version=version % 99 + 1)
    lacks_remedy = draft.wants_remedy and not request.remedies and call.actor.has(Role.ADMIN)
    introduction = lines(
        voice.say("reply.heading", number=number),
        voice.quote(request.review.text, 60),
        voice.say("reply.safety") if draft.is_about_safety else None,
        voice.say("reply.answered") if request.review.is_answered else None,
        voice.say("reply.no_remedy") if lacks_remedy and version == 1 else None,
        voice.say("reply.another"),
    )
    next_version = f"/reply {number} {another}"
    turns.save(call.tx, call.actor, replace(turns.last_turn(call.tx, call.actor), pending=next_version))
    shortcuts = [(voice.say("reply.another_button"), next_version)]
    if request.review.priority and not request.review.handled:
        shortcuts.append((voice.say("review.done_button"), f"/done {number}"))
    call.answer(Reply(introduction, buttons=buttons(*shortcuts)))
    return Reply(draft.text, verbatim=True)


COMMAND = Command("reply", _parse, twins=("写回复",), about_a_review=True)

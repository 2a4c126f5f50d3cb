"""/todo: serious reviews that nobody has handled, food safety first."""

from dataclasses import replace
from functools import partial

from bot.actions.listing import list_reviews
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import take_page
from bot.chat.replies import review as wording
from bot.chat.replies.listing import Paging
from bot.chat.replies.voice import buttons, lines
from bot.domain.replies import Reply


def _parse(call: Call, words: list[str]) -> Handler:
    page, others = take_page(words)
    if others:
        raise NotUnderstood
    return partial(_list, call, page)


def _list(call: Call, page: int) -> Reply:
    voice, selection = call.voice, replace(call.actor.visible, to_do=True)
    yours = None if call.actor.member.is_admin else voice.say("list.yours_only")
    found = list_reviews(call.tx, call.actor, selection, page)
    paging, shown = Paging(found, "todo", ()), found.reviews
    if not found.total:
        return Reply(lines(voice.say("todo.empty"), yours))
    entries = [wording.to_handle(voice, review, call.today) for review in shown]
    hint = voice.say("todo.hint", number=shown[0].number) if shown else None
    done = buttons(*((voice.say("todo.button", number=review.number), f"/done {review.number}") for review in shown))
    text = paging.text(voice, voice.say("todo.heading", count=found.total), entries, yours, hint)
    return Reply(text, buttons=done + paging.next_button(voice))


COMMAND = Command("todo", _parse, twins=("待处理",), near_misses="待办|^代办$", slow=True)

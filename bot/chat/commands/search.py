"""/search: the reviews that hold a word, or that belong to an order."""

import re
from dataclasses import replace

from bot.actions.listing import list_reviews
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood, always_slow
from bot.chat.commands.words import take_page
from bot.chat.replies.listing import scope_page
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply

_LONGEST_WORD = 40
_ORDER = re.compile(r"(?:订单号?|order):([\w-]{4,})|(\d[\d-]{9,})", re.IGNORECASE)


def _parse(call: Call, words: list[str]) -> Handler:
    if not words or len(words[0]) > _LONGEST_WORD:
        raise NotUnderstood
    word, (page, conditions) = words[0], take_page(words[1:])
    order = _ORDER.fullmatch(word)
    wanted = (
        replace(call.actor.visible, order=order[1] or order[2]) if order else replace(call.actor.visible, word=word)
    )
    scope = replace(read_scope(call, conditions, wanted), words=(word, *conditions))

    def search() -> Reply:
        found = list_reviews(call.tx, call.actor, scope.selection, page)
        return scope_page(call.voice, scope, found, "search", call.today, is_whole_shop=call.actor.member.is_admin)

    return search


COMMAND = Command("search", always_slow(_parse))

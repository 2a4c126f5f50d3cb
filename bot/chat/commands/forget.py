"""/forget: deletes reviews or the whole shop. Its answer waits until the text is gone from the ledger's files."""

from functools import partial

from bot.actions.forgetting import forget_reviews, forget_shop
from bot.chat.commands import held
from bot.chat.commands.command import Call, Command, Handler
from bot.chat.commands.words import ALL, CONFIRM, numbers_in
from bot.chat.replies.voice import numbered
from bot.domain.replies import Reply
from bot.domain.shops import Role

_EVERYTHING = ALL | {"店铺", "shop"}


def _parse(call: Call, words: list[str]) -> Handler:
    match [word.lower() for word in words]:
        case [word] if word in _EVERYTHING:
            return partial(_forget_shop, call, confirmed=False)
        case ["待定" | "held"]:
            return partial(held.forget, call, None)
        case [*what, word] if word in CONFIRM and _EVERYTHING.issuperset(what):
            return partial(_forget_shop, call, confirmed=True)
    return partial(_forget_reviews, call, numbers_in(words))


def _forget_reviews(call: Call, numbers: list[int]) -> Reply:
    forget_reviews(call.tx, call.actor, numbers, call.voice.say("notice.undelivered"))
    return Reply(call.voice.say("forget.reviews", numbers=numbered(numbers)), after_scrub=True)


def _forget_shop(call: Call, *, confirmed: bool) -> Reply:
    deletion = forget_shop(call.tx, call.actor, confirmed=confirmed)
    if not deletion.is_done:
        return call.reply("forget.confirm", count=deletion.count)
    return Reply(call.voice.say("forget.shop"), after_scrub=True)


COMMAND = Command("forget", _parse, Role.ADMIN)

"""/forget: deletes a review or the whole shop. Its answer waits until the text is gone from the ledger's files."""

import re
from functools import partial

from bot.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.commands.words import ALL, CONFIRM, number_of
from bot.ledger import outbox, reviews, shops
from bot.replies.reply import Reply

_EVERYTHING = ALL | {"店铺", "shop"}


def _prepare(call: Call, words: list[str]) -> Action:
    match [word.lower() for word in words]:
        case [word] if (number := number_of(word)) is not None:
            return partial(_forget_review, call, number)
        case [word] if word in _EVERYTHING:
            return partial(_ask, call)
        case [*what, word] if word in CONFIRM and _EVERYTHING.issuperset(what):
            return partial(_forget_shop, call)
    raise NotUnderstood


def _forget_review(call: Call, number: int) -> Reply:
    review = call.review(number)
    quotes = [opinion.quote(review.text)[:10] for opinion in review.verdict.opinions] if review.verdict else []
    openings = [re.escape(call.voice.quote(quote)[:-1]) for quote in quotes]
    mention = re.compile("|".join([rf"#{number}(?![0-9])", *openings]))
    for chat in shops.chats_of(call.tx, call.shop_id):
        outbox.withdraw_mentions(call.tx, chat.address, mention, call.voice.say("notice.undelivered"))
    reviews.forget(call.tx, review.id)
    return Reply(call.voice.say("forget.review", number=number), after_scrub=True)


def _ask(call: Call) -> Reply:
    shops.ask_to_confirm(call.tx, call.member.id, "forget")
    return call.reply("forget.confirm", count=reviews.count(call.tx, call.visible))


def _forget_shop(call: Call) -> Reply:
    if not shops.confirms(call.tx, call.member.id, "forget"):
        return _ask(call)
    for chat in shops.chats_of(call.tx, call.shop_id):
        outbox.drop_all(call.tx, chat.address)
    shops.delete_shop(call.tx, call.shop_id)
    return Reply(call.voice.say("forget.shop"), after_scrub=True)


COMMAND = Command("forget", _prepare, Permission.SHOP_ADMIN)

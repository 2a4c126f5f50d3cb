"""/forget: deletes reviews or the whole shop. Its answer waits until the text is gone from the ledger's files."""

import re
from functools import partial

from bot.chat.commands.command import Action, Call, Command, Permission
from bot.chat.commands.words import ALL, CONFIRM, numbers_in
from bot.chat.replies.voice import Voice, numbered
from bot.domain.replies import Reply
from bot.domain.verdicts import Review
from bot.ledger import outbox, reviews, shops

_EVERYTHING = ALL | {"店铺", "shop"}


def _prepare(call: Call, words: list[str]) -> Action:
    match [word.lower() for word in words]:
        case [word] if word in _EVERYTHING:
            return partial(_ask, call)
        case [*what, word] if word in CONFIRM and _EVERYTHING.issuperset(what):
            return partial(_forget_shop, call)
    return partial(_forget_reviews, call, numbers_in(words))


def _forget_reviews(call: Call, numbers: list[int]) -> Reply:
    chats = shops.chats_of(call.tx, call.shop_id)
    for review in [call.review(number) for number in numbers]:
        mention = _mention_of(call.voice, review)
        for chat in chats:
            outbox.withdraw_mentions(call.tx, chat.address, mention, call.voice.say("notice.undelivered"))
        reviews.forget(call.tx, review.id)
    return Reply(call.voice.say("forget.reviews", numbers=numbered(numbers)), after_scrub=True)


def _mention_of(voice: Voice, review: Review) -> re.Pattern[str]:
    """Its number, or the opening of one of its quotes."""
    quotes = [opinion.quote(review.text)[:10] for opinion in review.verdict.opinions] if review.verdict else []
    unclosed = [re.escape(voice.quote(quote)[:-1]) for quote in quotes]
    return re.compile("|".join([rf"#{review.number}(?![0-9])", *unclosed]))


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


COMMAND = Command(
    "forget",
    _prepare,
    Permission.SHOP_ADMIN,
    near_misses=r"^删[除掉了]?(?:全部|第?\d)|^把?(?:第?\d+[条号]?|[这那]条)删",
)

"""Deleting reviews or a whole shop, now or once they are old."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.actions.common import get_review, record
from bot.domain.acts import ActKind
from bot.domain.reviews import Review
from bot.domain.shops import Actor, Role
from bot.ledger import forgetting, members, outbox, reviews, shops
from bot.ledger.database import Tx


@dataclass(frozen=True, slots=True)
class Deletion:
    count: int  # of reviews
    is_done: bool  # else nothing has changed, and the actor is asked to confirm


def forget_reviews(tx: Tx, actor: Actor, numbers: Sequence[int], withdrawn_notice: str) -> None:
    actor.require(Role.ADMIN)
    delete_reviews(tx, actor.shop_id, [get_review(tx, actor, number) for number in numbers], withdrawn_notice)
    record(tx, actor, ActKind.FORGOT, " ".join(map(str, numbers)))


def delete_reviews(tx: Tx, shop_id: int, doomed: Sequence[Review], withdrawn_notice: str | None) -> None:
    """Deletes reviews, and withdraws the unsent replies that may quote them. The notice goes in their place."""
    forgetting.forget(tx, shop_id, [review.id for review in doomed])
    chats = shops.chats_of(tx, shop_id)
    for mention in map(_mention_of, doomed):
        for chat in chats:
            outbox.withdraw_mentions(tx, chat.address, mention, withdrawn_notice)


def _mention_of(review: Review) -> re.Pattern[str]:
    """Matches the review's number, or the opening of one of its quotes in either language's quotation marks."""
    quotes = [opinion.quote(review.text)[:10] for opinion in review.verdict.opinions] if review.verdict else []
    openings = [r"\W*".join(["[「“]", *letters]) for quote in quotes if (letters := re.findall(r"\w", quote))]
    return re.compile("|".join([rf"#{review.number}(?![0-9])", *openings]))


def forget_shop(tx: Tx, actor: Actor, *, confirmed: bool) -> Deletion:
    actor.require(Role.OWNER)
    count = reviews.count(tx, replace(actor.visible, with_competitors=True))
    if not members.confirmed(tx, actor.member.id, "forget", says_so=confirmed):
        return Deletion(count, is_done=False)
    for chat in shops.chats_of(tx, actor.shop_id):
        outbox.drop_all(tx, chat.address)
    shops.delete_shop(tx, actor.shop_id)
    return Deletion(count, is_done=True)


def set_retention(tx: Tx, actor: Actor, days: int | None, *, confirmed: bool = False) -> Deletion:
    """Sets after how many days the shop's reviews are deleted. None keeps them for good."""
    actor.require(Role.ADMIN)
    doomed = forgetting.count_older(tx, actor.shop_id, days) if days else 0
    if doomed and not members.confirmed(tx, actor.member.id, f"keep {days}", says_so=confirmed):
        return Deletion(doomed, is_done=False)
    shops.set_keep_days(tx, actor.shop_id, days)
    record(tx, actor, ActKind.CHANGED_SETTING, f"keep {days or 'forever'}")
    forgetting.forget_expired(tx)  # of every shop, so its count is not this one's
    return Deletion(doomed, is_done=True)

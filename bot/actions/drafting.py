"""What a draft reply is made from, and the remedies and templates that a shop sets for it."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.actions.common import get_review, record
from bot.domain.acts import ActKind
from bot.domain.refusals import Reason, Refused
from bot.domain.reply_texts import MAX_LENGTH, TextKind, rewards_a_review
from bot.domain.reviews import Review
from bot.domain.shops import Actor, Role
from bot.domain.verdicts import Verdict
from bot.ledger import reply_texts
from bot.ledger.database import Tx


@dataclass(frozen=True, slots=True)
class DraftRequest:
    review: Review
    verdict: Verdict
    remedies: Mapping[str, str]  # by topic
    templates: Mapping[str, str]


def prepare_draft(tx: Tx, actor: Actor, number: int) -> DraftRequest:
    review = get_review(tx, actor, number)
    if review.competitor:
        raise Refused(Reason.COMPETITORS_REVIEW, number=number)
    if review.verdict is None:
        raise Refused(Reason.NOT_JUDGED_YET, number=number)
    remedies, templates = (reply_texts.of_shop(tx, actor.shop_id, kind) for kind in TextKind)
    return DraftRequest(review, review.verdict, remedies, templates)


def list_texts(tx: Tx, actor: Actor, kind: TextKind) -> dict[str, str]:
    actor.require(Role.ADMIN)
    return reply_texts.of_shop(tx, actor.shop_id, kind)


def set_text(tx: Tx, actor: Actor, kind: TextKind, topic: str, text: str) -> None:
    actor.require(Role.ADMIN)
    if len(text) > MAX_LENGTH:
        raise Refused(Reason.TEXT_TOO_LONG, limit=MAX_LENGTH)
    if rewards_a_review(text):
        raise Refused(Reason.REWARDS_A_REVIEW)
    reply_texts.save(tx, actor.shop_id, kind, topic, text)
    record(tx, actor, ActKind.SET_REPLY_TEXT, f"{kind} {topic}")


def remove_text(tx: Tx, actor: Actor, kind: TextKind, topic: str) -> None:
    actor.require(Role.ADMIN)
    if not reply_texts.remove(tx, actor.shop_id, kind, topic):
        raise Refused(Reason.NO_SUCH_TEXT)
    record(tx, actor, ActKind.SET_REPLY_TEXT, f"{kind} {topic} removed")

"""Marking reviews as handled, and putting them back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.actions.common import act_on, get_review
from bot.domain.acts import ActKind
from bot.domain.reviews import Review
from bot.domain.shops import Actor
from bot.ledger import acts, reviews
from bot.ledger.database import Tx


@dataclass(frozen=True, slots=True)
class Marked:
    numbers: Sequence[int]
    unchanged: Sequence[int]
    left: int  # on the actor's to-do list


def mark_handled(tx: Tx, actor: Actor, numbers: Sequence[int] | None) -> Marked:
    """With no numbers, it marks the actor's whole to-do list."""
    if numbers is None:
        return _mark(tx, actor, list(reviews.in_order(tx, replace(actor.visible, to_do=True))), ActKind.HANDLED)
    return _mark(tx, actor, [get_review(tx, actor, number) for number in numbers], ActKind.HANDLED)


def reopen(tx: Tx, actor: Actor, numbers: Sequence[int] | None) -> Marked:
    """With no numbers, it reopens those that were marked last."""
    if numbers is None:
        last = replace(actor.visible, numbers=acts.handled_last(tx, actor.visible))
        return _mark(tx, actor, list(reviews.in_order(tx, last)), ActKind.REOPENED)
    return _mark(tx, actor, [get_review(tx, actor, number) for number in numbers], ActKind.REOPENED)


def _mark(tx: Tx, actor: Actor, named: Sequence[Review], kind: ActKind) -> Marked:
    wanted = kind is ActKind.HANDLED
    changed = [review for review in named if review.handled != wanted]
    act_on(tx, actor, changed, kind)
    unchanged = [review.number for review in named if review.handled == wanted]
    left = reviews.count(tx, replace(actor.visible, to_do=True))
    return Marked([review.number for review in changed], unchanged, left)

"""Settling whether a review that may be about safety really is."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions.correcting import ComplaintChange, correct, get_judged
from bot.actions.handling import just_sent
from bot.domain.reviews import Review
from bot.domain.shops import Actor
from bot.ledger import todos
from bot.ledger.database import Tx
from lexicons.labels import Attribute

MAX_LISTED = 5


def open_doubts(tx: Tx, actor: Actor) -> list[Review]:
    """The reviews that a command with no number may mean: one about safety just sent, else the doubts on the list."""
    if sent := just_sent(tx, actor):
        for fresh in (replace(sent, maybe_unsafe=True), replace(sent, complaints=frozenset([Attribute.SAFETY]))):
            if found := list(todos.in_order(tx, fresh, MAX_LISTED)):
                return found
    return list(todos.in_order(tx, replace(actor.visible, maybe_unsafe=True), MAX_LISTED))


def settle_doubts(tx: Tx, actor: Actor, numbers: Sequence[int], *, is_unsafe: bool) -> list[Review]:
    """Adds or removes each review's safety complaint, as a correction. A new complaint alerts the admins."""
    settled = []
    for review, verdict in [get_judged(tx, actor, number) for number in numbers]:
        stands = not verdict.maybe_unsafe and is_unsafe == (verdict.complaint(Attribute.SAFETY) is not None)
        settled.append(
            review if stands else correct(tx, actor, review.number, [ComplaintChange(Attribute.SAFETY, is_unsafe)])
        )
    return settled

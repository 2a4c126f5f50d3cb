"""The steps that many actions share."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.acts import Act, ActKind
from bot.domain.notices import Notice
from bot.domain.refusals import Reason, Refused
from bot.domain.reviews import Review
from bot.domain.shops import Actor, Chat
from bot.domain.verdicts import Correction
from bot.ledger import acts, batches, entries, members, notices, reviews, standing
from bot.ledger.database import Tx


def get_review(tx: Tx, actor: Actor, number: int) -> Review:
    """The review with that number, if the actor may read and change it."""
    if review := reviews.one(tx, actor.visible, number):
        return review
    raise Refused(Reason.NO_SUCH_REVIEW if actor.member.is_admin else Reason.NOT_YOURS, number=number)


def record(tx: Tx, actor: Actor, kind: ActKind, value: str = "", *, target_id: int | None = None) -> None:
    """Records a change to the shop."""
    acts.add_to_shop(tx, actor.shop_id, Act(kind, actor.member.id, tx.now, value, target_id=target_id))


def act_on(
    tx: Tx,
    actor: Actor,
    changed: Sequence[Review],
    kind: ActKind,
    value: str = "",
    *,
    correction: Correction | None = None,
    target_id: int | None = None,
) -> None:
    """Records an act on reviews, and derives again what stands for them."""
    ids = {review.id for review in changed}
    acts.add_to_reviews(tx, changed, Act(kind, actor.member.id, tx.now, value, correction, target_id))
    standing.refresh(tx, actor.shop_id, ids)
    batch = batches.last_with_content(tx, actor)
    if batch and not batch.overtaken and not entries.brought_all(tx, batch.id, ids):
        batches.save(tx, replace(batch, overtaken=True))


def tell_admins(tx: Tx, shop_id: int, notice: Notice, *, but: Chat | None = None) -> None:
    """Leaves a notice for each admin. `but` is a chat that reads the news in its own answer."""
    chat_ids = {member.chat_id for member in members.of_shop(tx, shop_id) if member.is_admin and member.chat_id}
    notices.leave(tx, chat_ids - {but.id} if but else chat_ids, notice)

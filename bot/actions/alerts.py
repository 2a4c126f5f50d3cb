"""What a shop's admins hear without asking: safety complaints, and sudden rises."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.actions.common import tell_admins
from bot.domain.batches import Batch
from bot.domain.harm import harm
from bot.domain.notices import AdminUnreachable, Rise, SafetyAlert, Withheld
from bot.domain.reviews import Fact
from bot.domain.scope import Selection
from bot.domain.shops import Chat
from bot.insights.causes import find_causes
from bot.insights.problems import with_faults
from bot.insights.rises import HISTORY, find_rises
from bot.ledger import entries, members, notices, reviews, rises, shops
from bot.ledger.database import Tx
from lexicons.labels import Attribute

_DAY = 86_400
_NEWS_FOR = 14 * _DAY  # a rise in older reviews is history
_ENDS_AFTER = 7 * _DAY  # unseen for so long, a rise is over and the next one is news again


def alert_unsafe(tx: Tx, selection: Selection, *, told: Chat | None = None) -> None:
    """Raises one alert, however many complaints are new. The chat that was `told` reads of them in its own answer."""
    if numbers := reviews.take_unalerted(tx, replace(selection, with_competitors=True)):
        tell_admins(tx, selection.shop_id, SafetyAlert(tuple(numbers)), but=told)


def alert_withheld(tx: Tx, batch: Batch) -> None:
    """Tells the admins of buyers' new words that the batch's sender could not add. They may be urgent."""
    if entries.withheld(tx, batch.id):
        tell_admins(tx, batch.shop_id, Withheld(batch.id, members.by_id(tx, batch.person_id).name))


def look_for_rises(tx: Tx, shop_id: int, attributes: Collection[Attribute], zone: ZoneInfo) -> list[Rise]:
    if not attributes:
        return []
    history = [fact for fact in reviews.facts(tx, Selection(shop_id, dated=True), HISTORY) if fact.sentiment]
    history = [fact for fact in history if fact.model == history[0].model]  # two models' answers do not compare
    fresh = sum(fact.at > tx.now - _NEWS_FOR for fact in history)
    weekly = reviews.count(tx, Selection(shop_id, since=tx.now - 7 * _DAY, dated=True))
    flags = {attribute: [attribute in fact.complaints for fact in history] for attribute in attributes}
    found = [_explained(rise, history, zone) for rise in find_rises(flags, fresh, weekly)]
    return sorted(found, key=lambda rise: -harm(rise.fault or rise.attribute) * rise.count / rise.reviews)


def _explained(rise: Rise, history: Sequence[Fact], zone: ZoneInfo) -> Rise:
    """The rise with the fault and the slice that hold half or more of its complaints, where there are such."""
    recent = history[: rise.reviews]
    faults = Counter(fault for fact in recent for fault in fact.faults if fault.attribute is rise.attribute)
    rise = replace(rise, fault=next((fault for fault, n in faults.most_common(1) if 2 * n >= rise.count), None))
    causes = find_causes(history, zone, with_faults([rise.attribute]), [fact.number for fact in recent]).causes
    cause = next((one for one in causes if one.where and not one.ended and 2 * one.inside.count >= rise.count), None)
    return replace(rise, where=dict(cause.where), product=cause.product, since=cause.since) if cause else rise


def alert_rise(tx: Tx, shop_id: int, rise: Rise) -> None:
    seen_at = rises.note_rise(tx, shop_id, rise.attribute)
    if seen_at is None or tx.now - seen_at >= _ENDS_AFTER:
        tell_admins(tx, shop_id, rise)


def report_unreachable(tx: Tx, chat: Chat) -> None:
    """Tells the shop's groups that an admin's private chat refused a message, which may have been an alert."""
    groups = [] if chat.is_group else [other.id for other in shops.chats_of(tx, chat.shop.id) if other.is_group]
    for member in members.of_shop(tx, chat.shop.id):
        if member.is_admin and member.chat_id == chat.id:
            notices.leave(tx, groups, AdminUnreachable(member.name))

"""What a shop's admins hear without asking: food-safety complaints, and sudden rises."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import product

from bot.chat.replies.voice import Voice, clip, lines
from bot.domain.replies import Reply
from bot.insights.findings import examples, typical
from bot.insights.rises import HISTORY, Rise, find_rises
from bot.insights.scope import DEFAULT_DAYS
from bot.ledger import agenda, outbox, reviews, shops
from bot.ledger.database import Tx
from bot.ledger.reviews import Selection
from bot.ledger.shops import Chat
from lexicons.labels import Attribute

_DAY = 86_400
_NEWS_FOR = 14 * _DAY  # a rise in older reviews is history
_ENDS_AFTER = 7 * _DAY  # unseen for so long, a rise is over and the next one is news again
_MOST_QUOTED = 3


def alert_unsafe(tx: Tx, voice: Voice, selection: Selection, told: Chat) -> None:
    """One alert, however many complaints. The chat that sent them reads of them in its own answer."""
    unsafe = reviews.take_unalerted(tx, selection)
    if not unsafe:
        return

    def wording(voice: Voice) -> str:
        shown = examples(unsafe[:_MOST_QUOTED], Attribute.SAFETY)
        quotes = (f"• {voice.quote(example.quote)} #{example.number}" for example in shown)
        return lines(voice.say("alert.unsafe", count=len(unsafe)), *quotes, voice.say("alert.more"))

    _tell_admins(tx, voice, selection.shop_id, wording, but=told)


def look_for_rises(tx: Tx, shop_id: int, attributes: Collection[Attribute]) -> list[Rise]:
    if not attributes:
        return []
    history = [fact for fact in reviews.facts(tx, Selection(shop_id, dated=True), HISTORY) if fact.sentiment]
    fresh = sum(fact.at > tx.now - _NEWS_FOR for fact in history)
    weekly = reviews.count(tx, Selection(shop_id, since=tx.now - 7 * _DAY, dated=True))
    return list(find_rises([fact.complaints for fact in history], fresh, weekly, attributes))


def alert_rise(tx: Tx, voice: Voice, shop_id: int, rise: Rise) -> None:
    seen_at = agenda.note_rise(tx, shop_id, rise.attribute)
    complaining = reviews.newest(tx, Selection(shop_id, dated=True, complaint=rise.attribute), rise.count)
    if not complaining or (seen_at is not None and tx.now - seen_at < _ENDS_AFTER):
        return
    example, name = typical(complaining, rise.attribute), voice.name(rise.attribute)
    shares = {"share": round(100 * rise.count / rise.reviews), "usual": round(100 * rise.usual_share)}
    days = (voice.local(tx.now).date() - voice.local(complaining[-1].at).date()).days + 1

    def wording(voice: Voice) -> str:
        period = [voice.say("period.recent_word", days=days)] if days > DEFAULT_DAYS else []
        return lines(
            voice.say("alert.rise", attribute=name, count=rise.count, reviews=rise.reviews, **shares),
            f"{voice.quote(example.quote)} #{example.number} → {voice.say(f'owner.{rise.attribute}')}",
            voice.say("summary.open", command=voice.command("complaints", name, *period)),
        )

    _tell_admins(tx, voice, shop_id, wording)


def _tell_admins(tx: Tx, voice: Voice, shop_id: int, wording: Callable[[Voice], str], but: Chat | None = None) -> None:
    reached_in = {member.chat_id for member in shops.members_of(tx, shop_id) if member.is_admin}
    for chat in shops.chats_of(tx, shop_id):
        if chat.id in reached_in and not (but and chat.id == but.id):
            text = wording(replace(voice, slash_commands=chat.slash_commands))
            outbox.post(tx, chat.destination(), Reply(text))


def tell_of_unreachable(tx: Tx, voice: Voice, chat: Chat) -> None:
    """What an admin's private chat refused may have been an alert. The shop's groups hear that, and not its words."""
    admins = [one for one in shops.members_of(tx, chat.shop.id) if one.is_admin and one.chat_id == chat.id]
    groups = [] if chat.is_group else [other for other in shops.chats_of(tx, chat.shop.id) if other.is_group]
    for admin, group in product(admins, groups):
        notice = replace(voice, slash_commands=group.slash_commands).say(
            "notice.unreachable", name=clip(admin.name, 20)
        )
        outbox.post(tx, group.destination(), Reply(notice))

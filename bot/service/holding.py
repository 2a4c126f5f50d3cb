"""Holds the replies to a chat that cannot be reached, and sees that its shop still hears what matters."""

from dataclasses import replace

from bot.chat.replies.voice import clip
from bot.domain.messages import Address
from bot.domain.replies import Reply, Urgency
from bot.domain.shops import Chat
from bot.ledger import members, outbox, reply_windows, return_codes, shops
from bot.ledger.database import Tx
from bot.service.context import Context

_LONGEST_NAME = 20


def hold_replies(tx: Tx, context: Context, address: Address) -> None:
    """Holds a chat's replies until its next message.

    A digest or a report is also copied to an admin who can be reached. A safety alert has gone to every admin already;
    if it can reach none, the shop's other chats are asked to pass the word, and are not told its content.
    """
    notices, chat = outbox.hold(tx, address), shops.find_chat(tx, address)
    if not (notices and chat):
        return
    others = [
        other for other in shops.chats_of(tx, chat.shop.id) if other != chat and _is_reachable(tx, context, other)
    ]
    admins = sorted((m for m in members.of_shop(tx, chat.shop.id) if m.is_admin), key=lambda admin: not admin.is_owner)
    admins_chats = [other for admin in admins for other in others if other.id == admin.chat_id]
    name = clip(next((admin.name for admin in admins if admin.chat_id == chat.id), ""), _LONGEST_NAME)

    if not admins_chats and any(notice.urgency is Urgency.SAFETY for notice in notices):
        for other in others:
            plea = Reply(context.voice(other).say("quota.pass_the_word", name=name), urgency=Urgency.NOTICE)
            outbox.post(tx, other.destination(), plea, may_reroute=False)
    if target := next((other for other in admins_chats if not other.is_group), None):
        voice = context.voice(target)
        heading = voice.say("quota.rerouted", platform=voice.known_as(address.platform))
        for notice in notices:
            if notice.urgency is Urgency.NOTICE:
                copy = replace(notice, text=f"{heading}\n\n{notice.text}" if notice.text else "")
                outbox.post(tx, target.destination(), copy, may_reroute=False)


def _is_reachable(tx: Tx, context: Context, chat: Chat) -> bool:
    platform = context.platforms.get(chat.address.platform)
    if platform is None or outbox.has_held(tx, chat.address) or return_codes.is_cut_off(tx, chat.address):
        return False
    return not platform.abilities.reply_quota or reply_windows.replies_left(tx, chat.address) > 0

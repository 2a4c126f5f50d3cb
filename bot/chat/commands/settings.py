"""/settings"""

import re
from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo, available_timezones

from bot.chat.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.chat.commands.words import CONFIRM, OFF, ON, REMOVE, number_of
from bot.chat.replies.guidance import in_groups, usage
from bot.chat.replies.voice import Language, Voice, clip, lines
from bot.domain.replies import Reply
from bot.ledger import agenda, outbox, reviews, shops
from bot.ledger.shops import Chat


def _prepare(call: Call, words: list[str]) -> Action:
    match [word.lower() for word in words]:
        case []:
            return partial(_show, call)
        case ["时区" | "timezone", *name] if name:
            return partial(_set_zone, call, " ".join(name))
        case ["保存" | "保留" | "keep", "永久" | "forever"]:
            return partial(_keep, call, None, confirmed=False)
        case ["保存" | "保留" | "keep", span, *rest] if (days := _days(span)) and CONFIRM.issuperset(rest):
            return partial(_keep, call, days, confirmed=bool(rest))
        case ["转发" | "forwards", state] if state in ON | OFF:
            return partial(_take_forwards, call, state in ON)
        case [verb, word] if verb in REMOVE and (number := number_of(word)):
            return partial(_remove_chat, call, number)
    raise NotUnderstood


def _days(word: str) -> int | None:
    found = re.fullmatch("([1-9][0-9]{0,4})(?:天|d)?", word)
    return int(found[1]) if found else None


def _show(call: Call) -> Reply:
    voice = call.voice
    chats = [
        voice.say(
            "settings.chat",
            number=place,
            platform=voice.known_as(chat.address.platform),
            kind=_chat_name(call, chat),
            day=voice.day(voice.local(chat.joined_at).date(), call.today),
            here=voice.say("settings.here") if chat.id == call.chat.id else "",
        )
        for place, chat in enumerate(shops.chats_of(call.tx, call.shop_id), 1)
    ]
    state = lines(
        voice.say("settings.timezone", zone=voice.known_as(voice.zone.key)),
        _keeping(voice, call.chat.shop.keep_days),
        _forwards(voice, call.chat.takes_forwards) if call.chat.is_group else None,
        voice.say("settings.chats"),
        *chats,
    )
    return Reply(f"{state}\n\n{usage(voice, 'settings')}")


def _chat_name(call: Call, chat: Chat) -> str:
    if chat.is_group:
        return call.voice.say("settings.group")
    names = (member.name for member in shops.members_of(call.tx, call.shop_id) if member.chat_id == chat.id)
    return call.voice.say("settings.private", name=clip(next(names, ""), 20))


def _set_zone(call: Call, name: str) -> Reply:
    zone = next((zone for zone in available_timezones() if name in _names_of(zone, call.voice)), None)
    if zone is None:
        return call.reply("settings.unknown_zone")
    shops.configure_shop(call.tx, replace(call.chat.shop, timezone=zone))
    # A digest that went at 9:00 is taken to have gone at the new 9:00, or it would go again.
    moved = call.voice.local(call.tx.now).replace(tzinfo=ZoneInfo(zone))
    agenda.shift_digests(call.tx, call.shop_id, moved.timestamp() - call.tx.now)
    return call.reply("settings.timezone", zone=call.voice.known_as(zone))


def _names_of(zone: str, voice: Voice) -> set[str]:
    return {zone.lower(), *(replace(voice, language=language).known_as(zone).lower() for language in Language)}


def _keep(call: Call, days: int | None, *, confirmed: bool) -> Reply:
    doomed = reviews.count_older(call.tx, call.shop_id, days) if days else 0
    if doomed and not (confirmed and shops.confirms(call.tx, call.member.id, f"keep {days}")):
        shops.ask_to_confirm(call.tx, call.member.id, f"keep {days}")
        return call.reply("settings.confirm_keep", count=doomed, days=days)
    shops.configure_shop(call.tx, replace(call.chat.shop, keep_days=days))
    return Reply(_keeping(call.voice, days), after_scrub=reviews.forget_expired(call.tx) > 0)


def _take_forwards(call: Call, wanted: bool) -> Reply:
    if not call.chat.is_group:
        return call.reply("settings.groups_only")
    shops.take_forwards(call.tx, call.chat.id, wanted)
    voice, unseen = call.voice, wanted and not call.platform.sees_group_forwards
    caveat = (
        lines(voice.say("settings.forwards_unseen"), in_groups(voice, call.chat, call.platform)) if unseen else None
    )
    return Reply(lines(_forwards(voice, wanted), caveat))


def _remove_chat(call: Call, number: int) -> Reply:
    chat = dict(enumerate(shops.chats_of(call.tx, call.shop_id), 1)).get(number)
    if chat is None:
        return _show(call)
    if chat.id == call.chat.id:
        return call.reply("settings.not_this_chat")
    removed = call.reply("settings.removed", number=number, kind=_chat_name(call, chat))
    outbox.drop_all(call.tx, chat.address)
    for member in shops.members_of(call.tx, call.shop_id):
        if member.is_admin and member.chat_id == chat.id and not chat.is_group and member.id != call.member.id:
            shops.demote(call.tx, call.shop_id, member.id)  # or they could still export from a group
    shops.remove_chat(call.tx, chat.id)
    return removed


def _keeping(voice: Voice, days: int | None) -> str:
    return voice.say("settings.keep_days", days=days) if days else voice.say("settings.keep_forever")


def _forwards(voice: Voice, taken: bool) -> str:
    return voice.say("settings.forwards_on" if taken else "settings.forwards_off")


COMMAND = Command(
    "settings", _prepare, Permission.SHOP_ADMIN, near_misses="^设置(?:时区|保[存留]|转发|移除|店名|提醒|语言)"
)

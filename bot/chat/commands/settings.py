"""/settings: the time zone, how long reviews are kept, a group's forwards, and the shop's chats."""

import re
from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo, available_timezones

from bot.actions import settings
from bot.actions.forgetting import set_retention
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import CONFIRM, OFF, ON, REMOVE, number_of
from bot.chat.replies.guidance import in_groups, usage
from bot.chat.replies.voice import Language, Voice, clip, lines
from bot.domain.replies import Reply
from bot.domain.shops import Chat, Role
from bot.ledger import members


def _parse(call: Call, words: list[str]) -> Handler:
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
        for place, chat in enumerate(settings.list_chats(call.tx, call.actor), 1)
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
    names = (member.name for member in members.of_shop(call.tx, call.actor.shop_id) if member.chat_id == chat.id)
    return call.voice.say("settings.private", name=clip(next(names, ""), 20))


def _set_zone(call: Call, name: str) -> Reply:
    zone = next((zone for zone in available_timezones() if name in _names_of(zone, call.voice)), None)
    if zone is None:
        return call.reply("settings.unknown_zone")
    settings.set_timezone(call.tx, call.actor, ZoneInfo(zone), before=call.voice.zone)
    return call.reply("settings.timezone", zone=call.voice.known_as(zone))


def _names_of(zone: str, voice: Voice) -> set[str]:
    return {zone.lower(), *(replace(voice, language=language).known_as(zone).lower() for language in Language)}


def _keep(call: Call, days: int | None, *, confirmed: bool) -> Reply:
    deletion = set_retention(call.tx, call.actor, days, confirmed=confirmed)
    if not deletion.is_done:
        return call.reply("settings.confirm_keep", count=deletion.count, days=days)
    return Reply(_keeping(call.voice, days), after_scrub=deletion.count > 0)


def _take_forwards(call: Call, wanted: bool) -> Reply:
    settings.take_forwards(call.tx, call.actor, wanted)
    voice, unseen = call.voice, wanted and not call.platform.sees_group_forwards
    caveat = (
        lines(voice.say("settings.forwards_unseen"), in_groups(voice, call.chat, call.platform)) if unseen else None
    )
    return Reply(lines(_forwards(voice, wanted), caveat))


def _remove_chat(call: Call, number: int) -> Reply:
    chat = dict(enumerate(settings.list_chats(call.tx, call.actor), 1)).get(number)
    if chat is None:
        return _show(call)
    removed = call.reply("settings.removed", number=number, kind=_chat_name(call, chat))
    settings.remove_chat(call.tx, call.actor, chat)
    return removed


def _keeping(voice: Voice, days: int | None) -> str:
    return voice.say("settings.keep_days", days=days) if days else voice.say("settings.keep_forever")


def _forwards(voice: Voice, taken: bool) -> str:
    return voice.say("settings.forwards_on" if taken else "settings.forwards_off")


COMMAND = Command("settings", _parse, Role.ADMIN)

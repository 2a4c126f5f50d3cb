"""Finds the member whom a word names."""

import re

from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.words import split_words
from bot.chat.replies.voice import clip, lines
from bot.domain.shops import Member
from bot.ledger import members

_ME = frozenset({"我", "我的", "自己", "我自己", "me", "mine"})
_BY_PLACE = re.compile(r"(?:成员|member|m)([0-9]{1,4})")  # as /admin lists them; a bare number is a review's
_NICKNAME = re.compile(r"[小老阿](.)|(.)(?:姐|哥|总|经理|师傅|店长|主管)")
_MOST_WORDS = 4
_MOST_LISTED = 20
_LONGEST_NAME = 20


def members_named(call: Call, name: str, *, loosely: bool) -> list[Member]:
    """Those with exactly that name or else, `loosely`, those whose name holds it or who have 小王's surname."""
    name, everyone = _plain(name).removeprefix("@"), members.of_shop(call.tx, call.actor.shop_id)
    if name in _ME:
        return [call.actor.member]
    if place := _BY_PLACE.fullmatch(name):
        return [member for at, member in enumerate(everyone, 1) if at == int(place[1])]
    exact = [member for member in everyone if _plain(member.name) == name and not name.isdecimal()]
    if exact or not loosely or len(name) < 2 or name.isdecimal():
        return exact
    nickname = _NICKNAME.fullmatch(name)
    holding = [member for member in everyone if name in _plain(member.name)]
    return holding or [one for one in everyone if nickname and one.name.startswith(nickname[1] or nickname[2])]


def take_member(call: Call, words: list[str], *, loosely: bool) -> tuple[Member | None, list[str]]:
    """The member whom some of the words name, and the other words. Two of one name are not understood."""
    spans = [(start, start + n) for n in range(_MOST_WORDS, 0, -1) for start in range(len(words) - n, -1, -1)]
    for start, end in spans:
        match members_named(call, " ".join(words[start:end]), loosely=loosely):
            case []:
                continue
            case [member]:
                return member, words[:start] + words[end:]
            case several:
                raise NotUnderstood(lines(call.voice.say("assign.several"), roster(call, several)))
    return None, words


def roster(call: Call, shown: list[Member] | None = None) -> str:
    """The members, each with the word that names them beyond doubt."""
    voice, everyone = call.voice, enumerate(members.of_shop(call.tx, call.actor.shop_id), 1)
    listed = [
        voice.say(
            "assign.member", number=place, name=clip(one.name, _LONGEST_NAME), platform=voice.known_as(one.platform)
        )
        for place, one in everyone
        if shown is None or one in shown
    ]
    return lines(*listed[:_MOST_LISTED])


def _plain(name: str) -> str:
    return " ".join(split_words(name)).casefold()

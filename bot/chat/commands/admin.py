"""/admin: names and removes admins. A number names a member, since not every platform says whom a message mentions."""

from collections.abc import Callable
from functools import partial

from bot.actions import roles
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import CONFIRM, LIST, REMOVE, number_of, split_words
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import clip, lines
from bot.domain.replies import Reply
from bot.domain.shops import Member, Role
from bot.ledger import members

_TRANSFER = frozenset({"转让", "店主", "owner", "transfer"})


def _parse(call: Call, words: list[str]) -> Handler:
    verb = words[0].lower() if words else ""
    if verb in _TRANSFER:
        confirmed = words[-1].lower() in CONFIRM
        whom = _find(call, words[1 : len(words) - confirmed])
        return lambda: _transfer(call, whom()[0], confirmed=confirmed)
    if verb in REMOVE:
        whom = _find(call, words[1:])
        return lambda: _remove(call, whom())
    if " ".join(words).lower() in LIST or not (words or call.pointed_at):
        return partial(_list, call)
    whom = _find(call, words)
    return lambda: _name(call, whom())


def _find(call: Call, words: list[str]) -> Callable[[], list[Member]]:
    """The members that the message points at or names. Pointing may make a member, which parsing must not."""
    whom = " ".join(words).removeprefix("@")
    names = {word for who in call.pointed_at for word in split_words(who.name)}
    if call.pointed_at and names.issuperset(whom.replace("@", " ").split()):  # any further word may mean something else
        return lambda: [members.meet(call.tx, call.chat, who) for who in call.pointed_at]
    everyone = enumerate(members.of_shop(call.tx, call.actor.shop_id), 1)
    named = [member for place, member in everyone if place == number_of(whom) or member.name == whom]
    if len(named) != 1:  # anyone can take another's name
        raise NotUnderstood(call.voice.say("admin.who"))
    return lambda: named


def _list(call: Call) -> Reply:
    voice = call.voice
    listed = [
        voice.say(
            "admin.line",
            number=place,
            name=clip(member.name, 20),
            platform=voice.known_as(member.platform),
            role=voice.say("admin.owner" if member.is_owner else "admin.role") if member.is_admin else "",
        ).rstrip()
        for place, member in enumerate(roles.list_members(call.tx, call.actor), 1)
    ]
    return Reply(lines(voice.say("admin.heading"), *listed, "\n" + usage(voice, "admin")))


def _name(call: Call, named: list[Member]) -> Reply:
    roles.name_admins(call.tx, call.actor, named)
    said = [call.voice.say("admin.named", name=clip(member.name, 20)) for member in named]
    all_reachable = all(members.private_chat_of(call.tx, member) for member in named)
    return Reply(lines(*said, None if all_reachable else call.voice.say("admin.join_privately")))


def _remove(call: Call, named: list[Member]) -> Reply:
    roles.remove_admins(call.tx, call.actor, named)
    say = call.voice.say
    return Reply(
        lines(*(say("admin.removed" if m.is_admin else "admin.never_was", name=clip(m.name, 20)) for m in named))
    )


def _transfer(call: Call, member: Member, *, confirmed: bool) -> Reply:
    if roles.transfer_shop(call.tx, call.actor, member, confirmed=confirmed):
        return call.reply("admin.transferred", name=clip(member.name, 20))
    place = [one.id for one in roles.list_members(call.tx, call.actor)].index(member.id) + 1
    return call.reply("admin.confirm_transfer", name=clip(member.name, 20), number=place)


COMMAND = Command("admin", _parse, Role.ADMIN)

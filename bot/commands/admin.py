"""/admin: members are named by number, since not every platform says whom a message mentions."""

from functools import partial

from bot.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.commands.words import LIST, REMOVE, number_of, split_words
from bot.ledger import shops
from bot.ledger.shops import Member
from bot.replies.reply import Reply
from bot.replies.voice import clip, lines


def _prepare(call: Call, words: list[str]) -> Action:
    removing = bool(words) and words[0].lower() in REMOVE
    whom = " ".join(words[removing:]).removeprefix("@")
    named_in_text = "".join(word for who in call.pointed_at for word in split_words(who.name))
    if call.pointed_at and set(whom) <= set(named_in_text + "@ "):  # any further word may mean something else
        return lambda: _appoint(call, [shops.meet(call.tx, call.chat, who) for who in call.pointed_at], not removing)
    if not removing and (not whom or whom.lower() in LIST):
        return partial(_list, call)
    members = enumerate(shops.members_of(call.tx, call.shop_id), 1)
    named = [member for place, member in members if place == number_of(whom) or member.name == whom]
    if len(named) != 1:  # anyone can take another's name
        raise NotUnderstood(call.voice.say("admin.who"))
    return partial(_appoint, call, named, not removing)


def _list(call: Call) -> Reply:
    voice = call.voice
    listed = [
        voice.say(
            "admin.line",
            number=place,
            name=clip(member.name, 20),
            platform=voice.known_as(member.platform),
            role=voice.say("admin.role") if member.is_admin else "",
        ).rstrip()
        for place, member in enumerate(shops.members_of(call.tx, call.shop_id), 1)
    ]
    return Reply(lines(voice.say("admin.heading"), *listed, "\n" + voice.say("usage.admin")))


def _appoint(call: Call, members: list[Member], is_admin: bool) -> Reply:
    admins = {member.id for member in shops.members_of(call.tx, call.shop_id) if member.is_admin}
    if not is_admin and admins <= {member.id for member in members}:
        return call.reply("admin.last")
    for member in members:
        shops.set_admin(call.tx, member.id, is_admin)
    key = "admin.named" if is_admin else "admin.removed"
    return Reply(lines(*(call.voice.say(key, name=clip(member.name, 20)) for member in members)))


COMMAND = Command("admin", _prepare, Permission.SHOP_ADMIN)

"""/admin: members are named by number, since not every platform says whom a message mentions."""

from functools import partial

from bot.chat.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.chat.commands.words import LIST, REMOVE, number_of, split_words
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import clip, lines
from bot.domain.replies import Reply
from bot.ledger import shops
from bot.ledger.shops import Member


def _prepare(call: Call, words: list[str]) -> Action:
    removing = bool(words) and words[0].lower() in REMOVE
    whom = " ".join(words[removing:]).removeprefix("@")
    if not removing and whom.lower() in LIST:
        return partial(_list, call)
    names = {word for who in call.pointed_at for word in split_words(who.name)}
    if call.pointed_at and names.issuperset(whom.replace("@", " ").split()):  # any further word may mean something else
        return lambda: _appoint(call, [shops.meet(call.tx, call.chat, who) for who in call.pointed_at], not removing)
    if not (removing or whom):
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
    return Reply(lines(voice.say("admin.heading"), *listed, "\n" + usage(voice, "admin")))


def _appoint(call: Call, members: list[Member], is_admin: bool) -> Reply:
    admins = {member.id for member in shops.members_of(call.tx, call.shop_id) if member.is_admin}
    if not is_admin and admins <= {member.id for member in members}:
        return call.reply("admin.last")
    return Reply(lines(*(_name(call, member) if is_admin else _remove(call, member) for member in members)))


def _name(call: Call, member: Member) -> str:
    shops.set_admin(call.tx, member.id, True)
    hint = None if shops.private_chat_of(call.tx, member) else call.voice.say("admin.join_privately")
    return lines(call.voice.say("admin.named", name=clip(member.name, 20)), hint)


def _remove(call: Call, member: Member) -> str:
    if member.is_admin:
        shops.demote(call.tx, call.shop_id, member.id)
    return call.voice.say("admin.removed" if member.is_admin else "admin.never_was", name=clip(member.name, 20))


COMMAND = Command(
    "admin", _prepare, Permission.SHOP_ADMIN, near_misses="^管理员(?:添加|增加|删除|设置|列表|是谁|[0-9])"
)

"""/alias: another name for a product."""

from functools import partial

from bot.actions import teaching
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import LIST, REMOVE
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply
from bot.domain.shops import Role

_LONGEST_NAME = 100
_EQUALS = ("=", "是", "就是", "→", "->")


def _parse(call: Call, words: list[str]) -> Handler:
    match [word for word in " ".join(words).replace("=", " ").split() if word not in _EQUALS]:
        case []:
            return partial(_list, call)
        case [word] if word.lower() in LIST:
            return partial(_list, call)
        case [verb, alias] if verb.lower() in REMOVE:
            return partial(_remove, call, alias)
        case [alias, product] if alias != product and max(len(alias), len(product)) <= _LONGEST_NAME:
            return partial(_add, call, alias, product)
    raise NotUnderstood


def _list(call: Call) -> Reply:
    voice, aliases = call.voice, teaching.list_aliases(call.tx, call.actor)
    listed = lines(*(voice.say("alias.line", alias=alias, product=product) for alias, product in aliases.items()))
    return Reply(f"{listed or voice.say('alias.none')}\n\n{usage(voice, 'alias')}")


def _add(call: Call, alias: str, product: str) -> Reply:
    product = teaching.add_alias(call.tx, call.actor, alias, product)
    return call.reply("alias.added", alias=call.voice.quote(alias), product=call.voice.quote(product))


def _remove(call: Call, alias: str) -> Reply:
    teaching.remove_alias(call.tx, call.actor, alias)
    return call.reply("alias.removed", alias=call.voice.quote(alias))


COMMAND = Command("alias", _parse, Role.ADMIN, unmistakable=True)

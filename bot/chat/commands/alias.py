"""/alias: another name for a product."""

from functools import partial

from bot.chat.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.chat.commands.words import LIST, REMOVE
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply
from bot.ledger import vocabulary

_LONGEST_NAME = 100
_EQUALS = ("=", "是", "就是", "→", "->")


def _prepare(call: Call, words: list[str]) -> Action:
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
    voice, aliases = call.voice, vocabulary.aliases_of(call.tx, call.shop_id)
    listed = lines(*(voice.say("alias.line", alias=alias, product=product) for alias, product in aliases.items()))
    return Reply(f"{listed or voice.say('alias.none')}\n\n{usage(voice, 'alias')}")


def _add(call: Call, alias: str, product: str) -> Reply:
    further = vocabulary.aliases_of(call.tx, call.shop_id).get(product, product)
    product = product if further == alias else further
    vocabulary.add_alias(call.tx, call.shop_id, alias, product)
    return call.reply("alias.added", alias=call.voice.quote(alias), product=call.voice.quote(product))


def _remove(call: Call, alias: str) -> Reply:
    removed = vocabulary.remove_alias(call.tx, call.shop_id, alias)
    return call.reply("alias.removed" if removed else "alias.unknown", alias=call.voice.quote(alias))


COMMAND = Command("alias", _prepare, Permission.SHOP_ADMIN, near_misses="^别名", unmistakable=True)

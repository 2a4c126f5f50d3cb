"""/join, in a chat that has a shop already. A stranger's goes to bot.service.reception.door."""

import re
from functools import partial

from bot.chat.commands.command import Action, Call, Command, NotUnderstood
from bot.domain.replies import Reply
from bot.ledger import batches, reviews, shops, vocabulary


def code_in(words: list[str]) -> str | None:
    code = re.sub("^邀请码[是:]?", "", "".join(words))
    return code if shops.CODE.fullmatch(code) else None


def _prepare(call: Call, words: list[str]) -> Action:
    if code := code_in(words):
        return partial(_redeem, call, code)
    raise NotUnderstood


def _redeem(call: Call, code: str) -> Reply:
    tx, invite, old = call.tx, shops.find_invite(call.tx, code), call.chat
    if invite is None:
        return call.reply("join.wrong_code")
    if invite.makes_admin and invite.shop_id == call.shop_id:
        shops.use_invite(tx, code)
        shops.set_admin(tx, call.member.id, True)
        return call.reply("join.admin")
    if invite.shop_id in (None, call.shop_id) or not (call.member.is_admin and _is_unused(call)):
        return call.reply("join.already")
    shops.delete_shop(tx, call.shop_id)
    shops.use_invite(tx, code)
    sender = call.member.person
    shops.let_in(tx, invite, old.address, sender, is_group=old.is_group, slash_commands=old.slash_commands, at=tx.now)
    return call.reply("join.admin" if invite.makes_admin else "join.joined")


def _is_unused(call: Call) -> bool:
    """Under open access a chat is a shop from its first word. While that shop holds nothing, the chat may leave it."""
    tx, shop_id = call.tx, call.shop_id
    taught = vocabulary.terms_of(tx, shop_id) or vocabulary.aliases_of(tx, shop_id)
    sent = reviews.count(tx, reviews.Selection(shop_id)) or batches.last_with_reviews(tx, call.chat.id, call.member.id)
    return not (taught or sent) and len(shops.chats_of(tx, shop_id)) == 1


COMMAND = Command("join", _prepare, near_misses=r"^(?:加入|邀请码)[是码邀请]*[a-z0-9]*$")

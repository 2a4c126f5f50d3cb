"""/join, in a chat that has a shop already. A stranger's goes to bot.service.door."""

from functools import partial

from bot.commands.command import Action, Call, Command, NotUnderstood
from bot.ledger import reviews, shops
from bot.replies.reply import Reply


def code_in(words: list[str]) -> str | None:
    return words[0] if len(words) == 1 and shops.CODE.fullmatch(words[0]) else None


def _prepare(call: Call, words: list[str]) -> Action:
    if code := code_in(words):
        return partial(_move, call, code)
    raise NotUnderstood


def _move(call: Call, code: str) -> Reply:
    """Under open access a chat is a shop from its first word. While that shop is empty, the chat may leave it."""
    tx, invite = call.tx, shops.find_invite(call.tx, code)
    is_empty = not reviews.count(tx, reviews.Selection(call.shop_id)) and len(shops.chats_of(tx, call.shop_id)) == 1
    if not (is_empty and call.member.is_admin and invite and invite.shop_id and invite.shop_id != call.shop_id):
        return call.reply("join.already")
    shops.use_invite(tx, code)
    shops.delete_shop(tx, call.shop_id)
    old = call.chat
    shops.add_chat(tx, invite.shop_id, old.address, is_group=old.is_group, slash_commands=old.slash_commands, at=tx.now)
    return call.reply("join.joined")


COMMAND = Command("join", _prepare)

"""/join, in a chat that has a shop already. A stranger's goes to bot.chat.strangers."""

import re
from functools import partial

from bot.actions.joining import redeem_code
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.domain.replies import Reply
from bot.ledger import invites


def code_in(words: list[str]) -> str | None:
    code = re.sub("^邀请码[是:]?", "", "".join(words))
    return code if invites.CODE.fullmatch(code) else None


def _parse(call: Call, words: list[str]) -> Handler:
    if code := code_in(words):
        return partial(_redeem, call, code)
    raise NotUnderstood


def _redeem(call: Call, code: str) -> Reply:
    invite = redeem_code(call.tx, call.actor, code, call.codes)
    return call.reply("join.admin" if invite.makes_admin else "join.joined")


COMMAND = Command("join", _parse)

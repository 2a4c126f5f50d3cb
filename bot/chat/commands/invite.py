"""/invite: a code with which another chat joins the shop."""

from bot.actions.joining import invite_chat
from bot.chat.commands.command import Call, Command, without_words
from bot.domain.replies import Reply
from bot.domain.shops import Role
from bot.ledger import invites


def _invite(call: Call) -> Reply:
    return call.reply("invite.code", code=invite_chat(call.tx, call.actor), hours=invites.INVITE_HOURS)


COMMAND = Command("invite", without_words(_invite), Role.ADMIN, twins=("邀请码",), confidential=True)

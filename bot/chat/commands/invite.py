"""/invite"""

from bot.chat.commands.command import Call, Command, Permission, without_words
from bot.domain.replies import Reply
from bot.ledger import shops


def _invite(call: Call) -> Reply:
    return call.reply("invite.code", code=shops.create_invite(call.tx, call.shop_id), hours=shops.INVITE_HOURS)


COMMAND = Command("invite", without_words(_invite), Permission.SHOP_ADMIN, twins=("邀请码",), confidential=True)

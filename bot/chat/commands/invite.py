"""/invite: a code with which another chat joins the shop."""

from bot.actions.joining import invite_chat
from bot.chat.commands.command import Call, Command, without_words
from bot.chat.replies.qr_code import qr_picture
from bot.domain.replies import Reply
from bot.domain.shops import Role
from bot.ledger import invites


def _invite(call: Call) -> Reply:
    voice, code = call.voice, invite_chat(call.tx, call.actor)
    text = voice.say("invite.code", code=code, hours=invites.INVITE_HOURS)
    if (link := call.platform.join_link(code)) is None:
        return Reply(text)
    return Reply(f"{text}\n\n{voice.say('invite.link', link=link)}", (qr_picture(link, voice.say("invite.picture")),))


COMMAND = Command("invite", without_words(_invite), Role.ADMIN, twins=("邀请码",), confidential=True)

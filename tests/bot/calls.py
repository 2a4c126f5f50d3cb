"""Messages routed straight on a ledger, for tests that need hundreds of them."""

from bot.actions.joining import Newcomer, let_in
from bot.actions.submitting import Origin
from bot.chat.commands.command import Call
from bot.chat.replies.voice import Language, Voice
from bot.domain.messages import Address, Person
from bot.domain.shops import Invite
from tests.harness import SHANGHAI
from tests.rigs.telegram import TelegramRig

PLATFORM = TelegramRig().adapter()


def join(tx, address, name="alice", shop_id=None):
    """The owner of a new shop, or a member of the one named."""
    newcomer = Newcomer(Address("telegram", address), Person(address, name), False, True, at=0)
    return let_in(tx, newcomer, Invite(shop_id, makes_admin=shop_id is None))


def call_of(tx, actor, message_id="1", **origin):
    return Call(tx, Origin(actor, message_id, **origin), Voice(Language.CHINESE, SHANGHAI), PLATFORM)


def admins_call(tx, address="1"):
    """In a new shop."""
    return call_of(tx, join(tx, address))

"""Commands run straight on a ledger, for tests that need hundreds of them."""

from bot.admission import Origin
from bot.chat.commands.command import Call
from bot.chat.replies.voice import Language, Voice
from bot.domain.messages import Address, Person
from bot.ledger import shops
from tests.harness import SHANGHAI
from tests.rigs.telegram import TelegramRig

PLATFORM = TelegramRig().adapter()


def admins_call(tx, address="1"):
    """In a new shop."""
    chat = shops.add_chat(
        tx, shops.create_shop(tx), Address("telegram", address), is_group=False, slash_commands=True, at=0
    )
    member = shops.meet(tx, chat, Person(address, "alice"))
    shops.set_admin(tx, member.id, True)
    origin = Origin(chat, shops.member_by_id(tx, member.id), "1", None)
    return Call(tx, origin, Voice(Language.CHINESE, SHANGHAI), PLATFORM)

"""Coming back to a shop, after a platform has given every chat a new id."""

from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.messages import Address, Person
from bot.domain.shops import Actor
from bot.ledger import members, outbox, return_codes, shops
from bot.ledger.database import Tx


def return_with_code(tx: Tx, address: Address, sender: Person, code: str) -> Actor | None:
    """Gives a private chat the place of the one that was given this code. Returns None if no cut-off chat was.

    The person keeps the role that they have now, so an admin who was removed meanwhile comes back as a member.
    """
    if (chat_id := return_codes.find(tx, address.platform, code)) is None:
        return None
    old = shops.chat_by_id(tx, chat_id)
    members.change_id(tx, old.shop.id, address.platform, old.address.id, sender.id)
    shops.move_chat(tx, old.address, address)
    return_codes.mark_in_touch(tx, chat_id)
    outbox.resume(tx, address)
    chat = shops.chat_by_id(tx, chat_id)
    actor = Actor(members.meet(tx, chat, sender), chat)
    record(tx, actor, ActKind.JOINED)
    return actor

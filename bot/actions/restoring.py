"""Restores a backup without taking back a deletion, the end of a role, or a number that has been used."""

from contextlib import closing
from pathlib import Path

from bot.actions.forgetting import delete_reviews
from bot.domain.acts import Act, ActKind
from bot.domain.messages import Address
from bot.domain.notices import Restored
from bot.ledger import (
    acts,
    backups,
    candidates,
    forgetting,
    held,
    invites,
    members,
    notices,
    outbox,
    replaced,
    reviews,
    shops,
)
from bot.ledger.database import Ledger, Tx
from bot.ledger.replaced import LedgerState, ShopState

_ROUND_NUMBER = 100_000


def restore(draft: Path, home: Path, aside: Path) -> list[int]:
    """Makes a checked copy the ledger, and moves the present one into the folder `aside`.

    Returns the ids of the copy's shops that have since been deleted, and so are left out.
    """
    later = replaced.state_in(home)
    with closing(Ledger(draft.parent)) as ledger:
        with ledger.write(durable=True) as tx:
            left_out, has_deleted = _reconcile(tx, replaced.state_of(tx), later)
        if has_deleted:
            ledger.rewrite()
    backups.put_in_place(draft, home, aside)
    return left_out


def _reconcile(tx: Tx, restored: LedgerState, later: LedgerState) -> tuple[list[int], bool]:
    """Returns the shops that it left out, and whether it deleted any text."""
    left_out, forgotten = [], 0
    for key, shop in restored.shops.items():
        shop_id, chats = key[0], shops.chats_of(tx, key[0])
        if key in later.deleted_shops:
            for chat in chats:
                outbox.drop_all(tx, chat.address)
            shops.delete_shop(tx, shop_id)
            left_out.append(shop_id)
            continue
        if later_shop := later.shops.get(key):
            shops.skip_numbers(tx, shop_id, later_shop.last_number)
            _keep_roles(tx, shop_id, later_shop)
            for chat in chats:  # where the backup is the newer of the two, a chat may be missing and not removed
                if chat.id not in later_shop.chat_ids and chat.id <= later.last_ids["chats"]:
                    outbox.drop_all(tx, chat.address)
                    shops.remove_chat(tx, chat.id)
            forgotten += _forget_again(tx, shop_id, shop, later_shop)
        else:
            shops.skip_numbers(tx, shop_id, _beyond_those_in_use(shop.last_number))
        notices.leave(tx, [chat.id for chat in shops.chats_of(tx, shop_id)], Restored(shop.active_at))
    for key in later.deleted_shops:
        shops.note_deleted(tx, key)
    for counter in ("shops", "reviews", *(held.counter_name(shop_id) for shop_id, *_ in restored.shops)):
        replaced.skip_ids(tx, counter, later.last_ids.get(counter, 0))
    invites.void_all(tx)  # any of them may have been used since
    return left_out, bool(forgetting.forget_expired(tx) or left_out or forgotten)


def _beyond_those_in_use(last_number: int) -> int:
    """A round number, at least 50,000 further on, for when no ledger says how far the numbers had got.

    The chats still show the numbers given since the backup. If one were given again, /forget would hit another review.
    """
    return (last_number + _ROUND_NUMBER * 3 // 2) // _ROUND_NUMBER * _ROUND_NUMBER


def _forget_again(tx: Tx, shop_id: int, restored: ShopState, later: ShopState) -> int:
    """Repeats the shop's deletions since the backup, and takes over its limit on keeping reviews."""
    if numbers := later.forgotten_numbers - restored.forgotten_numbers:
        doomed = reviews.by_ids(tx, candidates.by_numbers(tx, shop_id, numbers).values())
        delete_reviews(tx, shop_id, doomed, withdrawn_notice=None)
        replaced.add_forgotten_parts(tx, shop_id, later.forgotten_parts)
        acts.add_to_shop(tx, shop_id, Act(ActKind.FORGOT, None, tx.now, " ".join(map(str, sorted(numbers)))))
    if later.active_at >= restored.active_at:
        shops.set_keep_days(tx, shop_id, later.keep_days)
    return len(numbers)


def _keep_roles(tx: Tx, shop_id: int, later: ShopState) -> None:
    people = {(member.platform, member.address): member for member in members.of_shop(tx, shop_id)}
    if later.owner in people:
        members.name_owner(tx, shop_id, people[later.owner].id)
    for key, member in people.items():
        if member.is_admin and key in later.non_admins:
            members.remove_admin(tx, member.id)
            outbox.drop_held(tx, Address(*key))

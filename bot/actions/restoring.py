"""What a restored backup must not take back: numbers that were used, admins and chats removed, reviews forgotten."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from bot.domain.acts import Act, ActKind
from bot.domain.messages import Address
from bot.domain.notices import Restored
from bot.ledger import acts, backups, candidates, forgetting, invites, members, notices, outbox, shops
from bot.ledger.backups import ShopState
from bot.ledger.database import Ledger, Tx

_NUMBERS_SKIPPED = 100_000  # where no ledger says how far the numbers had got


def restore(draft: Path, home: Path, aside: Path) -> None:
    """Makes a checked copy the ledger, and moves the present one into the folder `aside`."""
    with closing(Ledger(draft.parent)) as restored, restored.write(durable=True) as tx:
        _reconcile(tx, backups.replaced_shop_states(home))
    backups.put_in_place(draft, home, aside)


def _reconcile(tx: Tx, replaced: Mapping[tuple[int, float], ShopState] | None) -> None:
    """Brings a restored ledger in line with what could be read of the one that it replaces, and tells the shops."""
    for key, restored in backups.shop_states(tx).items():
        shop_id, later = key[0], (replaced or {}).get(key)
        skipped_to = (restored.last_number // _NUMBERS_SKIPPED + 1) * _NUMBERS_SKIPPED
        shops.skip_numbers(tx, shop_id, later.last_number if later else skipped_to)
        if later:
            _keep_roles(tx, shop_id, later)
            for chat_id in restored.chat_ids - later.chat_ids:
                shops.remove_chat(tx, chat_id)
            _forget_again(tx, shop_id, later.forgotten - restored.forgotten)
        notices.leave(tx, [chat.id for chat in shops.chats_of(tx, shop_id)], Restored(restored.active_at))


def _forget_again(tx: Tx, shop_id: int, numbers: frozenset[int]) -> None:
    if numbers:
        forgetting.forget(tx, shop_id, candidates.by_numbers(tx, shop_id, numbers).values())
        acts.add_to_shop(tx, shop_id, Act(ActKind.FORGOT, None, tx.now, " ".join(map(str, sorted(numbers)))))


def _keep_roles(tx: Tx, shop_id: int, later: ShopState) -> None:
    people = {(member.platform, member.address): member for member in members.of_shop(tx, shop_id)}
    if later.owner in people:
        members.name_owner(tx, shop_id, people[later.owner].id)
    for key, member in people.items():
        if member.is_admin and key in later.non_admins:
            members.remove_admin(tx, member.id)
            outbox.drop_held(tx, Address(*key))
            invites.void_for_members(tx, shop_id)

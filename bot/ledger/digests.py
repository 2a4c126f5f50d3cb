"""Each chat's schedule of digests."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert, select, update

from bot.ledger.database import Tx
from bot.ledger.schema import chats, digests


@dataclass(frozen=True, slots=True)
class Digest:
    chat_id: int
    person_id: int
    thread: str | None
    weekday: int | None
    minute: int
    sent_at: float


def save_digest(tx: Tx, digest: Digest) -> None:
    tx.sql.execute(insert(digests).prefix_with("OR REPLACE"), asdict(digest))


def remove_digest(tx: Tx, chat_id: int) -> None:
    tx.sql.execute(delete(digests).where(digests.c.chat_id == chat_id))


def shift_digests(tx: Tx, shop_id: int, seconds: float) -> None:
    ours = digests.c.chat_id.in_(select(chats.c.id).where(chats.c.shop_id == shop_id))
    tx.sql.execute(update(digests).where(ours).values(sent_at=digests.c.sent_at + seconds))


def digest_of(tx: Tx, chat_id: int) -> Digest | None:
    row = tx.sql.execute(select(digests).where(digests.c.chat_id == chat_id)).first()
    return Digest(*row) if row else None


def all_digests(tx: Tx, platforms: Collection[str]) -> list[Digest]:
    return [Digest(*row) for row in tx.sql.execute(select(digests).join(chats).where(chats.c.platform.in_(platforms)))]

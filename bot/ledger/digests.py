"""Each chat's scheduled digests."""

from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import ColumnElement, delete, insert, select, update

from bot.domain.schedules import Cadence, Digest, DigestKind, Schedule
from bot.ledger.database import Tx
from bot.ledger.schema import chats, digests


def save_digest(tx: Tx, digest: Digest) -> None:
    """Replaces the chat's digest of the same kind and cadence."""
    fields = asdict(digest)
    tx.sql.execute(insert(digests).prefix_with("OR REPLACE"), fields.pop("schedule") | fields)


def remove_digest(tx: Tx, digest: Digest) -> None:
    same = (digests.c.kind == digest.schedule.kind, digests.c.cadence == digest.schedule.cadence)
    tx.sql.execute(delete(digests).where(digests.c.chat_id == digest.chat_id, *same))


def shift_digests(tx: Tx, shop_id: int, seconds: float) -> None:
    ours = digests.c.chat_id.in_(select(chats.c.id).where(chats.c.shop_id == shop_id))
    tx.sql.execute(update(digests).where(ours).values(sent_at=digests.c.sent_at + seconds))


def digests_of(tx: Tx, chat_id: int) -> list[Digest]:
    return _digests(tx, chats.c.id == chat_id)


def all_digests(tx: Tx, platforms: Collection[str]) -> list[Digest]:
    return _digests(tx, chats.c.platform.in_(platforms))


def _digests(tx: Tx, chosen: ColumnElement[bool]) -> list[Digest]:
    """The chosen digests: daily ones first, then weekly, then monthly."""
    found = [
        Digest(
            Schedule(DigestKind(row.kind), Cadence(row.cadence), row.day, row.minute),
            *(row.chat_id, row.person_id, row.thread, row.sent_at),
        )
        for row in tx.sql.execute(select(digests).join(chats).where(chosen).order_by(digests.c.minute))
    ]
    return sorted(found, key=lambda digest: list(Cadence).index(digest.schedule.cadence))

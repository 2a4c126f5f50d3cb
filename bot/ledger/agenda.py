"""What the service must remember to do, or not to do twice: slow commands, digests, alerts and its own absences."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import delete, exists, insert, select, update

from bot.ledger.database import Tx, Work
from bot.ledger.schema import chats, digests, presence, requests, rises
from lexicons.labels import Attribute


@dataclass(frozen=True, slots=True)
class Request:
    chat_id: int
    person_id: int
    text: str
    message_id: str | None
    thread: str | None


@dataclass(frozen=True, slots=True)
class Digest:
    chat_id: int
    person_id: int
    thread: str | None
    weekday: int | None
    minute: int
    sent_at: float


def add_request(tx: Tx, request: Request) -> None:
    tx.sql.execute(insert(requests), asdict(request))
    tx.left.add(Work.REQUESTS)


def open_requests(tx: Tx, platforms: Collection[str]) -> dict[int, Request]:
    rows = tx.sql.execute(select(requests).join(chats).where(chats.c.platform.in_(platforms)).order_by(requests.c.id))
    return {request_id: Request(*fields) for request_id, *fields in rows}


def close_request(tx: Tx, request_id: int) -> bool:
    tx.left.add(Work.REQUESTS)  # its chat may have asked for more
    return tx.sql.execute(delete(requests).where(requests.c.id == request_id)).rowcount > 0


def is_open(tx: Tx, request_id: int) -> bool:
    return bool(tx.sql.scalar(select(exists().where(requests.c.id == request_id))))


def has_request(tx: Tx, chat_id: int) -> bool:
    return bool(tx.sql.scalar(select(exists().where(requests.c.chat_id == chat_id))))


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


def note_rise(tx: Tx, shop_id: int, attribute: Attribute) -> float | None:
    """Returns when this rise was last seen, if ever."""
    seen_at: float | None = tx.sql.scalar(
        select(rises.c.seen_at).where(rises.c.shop_id == shop_id, rises.c.attribute == attribute)
    )
    tx.sql.execute(insert(rises).prefix_with("OR REPLACE").values(shop_id=shop_id, attribute=attribute, seen_at=tx.now))
    return seen_at


def note_online(tx: Tx, platform: str) -> float | None:
    """Returns when the platform was last known to be connected, if ever."""
    online_at: float | None = tx.sql.scalar(select(presence.c.online_at).where(presence.c.platform == platform))
    tx.sql.execute(insert(presence).prefix_with("OR REPLACE").values(platform=platform, online_at=tx.now))
    return online_at

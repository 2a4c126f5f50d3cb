"""Commands that are too slow to run while the platform waits, and wait their turn here."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import delete, exists, insert, select

from bot.ledger.database import Tx, Work
from bot.ledger.schema import chats, requests


@dataclass(frozen=True, slots=True)
class Request:
    chat_id: int
    person_id: int
    text: str
    message_id: str | None
    thread: str | None
    runs_group: bool = False
    note: str = ""  # closes the answer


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

"""Where each member's conversation with the bot stands, so that 那上周呢 and 确认 have something to refer to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace

from sqlalchemy import delete, insert, select

from bot.domain.shops import Actor
from bot.ledger.database import Tx
from bot.ledger.schema import chats, turns

REMEMBERED_SECONDS = 1_800


@dataclass(frozen=True, slots=True)
class Turn:
    at: float = 0
    question: str = ""  # the last command that read reviews
    on_reviews: str = ""  # the last command, if it was about reviews by their numbers
    shown: str = ""  # the numbers of the reviews in the last answer that had any, with spaces between
    shown_at: float = 0
    pending: str = ""  # the command that waits for 确认
    message_id: str = ""  # of the last message, if the bot had to decide between a request and a review
    text: str = ""  # that message, masked, if it was taken for a request


def last_turn(tx: Tx, actor: Actor) -> Turn:
    """A blank one after half an hour of silence."""
    theirs = (turns.c.chat_id == actor.chat.id, turns.c.person_id == actor.member.id)
    columns = (turns.c[field.name] for field in fields(Turn))
    row = tx.sql.execute(select(*columns).where(*theirs, turns.c.at > tx.now - REMEMBERED_SECONDS)).first()
    return Turn(*row) if row else Turn()


def save(tx: Tx, actor: Actor, turn: Turn) -> None:
    _write(tx, actor, replace(turn, at=tx.now))


def note_shown(tx: Tx, actor: Actor, numbers: Sequence[int]) -> None:
    """Remembers which reviews the member was shown. That gives a question no longer to wait for its 确认."""
    if numbers:
        turn = replace(last_turn(tx, actor), shown=" ".join(map(str, numbers)), shown_at=tx.now)
        _write(tx, actor, turn if turn.pending else replace(turn, at=tx.now))


def forget_shop(tx: Tx, shop_id: int) -> None:
    tx.sql.execute(delete(turns).where(turns.c.chat_id.in_(select(chats.c.id).where(chats.c.shop_id == shop_id))))


def forget_expired(tx: Tx) -> None:
    tx.sql.execute(delete(turns).where(turns.c.at <= tx.now - REMEMBERED_SECONDS))


def _write(tx: Tx, actor: Actor, turn: Turn) -> None:
    keys = {"chat_id": actor.chat.id, "person_id": actor.member.id}
    tx.sql.execute(insert(turns).prefix_with("OR REPLACE"), keys | asdict(turn))

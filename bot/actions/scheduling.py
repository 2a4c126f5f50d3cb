"""A chat's daily or weekly digest."""

from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.shops import Actor, Role
from bot.ledger import digests
from bot.ledger.database import Tx
from bot.ledger.digests import Digest


def get_digest(tx: Tx, actor: Actor) -> Digest | None:
    actor.require(Role.ADMIN)
    return digests.digest_of(tx, actor.chat.id)


def schedule_digest(tx: Tx, actor: Actor, thread: str | None, weekday: int | None, minute: int) -> Digest:
    actor.require(Role.ADMIN)
    digest = Digest(actor.chat.id, actor.member.id, thread, weekday, minute, sent_at=tx.now)
    digests.save_digest(tx, digest)
    record(tx, actor, ActKind.SCHEDULED, "daily" if weekday is None else "weekly")
    return digest


def stop_digest(tx: Tx, actor: Actor) -> None:
    actor.require(Role.ADMIN)
    digests.remove_digest(tx, actor.chat.id)
    record(tx, actor, ActKind.SCHEDULED, "off")

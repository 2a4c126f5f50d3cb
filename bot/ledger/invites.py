"""The codes that let a chat into a shop. Only their digests are kept."""

import hashlib
import re
import secrets

from sqlalchemy import delete, insert, select

from bot.domain.shops import Invite
from bot.ledger.database import Tx
from bot.ledger.schema import invites

INVITE_HOURS = 24
_CODE_LENGTH = 10
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be mistaken for another
CODE = re.compile(f"[{_CODE_LETTERS}]{{{_CODE_LENGTH}}}", re.IGNORECASE | re.ASCII)


def create(
    tx: Tx,
    shop_id: int | None = None,
    hours: float = INVITE_HOURS,
    *,
    makes_admin: bool = False,
    makes_owner: bool = False,
) -> str:
    code = new_code()
    tx.sql.execute(delete(invites).where(invites.c.expires_at <= tx.now))
    terms = {
        "shop_id": shop_id,
        "expires_at": tx.now + hours * 3600,
        "makes_admin": makes_admin or makes_owner,
        "makes_owner": makes_owner,
    }
    tx.sql.execute(insert(invites).values(digest=digest_of(code), **terms))
    return code


def find(tx: Tx, code: str) -> Invite | None:
    valid = (invites.c.digest == digest_of(code)) & (invites.c.expires_at > tx.now)
    row = tx.sql.execute(select(invites).where(valid)).first()
    return Invite(row.shop_id, row.makes_admin or row.shop_id is None, row.makes_owner) if row else None


def use(tx: Tx, code: str) -> None:
    tx.sql.execute(delete(invites).where(invites.c.digest == digest_of(code)))


def void_for_members(tx: Tx, shop_id: int) -> None:
    tx.sql.execute(delete(invites).where(invites.c.shop_id == shop_id, ~invites.c.makes_admin))


def void_all(tx: Tx) -> None:
    tx.sql.execute(delete(invites))


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def digest_of(code: str) -> str:
    return hashlib.sha256(code.upper().encode()).hexdigest()

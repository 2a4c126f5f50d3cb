"""When each platform was last connected."""

from sqlalchemy import insert, select

from bot.ledger.database import Tx
from bot.ledger.schema import presence


def note_online(tx: Tx, platform: str) -> float | None:
    """Returns when the platform was last known to be connected, if ever."""
    online_at: float | None = tx.sql.scalar(select(presence.c.online_at).where(presence.c.platform == platform))
    tx.sql.execute(insert(presence).prefix_with("OR REPLACE").values(platform=platform, online_at=tx.now))
    return online_at

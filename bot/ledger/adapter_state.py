"""Small values that an adapter must remember across restarts, such as its cursor."""

from sqlalchemy import insert, select

from bot.ledger.database import Tx
from bot.ledger.schema import adapter_state


def load(tx: Tx, platform: str, name: str) -> str | None:
    this = (adapter_state.c.platform == platform, adapter_state.c.name == name)
    value: str | None = tx.sql.scalar(select(adapter_state.c.value).where(*this))
    return value


def save(tx: Tx, platform: str, name: str, value: str) -> None:
    tx.sql.execute(insert(adapter_state).prefix_with("OR REPLACE").values(platform=platform, name=name, value=value))

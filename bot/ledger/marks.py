"""The changes that a shop has noted."""

import json
from collections.abc import Mapping
from datetime import date

from sqlalchemy import delete, func, insert, select

from bot.domain.marks import Mark
from bot.ledger.database import Tx
from bot.ledger.schema import marks


def of_shop(tx: Tx, shop_id: int) -> list[Mark]:
    """The earliest day first."""
    rows = tx.sql.execute(select(marks).where(marks.c.shop_id == shop_id).order_by(marks.c.day, marks.c.number))
    return [Mark(row.number, date.fromisoformat(row.day), row.note, _load_facets(row.facets)) for row in rows]


def add(tx: Tx, shop_id: int, day: date, note: str, facets: Mapping[str, frozenset[str]]) -> Mark:
    number = (tx.sql.scalar(select(func.max(marks.c.number)).where(marks.c.shop_id == shop_id)) or 0) + 1
    stored = json.dumps({facet: sorted(values) for facet, values in facets.items()}, ensure_ascii=False)
    tx.sql.execute(insert(marks).values(shop_id=shop_id, number=number, day=day.isoformat(), note=note, facets=stored))
    return Mark(number, day, note, facets)


def remove(tx: Tx, shop_id: int, number: int) -> None:
    tx.sql.execute(delete(marks).where(marks.c.shop_id == shop_id, marks.c.number == number))


def _load_facets(stored: str) -> dict[str, frozenset[str]]:
    return {facet: frozenset(values) for facet, values in json.loads(stored).items()}

"""A shop's own terms, and its other names for its products."""

from dataclasses import asdict

from sqlalchemy import delete, insert, select, update

from bot.ledger.database import Tx
from bot.ledger.schema import aliases, terms
from lexicons.labels import Attribute, Fault, Polarity
from lexicons.terms import Term


def terms_of(tx: Tx, shop_id: int) -> list[Term]:
    rows = tx.sql.execute(select(terms).where(terms.c.shop_id == shop_id).order_by(terms.c.word))
    return [
        Term(row.word, Attribute(row.attribute), Polarity(row.polarity), row.fault and Fault(row.fault)) for row in rows
    ]


def teach(tx: Tx, shop_id: int, term: Term) -> None:
    tx.sql.execute(insert(terms).prefix_with("OR REPLACE"), {"shop_id": shop_id, **asdict(term)})


def remove_term(tx: Tx, shop_id: int, word: str) -> bool:
    return tx.sql.execute(delete(terms).where(terms.c.shop_id == shop_id, terms.c.word == word)).rowcount > 0


def aliases_of(tx: Tx, shop_id: int) -> dict[str, str]:
    rows = tx.sql.execute(select(aliases).where(aliases.c.shop_id == shop_id).order_by(aliases.c.alias))
    return {row.alias: row.product for row in rows}


def add_alias(tx: Tx, shop_id: int, alias: str, product: str) -> None:
    """Makes a word another name for a product.

    `product` stops being an alias itself, and the alias's own aliases follow it, so there are no chains.
    """
    remove_alias(tx, shop_id, product)
    ours = aliases.c.shop_id == shop_id
    tx.sql.execute(update(aliases).where(ours, aliases.c.product == alias).values(product=product))
    tx.sql.execute(insert(aliases).prefix_with("OR REPLACE"), {"shop_id": shop_id, "alias": alias, "product": product})


def remove_alias(tx: Tx, shop_id: int, alias: str) -> bool:
    return tx.sql.execute(delete(aliases).where(aliases.c.shop_id == shop_id, aliases.c.alias == alias)).rowcount > 0

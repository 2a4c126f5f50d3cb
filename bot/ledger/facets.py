"""The values that a shop's facets have, and its products."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from sqlalchemy import delete, exists, func, insert, literal, select, true, tuple_, union

from bot.domain.facets import Facet, Facets, region_of
from bot.domain.products import Products
from bot.ledger import vocabulary
from bot.ledger.database import Tx
from bot.ledger.schema import facet_values, reviews

_COMPETITOR = ""  # no facet has this name


def values_of(tx: Tx, shop_id: int) -> dict[str, set[str]]:
    """Each facet's values, as the sources give them. A product may be a listing's title, and regions are left out."""
    found = defaultdict(set)
    named = select(facet_values.c.facet, facet_values.c.value).where(facet_values.c.facet != _COMPETITOR)
    for facet, value in tx.sql.execute(named.where(facet_values.c.shop_id == shop_id)):
        found[facet].add(value)
    return dict(found)


def values(tx: Tx, shop_id: int, facet: str) -> frozenset[str]:
    wanted = (facet_values.c.shop_id == shop_id, facet_values.c.facet == facet)
    return frozenset(tx.sql.scalars(select(facet_values.c.value).where(*wanted)))


def competitors_of(tx: Tx, shop_id: int) -> frozenset[str]:
    return values(tx, shop_id, _COMPETITOR)


def products_of(tx: Tx, shop_id: int) -> Products:
    return _grouped(values(tx, shop_id, Facet.PRODUCT), tuple(vocabulary.aliases_of(tx, shop_id).items()))


@lru_cache(maxsize=256)
def _grouped(titles: frozenset[str], aliases: tuple[tuple[str, str], ...]) -> Products:
    return Products(titles, dict(aliases))


def as_shown(stored: Facets, products: Products) -> Facets:
    """A review's facets with the product by its short name, and the region that follows from the province."""
    shown = dict(stored)
    if title := stored.get(Facet.PRODUCT):
        shown[Facet.PRODUCT] = products.name(title)
    if (province := stored.get(Facet.PROVINCE)) and (region := region_of(province)):
        shown[Facet.REGION] = region
    return shown


def add_values(tx: Tx, shop_id: int, found: Iterable[tuple[Facets, str | None]]) -> None:
    """Records the values in each review's facets, and its competitor."""
    pairs = {pair for facets, competitor in found for pair in (*facets.items(), (_COMPETITOR, competitor)) if pair[1]}
    if pairs:
        rows = [{"shop_id": shop_id, "facet": facet, "value": value} for facet, value in pairs]
        tx.sql.execute(insert(facet_values).prefix_with("OR IGNORE"), rows)


def drop_unused_values(tx: Tx, shop_id: int) -> None:
    ours, pair = facet_values.c.shop_id == shop_id, tuple_(facet_values.c.facet, facet_values.c.value)
    if tx.sql.scalar(select(exists().where(ours))):
        distinct = select(reviews.c.facets, reviews.c.competitor).where(reviews.c.shop_id == shop_id).distinct().cte()
        each = func.json_each(distinct.c.facets).table_valued("key", "value")
        competitors = select(literal(_COMPETITOR), distinct.c.competitor).where(distinct.c.competitor.is_not(None))
        used = union(select(each.c.key, each.c.value).select_from(distinct.join(each, true())), competitors)
        tx.sql.execute(delete(facet_values).where(ours, pair.not_in(used)))

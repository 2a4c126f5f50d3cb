"""Tables of orders, which hold no reviews but know how each order travelled."""

import re
from collections.abc import Iterable, Iterator

from bot.domain.facets import Facet, Facets
from bot.domain.submissions import Columns, Order
from bot.intake.boilerplate import order_number
from bot.intake.reading import Reading
from bot.intake.sheets.rows import Row
from bot.intake.tables.fields import Fields, RowFacets
from bot.intake.tables.headers import Role, is_facet, spelling
from bot.intake.tables.layout import Layout

_SIGNS_OF_ORDERS = ("订单编?号", "收[货件](?:人|地址)", "(?:买家|订单)(?:留言|备注)")
_SIGNS_OF_TRADE = ("订单状态", "实付|应付|金额|总价", "(?:付款|支付|发货)时间", "(?:快递|物流|运)单号", "数量")
_ROLES_OF_REVIEWS = (Role.REVIEW, Role.MAYBE_REVIEW, Role.FOLLOW_UP, Role.STARS)


def is_of_orders(layout: Layout) -> bool:
    """Whether a table lists orders. An order's 留言 reads like a review, but was written before the goods came."""
    roles = {column.role for column in layout.columns if "留言" not in column.header}
    if not roles.isdisjoint(_ROLES_OF_REVIEWS):
        return False
    headers = " ".join(spelling(column.header) for column in layout.columns)
    of_orders, of_trade = (
        sum(bool(re.search(s, headers)) for s in signs) for signs in (_SIGNS_OF_ORDERS, _SIGNS_OF_TRADE)
    )
    spoken = [column.header for column in layout.reading_like_reviews()]
    if of_orders < 2 and not (Role.ORDER in roles and not roles.isdisjoint(Facet) and (of_trade > 1 or not spoken)):
        return False
    if of_trade > 1:  # a back office's full export has other columns of words, such as 订单关闭原因
        return not any(re.search("评|投诉|反馈", header) for header in spoken)
    return all(re.search("留言|备注", header) for header in spoken)


def read_orders(rows: Iterable[Row], layout: Layout, fields: Fields) -> Reading:
    """An order for each number. A review may carry an order's own number or that of one item, so both are read."""
    numbered = {column.index: column for column in layout.columns if column.role is Role.ORDER}
    numbered |= {column.index: column for name, column in fields.columns.items() if name == Role.ORDER}
    orders = tuple(
        Order(number, facets)
        for row in rows
        if (facets := _all_of(fields.facets(row.cells)))
        for at in numbered
        if at < len(row.cells) and (number := order_number(row.cells[at]))
    )
    report = fields.report()
    used = {label: name for label, name in report.used.items() if is_facet(name)}
    used = {column.label: str(Role.ORDER) for column in numbered.values()} | used
    left = tuple(column.label for column in layout.columns if column.values and column.label not in used)
    return Reading(orders=orders, columns=Columns(used, left))


def _all_of(facets: RowFacets) -> Facets:
    named = {Facet.PRODUCT.value: facets.product, Facet.STORE.value: facets.store}
    return {name: value for name, value in named.items() if value} | dict(facets.others)


def merged(orders: Iterable[Order]) -> Iterator[Order]:
    """One order for each number. Where its items differ in a facet, nobody knows which one a review is about."""
    known: dict[str, Facets] = {}
    for order in orders:
        earlier = known.get(order.number)
        known[order.number] = (
            order.facets
            if earlier is None
            else {
                name: value if earlier.get(name, value) == order.facets.get(name, value) else ""
                for name, value in {**order.facets, **earlier}.items()
            }
        )
    for number, facets in known.items():
        yield Order(number, facets if all(facets.values()) else {name: v for name, v in facets.items() if v})

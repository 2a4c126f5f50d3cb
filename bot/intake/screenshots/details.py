"""Reads the small print around a review: its specification, order number, province and dates."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.domain.facets import Facet, Facets, canonical
from bot.intake.boilerplate import order_number
from bot.intake.screenshots.kinds import SPECIFICATION, date_in, has_date, without_date

_ORDER = re.compile(r"订单编?号[:： ]*([-0-9A-Za-z]{6,})")
_SKU = re.compile(rf"(?!订单){SPECIFICATION}[:： ]*([^|｜]+)")
_PLACE = re.compile(r"(?:IP(?:属地)?|来自|发[布表]于)[:： ]*([一-鿿]+)")
_DAYS_LATER = re.compile(r"\W?(?:用户|买家)?(\d{1,3}) ?天后追")  # 购买2天后追评 counts from a day that is not shown


def facets_in(small_print: Sequence[str]) -> Facets:
    skus = (without_date(found[1]) for text in small_print if (found := _SKU.search(text)))
    values = {
        Facet.SKU: (canonical(Facet.SKU, re.sub(rf"^{SPECIFICATION}", "", sku)) for sku in skus),
        Facet.PROVINCE: map(_province, small_print),
    }
    return {facet: value for facet, found in values.items() if (value := next(filter(None, found), ""))}


def order_in(small_print: Sequence[str]) -> str | None:
    return next((order_number(found[1]) for text in small_print if (found := _ORDER.search(text))), None)


def follow_up_time(label: Sequence[str], written_at: datetime | None, zone: ZoneInfo, today: date) -> datetime | None:
    """The date beside a follow-up's label, or the one that "3天后追评" gives."""
    if moment := next(filter(None, (date_in(text, zone, today) for text in label if has_date(text))), None):
        return moment
    later = next(filter(None, map(_DAYS_LATER.match, label)), None)
    at = written_at + timedelta(int(later[1])) if later and written_at else None
    return at if at and at.date() <= today else None


def _province(text: str) -> str:
    """A place after its label, or straight after the date as in 3天前·广东. Any other may be a name or an origin."""
    if found := _PLACE.search(text):
        return canonical(Facet.PROVINCE, found[1])
    found = re.match(r"\W*([一-鿿]{2,3}?)(?:省|市|\W|回复|$)", without_date(text)) if has_date(text) else None
    return canonical(Facet.PROVINCE, found[1]) if found and not text.startswith(found[1]) else ""

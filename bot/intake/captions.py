"""The words sent with a file or a picture, which can give the batch its product, store or date."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True)
class Caption:
    product: str | None = None
    store: str | None = None
    written_at: datetime | None = None  # aware; the start of the day


def read_caption(text: str, zone: ZoneInfo, *, today: date) -> Caption:
    found = re.search(r"(?:#|商品[:：])(\S+)", text)
    return Caption(product=found[1] if found else None)

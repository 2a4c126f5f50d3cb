"""The facets by which reviews are sliced: what was bought, where, and how it travelled."""

from collections.abc import Mapping
from enum import StrEnum


class Facet(StrEnum):
    """The built-in facets. One that a shop adds goes by the name that the shop gave it."""

    PRODUCT = "product"  # stored as the source gives it, often a listing's title, and shown by its short name
    SKU = "sku"
    STORE = "store"
    COURIER = "courier"
    PROVINCE = "province"
    REGION = "region"  # follows from the province, and is never stored
    ORIGIN = "origin"
    BATCH = "batch"
    WAREHOUSE = "warehouse"
    SUPPLIER = "supplier"


Facets = Mapping[str, str]

"""How the domain's values are written in the ledger's columns."""

import json
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Select, func, select

from bot.domain.facets import Facets
from bot.domain.verdicts import Correction
from lexicons.labels import Attribute, Fault, Opinion

OPINIONS = TypeAdapter(tuple[Opinion, ...])
_CORRECTIONS = TypeAdapter(Correction)
_BITS = {attribute: 1 << place for place, attribute in enumerate(Attribute)}  # so a new attribute goes at the end
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def to_bits(attributes: Iterable[Attribute]) -> int:
    return sum(_BITS[attribute] for attribute in set(attributes))


@lru_cache(maxsize=2**13)
def from_bits(bits: int) -> frozenset[Attribute]:
    return frozenset(attribute for attribute, bit in _BITS.items() if bits & bit)


def dump_faults(faults: Iterable[Fault]) -> str:
    """Writes each fault between spaces, so that SQL can find one whole."""
    return "".join(f" {fault} " for fault in sorted(faults))


@lru_cache(maxsize=2**13)
def load_faults(stored: str) -> frozenset[Fault]:
    return frozenset(map(Fault, stored.split()))


def dump_facets(facets: Facets) -> str:
    return _dump_pairs(tuple(facets.items()))


@lru_cache(maxsize=2**13)
def _dump_pairs(pairs: tuple[tuple[str, str], ...]) -> str:
    return _COMPACT.encode(dict(pairs))


def dump_correction(correction: Correction | None) -> str | None:
    return _CORRECTIONS.dump_json(correction).decode() if correction else None


def load_correction(stored: str | None) -> Correction | None:
    return _CORRECTIONS.validate_json(stored) if stored else None


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def listed(values: Iterable[object]) -> Select[Any]:
    """Values for `in_`, which may outnumber SQLite's variables."""
    return select(func.json_each(_COMPACT.encode(list(values))).table_valued("value").c.value)

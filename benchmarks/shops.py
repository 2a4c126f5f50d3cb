"""Invented shops whose reviews are labels without text, for measuring what the statistics find."""

from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from bot.domain.periods import midnight
from bot.domain.reviews import Dating, Fact
from lexicons.labels import Attribute, Fault, Sentiment

ZONE = ZoneInfo("Asia/Shanghai")
FIRST_DAY = date(2026, 10, 1)
DAYS = 90
MISSED = 0.15  # of faults, by the model
_FAULTS = 40
_OF_HANDLING = (Attribute.DELIVERY, Attribute.SERVICE, Attribute.WEIGHT, Attribute.DESCRIPTION)


@dataclass
class Shop:
    days: np.ndarray  # of each review, with the time of day as a fraction
    facets: dict[str, np.ndarray]
    faults: list[Fault]
    found: np.ndarray  # reviews by faults

    def plant(self, chance: np.random.Generator, rows: np.ndarray, fault: Fault, share: float) -> None:
        self.found[:, self.faults.index(fault)] |= rows & (chance.random(len(rows)) < share * (1 - MISSED))

    def rows(self, where, since: date | None = None, ended: date | None = None) -> np.ndarray:
        first, end = ((day - FIRST_DAY).days for day in (since or FIRST_DAY, ended or FIRST_DAY + timedelta(DAYS)))
        matches = [np.isin(self.facets[facet], values) for facet, values in where.items()]
        return np.logical_and.reduce([self.days >= first, self.days < end, *matches])

    def facts(self, model: str = "a") -> list[Fact]:
        """Oldest first, and numbered from 0."""
        start, facts = midnight(FIRST_DAY, ZONE), []
        cells = zip(*(values.tolist() for values in self.facets.values()), strict=True)
        for number, (day, row, found) in enumerate(zip(self.days.tolist(), cells, self.found, strict=True)):
            faults = frozenset(self.faults[place] for place in found.nonzero()[0])
            facts.append(
                Fact(
                    number=number,
                    at=start + day * 86_400,
                    dating=Dating.OWN,
                    facets=dict(zip(self.facets, row, strict=True)),
                    stars=None,
                    sentiment=Sentiment.NEGATIVE if faults else Sentiment.POSITIVE,
                    complaints=frozenset(fault.attribute for fault in faults),
                    praises=frozenset(),
                    faults=faults,
                    model=model,
                    failed=False,
                )
            )
        return facts


def steady_shop(chance: np.random.Generator, size: int = 3000, *, eight_facets: bool = False) -> Shop:
    """Nothing gathers anywhere, but much looks as if it did.

    Products have usual faults and seasons of their own, stores favour products and couriers, and an unhappy buyer
    names several faults at once.
    """
    days = np.sort(chance.random(size) * DAYS)
    season = np.exp(np.outer(days / DAYS - 0.5, chance.normal(0, 1.5, 5)))
    product = _draw(chance, season * chance.dirichlet(np.full(5, 4)))
    store = _draw(chance, chance.dirichlet(np.full(3, 2), 5)[product])
    province = _draw(chance, np.tile(chance.dirichlet(np.full(24, 3)), (size, 1)))
    codes = {
        "product": product,
        "sku": 3 * product + chance.integers(3, size=size),
        "store": store,
        "courier": _draw(chance, chance.dirichlet(np.full(5, 0.8), 3)[store]),
        "province": province,
        "region": province // 4,
    }
    if eight_facets:
        codes["warehouse"] = _draw(chance, chance.dirichlet(np.full(4, 0.8), 6)[codes["region"]])
        codes["batch"] = 13 * product + days.astype(int) // 7

    faults = [list(Fault)[place] for place in chance.choice(len(Fault), _FAULTS, replace=False)]
    rates = np.tile(np.geomspace(0.001, 0.04, _FAULTS), (5, 1))
    of_goods = np.flatnonzero([fault.attribute not in _OF_HANDLING for fault in faults])
    rates[:, of_goods] *= chance.lognormal(0, 0.5, (5, len(of_goods)))
    for usual, owner in zip(chance.choice(of_goods, 10, replace=False), np.repeat(range(5), 2), strict=True):
        rates[:, usual] *= chance.random() < 0.5  # half of these happen to no other product
        rates[owner, usual] = chance.uniform(0.04, 0.12)
    mood = np.where(chance.random(size) < 0.25, 3.4, 0.2)[:, None]
    found = chance.random((size, _FAULTS)) < rates[product] * mood * (1 - MISSED)
    return Shop(days, {name: np.char.add(name, values.astype(str)) for name, values in codes.items()}, faults, found)


def _draw(chance: np.random.Generator, weights: np.ndarray) -> np.ndarray:
    running = weights.cumsum(axis=1)
    return (running < chance.random((len(weights), 1)) * running[:, -1:]).sum(axis=1)

"""How often /why, /compare and /trend are right, in seeded simulations: python -m benchmarks.causes [SHOPS [SEED]]"""

import sys
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from benchmarks.shops import DAYS, FIRST_DAY, ZONE, Shop, steady_shop
from bot.domain.marks import Mark
from bot.insights.causes import find_causes
from bot.insights.comparisons import break_down, contrast
from bot.insights.series import find_shift
from bot.insights.table import FactTable
from lexicons.labels import Fault, Sentiment

_RIGHT_OVERLAP = 0.7  # of the reviews in either slice


@dataclass
class Found:
    named: float  # the share of shops in which the planted fault and slice were named
    dated: float  # of the shops with a planted start, the share given one within a week of it
    extra: float  # the share given some other cause too


def draw_slice(chance: np.random.Generator, shop: Shop, sizes: range) -> tuple[np.ndarray, date | None]:
    """One or two facet values, half the time from a start date. A whole product with no date is its usual fault."""
    since = FIRST_DAY + timedelta(int(chance.integers(15, DAYS - 14))) if chance.random() < 0.5 else None
    while True:
        review = chance.integers(len(shop.days))
        facets = chance.choice(list(shop.facets), chance.integers(1, 3), replace=False)
        rows = shop.rows({facet: [shop.facets[facet][review]] for facet in facets}, since)
        products = np.isin(shop.facets["product"], shop.facets["product"][rows])
        if rows.sum() in sizes and rows.sum() < 0.8 * products.sum():
            return rows, since


def planted(shops: int, sizes: range, share: float, seed: int = 0) -> Found:
    chance, named, dated, extra = np.random.default_rng(seed), 0, [], 0
    for _ in range(shops):
        shop = steady_shop(chance)
        (rows, since), fault = draw_slice(chance, shop, sizes), shop.faults[chance.integers(len(shop.faults))]
        shop.plant(chance, rows, fault, share)
        causes = find_causes(shop.facts(), ZONE).causes
        cause = next((cause for cause in causes if cause.problem is fault), None)
        if cause:
            given = shop.rows(cause.where, cause.since, cause.ended)
            named += (given & rows).sum() >= _RIGHT_OVERLAP * (given | rows).sum()
        if since:
            dated.append(bool(cause and cause.since and abs((cause.since - since).days) <= 7))
        extra += len(causes) > bool(cause)
    return Found(named / shops, float(np.mean(dated)), extra / shops)


def false_causes(shops: int, size: int = 3000, seed: int = 0) -> float:
    """The share of steady shops that are given any cause."""
    chance = np.random.default_rng(seed)
    return sum(bool(find_causes(steady_shop(chance, size).facts(), ZONE).causes) for _ in range(shops)) / shops


def changes_called_real(shops: int, halves: Fault | None = None, seed: int = 0) -> float:
    """A new box on day 45, with no complaint named. It does nothing, or cuts one product's fault from 21% to 11%."""
    chance, real = np.random.default_rng(seed), 0
    for _ in range(shops):
        shop = steady_shop(chance)
        rows = shop.rows({"product": ["product0"]} if halves or chance.random() < 0.5 else {})
        if halves:
            shop.faults[0 if halves not in shop.faults else shop.faults.index(halves)] = halves
            shop.found[:, shop.faults.index(halves)] = chance.random(len(rows)) < np.where(shop.days < 45, 0.21, 0.11)
        facts = shop.facts()
        after, before = ([facts[n] for n in np.flatnonzero(rows & side)] for side in (shop.days >= 45, shop.days < 45))
        found = contrast(after, before, ZONE, aims=Mark(1, FIRST_DAY, "换了新纸箱", {}).aims)
        gaps = [gap for gap in (*found.headlines, *found.real) if gap.difference.is_real]
        real += any(gap.problem in (halves, halves.attribute) for gap in gaps) if halves else bool(gaps)
    return real / shops


def couriers_called_different(shops: int, seed: int = 0) -> float:
    chance, real = np.random.default_rng(seed), 0
    for _ in range(shops):
        values = break_down(steady_shop(chance).facts(), "courier", ZONE).values.values()
        real += any(one.real or one.headlines[0].difference.is_real for one in values)
    return real / shops


def false_shifts(shops: int, seed: int = 0) -> float:
    """The share of steady shops whose trend of negative reviews is said to change."""
    chance = np.random.default_rng(seed)
    tables = (FactTable(steady_shop(chance).facts(), ZONE) for _ in range(shops))
    return sum(bool(find_shift(table, table.hits(Sentiment.NEGATIVE))) for table in tables) / shops


def main(shops: int = 300, seed: int = 1000) -> None:
    for sizes, share in ((range(80, 301), 0.3), (range(40, 81), 0.3), (range(80, 301), 0.15)):
        found = planted(shops, sizes, share, seed)
        print(
            f"{sizes[0]} to {sizes[-1]} reviews, {share:.0%} with the fault: named {found.named:.1%}, "
            f"start within a week {found.dated:.1%}, another cause too {found.extra:.1%}",
            flush=True,
        )
    for size in (3000, 300):
        print(f"steady shops of {size} reviews given a cause: {false_causes(shops, size, seed):.1%}", flush=True)
    print(f"a change that did nothing, called real: {changes_called_real(shops, seed=seed):.1%}")
    print(f"a change from 21% to 11%, called real: {changes_called_real(shops, Fault.BRUISED, seed):.1%}")
    print(f"equal couriers, called different: {couriers_called_different(shops, seed):.1%}")
    print(f"a steady trend, said to change: {false_shifts(shops, seed):.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

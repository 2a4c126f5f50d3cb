"""The time of /why over a large shop with eight facets, from ledger to words: python -m benchmarks.why [SIZE]"""

import sys
import time
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.causes import draw_slice
from benchmarks.shops import FIRST_DAY, Shop, steady_shop
from bot.domain.facets import AREAS
from lexicons.labels import Fault, Opinion, Polarity, Sentiment
from models.results import Analysis, Decider
from tests.bot.stepped import SteppedBot
from tests.harness import csv_of

_HEADERS = {
    "product": "商品",
    "sku": "规格",
    "store": "店铺",
    "courier": "快递公司",
    "province": "收货省份",  # the region follows from it
    "warehouse": "仓库",
    "batch": "批次",
}
_PRODUCTS = ("猕猴桃", "脐橙", "红薯", "苹果", "大米")
_PROVINCES = sorted(frozenset[str]().union(*AREAS.values()))
_ROWS_A_FILE = 25_000


def _rows(shop: Shop) -> list[tuple[str, ...]]:
    """A review's text lists its faults, for `_judge` to read back."""
    named = shop.facets | {
        facet: np.array([names[int(value.removeprefix(facet))] for value in shop.facets[facet]])
        for facet, names in (("product", _PRODUCTS), ("province", _PROVINCES))
    }
    start = datetime.fromisoformat(FIRST_DAY.isoformat())
    return [
        (
            f"26{number:016}",
            f"{start + timedelta(day):%Y-%m-%d %H:%M:%S}",
            " ".join(["东西收到了", *(shop.faults[place] for place in shop.found[number].nonzero()[0])]),
            *(named[facet][number] for facet in _HEADERS),
        )
        for number, day in enumerate(shop.days.tolist())
    ]


def _judge(text: str) -> Analysis:
    faults = {fault.attribute: fault for fault in map(Fault, text.split()[1:])}
    opinions = tuple(Opinion(about, Polarity.COMPLAINT, 0, 5, (fault,)) for about, fault in faults.items())
    return Analysis(Sentiment.NEGATIVE if opinions else Sentiment.POSITIVE, {}, Decider.BERT, "labels", opinions)


def stock(bot: SteppedBot, size: int) -> None:
    """With three causes to find."""
    chance = np.random.default_rng(0)
    shop = steady_shop(chance, size, eight_facets=True)
    shop.facets.pop("region")
    for fault in shop.faults[:3]:
        shop.plant(chance, draw_slice(chance, shop, range(size // 100, size // 10))[0], fault, 0.3)
    bot.judge, rows = _judge, _rows(shop)
    bot.join("owner")
    for first in range(0, size, _ROWS_A_FILE):
        headers = ("订单编号", "评价时间", "评价内容", *_HEADERS.values())
        bot.upload("owner", csv_of(headers, *rows[first : first + _ROWS_A_FILE]))


def main(size: int = 100_000) -> None:
    with TemporaryDirectory() as home:
        bot = SteppedBot(Path(home))
        stock(bot, size)
        for command in ("/why", "/compare 快递", "/trend", "/summary 全部"):
            started = time.process_time()
            answer = bot.say("owner", command)
            print(f"{command}: {time.process_time() - started:.1f} s of processor time. {answer.splitlines()[0]}")
        bot.ledger.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""An invented shop to try the bot on. Its sentences were written for it, and its figures are drawn by lot."""

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

_DAYS, _REVIEWS_A_DAY = 70, 12
_FROST_DAYS, _NEW_BOX_DAYS = 20, 35  # ago
_HEADER = ("订单号", "评价时间", "商品名称", "规格", "店铺", "快递公司", "收货省份", "评价内容")
_PRODUCTS = {"正宗赣南脐橙新鲜当季现摘": ("5斤装", "10斤装"), "陕西徐香猕猴桃绿心大果": ("12枚装", "24枚装")}
_NORTH_EAST = ("黑龙江", "吉林", "辽宁")
_PROVINCES = (*_NORTH_EAST, "广东", "江苏", "浙江", "四川")

_PRAISE = (
    "很甜，水分也足，孩子一口气吃了两个",
    "个头均匀，没有一个坏的",
    "第二次买了，还是这么好吃",
    "包装很结实，每个都套了网套",
    "很新鲜，比楼下水果店便宜",
    "发货快，第二天就到了",
    "给爸妈买的，他们说好吃",
    "分量足，酸甜正好",
    "味道很正，会回购",
    "不错，挺满意的",
)
_USUAL = ("有点酸，不太甜", "个头比想的小", "等了六天才送到", "有两个烂了", "一般般吧", "价格有点贵")
_FROZEN = ("到手全冻伤了", "路上冻坏了，化开一包水", "果子冻得跟石头一样", "冻伤了一大半，没法吃")
_BRUISED = ("好几个都压伤了", "磕碰得厉害，皮都破了", "有四个被挤坏了", "底下一层全压扁了")


def opening_lines(folder: Path, today: date) -> list[str]:
    """Writes the shop's export, and returns the messages that set it up."""
    path = folder / "示例评价.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_HEADER, *_rows(today)])
    return [f"/file {path}", f"/mark {today - timedelta(_NEW_BOX_DAYS)} 猕猴桃 换了新纸箱"]


def _rows(today: date) -> Iterator[tuple[object, ...]]:
    """One courier has been freezing the fruit that goes north-east, and a new box has ended the bruising."""
    draw = random.Random(1)
    for serial in range(_DAYS * _REVIEWS_A_DAY):
        days_ago = _DAYS - serial // _REVIEWS_A_DAY
        product, province = draw.choice(list(_PRODUCTS)), draw.choice(_PROVINCES)
        courier = draw.choice(("云雀快递", "青鸟速运"))  # invented too, since one of them is blamed
        texts: tuple[str, ...] = _PRAISE if draw.random() < 0.88 else _USUAL
        if days_ago <= _FROST_DAYS and courier == "云雀快递" and province in _NORTH_EAST and draw.random() < 0.7:
            texts = _FROZEN
        elif "猕猴桃" in product and draw.random() < (0.16 if days_ago > _NEW_BOX_DAYS else 0.02):
            texts = _BRUISED
        sold = (product, draw.choice(_PRODUCTS[product]), draw.choice(("抖音店", "拼多多店")))
        yield (f"69{serial:08}", today - timedelta(days_ago), *sold, courier, province, draw.choice(texts))

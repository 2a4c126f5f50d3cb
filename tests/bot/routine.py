"""A shop on the morning of 15 March 2026, whose model knows a few phrases."""

import re

from lexicons.labels import Fault, Opinion, Polarity, Sentiment
from models.results import Analysis, Decider
from tests.harness import csv_of

MORNING = "2026-03-15 08:00"
HEADERS = ("订单号", "评价时间", "商品", "店铺", "星级", "评价内容", "商家回复", "追评")
FAULTS = {
    "烂": Fault.ROTTEN,
    "发霉": Fault.MOULDY,
    "虫": Fault.INSECTS,
    "拉肚子": Fault.ILLNESS,
    "不甜": Fault.NOT_SWEET,
    "没熟": Fault.UNRIPE,
    "很慢": Fault.SLOW,
    "不回消息": Fault.NO_REPLY,
    "发错": Fault.WRONG_ITEM,
    "没收到": Fault.NOT_RECEIVED,
    "少了一个": Fault.MISSING,
}
DOUBT = "吃完嘴巴有点麻"


def judge(text):
    """Negative with a fault, unless the buyer says 好评."""
    opinions = tuple(
        Opinion(fault.attribute, Polarity.COMPLAINT, at, at + len(word), (fault,))
        for word, fault in FAULTS.items()
        if (at := text.find(word)) >= 0
    )
    sentiment = Sentiment.NEGATIVE if opinions and "好评" not in text else Sentiment.POSITIVE
    return Analysis(sentiment, {}, Decider.BERT, "phrases", opinions, maybe_unsafe="有点麻" in text)


def row(order, text, day="03-14", *, product="苹果", store="抖音店", reply="", follow_up=""):
    return 6900000000000 + order, f"2026-{day} 20:00:00", product, store, 2, text, reply, follow_up


def export(*rows):
    return csv_of(HEADERS, *rows)


def listed(answer):
    """The numbers of a list's items, in order."""
    return [int(number) for number in re.findall(r"^\S #(\d+) ", answer, re.MULTILINE)]

"""/suspect shows copies and bursts, and leaves a group out of the figures."""

import json
import random

from benchmarks.copies import reworded, share_found
from bot.insights.copies import find_copies
from tests.bot.routine import export, row
from tests.harness import csv_of
from tests.needs import reference

PRAISE = "这家的猕猴桃个头均匀，包装结实，放了三天就软了，孩子每天都要吃两个"
HEADER = ("订单号", "评价时间", "商品", "评价内容")


def stock(shop, *rows):
    steady = [(f"2026-03-{day:02}", "很甜") for day in range(1, 29)]
    cells = [(f"69120{place:04}", day, "猕猴桃", text) for place, (day, text) in enumerate([*steady, *rows])]
    shop.clock.set("2026-03-29 12:00")
    shop.upload("alice", csv_of(HEADER, *cells))


def test_copies_are_shown_with_their_evidence_left_out_and_put_back(shop):
    draw = random.Random(0)
    stock(shop, *((f"2026-03-1{day}", reworded(PRAISE, draw)) for day in range(6)))
    assert "1. 6 条文字几乎一样 · 来自 6 个订单 · 3月10日至3月15日 · 好评 6 条\n#29「" in shop.say("alice", "/suspect")
    assert "#34「" in shop.say("alice", "/suspect 31")
    assert "只有店铺管理员" in shop.say("bob", "/suspect 排除 29")
    assert "这 6 条不再算进统计" in shop.say("alice", "/suspect 排除 31")
    assert "28 条" in shop.say("alice", "/summary all").splitlines()[0]
    assert "已排除：#29" in shop.say("alice", "/suspect")
    assert "重新算进" in shop.say("alice", "/suspect 恢复 33")
    assert "34 条" in shop.say("alice", "/summary all").splitlines()[0]


def test_a_burst_opens_into_its_reviews_and_stock_phrases_are_no_copies(shop):
    stock(shop, *[("2026-03-20", "质量很好，物流很快，非常满意")] * 20)
    answer = shop.say("alice", "/suspect 3月")
    assert ("3月20日，猕猴桃一天来了 21 条好评" in answer, "几乎一样" in answer) == (True, False)
    assert "21 条" in shop.say("alice", answer.split("发送「")[1].split("」")[0])
    assert "没发现" in shop.say("alice", "/suspect 3月1日 3月10日")


def test_a_burst_in_one_store_opens_into_that_stores_reviews(team):
    steady = [row(day, "很甜", f"03-{day:02}") for day in range(1, 15)]
    burst = [row(100 + n, "很甜", "03-12", store=("抖音店", "京东店")[n % 3 == 0]) for n in range(30)]
    team.upload("alice", export(*steady, *burst))
    answer = team.say("alice", "/suspect 抖音")
    assert "一天来了 21 条" in answer
    assert "21 条" in team.say("alice", answer.split("发送「")[1].split("」")[0])


def test_a_thousand_copies_are_one_group():
    draw = random.Random(0)
    groups = find_copies({number: reworded(PRAISE, draw) for number in range(1000)})
    assert len(groups[0]) > 950


def test_planted_groups_are_found_among_real_reviews_and_few_of_those_are_flagged():
    rows = reference("data/jd-produce-stars/dev.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(row)["text"] for row in rows]
    assert share_found(texts, groups=100) >= 0.9
    assert sum(map(len, find_copies(dict(enumerate(texts))))) < len(texts) / 100

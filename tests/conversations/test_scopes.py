"""One scope serves every command that reads."""

import re

import pytest

from tests.harness import csv_of

ROWS = [
    ("订单编号", "商品名称", "规格", "店铺", "快递公司", "收货省份", "星级", "评价时间", "评价内容"),
    (
        "6900000000001",
        "正宗赣南脐橙新鲜橙子当季",
        "5斤装",
        "拼多多旗舰店",
        "中通快递",
        "黑龙江省",
        1,
        "2026-12-14",
        "橙子烂了一半，太差了",
    ),
    (
        "6900000000002",
        "正宗赣南脐橙新鲜橙子当季",
        "10斤装",
        "京东店",
        "京东物流",
        "广东省",
        2,
        "2026-11-20",
        "不够秤，少了一斤多，差评",
    ),
    (
        "6900000000003",
        "四川红心猕猴桃当季现摘",
        "5斤装",
        "京东店",
        "圆通",
        "浙江省",
        5,
        "2026-12-22",
        "很甜，还放了冰袋",
    ),
    (
        "6900000000004",
        "陕西绿心猕猴桃当季现摘",
        "5斤装",
        "抖音店",
        "圆通",
        "辽宁省",
        5,
        "2026-10-03",
        "猕猴桃烂了好几个，很失望",
    ),
]


@pytest.fixture
async def stocked(shop):
    shop.clock.set("2026-12-31 10:00")
    await shop.upload("alice", "评价.csv", csv_of(*ROWS))
    return shop


def numbers(reply):
    return sorted(map(int, re.findall(r"#(\d+)", reply)))


async def test_each_kind_of_condition_selects_its_reviews(stocked):
    expected = {
        "全部 橙子": [1, 2],
        "全部 红心猕猴桃": [3],
        "全部 中通 圆通": [1, 3, 4],
        "全部 除了圆通": [1, 2],
        "全部 东北": [1, 4],
        "全部 东北 江浙沪 圆通": [3, 4],
        "全部 京东": [2, 3],
        "全部 京东 中通": [1, 2],
        "全部 拼多多 五斤装": [1],
        "3星以下": [1, 2],
        "含:冰袋": [3],
        "第四季度": [1, 2, 3, 4],
        "11月15日以后": [1, 2, 3],
        "11月15日以前": [4],
        "双十二": [1],
        "国庆": [4],
        "2026-11-01 2026-12-15": [1, 2],
        "上周猕猴桃": [3],
    }
    found = {words: numbers(await stocked.ask("alice", f"/complaints 全部评价 {words}")) for words in expected}
    assert found == expected


async def test_a_list_opens_with_its_scope(stocked):
    assert (await stocked.ask("alice", "投诉 12月 橙子 东北 差评")).startswith(
        "2026年12月 · 橙子 · 东北 · 差评：共 1 条"
    )
    assert numbers(await stocked.ask("alice", "投诉 五星")) == [4]
    assert (await stocked.ask("alice", "投诉 12月 冻")).startswith("2026年12月 · 冻伤化冻投诉：没有")


async def test_a_condition_that_cannot_be_resolved_is_named(stocked):
    for words, explanation in {
        "芒果": "「芒果」",
        "韵达": "本店的快递有：中通、京东物流、圆通",
        "上周 火星": "「火星」",
        "10月 12月": "分两次",
        "竞品": "竞品：店名",
    }.items():
        assert explanation in await stocked.ask("alice", f"/complaints {words}")


async def test_search_finds_a_word_or_an_order(stocked):
    assert numbers(await stocked.ask("alice", "搜索 烂了")) == [1, 4]
    assert numbers(await stocked.ask("alice", "/search 烂了 猕猴桃")) == [4]
    assert numbers(await stocked.ask("alice", "/search 订单:0002")) == [2]
    assert "没有" in await stocked.ask("alice", "/search %")


async def test_a_member_searches_only_their_own_reviews(stocked):
    await stocked.bring_in("alice", "bob")
    assert numbers(await stocked.ask("bob", "/search 烂了")) == []
    assert "圆通" not in await stocked.ask("bob", "/complaints 韵达")

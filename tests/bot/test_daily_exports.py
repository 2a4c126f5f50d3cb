"""Each morning's export repeats most of yesterday's."""

import re
from collections import Counter
from datetime import date

import pytest

from bot.domain.marks import Mark
from bot.intake.captions import read_lone_caption
from lexicons.labels import Attribute
from tests.bot.routine import HEADERS, export, listed, row
from tests.harness import SHANGHAI, csv_of

YESTERDAY = [row(order, f"第{order}箱烂了", "03-13") for order in range(1, 9)]
TODAY = [row(20, "苹果不甜，还少了一个"), *(row(order, f"第{order}箱很好") for order in range(21, 27))]


def test_the_answer_counts_what_is_new(team):
    first = team.upload("alice", export(*YESTERDAY))
    assert "还用到" in first and "有 8 条需要处理" in first

    answer = team.upload("alice", export(*TODAY, *YESTERDAY))
    assert "其中 8 条重复" in answer and "新的 7 条：好评 6 条 · 中评 0 条 · 差评 1 条" in answer
    assert "新鲜度" not in answer and "有 1 条需要处理" in answer
    assert "共 1 条" in team.say("alice", "投诉 这批")
    assert listed(team.say("alice", "待办 这批")) == [9]


def test_a_few_new_reviews_are_shown_one_by_one(team):
    team.upload("alice", export(*YESTERDAY))
    followed_up = row(1, "第1箱烂了", "03-13", follow_up="客服不回消息")
    answer = team.upload("alice", export(TODAY[0], followed_up, *YESTERDAY[1:]))
    assert "#1 " in answer and "#9 " in answer and "#2 " not in answer
    assert "有 2 条需要处理" in answer


def test_columns_are_named_until_their_sender_knows_them(team):
    team.upload("alice", export(*YESTERDAY))
    assert "还用到" not in team.upload("alice", export(*TODAY[:2], *YESTERDAY))
    assert "还用到" in team.upload("bob", export(*TODAY[:4], *YESTERDAY))
    wider = team.upload("alice", csv_of((*HEADERS, "快递"), *((*one, "中通") for one in (*TODAY, *YESTERDAY))))
    assert "快递" in wider and "已经补上" in wider


def test_a_file_with_nothing_new_is_still_summed_up(team):
    team.upload("alice", export(*YESTERDAY))
    assert "新鲜度 8 条" in team.upload("alice", export(*YESTERDAY))
    assert "共 8 条" in team.say("alice", "投诉 这批")


def unlabelled(*rows):
    return csv_of(HEADERS[:2] + HEADERS[5:6], *(one[:2] + one[5:6] for one in rows))


def filed(team):
    return Counter((review.store, review.product, review.competitor) for review in team.stored())


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        ("店铺：抖音", ("抖音", None, None)),
        ("商品：猕猴桃 店铺：山里果园", ("山里果园", "猕猴桃", None)),
        ("这批是抖音的", ("抖音", None, None)),
        ("刚才那个表是京东店的评价", ("京东店", None, None)),
        ("这些都是脐橙的", (None, "脐橙", None)),
        ("这是竞品果园老农的", (None, None, "果园老农")),
        ("竞品：果园老农", (None, None, "果园老农")),
        ("这份是竞品果园老农的", (None, None, "果园老农")),
    ],
)
def test_a_caption_may_follow_its_file(team, words, labels):
    team.upload("alice", unlabelled(*YESTERDAY))
    assert "刚才那批评价归到" in team.say("alice", words)
    assert filed(team) == {labels: 8}


def test_a_caption_may_come_before_each_file(team):
    for words, rows in (("店铺：抖音", YESTERDAY), ("店铺：京东", TODAY[:3]), ("下面是竞品果园老农的", TODAY[3:5])):
        assert "请发表格" in team.say("alice", words)
        team.upload("alice", unlabelled(*rows))
    team.upload("alice", unlabelled(TODAY[5]))
    expected = {("抖音", None, None): 8, ("京东", None, None): 3, (None, None, "果园老农"): 2, (None, None, None): 1}
    assert filed(team) == expected


def test_a_competitors_overlapping_file_counts_once_though_it_is_named_late(team):
    team.upload("alice", unlabelled(*YESTERDAY), "竞品：果园老农")
    team.upload("alice", unlabelled(*TODAY, *YESTERDAY))
    assert "请再发一次" in team.say("alice", "竞品：果园老农")
    team.upload("alice", unlabelled(*TODAY, *YESTERDAY))
    assert filed(team) == {(None, None, "果园老农"): 15}


def test_a_colleagues_file_and_an_old_one_keep_their_labels(team):
    team.upload("alice", unlabelled(*YESTERDAY))
    team.say("bob", "竞品：果园老农")
    team.clock.advance(600)
    team.say("alice", "竞品：果园老农")
    assert filed(team) == {(None, None, None): 8}


@pytest.mark.parametrize(
    "words",
    [
        "商品：很好 物流：很快",
        "这批是坏的",
        "下面是小果",
        "这是陈米",
        "这批是抖音的吗",
        "竞品：果园老农 差评",
        "店铺：不错",
    ],
)
def test_a_review_or_a_question_is_no_caption(words):
    assert read_lone_caption(words, SHANGHAI, today=date(2026, 3, 15)) is None


def test_a_store_is_named_once_for_its_daily_exports(team):
    team.upload("alice", unlabelled(*YESTERDAY), "店铺：抖音")
    assert "归到：抖音" in team.upload("alice", unlabelled(*TODAY, *YESTERDAY[:3]))
    assert "刚才那批" in team.say("alice", "店铺：抖音")
    assert filed(team) == {("抖音", None, None): 15}


def test_a_store_is_still_inferred_on_the_day_that_a_column_is_first_filled(team):
    team.upload(
        "alice", csv_of(("订单号", "评价内容", "追评"), *((one[0], "很好", "") for one in YESTERDAY)), "店铺：抖音"
    )
    rows = [(one[0], "很好", "烂了" * (one is YESTERDAY[0])) for one in (*YESTERDAY, TODAY[0])]
    answer = team.upload("alice", csv_of(("订单号", "评价内容", "追评"), *rows))
    assert filed(team) == {("抖音", None, None): 9}
    assert "新的和有变化的 2 条" in answer


def test_no_store_is_inferred_from_two_stores_or_from_other_headers(team):
    team.upload("alice", unlabelled(*YESTERDAY[:4]), "店铺：抖音")
    team.upload("alice", unlabelled(*YESTERDAY[4:]), "店铺：京东")
    team.upload("alice", unlabelled(TODAY[0], *YESTERDAY))
    team.upload("alice", unlabelled(TODAY[1], *YESTERDAY[:4]).replace("订单号".encode(), "订单编号".encode()))
    assert filed(team) == {("抖音", None, None): 4, ("京东", None, None): 4, (None, None, None): 2}


def test_this_batch_is_still_the_reviews_after_an_order_table(team):
    team.upload("alice", export(*YESTERDAY))
    orders = csv_of(("订单号", "收货人", "收货地址", "快递公司"), (YESTERDAY[0][0], "王芳", "吉林省长春市", "中通"))
    assert "订单表" in team.upload("alice", orders)
    assert "共 8 条" in team.say("alice", "投诉 这批")


def test_yesterday_evenings_reviews_are_no_surprise_in_todays_summary(team):
    team.upload("alice", export(*YESTERDAY, row(30, "很好", "03-15")))
    assert "更早的评价" not in team.say("alice", "汇总 今天")
    team.upload("alice", export(row(31, "很好", "02-15")))
    assert "9 条更早的评价" in team.say("alice", "汇总 今天")


def test_the_change_is_the_gap_between_the_shares_that_were_shown(team):
    days = {"03-13": 5, "03-14": 20}  # 12.5% and 50%
    rows = [row(100 * bad + n, "烂了" if n < bad else "很好", day) for day, bad in days.items() for n in range(40)]
    team.upload("alice", export(*rows))
    before = int(re.search(r"差评 (\d+)%", team.say("alice", "汇总 3月13日"))[1])
    answer = team.say("alice", "/summary 2026-03-14")
    assert f"差评 50%（↑{50 - before} 个百分点）" in answer and "新鲜度 3月14日」" in answer


def test_a_change_made_days_after_a_fault_ended_does_not_explain_it(team):
    rows = [
        row(100 * day + place, "烂了" if 10 <= day < 19 and place % 2 else "很好", f"03-{day:02}", product=product)
        for day in range(1, 29)
        for place, product in enumerate(("苹果", "猕猴桃") * 6)
    ]
    team.clock.set("2026-03-29 12:00")
    team.upload("alice", export(*rows))
    team.say("alice", "/mark 3月19日 换了冷链")
    team.say("alice", "/mark 3月25日 换了纸箱")
    answer = team.say("alice", "/why")
    assert "换了冷链" in answer and "换了纸箱" not in answer
    assert "已经好转" in team.say("alice", "汇总 3月")


@pytest.mark.parametrize("note", ["出库前复称", "每箱都过称", "换了新秤"])
def test_a_change_to_weighing_is_judged_by_weight(note):
    assert Attribute.WEIGHT in Mark(1, date(2026, 3, 1), note, {}).aims

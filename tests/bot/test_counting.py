"""Each review counts once, and two reviews never count as one."""

import io
import json
from unittest.mock import Mock

import pytest
from sqlalchemy import update
from xlsxwriter import Workbook

from bot.actions import matching
from bot.domain.reviews import Dating
from bot.ledger import exclusions, jobs, schema
from tests.harness import csv_of, sheet
from tests.needs import reference

SHORT = ["好吃", "好吃", "很甜", "烂了", "不错"]
LONG = "收到的时候已经烂了好几个根本没法吃退款也不给"
DAY = "2026-03-01"
IDS = ("评价ID", "评价内容", "店铺")


def texts(shop):
    return [review.text for review in shop.stored()]


def xlsx_of(*rows):
    content = io.BytesIO()
    with Workbook(content) as book:
        table = book.add_worksheet()
        for number, row in enumerate(rows):
            table.write_row(number, 0, row)
    return content.getvalue()


@pytest.mark.parametrize("when", ["2026-03-01", "2026-03-01 09:30", None])
@pytest.mark.parametrize("with_orders", [True, False])
@pytest.mark.parametrize("saved", [csv_of, xlsx_of])
def test_an_export_that_comes_again_adds_only_its_new_rows(shop, when, with_orders, saved):
    def row(order, time, text):
        return [*[order] * with_orders, *[time] * bool(when), text]

    header = row("订单号", "评价时间", "评价内容")
    rows = [row(f"6912000000{place}", when, text) for place, text in enumerate([*SHORT, "好吃"])]
    shop.upload("alice", csv_of(header, *rows[:5]))
    assert "其中 5 条重复" in shop.upload("alice", saved(header, *reversed(rows)))
    assert sorted(texts(shop)) == sorted([*SHORT, "好吃"])


def test_a_time_matches_as_precisely_as_the_coarser_source_gives_it(shop):
    shop.upload(
        "alice", csv_of(("评价时间", "评价内容"), ("2026-03-01 09:30:15", "好吃"), ("2026-03-01 18:00:01", "好吃"))
    )
    shop.upload("alice", csv_of(("评价时间", "评价内容"), ("2026/3/1 9:30", "好吃"), ("2026/3/1 9:31", "好吃")))
    assert len(texts(shop)) == 3


def undated(*texts):
    return csv_of(["评价内容"], *([text] for text in texts))


def test_two_undated_files_of_different_buyers_both_count(shop):
    assert "分不清" not in shop.upload("alice", undated("好吃", "好吃", "很甜", "太酸了"))
    assert "有 1 条短评和以前收到的文字一样" in shop.upload("alice", undated("好吃", "烂了", "个头小"))
    assert len(texts(shop)) == 7


@pytest.mark.parametrize("subset", [["烂了"], ["不错", "好吃"], ["好吃", "很甜", "烂了", "好吃", "第3箱不错"]])
def test_a_subset_of_an_undated_file_adds_nothing_until_it_is_called_new(shop, subset):
    whole = [*SHORT, *(f"第{box}箱不错" for box in range(20))]
    shop.upload("alice", undated(*whole))
    assert "只能按文字判断" in shop.upload("alice", undated(*subset))
    assert texts(shop) == whole
    answer = shop.say("alice", "/split")
    assert f"#{len(whole) + 1}" in answer and "分不清" not in answer
    shop.upload("alice", undated(*subset))
    assert texts(shop) == whole + subset


def test_split_leaves_a_files_other_rows_as_they_are(shop):
    header, short = ("评价ID", "评价内容", "追评"), [("", text, "") for text in ("好吃", "很甜", "不错", "还行")]
    shop.upload("alice", csv_of(header, ("100001", LONG, ""), *short))
    table = csv_of(header, ("100001", LONG, "又烂了"), *short, ("", "有虫", ""), ("", "太酸", ""))
    shop.upload("alice", table)
    for command in ("/done 6", "/forget 7"):
        shop.say("alice", command)
    before = shop.stored()
    shop.say("alice", "/split")
    shop.upload("alice", table)
    assert shop.stored()[:6] == before
    assert texts(shop)[6:] == ["好吃", "很甜", "不错", "还行"]


def test_split_hands_no_review_to_a_colleague_who_has_repeated_it(shop):
    shop.upload("alice", undated(*SHORT))
    shop.upload("bob", undated(*SHORT, LONG))
    shop.say("alice", LONG)
    shop.say("bob", "/split")
    assert texts(shop).count(LONG) == 1
    assert LONG in shop.say("bob", f"/complaints {len(SHORT) + 1}")


def test_a_dated_row_is_in_doubt_only_if_an_undated_file_could_have_held_it(shop):
    shop.clock.set("2026-03-05 12:00")
    shop.upload("alice", undated(*SHORT))
    shop.clock.set("2026-03-09 12:00")
    assert "分不清" not in shop.upload("alice", csv_of(("评价时间", "评价内容"), ("2026-03-08", "很甜")))
    assert "分不清" in shop.upload("alice", csv_of(("评价时间", "评价内容"), (DAY, "烂了")))


def test_repeats_that_have_times_cannot_be_split(shop):
    for _ in range(2):
        assert "只能按文字" not in shop.upload("alice", csv_of(("评价时间", "评价内容"), (DAY, "好吃"), (DAY, "很甜")))
    shop.say("alice", "/split")
    assert len(texts(shop)) == 2


def test_a_real_export_saved_again_and_our_own_export_add_nothing(shop):
    content = reference("data/exports/jd-gbk.csv").read_bytes()
    shop.upload("alice", content)
    shop.upload("alice", content.decode("gb18030").encode("utf-8-sig"))
    assert len(texts(shop)) == 89


def test_our_own_export_sent_back_adds_nothing(shop):
    shop.say("alice", "好吃")
    shop.say("alice", "追评：烂了")
    shop.upload("alice", csv_of(["评价内容"], *([text] for text in SHORT)))
    shop.upload(
        "alice",
        csv_of(("评价时间", "商品", "评价内容"), *(("2026-03-01", "正宗赣南脐橙新鲜当季", t) for t in SHORT[:2])),
    )
    before = texts(shop)
    for words in ("", "差评"):
        shop.say("alice", f"/export {words}")
        shop.upload("alice", shop.documents[0].content)
        assert texts(shop) == before


def test_one_id_in_two_stores_is_two_reviews(shop):
    shop.upload("alice", csv_of(IDS, ("100001", "苹果很甜", "天猫")))
    assert "食品安全" in shop.upload("alice", csv_of(IDS, ("100001", "吃出一条虫，孩子拉肚子", "有赞")))
    assert len(texts(shop)) == 2


def test_a_rewrite_is_judged_again_and_an_older_export_does_not_take_it_back(shop):
    first = csv_of(IDS, ("100001", "苹果很甜", "天猫"))
    shop.upload("alice", first)
    shop.say("alice", "/done 1")
    answer = shop.upload("alice", csv_of(IDS, ("100001", "放了两天全烂了", "天猫")))
    assert ("差评 #1" in answer, "改写" in answer) == (True, True)
    shop.upload("alice", first)
    assert [(review.text, review.handled) for review in shop.stored()] == [("放了两天全烂了", False)]
    for _ in range(2):
        shop.say("alice", "/undo")
    assert [(review.text, review.handled) for review in shop.stored()] == [("苹果很甜", True)]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (("评价ID", "评价内容"), [("100001", LONG), ("100002", LONG)]),
        (("订单号", "评价内容"), [("69120001", LONG), ("69120002", LONG)]),
        (("评价时间", "评价内容"), [("2026-01-05", LONG), ("2026-03-05", LONG)]),
        (
            ("订单号", "评价时间", "评价内容"),
            [(order, "2026-03-01 09:30:15", "烂了") for order in ("69120001", "69120002")],
        ),
        (("订单号", "商品", "评价内容"), [("69120001", "苹果", "好吃"), ("69120001", "猕猴桃", "好吃")]),
        (("订单号", "评价内容"), [("69120001", "苹果好吃"), ("69120001", "橙子烂了")]),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_evidence_of_difference_keeps_reviews_apart(shop, header, rows, together):
    for some in [rows] if together else [rows[:1], rows[1:]]:
        shop.upload("alice", csv_of(header, *some))
    shop.upload("alice", csv_of(header, *reversed(rows)))
    assert len(texts(shop)) == 2


def test_a_long_text_typed_first_takes_only_one_of_two_orders(shop):
    shop.say("alice", LONG)
    shop.upload("alice", csv_of(("订单号", "评价内容"), ("69120001", LONG), ("69120002", LONG)))
    assert [review.order for review in shop.stored()] == ["69120001", "69120002"]


def test_a_follow_up_that_is_part_of_the_first_text_counts(shop):
    shop.say("bob", "没有虫")
    assert "食品安全" in shop.say("bob", "追评：有虫")
    assert "🚨" in shop.unread("alice")


def test_a_follow_up_is_listed_on_its_own_day(shop):
    shop.clock.set("2026-03-15 12:00")
    header = ("评价时间", "评价内容", "追评", "追评时间")
    shop.upload("alice", csv_of(header, ("2026-02-01", "看着不错", "里面烂了", "2026-03-14")))
    assert "里面烂了" in shop.say("alice", "投诉 昨天")


def test_an_edit_keeps_what_people_did_and_the_date_and_alerts_no_more(shop):
    shop.say("bob", "吃出一条虫")
    message = shop.last_id
    for command in ("/fix 1 中评", "/fix 1 +包装 一条虫", "/fix 1 商品 苹果", "/done 1"):
        shop.say("bob", command)
    (before,) = shop.stored()
    shop.unread("alice")
    shop.clock.advance(86_400)
    shop.say("bob", "天哪，吃出一条虫。", edit_of=message)
    (after,) = shop.stored()
    assert (after.at, after.product, after.handled, after.verdict.sentiment) == (before.at, "苹果", True, "neutral")
    assert [opinion.quote(after.text) for opinion in after.verdict.opinions] == ["一条虫", "虫"]
    assert shop.unread("alice") == ""


def test_a_message_edited_into_no_review_is_taken_back(shop):
    shop.say("alice", "烂了")
    shop.say("alice", "你好", edit_of=shop.last_id)
    assert texts(shop) == []


def test_a_repeat_can_be_called_another_buyers(shop):
    shop.say("alice", LONG)
    assert "/split" in shop.say("alice", LONG)
    assert "#2" in shop.say("alice", "/split")


def test_undoing_a_follow_up_restores_the_correction_and_the_handled_mark(shop):
    for text in ("刚收到", "/fix 1 中评", "/done 1", "追评：烂了"):
        shop.say("alice", text)
    assert "还没有改判" in shop.say("alice", "/export 改判")
    shop.say("alice", "/undo")
    shop.say("alice", "/export 改判")
    exported = json.loads(shop.documents[0].content)
    assert (exported["text"], exported["sentiment"], exported["handled"]) == ("刚收到", "neutral", True)


def test_undo_spares_what_a_removed_chat_brought(shop):
    for person in ("bob", "alice"):
        shop.say(person, LONG)
    shop.say("alice", "/settings remove 2")
    shop.say("alice", "/undo")
    assert texts(shop) == [LONG]


def test_undo_takes_back_the_labels_that_a_copy_added(shop):
    shop.upload("alice", table := csv_of(("评价时间", "评价内容"), ("2026-03-01", "好吃")))
    shop.upload("alice", table, caption="商品：苹果")
    assert [review.product for review in shop.stored()] == ["苹果"]
    shop.say("alice", "/undo")
    assert [review.product for review in shop.stored()] == [None]


@pytest.mark.parametrize("header", [("订单号", "评价内容"), ("评价时间", "评价内容"), ("序号", "评价内容")])
def test_a_forgotten_review_does_not_come_back_with_its_export(shop, header):
    first = {"订单号": "6912000{}".format, "评价时间": lambda _: "2026-03-01", "序号": str}[header[0]]
    rows = [(first(place), text) for place, text in enumerate([*SHORT, LONG])]
    shop.upload("alice", csv_of(header, *rows))
    shop.say("alice", "/forget 1 4 6")
    assert "3 条之前删除过" in shop.upload("alice", csv_of(header, *rows, (first(9), "太酸了")))
    assert texts(shop) == ["好吃", "很甜", "不错", "太酸了"]


def test_a_copy_gives_no_right_to_a_colleagues_review(shop):
    shop.upload("alice", csv_of((*IDS, "追评"), ("100001", "苹果很甜", "天猫", "后来烂了")))
    for text in ("苹果很甜", "随便写的"):
        answer = shop.upload("bob", csv_of(IDS, ("100001", text, "天猫")))
        assert "同事" in answer and "后来" not in answer
    for command in ("/complaints 1", "/fix 1 好评", "/done 1"):
        assert "你提交的评价里没有 #1" in shop.say("bob", command)
    assert texts(shop) == ["苹果很甜\n后来烂了"]


@pytest.mark.parametrize(
    "more", [{"追评": "有虫"}, {"商家回复": "已经处理"}, {"商品": "苹果"}, {"评分": "5"}, {"评价时间": "2026-01-05"}]
)
def test_a_copy_changes_nothing_in_a_colleagues_review(shop, more):
    shop.upload("alice", csv_of(IDS, ("100001", "烂了", "天猫")))
    shop.say("alice", "/fix 1 中评")
    before, table = shop.stored(), csv_of((*IDS, *more), ("100001", "烂了", "天猫", *more.values()))
    for _ in range(2):
        shop.upload("bob", table)
        assert shop.stored() == before
    shop.upload("alice", table)
    assert len(shop.stored()) == 1 and shop.stored() != before


def test_a_typed_follow_up_to_a_copy_goes_to_the_admins_once(shop):
    for person in ("alice", "bob"):
        shop.say(person, LONG)
    assert "已经告诉管理员" in shop.say("bob", "追评：吃出一条虫")
    assert "#1 「吃出一条虫」" in shop.unread("alice")
    shop.say("bob", "追评：吃出一条虫")
    assert (texts(shop), shop.unread("alice")) == ([LONG], "")


def test_a_member_who_is_assigned_a_review_may_follow_it_up(shop):
    table = csv_of((*IDS, "追评"), ("100001", "烂了", "天猫", "有虫"))
    shop.upload("alice", csv_of(IDS, ("100001", "烂了", "天猫")))
    shop.upload("bob", table)
    shop.say("alice", "/assign 1 bob")
    assert "追评" in shop.upload("bob", table)
    assert texts(shop) == ["烂了\n有虫"]


def test_a_copy_takes_the_place_of_a_review_that_is_undone(shop):
    shop.upload("alice", csv_of((*IDS, "追评"), ("100001", "苹果很甜", "天猫", "后来烂了")))
    shop.upload("bob", csv_of(IDS, ("100001", "有虫", "天猫")))
    shop.say("alice", "/undo")
    assert texts(shop) == ["有虫"]
    assert "有虫" in shop.say("bob", "/complaints 1")


@pytest.mark.parametrize(("person", "command"), [("bob", "/split"), ("alice", "/undo")])
def test_a_copy_of_one_line_does_not_show_a_colleagues_other_lines(shop, person, command):
    shop.upload("alice", csv_of((*IDS, "追评"), ("100001", "只有同事知道", "天猫", "烂了")))
    answers = shop.say("bob", "评价ID\t评价内容\t店铺\n100001\t烂了\t天猫")
    answers += shop.say("bob", "评价")  # in answer to "a review, or a question?"
    shop.say(person, command)
    answers += shop.say("bob", f"/complaints {shop.stored()[-1].number}")
    assert texts(shop)[-1] == "烂了" and "只有同事知道" not in answers


def test_a_copy_that_has_taken_a_reviews_place_can_be_edited(shop):
    for person in ("alice", "bob"):
        shop.say(person, LONG)
    message = shop.last_id
    shop.say("alice", "/undo")
    shop.say("bob", f"{LONG}啊", edit_of=message)
    assert [(review.number, review.text) for review in shop.stored()] == [(1, f"{LONG}啊")]


def test_a_forgotten_review_stays_away_when_a_copy_of_it_is_edited(shop):
    for person in ("alice", "bob"):
        shop.say(person, LONG)
    message = shop.last_id
    shop.say("bob", f"{LONG}！", edit_of=message)
    assert texts(shop) == [LONG]
    shop.say("alice", "/forget 1")
    assert "之前删除过" in shop.say("bob", f"{LONG}。", edit_of=message)
    assert texts(shop) == []


def test_a_colleagues_long_text_takes_only_one_of_a_members_orders(shop):
    shop.say("alice", LONG)
    for order in ("69120001", "69120002", "69120001"):
        shop.upload("bob", csv_of(("订单号", "评价内容"), (order, LONG)))
    assert [review.order for review in shop.stored()] == [None, "69120002"]


def test_a_members_workbook_holds_no_colleagues_review(shop):
    rows = [(f"6912000{place:02}", "好吃") for place in range(40)]
    shop.upload("alice", csv_of(("订单号", "评价内容"), *rows[:35]))
    assert "其中 35 条重复" in shop.upload("bob", csv_of(("订单号", "评价内容"), *rows))
    assert [row[0] for row in sheet(shop.documents[0].content)[1:]] == [36, 37, 38, 39, 40]


@pytest.mark.parametrize("orders_first", [True, False])
def test_an_order_table_gives_its_facets_whichever_comes_first(shop, orders_first):
    orders = csv_of(
        ("订单号", "收货人", "收货地址", "快递公司", "订单状态", "买家留言"),
        ("69120001", "王小明", "黑龙江省哈尔滨市南岗区学府路74号", "中通快递", "已完成", "请尽快发货"),
    )
    files = [orders, csv_of(("订单号", "评价内容"), ("69120001", "烂了"))]
    for content in files if orders_first else reversed(files):
        shop.upload("alice", content)
    assert [dict(review.facets) for review in shop.stored()] == [
        {"courier": "中通", "province": "黑龙江", "region": "东北"}
    ]
    if not orders_first:
        assert "订单表" in shop.say("alice", "/undo")
        assert [dict(review.facets) for review in shop.stored()] == [{}]


def test_two_order_tables_add_up_and_the_later_one_overrides(shop):
    shop.upload("alice", csv_of(("订单号", "评价内容"), ("69120001", "烂了")))
    header = ("订单号", "收货人", "订单状态", "快递公司")
    shop.upload(
        "alice",
        csv_of((*header, "收货地址"), ("69120001", "王小明", "已完成", "中通", "黑龙江省哈尔滨市南岗区学府路74号")),
    )
    shop.upload("alice", csv_of(header, ("69120001", "王小明", "已完成", "顺丰")))
    assert dict(shop.stored()[0].facets) == {"courier": "顺丰", "province": "黑龙江", "region": "东北"}


def test_a_competitors_reviews_are_in_no_total_to_do_or_alert(shop):
    table = csv_of(("评价内容",), ("吃出一条虫",), (LONG,))
    assert "竞品「果多多」" in shop.upload("bob", table, caption="竞品：果多多")
    assert shop.unread("alice") == ""
    assert "没有评价" in shop.say("alice", "/summary all")
    assert "虫" not in shop.say("alice", "/todo")
    shop.say("alice", LONG)
    assert [(review.competitor, review.dating) for review in shop.stored()][1:] == [
        ("果多多", Dating.UNKNOWN),
        (None, Dating.ARRIVAL),
    ]


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        (("评价时间", "评价内容", "追评"), (DAY, "好吃", "烂了"), (DAY, "好吃", "")),
        (("评价时间", "评价内容", "规格"), (DAY, "烂了", "5斤"), (DAY, "烂了", "10斤")),
        (("订单号", "评价内容", "商品"), ("69120001", "有虫", "苹果"), ("69120001", "好吃", "苹果")),
    ],
)
@pytest.mark.parametrize("rows_at_once", [1, 500])
def test_a_new_row_on_top_does_not_take_an_old_rows_review(shop, monkeypatch, header, old, new, rows_at_once):
    monkeypatch.setattr("bot.service.work.reader._chunk_size", lambda _: rows_at_once)
    shop.upload("alice", csv_of(header, old))
    (before,) = shop.stored()
    shop.upload("alice", csv_of(header, new, old))
    first, second = shop.stored()
    assert first == before
    assert (second.text, second.facets.get("sku")) == (new[1], new[2] if "规格" in header else None)


@pytest.mark.parametrize("when", [DAY, ""])
def test_more_equal_texts_than_are_read_at_once_pair_off_in_any_order(shop, monkeypatch, when):
    monkeypatch.setattr("bot.service.work.reader._chunk_size", lambda _: 2)
    monkeypatch.setattr("bot.ledger.candidates._MAX_ALIKE", 3)
    rows = [(when, sku, "好吃") for sku in ["5斤"] * 4 + ["10斤"] * 4]
    for some in (rows, rows[::-1]):
        shop.upload("alice", csv_of(("评价时间", "规格", "评价内容"), *some))
    assert [review.facets["sku"] for review in shop.stored()] == [sku for _, sku, _ in rows]


def test_of_two_equal_reviews_one_gains_a_follow_up(shop):
    header = ("评价时间", "评价内容", "追评")
    shop.upload("alice", csv_of(header, (DAY, "好吃", ""), (DAY, "好吃", "")))
    shop.upload("alice", csv_of(header, (DAY, "好吃", "烂了"), (DAY, "好吃", "")))
    assert sorted(texts(shop)) == ["好吃", "好吃\n烂了"]


@pytest.mark.parametrize(
    ("header", "items"), [("规格", ("5斤", "15斤")), ("商品", ("苹果", "苹果醋")), ("评价ID", ("100001", "100002"))]
)
def test_two_items_of_one_order_with_one_text_are_two_reviews(shop, header, items):
    rows = [("69120001", item, "烂了") for item in items]
    for some in (rows, rows[::-1]):
        shop.upload("alice", csv_of(("订单号", header, "评价内容"), *some))
        assert len(texts(shop)) == 2


@pytest.mark.parametrize(
    ("key", "captions"), [("订单号", ("商品：苹果", "商品：苹果醋")), ("评价ID", ("店铺：抖音", "店铺：抖音2店"))]
)
def test_a_similar_name_rewrites_nothing(shop, key, captions):
    for caption, text in zip(captions, ("有虫", "好喝"), strict=True):
        shop.upload("alice", csv_of((key, "评价内容"), ("69120001", text)), caption=caption)
    assert texts(shop) == ["有虫", "好喝"]


@pytest.mark.parametrize("together", [True, False])
def test_a_follow_up_in_a_row_of_its_own_joins_its_review(shop, together):
    rows = [("69120001", "苹果", "好吃"), ("69120001", "苹果", "追评：烂了")]
    for some in [rows] if together else [rows[:1], rows[1:]]:
        shop.upload("alice", csv_of(("订单号", "商品", "评价内容"), *some))
    assert texts(shop) == ["好吃\n烂了"]


def test_a_lone_follow_up_that_was_stored_as_the_review_is_not_added_to_it(shop):
    shop.say("alice", LONG)
    shop.upload("alice", csv_of(("评价内容", "追评"), ("此用户没有填写评价", LONG), ("好吃", "")))
    assert texts(shop) == [LONG, "好吃"]


def test_a_forgotten_review_stays_away_from_an_export_that_lists_it_twice(shop):
    shop.upload("alice", csv_of(["评价内容"], [LONG], [LONG], ["好吃"]))
    shop.say("alice", "/forget 1")
    shop.upload("alice", csv_of(["评价内容"], [LONG], ["好吃"], [LONG]))
    assert texts(shop) == ["好吃"]


@pytest.mark.parametrize("sender", ["alice", "bob"])
@pytest.mark.parametrize(
    "keys",
    [
        {"评价ID": "100001"},
        {"评价ID": "100001", "店铺": "天猫"},
        {"订单号": "69120001"},
        {"订单号": "69120001", "商品": "苹果"},
    ],
)
def test_a_forgotten_review_stays_away_when_it_is_rewritten(shop, keys, sender):
    shop.upload("alice", csv_of((*keys, "评价时间", "评价内容"), (*keys.values(), DAY, "烂了")))
    shop.say("alice", "/forget 1")
    assert "之前删除过" in shop.upload(sender, csv_of((*keys, "评价时间", "评价内容"), (*keys.values(), DAY, LONG)))
    assert "之前删除过" in shop.upload(sender, csv_of(("评价时间", "评价内容"), (DAY, LONG)))
    assert texts(shop) == []
    shop.ledger.empty_log()
    assert LONG.encode() not in (shop.home / "ledger.sqlite3").read_bytes()


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (("评价ID", "店铺"), ("天猫", "有赞")),
        (("订单号", "商品"), ("苹果", "苹果醋")),
        (("订单号", "规格"), ("5斤", "15斤")),
    ],
)
def test_a_forgotten_review_keeps_no_other_store_or_item_out(shop, header, names):
    shop.upload("alice", csv_of((*header, "评价内容"), ("69120001", names[0], "好吃")))
    shop.say("alice", "/forget 1")
    shop.upload("alice", csv_of((*header, "评价内容"), ("69120001", names[1], "有虫")))
    assert texts(shop) == ["有虫"]


@pytest.mark.parametrize("rows_at_once", [1, 500])
def test_a_second_review_of_an_order_counts_beside_its_forgotten_one(shop, monkeypatch, rows_at_once):
    monkeypatch.setattr("bot.service.work.reader._chunk_size", lambda _: rows_at_once)
    shop.upload("alice", csv_of(("订单号", "评价内容"), ("69120001", "好吃")))
    shop.say("alice", "/forget 1")
    shop.upload("alice", csv_of(("订单号", "评价内容"), ("69120001", "有虫"), ("69120001", "好吃")))
    assert texts(shop) == ["有虫"]


def test_a_forgotten_review_stays_away_when_its_message_is_edited(shop):
    shop.say("bob", "烂了")
    message = shop.last_id
    shop.say("alice", "/forget 1")
    for text in ("全都烂了", "烂了两个"):
        assert "之前删除过" in shop.say("bob", text, edit_of=message)
    assert texts(shop) == []


def test_a_forgotten_review_stays_away_from_a_pasted_export(shop):
    table = csv_of(("评价时间", "评价内容"), *((DAY, text) for text in SHORT)).decode()
    for text in (table, "/forget 4"):
        shop.say("alice", text)
    assert "1 条之前删除过" in shop.say("alice", table)
    assert "烂了" not in texts(shop)


def test_forgetting_leaves_no_note_caption_or_order_number_on_disk(shop):
    shop.upload("alice", csv_of(["评价内容"], ["榴莲烂了"]), caption="订单：6912777788889 商品：猫山王")
    for command in ("/fix 1 +包装 榴莲", "/done 1 补发两箱", "/forget 1"):
        shop.say("alice", command)
    shop.ledger.rewrite()
    shop.ledger.empty_log()
    on_disk = b"".join(path.read_bytes() for path in shop.home.rglob("*") if path.is_file())
    assert [words for words in ("榴莲", "6912777788889", "猫山王", "补发两箱") if words.encode() in on_disk] == []


def test_many_orders_with_one_text_are_not_compared_pair_by_pair(shop, monkeypatch):
    compare = Mock(wraps=matching.same_review)
    monkeypatch.setattr(matching, "same_review", compare)
    for first in (0, 20):
        rows = ((f"69120{place:03}", DAY, LONG) for place in range(first, first + 40))
        shop.upload("alice", csv_of(("订单号", "评价时间", "评价内容"), *rows))
    assert (len(texts(shop)), compare.call_count) == (60, 20)


def test_equal_reviews_that_come_again_with_a_caption_are_not_compared_pair_by_pair(shop, monkeypatch):
    shop.upload("alice", undated(*["好吃"] * 20))
    monkeypatch.setattr(matching, "same_review", compare := Mock(wraps=matching.same_review))
    shop.upload("alice", undated(*["好吃"] * 20, "很甜"), caption="商品：苹果")
    assert (len(texts(shop)), compare.call_count) == (21, 20)


def test_a_follow_up_to_a_review_that_is_left_out_of_the_figures_still_alerts(shop):
    shop.say("bob", LONG)
    with shop.ledger.write() as tx:
        exclusions.add(tx, 1, [1])
    shop.say("bob", "追评：有虫")
    assert "🚨" in shop.unread("alice")


def test_a_safety_complaint_that_is_judged_only_on_a_retry_alerts_the_admins(shop, monkeypatch):
    def give_up(tx, by_job):
        tx.sql.execute(update(schema.reviews).values(failed=True))
        jobs.take_reviews(tx, list(by_job))

    with monkeypatch.context() as broken:
        broken.setattr("tests.bot.stepped.record_analyses", give_up)
        shop.say("bob", "吃出一条虫")
    assert "🚨" in shop.say("alice", "/retry")

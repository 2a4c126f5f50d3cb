"""Summaries, and what a shop does about them."""

import json
import re

import pytest

from bot.intake.labelled.files import read_examples
from bot.ledger import reviews
from lexicons.labels import Attribute, Sentiment
from tests.harness import Clock, csv_of, running, sheet, words

SWEET, ROTTEN, SLOW, WORM = "很甜，好吃", "一半都是烂的", "快递太慢了", "吃出一条虫"


def table(*groups):
    rows = [(day, product, text) for day, product, text, times in groups for _ in range(times)]
    return csv_of(("日期", "商品", "评价内容"), *rows)


TWO_WEEKS = table(
    ("2026-03-03", "苹果", SWEET, 18),
    ("2026-03-04", "猕猴桃", ROTTEN, 2),
    ("2026-03-10", "苹果", SWEET, 10),
    ("2026-03-11", "猕猴桃", ROTTEN, 5),
    ("2026-03-12", "奇异果", ROTTEN, 3),
    ("2026-03-12", "苹果", ROTTEN, 1),
    ("2026-03-13", "苹果", SLOW, 5),
    ("2026-03-14", "苹果", WORM, 1),
)


@pytest.fixture
async def stocked(shop):
    shop.clock.set("2026-03-15 12:00")
    await shop.upload("alice", "a.csv", TWO_WEEKS)
    return shop


async def test_the_summary_says_what_got_worse_and_who_should_act(stocked):
    summary, chart = await stocked.answers(stocked.rig.say("alice", "/summary"), "alice")
    lines = summary.text.splitlines()
    assert lines[:2] == [
        "📊 近 7 天的评价：已提交 25 条（前 7 天 20 条）",
        "好评 40% · 中评 0% · 差评 60%（↑50 个百分点）",
    ]
    assert lines[2].startswith("⚠️ 食品安全 1 条")
    assert lines[4].startswith("1. 新鲜度 9 条")
    assert lines[4].endswith("占 36%，之前 10%")
    assert lines[5].endswith("→ 产地、仓储")
    assert "顾客最满意：口感 10 条" in lines
    assert "比例按已提交的评价算，不代表全部订单。箭头表示比例确实变了。" in lines
    assert chart.is_picture
    listed = words(await stocked.answers(stocked.rig.press("alice", summary.buttons[0]), "alice"))
    assert "新鲜度投诉：共 9 条（第 1/2 页）" in listed


@pytest.mark.parametrize(
    ("asked", "heading"),
    [
        ("汇总 上周", "上周的评价：已提交 20 条"),
        ("上周汇总", "上周的评价：已提交 20 条"),
        ("汇总，昨天。", "昨天的评价：已提交 1 条"),
        ("/summary 3月11日 3月12日 奇异果", "3月11日至3月12日 · 奇异果的评价：已提交 8 条"),
        ("／汇总　全部　苹果", "全部时间 · 苹果的评价：已提交 35 条"),
        ("/summary 2月", "2026年2月没有评价"),
    ],
)
async def test_a_summary_takes_a_period_and_a_product(stocked, asked, heading):
    assert heading in await stocked.ask("alice", asked)


async def test_a_handful_of_reviews_claims_no_trend(stocked):
    summary = await stocked.ask("alice", "/summary 猕猴桃")
    assert "↑" not in summary
    assert "评价太少" in summary


async def test_an_empty_week_falls_back_to_the_latest_and_says_so(stocked):
    stocked.clock.set("2026-06-01 12:00")
    summary = await stocked.ask("alice", "/summary")
    assert summary.startswith("近 7 天没有评价")
    assert "3月8日至3月14日的评价：已提交 25 条" in summary
    assert "共 9 条" in await stocked.ask("alice", "投诉 新鲜度")


async def test_undated_imports_are_named_and_make_no_trend(stocked):
    await stocked.upload("alice", "old.txt", "\n".join([SLOW] * 20).encode())
    summary = await stocked.ask("alice", "/summary")
    assert "已提交 45 条" in summary
    assert "含 20 条没有日期" in summary
    assert re.search("物流 25 条.*占 20%", summary)


async def test_the_to_do_list_puts_safety_first_and_empties(stocked):
    listed = await stocked.ask("alice", "待办")
    assert listed.startswith("📝 待办：共 12 条（第 1/2 页）\n\n其中 1 条涉及安全，12 条已超时。\n\n🚨 #45")
    assert "还剩 10 条" in await stocked.ask("alice", "已处理 45，#39")
    await stocked.ask("alice", "/done all")
    assert "没有待处理" in await stocked.ask("alice", "/todo")


async def test_every_figure_follows_a_correction_and_train_reads_it(stocked, tmp_path):
    assert "🟢 好评 #45\n• 包装：「一条虫」" in await stocked.ask("alice", "/fix 45 好评 -食品安全 +包装 一条虫")
    summary = await stocked.ask("alice", "/summary")
    assert ("好评 44%" in summary, "食品安全" in summary, "包装 1 条" in summary) == (True, False, True)
    assert stocked.stored()[44].analysis.sentiment is Sentiment.NEGATIVE

    _, document = await stocked.answers(stocked.rig.say("alice", "导出 改判"), "alice")
    assert json.loads(document.content)["model_sentiment"] == "negative"
    (tmp_path / "fixes.jsonl").write_bytes(document.content)
    (example,) = read_examples([tmp_path / "fixes.jsonl"])
    assert (example.text, example.sentiment, example.opinions[0].quote(WORM)) == (WORM, Sentiment.POSITIVE, "一条虫")
    assert "食品安全" in await stocked.ask("alice", "改判 45 还原")


async def test_a_taught_word_works_at_once_under_negation_and_for_one_shop(shop):
    await shop.open_shop("bob")
    await shop.ask("alice", "切开都有冰花")
    assert "1 条已有评价" in await shop.ask("alice", "教词 冰花 口感 好")
    assert "👍 口感" in await shop.ask("alice", "/complaints 1")
    assert "• 口感：「没有冰花」" in await shop.ask("alice", "切开没有冰花")
    await shop.ask("bob", "切开都有冰花")
    first, _, others = shop.stored()
    assert others.verdict.opinions == others.analysis.opinions != first.verdict.opinions

    assert "冰花：夸口感" in await shop.ask("alice", "/teach")
    await shop.ask("alice", "/teach 删除 冰花")
    assert shop.stored()[0].verdict == others.verdict


async def test_an_alias_joins_two_products_until_it_is_removed(stocked):
    await stocked.ask("alice", "别名 苹果 猕猴桃")
    assert "已提交 25 条" in await stocked.ask("alice", "汇总 猕猴桃")
    await stocked.ask("alice", "别名 删除 苹果")
    assert "已提交 8 条" in await stocked.ask("alice", "汇总 猕猴桃")


async def test_a_file_of_safety_complaints_alerts_the_admins_once(shop):
    await shop.bring_in("alice", "bob")
    await shop.upload("bob", "a.txt", "\n".join([WORM] * 12).encode())
    (alert,) = await shop.unread("alice")
    assert alert.text.startswith("🚨 收到 12 条食品安全投诉")
    await shop.upload("bob", "a.txt", "\n".join([WORM] * 12).encode())
    assert await shop.unread("alice") == []


async def test_a_sudden_rise_alerts_once_and_an_old_one_not_at_all(shop):
    shop.clock.set("2026-03-15 12:00")
    old = table(("2026-01-05", "苹果", SWEET, 100), ("2026-01-20", "苹果", SLOW, 15))
    assert "📈" not in words(await shop.upload("alice", "a.csv", old))
    replies = [await shop.ask("alice", ROTTEN) for _ in range(9)]
    (alert,) = [reply for reply in replies if "📈" in reply]
    assert "新鲜度投诉突然变多" in alert


async def test_a_digest_comes_once_in_the_shops_time_zone_across_restarts(tmp_path, shipped, telegram):
    clock = Clock()
    clock.set("2026-03-14 12:00")
    async with running(tmp_path, shipped, telegram, clock=clock) as bot:
        await bot.open_shop("alice")
        await bot.ask("alice", ROTTEN)
        await bot.ask("alice", "设置 时区 asia/urumqi")
        assert "每天 8:30" in await bot.ask("alice", "定时 每天 早上八点半")
    for moment, expected in (("03-15 10:00", 0), ("03-15 10:31", 1), ("03-15 23:00", 0)):  # Ürümqi is 2 hours behind
        clock.set(f"2026-{moment}")
        async with running(tmp_path, shipped, telegram, clock=clock) as bot:
            if expected:
                assert "昨天的评价：已提交 1 条" in (await telegram.seen("alice")).text
            await bot.ask("alice", "/todo")
            assert "📊" not in await bot.ask("alice", "/todo") + words(await bot.unread("alice"))


async def test_a_forgotten_review_is_in_none_of_the_files(stocked):
    secret = "王阿姨说这筐杨梅闻着像敌敌畏"
    await stocked.ask("alice", secret)
    await stocked.ask("alice", "/complaints")
    assert "已彻底删除 #46" in await stocked.ask("alice", "删除 46")
    assert "杨梅".encode() not in stocked.on_disk()
    assert len(stocked.stored()) == 45


async def test_a_shop_is_deleted_only_once_that_is_confirmed(stocked):
    assert "45 条" in await stocked.ask("alice", "/forget all confirm")
    stocked.clock.advance(400)
    assert "45 条" in await stocked.ask("alice", "删除 全部 确认")
    assert "已彻底删除" in await stocked.ask("alice", "删除 全部 确认")
    assert not any(word.encode() in stocked.on_disk() for word in (ROTTEN, "猕猴桃", "alice"))
    assert "还没有加入" in await stocked.ask("alice", SWEET)


async def test_reviews_are_kept_until_a_shop_says_otherwise(stocked):
    stocked.clock.advance(3650 * 86_400)
    await stocked.ask("alice", SWEET)
    assert "有 45 条" in await stocked.ask("alice", "设置 保存 30")
    assert len(stocked.stored()) == 46
    await stocked.ask("alice", "设置 保存 30 确认")
    assert len(stocked.stored()) == 1
    stocked.clock.advance(31 * 86_400)
    await stocked.until(lambda: not stocked.stored())


async def test_replies_are_in_english_by_setting(tmp_path, shipped, telegram):
    async with running(tmp_path, shipped, telegram, language="en") as bot:
        await bot.open_shop("alice")
        assert (await bot.ask("alice", f"<b>{ROTTEN}</b> *")).startswith("🔴 Negative #1\n• Freshness › rotten: “")
        assert "Last 7 days: 1 submitted" in await bot.ask("alice", "/summary")
        *_, book = await bot.answers(telegram.say("alice", "/export this month"), "alice")
        assert sheet(book.content)[1][5:7] == [f"<b>{ROTTEN}</b> *", "Negative"]


async def test_a_long_reader_delays_a_deletions_answer_and_nobody_else(shop):
    await shop.open_shop("bob")
    await shop.ask("alice", ROTTEN)
    with shop.ledger.read() as tx:
        assert len(list(reviews.every_review(tx))) == 1
        await shop.rig.say("alice", "/forget 1")
        await shop.rig.say("bob", SWEET)
        assert "好评" in (await shop.rig.seen("bob")).text
        assert await shop.unread("alice") == []
    assert "已彻底删除" in (await shop.rig.seen("alice")).text


async def test_a_taught_word_reaches_a_large_shops_oldest_reviews(shop):
    await shop.upload("alice", "a.txt", "\n".join(["切开都有冰花"] * 700).encode())
    assert "更早的正在后台处理" in await shop.ask("alice", "教词 冰花 包装 差")
    await shop.until(lambda: all(review.verdict.complaint(Attribute.PACKAGING) for review in shop.stored()))


async def test_a_summary_names_what_it_leaves_out(stocked):
    assert "另有 20 条更早的评价，都已保存" in await stocked.ask("alice", "/summary")
    await stocked.ask("alice", "全烂了")
    assert "另有 1 条没注明商品" in await stocked.ask("alice", "/summary 猕猴桃")
    await stocked.ask("alice", "改判 46 商品：猕猴桃")
    assert "已提交 9 条" in await stocked.ask("alice", "/summary 猕猴桃")


async def test_an_export_takes_the_kinds_that_a_list_takes(stocked):
    *_, book = await stocked.answers(stocked.rig.say("alice", "导出 猕猴桃 差评 excel"), "alice")
    assert [row[5] for row in sheet(book.content)[1:]] == [ROTTEN] * 10

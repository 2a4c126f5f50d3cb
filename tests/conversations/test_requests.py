"""A merchant's plain words are served, and never stored as a buyer's review."""

from unittest.mock import patch

import pytest

from bot.chat.requests import detection
from tests.harness import csv_of, running, words
from tests.rigs.wecom import WecomRig, text_of

ROTTEN, WORM = "苹果烂了一半，太差了", "吃出一条虫"


@pytest.fixture
async def stocked(shop):
    shop.clock.set("2026-12-31 10:00")
    rows = [("橙子", "抖音店", f"2026-12-2{2 + day % 5}", f"橙子烂了{day + 1}个，太差了") for day in range(10)]
    rows += [("橙子", "京东店", "2026-11-10", "橙子发霉了，差评"), ("大米", "京东店", "2026-12-23", WORM)]
    await shop.upload("alice", "评价.csv", csv_of(("商品", "店铺", "日期", "评价内容"), *rows))
    return shop


def unsure():
    """Whatever the weights, every typed text that gets a closer look is unsure."""
    return patch.multiple(detection, ASK_ABOVE=-99, REQUEST_ABOVE=99, _LOOK_CLOSER_ABOVE=-99)


async def test_a_question_is_answered_and_opens_with_what_was_understood(stocked):
    assert (await stocked.ask("alice", "看看上周橙子的差评")).startswith("上周 · 橙子 · 差评：共 10 条")
    assert "#12" in await stocked.ask("alice", "大米有没有食品安全的投诉")
    assert len(stocked.stored()) == 12


async def test_a_follow_up_changes_the_last_question(stocked):
    await stocked.ask("alice", "看看上周橙子的差评")
    assert "第 2/2 页" in await stocked.ask("alice", "下一页")
    assert (await stocked.ask("alice", "那上个月呢")).startswith("2026年11月 · 橙子 · 差评：共 1 条")
    assert (await stocked.ask("alice", "只看抖音")).startswith("2026年11月 · 橙子 · 抖音 · 差评：没有")


async def test_a_condition_that_cannot_be_resolved_is_named(stocked):
    assert "没找到叫「芒果」" in await stocked.ask("alice", "上周芒果的差评有哪些")
    assert "没认出「雪花酥」" in await stocked.ask("alice", "上周雪花酥的差评有哪些")


async def test_plain_words_have_the_senders_rights(stocked):
    await stocked.bring_in("alice", "bob")
    assert "只有店铺管理员" in await stocked.ask("bob", "上周评价怎么样")
    assert "只有店铺管理员" in await stocked.ask("bob", "把3号删了")
    assert "#" not in await stocked.ask("bob", "看看上周的差评")


async def test_a_deletion_waits_for_its_confirmation(stocked):
    assert "「/forget 3」" in await stocked.ask("alice", "把3号删了")
    await stocked.ask("alice", "待办")
    await stocked.ask("alice", "确认")  # too late: something else came between
    await stocked.ask("alice", "把3号删了")
    assert "没有执行" in await stocked.ask("alice", "算了")
    assert len(stocked.stored()) == 12
    await stocked.ask("alice", "把3号删了")
    assert "已彻底删除 #3" in await stocked.ask("alice", "确认")


async def test_one_word_does_not_delete_a_shop(stocked):
    assert "/forget 全部 确认" in await stocked.ask("alice", "把所有数据都删了")
    assert "整句" in await stocked.ask("alice", "确认")
    assert len(stocked.stored()) == 12


async def test_what_it_cannot_do_gets_what_it_can(shop):
    reply = await shop.ask("alice", "帮我把橙子的链接下架")
    assert "做不了" in reply and reply.count("•") == 3
    assert shop.stored() == []


async def test_a_buyers_question_and_a_forward_stay_reviews(shop):
    for text in ("这是给人吃的吗？", "投诉 快递太慢", "搜索了好久才买到", "为什么还不发货"):
        await shop.ask("alice", text)
    await shop.answers(shop.rig.forward("alice", "上周差评有哪些"), "alice")
    assert len(shop.stored()) == 5


async def test_a_review_that_is_very_like_a_command_is_asked_about_at_worst(shop):
    if "还是在问我" in await shop.ask("alice", "已处理 但还是烂的"):
        await shop.ask("alice", "评价")
    assert [review.text for review in shop.stored()] == ["已处理 但还是烂的"]


async def test_an_unsure_text_is_held_until_one_word_settles_it(shop):
    with unsure():
        assert "还是在问我" in await shop.ask("alice", "苹果烂了，电话13812345678")
        assert shop.stored() == []
        assert "差评 #1" in await shop.ask("alice", "评价")
        await shop.ask("alice", "还有哪些没处理")
        assert "待办" in await shop.ask("alice", "提问")
    assert "没有待定" in await shop.ask("alice", "待定")
    assert len(shop.stored()) == 1
    assert b"13812345678" not in shop.on_disk()


async def test_an_unanswered_text_can_be_found_by_its_sender_or_an_admin(shop):
    await shop.bring_in("alice", "bob")
    await shop.bring_in("alice", "carol")
    with unsure():
        await shop.ask("bob", ROTTEN)
    shop.clock.advance(3 * 86_400)
    assert ROTTEN not in await shop.ask("carol", "待定")
    assert "没有第 1 条" in await shop.ask("carol", "待定 1 评价")
    assert ROTTEN in await shop.ask("alice", "待定")
    assert "差评 #1" in await shop.ask("bob", "待定 1 评价")
    assert shop.stored()[0].at < shop.clock() - 2 * 86_400


@pytest.mark.parametrize("commands", [["/forget 待定"], ["/held 1 删除"], ["/settings keep 1", "确认"]])
async def test_a_held_text_is_deleted_like_a_review(shop, commands):
    with unsure():
        await shop.ask("alice", ROTTEN)
    shop.clock.advance(2 * 86_400)
    for command in commands:
        await shop.ask("alice", command)
    assert ROTTEN.encode() not in shop.on_disk()


async def test_either_mistake_is_undone_with_one_word(shop):
    await shop.ask("alice", "差评有哪些")
    assert "#1" in await shop.ask("alice", "评价")
    with patch.multiple(detection, ASK_ABOVE=99, REQUEST_ABOVE=99):
        assert "#2" in await shop.ask("alice", "看看今天的差评")
    assert "已经不算评价" in await shop.ask("alice", "提问")
    assert [review.text for review in shop.stored()] == ["差评有哪些"]


async def test_a_forward_does_not_become_a_request_by_one_word(shop):
    await shop.answers(shop.rig.forward("alice", "把1号删了"), "alice")
    assert "没有需要分清" in await shop.ask("alice", "提问")
    assert len(shop.stored()) == 1


async def test_this_one_is_the_review_just_sent(shop):
    await shop.ask("alice", WORM)
    await shop.ask("alice", ROTTEN)
    assert "中评 #2" in await shop.ask("alice", "刚才那条应该是中评")


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("撤销 25", "没看懂"),
        ("已处理 210-228", "找不到 #210"),
        ("确认", "整句"),
        ("/sumary", "「/summary」"),
        ("管理员 @李四", "没认出"),
    ],
)
async def test_it_is_explained_and_not_stored(shop, text, explanation):
    assert explanation in await shop.ask("alice", text)
    assert shop.stored() == []


async def test_a_reply_to_a_verdict_is_about_that_review(shop):
    (verdict,) = await shop.answers(shop.rig.say("alice", ROTTEN), "alice")
    await shop.ask("alice", WORM)

    async def reply(text):
        return words(await shop.answers(shop.rig.reply("alice", verdict.message_id, text), "alice"))

    assert "/done 1" in await reply("这人说话真难听")
    assert "中评 #1" in await reply("改判 中评")
    assert "已处理：#1" in await reply("已处理")
    assert "已处理：#2" in await reply("已处理 2")
    assert "没有待处理" in await reply("/done all")
    assert len(shop.stored()) == 2


async def test_in_a_group_such_a_reply_needs_no_mention_and_chatter_gets_none(shop):
    await shop.bring_in("alice", "alice", in_group=True)
    (verdict,) = await shop.answers(shop.rig.say("alice", ROTTEN, in_group=True, mention=True), "group")
    for chatter in ("我去问问仓库", "投诉的这个人是老王的亲戚", "完成了没有"):
        assert await shop.answers(shop.rig.reply("bob", verdict.message_id, chatter), "group") == []
    assert "已处理：#1" in words(await shop.answers(shop.rig.reply("alice", verdict.message_id, "已处理"), "group"))
    await shop.answers(shop.rig.say("bob", "/流泪 好累", in_group=True), "group")
    assert len(shop.stored()) == 1


async def test_on_wecom_a_message_quoted_twice_counts_once(tmp_path, shipped):
    async with WecomRig() as rig, running(tmp_path, shipped, rig) as bot:
        await bot.open_shop("alice", in_group=True)
        for person, quoted in (("alice", "太酸了"), ("bob", "太酸了"), ("bob", "很甜")):
            await bot.answers(rig.post(person, text_of("@听客") | {"quote": text_of(quoted)}, in_group=True), "group")
        assert [review.text for review in bot.stored()] == ["太酸了", "很甜"]


async def test_undo_asks_first_where_it_may_mean_a_change_to_another_review(shop):
    await shop.ask("alice", ROTTEN)
    await shop.ask("alice", WORM)
    await shop.ask("alice", "/fix 1 中评")
    assert "/undo 确认" in await shop.ask("alice", "/undo")
    assert len(shop.stored()) == 2
    assert "已撤销 #2" in await shop.ask("alice", "/undo 确认")


async def test_a_mark_can_be_taken_back(shop):
    await shop.ask("alice", ROTTEN)
    await shop.ask("alice", WORM)
    await shop.ask("alice", "/done 1")
    assert "之前已经处理过" in await shop.ask("alice", "/done 1")
    await shop.ask("alice", "/done all")
    assert "#2 改回了未处理。现在有 1 条" in await shop.ask("alice", "已处理 还原")
    assert "#1 改回了未处理。现在有 2 条" in await shop.ask("alice", "/done 1 reset")


async def test_several_reviews_are_forgotten_together_or_not_at_all(shop):
    await shop.ask("alice", f"1. {ROTTEN}\n2. {WORM}\n3. 很甜")
    assert "找不到 #9" in await shop.ask("alice", "删除 1 9")
    assert "#1 #3" in await shop.ask("alice", "删除 1，第3条")
    assert [review.text for review in shop.stored()] == [WORM]


@pytest.mark.parametrize(
    ("schedule", "reading"),
    [
        ("daily 12am", "每天 0:00"),
        ("every tuesday 9:30", "每周二 9:30"),
        ("thurs", "每周四 9:00"),
        ("yearly", "没看懂"),
    ],
)
async def test_a_schedule_is_read_as_it_was_meant(shop, schedule, reading):
    assert reading in await shop.ask("alice", f"/digest {schedule}")

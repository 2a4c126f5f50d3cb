"""A merchant sends text, in a private chat."""

from datetime import UTC, datetime

import pytest

from bot.domain.reviews import Dating
from tests.harness import words

ROTTEN = "发货倒是快，打开一看橘子烂了一小半"
SWEET = "橙子很甜，很好吃"


async def test_a_forwarded_review_gets_its_verdict_and_the_buyers_words(shop):
    written = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)
    (reply,) = await shop.answers(shop.rig.forward("alice", ROTTEN, date=written), "alice")
    assert reply.text.startswith("🔴 差评 #1\n• 新鲜度 › 腐烂坏果：「")
    assert "烂了" in reply.text
    assert [button.command for button in reply.buttons] == ["/fix 1", "/done 1", "/reply 1"]
    (review,) = shop.stored()
    assert (review.text, review.at, review.dating) == (ROTTEN, written.timestamp(), Dating.OWN)


async def test_twenty_forwards_get_one_digest(shop):
    for number in range(20):
        await shop.rig.forward("alice", f"第{number}箱：" + (ROTTEN if number % 4 == 0 else SWEET) + "！" * number)
    await shop.settle(20)
    (digest,) = await shop.unread("alice")
    assert "读到 20 条评价" in digest.text
    assert "好评 75% · 中评 0% · 差评 25%" in digest.text
    assert "1. 新鲜度 5 条" in digest.text


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("😀😀", "没有中文"),
        ("[微笑][强]", "没有中文"),
        ("very good apples", "没有中文"),
        ("此用户未填写评价内容", "默认评价"),
        ("你好", "把顾客的评价发给我"),
        ("谢谢", "随时发给我"),
        ("/sumary", "「/summary」"),
        ("帮我汇总一下", "还没有评价"),
        ("/frobnicate", "没有这个指令"),
        ("汇总 榴莲", "没找到叫「榴莲」"),
    ],
)
async def test_what_is_no_review_gets_an_explanation_and_no_verdict(shop, text, explanation):
    assert explanation in await shop.ask("alice", text)
    assert shop.stored() == []


@pytest.mark.parametrize(
    "text",
    [
        "投诉 快递太慢",
        "开始还挺甜，后面全是酸的",
        "差评，投诉",
        "发错了",
        "谢谢老板，很甜",
        "加入购物车好久了，果然好吃",
    ],
)
async def test_a_review_that_opens_like_a_command_is_a_review(shop, text):
    assert "#1" in await shop.ask("alice", text)
    assert [review.text for review in shop.stored()] == [text]


async def test_a_forward_is_never_a_command(shop):
    await shop.ask("alice", SWEET)
    await shop.answers(shop.rig.forward("alice", "撤销"), "alice")
    assert [review.text for review in shop.stored()] == [SWEET, "撤销"]


async def test_a_long_review_counts_once_and_a_short_one_each_time(shop):
    long = "这次的猕猴桃放了十天还是硬邦邦的，根本没法给孩子吃"
    for text in (long, "好吃", "好吃"):
        await shop.ask("alice", text)
    again = await shop.ask("alice", long)
    assert "#1" in again
    assert "不重复计数" in again
    assert [review.text for review in shop.stored()] == [long, "好吃", "好吃"]


async def test_a_short_forward_is_a_repeat_by_its_exact_time(shop):
    for second in (1, 1, 2):
        await shop.answers(
            shop.rig.forward("alice", "好吃", date=datetime(2026, 3, 4, 5, 6, second, tzinfo=UTC)), "alice"
        )
    assert len(shop.stored()) == 2


async def test_a_follow_up_joins_its_review_and_can_be_taken_back(shop):
    await shop.ask("alice", "刚收到，看着不错")
    reply = await shop.ask("alice", "3天后追评：切开里面全烂了，太差了")
    assert reply.startswith("🔴 差评 #1")
    assert [review.text for review in shop.stored()] == ["刚收到，看着不错\n切开里面全烂了，太差了"]
    assert "收回了 1 条追评" in await shop.ask("alice", "/undo")
    assert [review.text for review in shop.stored()] == ["刚收到，看着不错"]


async def test_an_edit_replaces_the_review_under_its_number(shop):
    sent = await shop.rig.say("alice", SWEET)
    await shop.settle(1)
    await shop.unread("alice")
    reply = words(await shop.answers(shop.rig.edit(sent, ROTTEN), "alice"))
    assert reply.startswith("🔴 差评 #1")
    assert [(review.number, review.text) for review in shop.stored()] == [(1, ROTTEN)]


async def test_a_phone_number_is_masked_before_it_is_stored(shop):
    reply = await shop.ask("alice", "苹果烂了一半，赶紧打 138 1234 5678 联系我")
    assert "1234" not in reply
    assert b"1234 5678" not in shop.on_disk()
    assert "苹果烂了一半".encode() in shop.on_disk()


async def test_a_pasted_list_gets_one_reply_with_each_verdict(shop):
    reply = await shop.ask("alice", f"1. {SWEET}\n2. {ROTTEN}\n3. 此用户未填写评价内容")
    assert "读到 2 条评价" in reply
    assert "🟢 好评 #1" in reply
    assert "🔴 差评 #2" in reply
    assert "平台默认评价 1 条" in reply


async def test_unclear_lines_say_how_they_were_read_and_can_be_read_the_other_way(shop):
    assert "/split" in await shop.ask("alice", "橙子很甜\n快递太慢了")
    assert "读到 2 条评价" in await shop.ask("alice", "/split")
    assert [review.text for review in shop.stored()] == ["橙子很甜", "快递太慢了"]
    await shop.ask("alice", "/merge")
    assert [review.text for review in shop.stored()] == ["橙子很甜\n快递太慢了"]


async def test_undo_spares_what_another_batch_also_brought(shop):
    long = "箱子被压扁了一个角，里面的桃子碰坏了四五个"
    await shop.ask("alice", long)
    await shop.ask("alice", f"1. {long}\n2. {SWEET}")
    reply = await shop.ask("alice", "撤销")
    assert "已撤销 #2" in reply
    assert "另有 1 条在别的批次里也有" in reply
    assert [review.text for review in shop.stored()] == [long]
    await shop.ask("alice", "撤销")
    assert "没有可以撤销" in await shop.ask("alice", "撤销")


async def test_undoing_an_old_batch_asks_first(shop):
    await shop.ask("alice", SWEET)
    shop.clock.advance(7200)
    assert "撤销的话" in await shop.ask("alice", "撤销 确认")
    assert len(shop.stored()) == 1
    assert "已撤销 #1" in await shop.ask("alice", "撤销 确认")


async def test_in_a_forwarded_conversation_the_merchants_lines_are_none_and_buyers_stay_apart(shop):
    lines = [
        ("alice", "亲，收到了吗"),
        ("lin", "苹果很甜"),
        ("alice", "非常抱歉，这边给您退款"),
        ("zhou", "追评：橙子发霉了"),
    ]
    for author, text in lines:
        await shop.rig.forward("alice", text, author=author)
    await shop.settle(4)
    assert "你自己的回复 2 条" in words(await shop.unread("alice"))
    assert [review.text for review in shop.stored()] == ["苹果很甜", "追评：橙子发霉了"]


async def test_a_follow_up_outweighs_an_earlier_correction_and_survives_an_edit(shop):
    sent = await shop.rig.say("alice", "刚收到")
    await shop.settle(1)
    await shop.ask("alice", "/fix 1 好评")
    assert (await shop.ask("alice", "追评：切开里面全烂了，太差了")).startswith("🔴 差评 #1")
    await shop.answers(shop.rig.edit(sent, "昨天收到"), "alice")
    assert [(review.number, review.text) for review in shop.stored()] == [(1, "昨天收到\n切开里面全烂了，太差了")]


@pytest.mark.parametrize(("reply", "product"), [("/review 橙子", "橙子"), ("这条是好评还是差评", None)])
async def test_a_question_about_a_quoted_review_is_answered_for_that_review(shop, reply, product):
    await shop.bring_in("alice", "alice", in_group=True)
    said = await shop.rig.say("bob", "太酸了", in_group=True)
    await shop.answers(shop.rig.reply("alice", said, reply, mention=True), "group", messages=2)
    assert [(review.text, review.product) for review in shop.stored()] == [("太酸了", product)]


async def test_an_edit_after_a_split_replaces_all_its_lines(shop):
    sent = await shop.rig.say("alice", "橙子烂了三个\n快递太慢")
    await shop.settle(1)
    await shop.ask("alice", "/split")
    await shop.answers(shop.rig.edit(sent, "橙子烂了四个\n快递太慢"), "alice")
    assert [review.text for review in shop.stored()] == ["橙子烂了四个\n快递太慢"]


async def test_a_burst_can_be_merged_into_one_review(shop):
    for line in ("昨天收到的橙子", "烂了四个"):
        await shop.rig.forward("alice", line)
    await shop.settle(2)
    await shop.ask("alice", "合并")
    assert [review.text for review in shop.stored()] == ["昨天收到的橙子\n烂了四个"]


async def test_a_short_pasted_list_is_todays_and_a_long_one_an_undated_import(shop):
    for size in (3, 31):
        await shop.ask("alice", "\n".join(f"{place}. 很甜" for place in range(1, size + 1)))
    assert [review.dating for review in shop.stored()] == ["arrival"] * 3 + ["unknown"] * 31

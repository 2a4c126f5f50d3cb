"""What a merchant says to the bot is never stored as a buyer's review."""

import pytest

from bot.chat.commands.registry import near_miss
from tests.harness import running, words
from tests.rigs.wecom import WecomRig, text_of

ROTTEN, WORM = "苹果烂了一半，太差了", "吃出一条虫"


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("这周怎么样", "summary"),
        ("帮我看一下这个星期的汇总。", "summary"),
        ("汇总本月猕猴桃", "summary"),
        ("每天早上给我发汇总", "digest"),
        ("第3条判错了", "fix"),
        ("8改成中评", "fix"),
        ("改盘 8 中评", "fix"),
        ("刚才那条是好评", "fix"),
        ("4已处理", "done"),
        ("处理完了 4", "done"),
        ("把第10条删了", "forget"),
        ("删除全部确认", "forget"),
        ("撤销 全部", "undo"),
        ("教词化渣口感好", "teach"),
        ("管理员 添加 2", "admin"),
        ("你能干啥", "help"),
        *((review, None) for review in ("投诉有什么用", "这个已经退款了，果子全是烂的", "搜索了好久才买到")),
        *(
            (review, None)
            for review in ("差评", "5星好评", "再不处理就改成差评", "不知道怎么用", "设置很麻烦", "没人处理")
        ),
    ],
)
def test_a_request_in_plain_words_is_told_from_a_review(text, command):
    assert getattr(near_miss(text), "name", None) == command


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("撤销 25", "没看懂"),
        ("已处理 210-228", "找不到 #210"),
        ("确认", "整句"),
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

    assert "/done 1" in await reply("我已经退款了")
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

"""Who gets in, and who may do what."""

import pytest

from bot.ledger import invites
from tests.harness import running, sheet, words
from tests.rigs.telegram import TelegramRig

ROTTEN = "苹果烂了一半，太差了"
SLOW = "快递太慢了，等了八天"


async def test_a_stranger_gets_one_line_and_nothing_is_kept(bot):
    assert "/join" in await bot.ask("bob", ROTTEN)
    assert await bot.ask("bob", ROTTEN) == ""
    assert ROTTEN.encode() not in bot.on_disk()


async def test_a_code_works_once_and_expires(bot):
    with bot.ledger.write() as tx:
        used, old = invites.create(tx), invites.create(tx)
    assert "你是管理员" in await bot.ask("alice", f"加入　{used.lower()}")
    assert "邀请码不对" in await bot.ask("bob", f"/join {used}")
    bot.clock.advance(25 * 3600)
    assert "邀请码不对" in await bot.ask("bob", f"/join {old}")
    assert old.encode() not in bot.on_disk()


async def test_after_five_wrong_codes_even_the_right_one_must_wait(bot):
    with bot.ledger.write() as tx:
        code = invites.create(tx)
    for _ in range(5):
        assert "邀请码不对" in await bot.ask("bob", "/join ABCDEFGHJK")
    assert "10 分钟" in await bot.ask("bob", f"/join {code}")
    bot.clock.advance(601)
    assert "你是管理员" in await bot.ask("bob", f"/start {code}")


async def test_under_open_access_each_chat_is_a_shop_until_it_joins_another(tmp_path, shipped, telegram):
    async with running(tmp_path, shipped, telegram, open_access=True) as bot:
        assert "差评 #1" in await bot.ask("alice", ROTTEN)
        assert "差评 #1" in await bot.ask("bob", SLOW)
        await bot.ask("carol", "/start")
        assert "已加入" in await bot.bring_in("alice", "carol")
        assert "差评 #2" in await bot.ask("carol", SLOW)
        assert "已经加入店铺" in await bot.bring_in("alice", "bob")


async def test_one_shop_sees_nothing_of_another(shop):
    await shop.open_shop("bob")
    await shop.ask("alice", ROTTEN)
    for command in ("/summary all", "/complaints all", "/complaints 1", "/todo", "/export", "/fix 1 好评", "/forget 1"):
        assert "烂" not in await shop.ask("bob", command)
    assert [review.correction for review in shop.stored()] == [None]


@pytest.mark.parametrize(
    "command",
    [
        "/summary",
        "/export",
        "/teach 糖心 口感 好",
        "/alias 甲 乙",
        "/digest 每天",
        "/invite",
        "/admin 2",
        "/forget 1",
        "/settings",
    ],
)
async def test_a_member_cannot_use_an_admins_command(shop, command):
    await shop.bring_in("alice", "bob")
    assert "只有店铺管理员" in await shop.ask("bob", command)


async def test_a_member_sees_corrects_and_undoes_only_what_they_sent(shop):
    await shop.bring_in("alice", "bob")
    await shop.ask("alice", ROTTEN)
    await shop.ask("bob", SLOW)
    listed = await shop.ask("bob", "/complaints")
    assert (SLOW in listed, ROTTEN in listed) == (True, False)
    for command in ("/fix 1 好评", "/done 1", "/complaints 1"):
        assert "你提交的评价里没有 #1" in await shop.ask("bob", command)
    assert "中评 #2" in await shop.ask("bob", "/fix 2 中评")
    await shop.ask("bob", "/undo")
    await shop.ask("bob", "/undo")
    assert [review.text for review in shop.stored()] == [ROTTEN]


async def test_admins_are_named_and_removed_but_the_owner_remains(shop):
    await shop.bring_in("alice", "bob")
    assert "2. bob" in await shop.ask("alice", "管理员")
    await shop.ask("alice", "管理员 2")
    assert "没有评价" in await shop.ask("bob", "/summary")
    assert "店主不能被移除" in await shop.ask("bob", "/admin remove 1")
    assert "不再是管理员" in await shop.ask("alice", "/admin remove 2")
    assert "只有店铺管理员" in await shop.ask("bob", "/summary")


async def test_a_removed_chat_is_a_stranger_and_its_reviews_stay(shop):
    await shop.bring_in("alice", "bob")
    await shop.ask("bob", SLOW)
    await shop.ask("alice", "/admin 2")
    await shop.ask("alice", "/settings remove 2")
    assert "2. bob（Telegram）\n" in await shop.ask("alice", "/admin")
    assert "还没有加入" in await shop.ask("bob", "/complaints")
    assert SLOW in await shop.ask("alice", "/complaints")


class TestInAGroup:
    @pytest.fixture
    async def group(self, bot):
        """bob is the shop's admin; alice only owns the group."""
        await bot.open_shop("bob")
        assert "@ 我" in await bot.bring_in("bob", "carol", in_group=True)
        return bot

    async def test_chatter_is_neither_answered_nor_stored(self, group):
        assert await group.answers(group.rig.say("carol", ROTTEN, in_group=True), "group") == []
        assert ROTTEN.encode() not in group.on_disk()

    async def test_a_message_that_two_members_hand_in_counts_once(self, group):
        said = await group.rig.say("carol", "太酸了", in_group=True)
        await group.settle(1)
        assert "差评 #1" in words(await group.answers(group.rig.reply("alice", said, "/review"), "group"))
        assert "不重复计数" in words(
            await group.answers(group.rig.reply("bob", said, "看看这条", mention=True), "group")
        )
        assert [review.text for review in group.stored()] == ["太酸了"]

    async def test_a_file_is_handed_in_by_replying_to_it(self, group):
        sent = await group.rig.send_file("carol", "a.txt", f"{ROTTEN}\n{SLOW}".encode(), in_group=True)
        await group.settle(1)
        assert "读到 2 条" in words(await group.answers(group.rig.reply("carol", sent, "/review 商品：苹果"), "group"))
        assert {review.product for review in group.stored()} == {"苹果"}

    async def test_forwards_count_once_an_admin_turns_them_on(self, group):
        assert await group.answers(group.rig.forward("carol", ROTTEN, in_group=True), "group") == []
        await group.ask("bob", "/settings forwards on", in_group=True)
        assert "差评 #1" in words(await group.answers(group.rig.forward("carol", ROTTEN, in_group=True), "group"))

    async def test_its_owner_gets_a_summary_and_no_more(self, group):
        await group.ask("carol", ROTTEN, in_group=True)
        summary = await group.ask("alice", "/summary", in_group=True)
        assert ("已提交 1 条" in summary, "查看原文" in summary) == (True, False)
        assert "群主" in await group.ask("carol", "/summary", in_group=True)
        for command in ("/export", "/invite", "/forget 1"):
            assert "只有店铺管理员可以" in await group.ask("alice", command, in_group=True)

    async def test_an_export_goes_to_the_admin_in_private(self, group):
        await group.ask("carol", ROTTEN, in_group=True)
        (said,) = await group.answers(group.rig.say("bob", "/export", in_group=True), "group")
        assert "私聊" in said.text
        assert sheet((await group.unread("bob"))[-1].content)[1][5] == ROTTEN

    async def test_an_admin_is_named_by_replying_to_them(self, group):
        said = await group.rig.say("carol", "在的", in_group=True)
        await group.settle(1)
        for aside in ("有问题请找管理员", "/admin 你好", "/admin 免去"):
            assert "现在是" not in words(
                await group.answers(group.rig.reply("bob", said, aside, mention=True), "group")
            )
        assert "carol 现在是管理员" in words(await group.answers(group.rig.reply("bob", said, "/admin"), "group"))

    async def test_it_keeps_its_shop_as_a_supergroup_and_answers_in_the_topic(self, group):
        await group.ask("carol", ROTTEN, in_group=True)
        await group.rig.migrate()
        topic = await group.rig.open_topic("售后")
        asking = group.rig.say("alice", "/summary", in_group=True, thread=topic, anonymous=True)
        summary, chart = await group.answers(asking, "group")
        assert ("已提交 1 条" in summary.text, summary.thread, chart.thread) == (True, topic, topic)


async def test_privacy_mode_is_explained_where_it_is_in_the_way(tmp_path, shipped):
    async with TelegramRig(flood_limits=False, privacy=True) as rig, running(tmp_path, shipped, rig) as bot:
        with bot.ledger.write() as tx:
            code = invites.create(tx)
        assert "隐私模式" in words(await bot.answers(rig.say("alice", f"/join {code}", in_group=True), "group"))


async def test_a_chat_that_blocks_the_bot_holds_up_nobody(shop):
    await shop.bring_in("alice", "bob")
    await shop.rig.block("alice")
    assert "食品安全" in await shop.ask("bob", "苹果里吃出一条虫")
    assert await shop.unread("alice") == []
    assert "吃出一条虫" in await shop.ask("alice", "/todo")

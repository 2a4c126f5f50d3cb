"""The same conversations, over every adapter."""

import unicodedata

import pytest

from tests.harness import csv_of, running, sheet, words
from tests.intake.pages import screenshot_of
from tests.rigs.telegram import TelegramRig
from tests.rigs.terminal import TerminalRig
from tests.rigs.wechat_kf import WechatKfRig
from tests.rigs.wechaty import WechatyRig
from tests.rigs.wecom import WecomRig

ROTTEN = "发货倒是快，打开一看橘子烂了一小半"
WITH_GROUPS = {"telegram": lambda: TelegramRig(flood_limits=False), "wechaty": WechatyRig, "wecom": WecomRig}
EVERY_PLATFORM = WITH_GROUPS | {"wechat-kf": WechatKfRig, "terminal": TerminalRig}


@pytest.mark.parametrize("make_rig", EVERY_PLATFORM.values(), ids=EVERY_PLATFORM)
async def test_a_merchants_first_day(tmp_path, shipped, make_rig):
    async with make_rig() as rig, running(tmp_path, shipped, rig) as bot:
        undo = "/undo" if bot.platform.abilities.slash_commands else "撤销"
        welcome = await (bot.ask("alice", "帮助") if make_rig is TerminalRig else bot.open_shop("alice"))
        assert ("上周评价怎么样" in welcome, f"「{undo}」" in welcome) == (True, True)

        assert (await bot.ask("alice", ROTTEN)).startswith("🔴 差评 #1\n• 新鲜度 › 腐烂坏果：「")
        assert "没有中文" in await bot.ask("alice", "[微笑][强]")
        table = csv_of(("商品", "评价内容"), ("橙子", "很甜，好吃"), ("橙子", "快递太慢 <b>真的</b> *慢*"))
        assert "读到 2 条评价" in words(await bot.upload("alice", "评价.csv", table))
        shot = screenshot_of("个头比图片上小多了，不会再买", "橙子很甜水分也足，孩子特别爱吃")
        assert "读到 2 条评价" in words(await bot.answers(rig.send_picture("alice", shot), "alice"))
        assert "已撤销 2 条" in await bot.ask("alice", "撤销。")

        text, chart = await bot.answers(rig.say("alice", "汇总　全部"), "alice")
        assert "已提交 3 条" in text.text
        assert chart.content.startswith(b"\x89PNG")
        listed = unicodedata.normalize("NFKC", await bot.ask("alice", "投诉：物流"))
        assert "快递太慢 <b>真的</b> *慢*" in listed
        _, book = await bot.answers(rig.say("alice", "导出"), "alice")
        assert [row[6] for row in sheet(book.content)[1:]] == ["差评", "好评", "差评"]


@pytest.mark.parametrize("make_rig", [*WITH_GROUPS.values(), WechatKfRig], ids=[*WITH_GROUPS, "wechat-kf"])
async def test_strangers_bursts_and_a_group(tmp_path, shipped, make_rig):
    async with make_rig() as rig, running(tmp_path, shipped, rig) as bot:
        to_stranger = await bot.ask("carol", "陌生人发来的荔枝不甜")
        assert (to_stranger == "") == bot.platform.abilities.personal_account

        await bot.open_shop("bob")
        send = getattr(rig, "forward", rig.say)
        for box in range(8):
            await send("bob", f"第{box}箱很甜，好吃")
        await bot.settle(8)
        (digest,) = await bot.unread("bob")
        assert "读到 8 条评价" in digest.text
        if make_rig is WechatKfRig:  # which has no groups
            assert "荔枝".encode() not in bot.on_disk()
            return

        assert "已加入店铺" in await bot.bring_in("bob", "carol", in_group=True)
        await rig.say("carol", "群里闲聊的荔枝不甜", in_group=True)
        await bot.settle(0 if make_rig is WecomRig else 1)
        assert "食品安全" in await bot.ask("carol", "苹果里吃出一条虫", in_group=True)
        assert "🚨" in words(await bot.unread("bob"))
        assert "只有店铺管理员" in await bot.ask("carol", "汇总", in_group=True)
        assert ("已提交 9 条" in await bot.ask("alice", "汇总", in_group=True)) == rig.tells_group_owner
        assert "只有店铺管理员" in await bot.ask("alice", "导出", in_group=True)
        assert "荔枝".encode() not in bot.on_disk()


async def test_one_shop_on_two_platforms_outlives_the_outage_of_one(tmp_path, shipped, telegram):
    async with WecomRig() as wecom, running(tmp_path, shipped, telegram, wecom) as (on_telegram, on_wecom):
        await on_telegram.open_shop("alice")
        await on_wecom.ask("bob", f"加入 {await on_telegram.invitation('alice')}")
        await on_wecom.ask("bob", ROTTEN)
        await wecom.go_down()
        assert "已提交 1 条" in await on_telegram.ask("alice", "/summary")
        await wecom.come_back()
        assert "掉线" in (await wecom.seen("bob")).text
        assert await on_telegram.unread("alice") == []


async def test_on_wechat_history_counts_once_and_only_since_the_chat_joined(tmp_path, shipped):
    async with WechatyRig() as rig, running(tmp_path, shipped, rig, open_access=True) as bot:
        assert await bot.ask("alice", ROTTEN) == ""  # open access never applies to a personal account
        assert await bot.ask("alice", "加入 ABCDEFGHJK") == ""
        await bot.open_shop("alice")
        await bot.answers(rig.say("alice", "很甜", id="seen"), "alice")
        await rig.logout()
        await bot.until(lambda: not bot.service.connections[0].is_up)
        await rig.attached()
        await rig.login()
        await rig.listening()
        await rig.say("alice", "入群以前的闲话", timestamp=1_700_000_000)
        await rig.say("alice", "很甜", id="seen")
        replies = words(await bot.answers(rig.say("alice", "太酸了", id="unseen"), "alice", messages=3))
        assert "掉线" in replies
        assert [review.text for review in bot.stored()] == ["很甜", "太酸了"]


async def test_on_wechat_a_merged_record_is_read_by_buyer(tmp_path, shipped):
    lines = [
        ("小林", "在吗", "2026-03-01 10:00"),
        ("小林", "橘子收到了", "2026-03-01 10:01"),
        ("小林", None),
        ("小林", "烂了一半", "2026-03-01 10:02"),
        ("王老板", "实在抱歉，给您补发", "2026-03-01 10:03"),
        ("老周", [("老周", "很甜，下次还买", "2026-03-02 09:00")]),
    ]
    async with WechatyRig() as rig, running(tmp_path, shipped, rig) as bot:
        await bot.open_shop("alice")
        assert "图片、文件等 1 条" in words(await bot.answers(rig.send_record("alice", lines), "alice"))
        assert [review.text for review in bot.stored()] == ["橘子收到了\n烂了一半", "很甜，下次还买"]
        assert "逐条转发" in words(await bot.answers(rig.send_record("alice", None), "alice"))

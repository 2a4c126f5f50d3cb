"""The fixtures of the 微信客服 adapter's tests."""

import pytest

from tests.rigs.bot import Bot
from tests.rigs.wechat_kf import WechatKfRig


@pytest.fixture
async def rig():
    async with WechatKfRig() as rig:
        yield rig


@pytest.fixture
async def bot(rig):
    async with Bot(rig.adapter()) as bot:
        await rig.listening()
        yield bot


@pytest.fixture
async def hello(rig, bot):
    await rig.say("alice", "你好")
    return await bot.next()

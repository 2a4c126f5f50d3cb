"""The fixtures of the WeCom adapter's tests."""

import pytest

from bot.adapters.wecom.protocol import Timeouts
from tests.rigs.bot import Bot
from tests.rigs.wecom import WecomRig

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


def running(rig, name="", **timeouts):
    return Bot(rig.adapter(name=name, timeouts=Timeouts(**timeouts)))


@pytest.fixture
async def rig():
    async with WecomRig() as rig:
        yield rig


@pytest.fixture
async def bot(rig):
    async with running(rig) as bot:
        yield bot


@pytest.fixture
async def hello(rig, bot):
    await rig.say("alice", "你好")
    return await bot.next()

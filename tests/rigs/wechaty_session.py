"""The fixtures of the Wechaty adapter's tests. Each file's tests share one gateway, and so one event loop."""

import pytest
import pytest_asyncio

from bot.adapters.wechaty.wire import Timeouts
from tests.rigs.bot import Bot
from tests.rigs.wechaty import WechatyRig

on_one_loop = pytest.mark.asyncio(loop_scope="module")


def running(rig, **timeouts):
    return Bot(rig.adapter(timeouts=Timeouts(**{"between_tries": 0.01} | timeouts)))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def gateway():
    async with WechatyRig() as gateway:
        yield gateway


@pytest_asyncio.fixture(loop_scope="module")
async def rig(gateway):
    await gateway.reset()
    return gateway


@pytest_asyncio.fixture(loop_scope="module")
async def bot(rig):
    async with running(rig) as bot:
        yield bot

import pytest

from tests.harness import running
from tests.rigs.telegram import TelegramRig


@pytest.fixture
async def telegram():
    async with TelegramRig(flood_limits=False) as rig:
        yield rig


@pytest.fixture
async def bot(tmp_path, shipped, telegram):
    """On Telegram, with no shop yet."""
    async with running(tmp_path / "home", shipped, telegram) as desk:
        yield desk


@pytest.fixture
async def shop(bot):
    """The same, once alice has opened a shop in her private chat."""
    await bot.open_shop("alice")
    return bot

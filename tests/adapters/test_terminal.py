"""Lines that are typed or piped into the terminal."""

import pytest

from tests.rigs.bot import Bot
from tests.rigs.terminal import TerminalRig


class SettledBot(Bot):
    async def settled(self, chat):
        """There is never anything left to answer."""


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("不错，很值！", "utf-8"), ("不错，很值！", "utf-8-sig"), ("发货倒是快，打开一看橘子烂了一小半", "gbk")],
)
async def test_a_line_is_read_in_its_own_encoding(text, encoding):
    async with TerminalRig() as rig, SettledBot(rig.adapter()) as bot:
        await rig.say("alice", text, encoding)
        assert (await bot.next()).text == text

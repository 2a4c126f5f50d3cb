"""The stand-in checks every payload against the Bot API's description. Without that file, these tests say so."""

import pytest

from bot.domain.messages import Button, Document, Outgoing
from tests.rigs import telegram_spec as spec
from tests.rigs.telegram_session import telegram_session


@pytest.fixture(autouse=True)
def needs_the_description():
    spec.require_spec()


def test_the_check_finds_a_missing_an_unknown_and_a_mistyped_field():
    assert spec.request_faults("sendMessage", {"chat_id": 1.5, "txt": "甜"}) == [
        "sendMessage lacks text",
        "sendMessage.chat_id is not Integer",
        "sendMessage has no txt",
    ]
    assert spec.update_faults({"message": {}})


async def test_a_conversation_agrees_with_the_bot_api():
    async with telegram_session() as bot:
        await bot.rig.send_file("alice", "评价.csv", b"table")
        message = await bot.next()
        await message.attachments[0].download()
        await bot.adapter.send(Outgoing(message.chat, "收到", buttons=(Button("汇总", "/summary"),)))
        await bot.adapter.send(Outgoing(message.chat, document=Document("评价.xlsx", b"book")))
        assert {"getUpdates", "getFile", "sendMessage", "sendDocument"} <= dict(bot.rig.api.requests).keys()
        assert bot.rig.api.violations == []

"""What may happen to the outbox while the sender works."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

from bot.adapters.contract import Unavailable
from bot.domain.messages import Address
from bot.domain.replies import Destination, Reply
from bot.ledger import outbox
from bot.service.sender import Sender
from tests.bot.calls import PLATFORM

CHAT = Address("telegram", "alice")


@asynccontextmanager
async def sending(shop, text, during_send=lambda: None):
    """Yields a function that returns the next message, on a platform that takes 12 bytes at a time."""
    sent = asyncio.Queue()

    async def send(message):
        during_send()
        sent.put_nowait(message.text)

    with shop.ledger.write() as tx:
        outbox.post(tx, Destination(CHAT, in_group=False), Reply(text))
    abilities = replace(PLATFORM.abilities, text_limit=12, text_encoding="utf-8", private_rates=())
    sender = Sender(shop.context, SimpleNamespace(name="telegram", abilities=abilities, send=send))
    sender.connected.set()
    running = asyncio.create_task(sender.run())
    try:
        yield lambda: asyncio.wait_for(sent.get(), 60)
    finally:
        running.cancel()
        await asyncio.wait([running])


async def test_a_long_reply_that_is_withdrawn_while_its_first_piece_leaves_goes_no_further(shop):
    def forget():
        with shop.ledger.write() as tx:
            outbox.withdraw_mentions(tx, CHAT, re.compile("#2"), "withdrawn")

    async with sending(shop, "#1 is sweet\n#2 is secret", forget) as next_message:
        assert [await next_message(), await next_message()] == ["#1 is sweet", "withdrawn"]


async def test_an_error_in_reading_the_outbox_does_not_end_the_sender(shop, monkeypatch, caplog):
    def fail_once(*_):
        monkeypatch.setattr(outbox, "chats_waiting", chats_waiting)
        raise ValueError

    chats_waiting = outbox.chats_waiting
    monkeypatch.setattr(outbox, "chats_waiting", fail_once)
    monkeypatch.setattr("bot.service.sender._LONGEST_BACK_OFF", 0)
    async with sending(shop, "hello") as next_message:
        assert await next_message() == "hello"
    assert "could not be read" in caplog.text


async def test_a_reply_that_keeps_failing_is_logged_once(shop, monkeypatch, caplog):
    failures = [Unavailable("it timed out")] * 6

    def fail():
        if failures:
            raise failures.pop()

    monkeypatch.setattr("bot.service.sender._FIRST_BACK_OFF", 0)
    async with sending(shop, "hello", fail) as next_message:
        assert await next_message() == "hello"
    assert caplog.text.count("it timed out") == 1

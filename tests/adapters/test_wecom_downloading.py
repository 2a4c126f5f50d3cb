"""WeCom's encrypted pictures and files."""

import asyncio
import os

import pytest
from aiohttp import web

from bot.adapters.contract import Unavailable
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable
from tests.rigs.bot import soon
from tests.rigs.wecom_server import MB, WecomServer
from tests.rigs.wecom_session import PNG, running
from tests.rigs.wecom_session import bot as bot
from tests.rigs.wecom_session import rig as rig


async def attachment(rig, bot, link):
    await rig.post("alice", {"msgtype": "file", "file": link})
    return (await bot.next()).attachments[0]


@pytest.mark.parametrize("size", [0, 1, 16, 31, 32, MAX_FILE_BYTES])
async def test_a_file_is_fetched_only_when_asked_for(rig, bot, size):
    content = os.urandom(size)
    file = await attachment(rig, bot, rig.server.host(content))
    assert rig.server.downloads == 0
    assert await file.download() == content


@pytest.mark.parametrize(("given", "name"), [("12月 评价(1).xlsx", "12月 评价(1).xlsx"), (None, "file")])
async def test_a_file_learns_its_name_from_its_download(rig, bot, given, name):
    file = await attachment(rig, bot, rig.server.host(b"table", given))
    assert (await file.download(), file.name) == (b"table", name)


async def test_a_picture_may_be_one_of_several(rig, bot):
    await rig.send_picture("alice", PNG)
    message = await bot.next()
    assert message.more_may_follow and await message.attachments[0].download() == PNG


async def test_one_byte_too_many(rig, bot):
    file = await attachment(rig, bot, rig.server.host(bytes(MAX_FILE_BYTES + 1)))
    with pytest.raises(Unreadable, match=Cause.TOO_LARGE):
        await file.download()


def stalling(server: WecomServer, *, announces=None, sends=0):
    async def answer(request):
        response = web.StreamResponse()
        response.content_length = announces
        await response.prepare(request)
        await response.write(bytes(sends))
        await asyncio.Event().wait()

    link = server.host(b"")
    server.files = dict.fromkeys(server.files, answer)
    return link


@pytest.mark.parametrize("how", [{"announces": 100 * MB, "sends": 1}, {"sends": 21 * MB}])
async def test_a_large_file_is_refused_before_its_end(rig, bot, how):
    file = await attachment(rig, bot, stalling(rig.server, **how))
    with pytest.raises(Unreadable, match=Cause.TOO_LARGE):
        await file.download()


async def test_a_download_that_hangs_ends_at_the_deadline(rig):
    async with running(rig, download=0.3) as bot:
        file = await attachment(rig, bot, stalling(rig.server, sends=32))
    with pytest.raises(Unavailable):
        await soon(file.download())


async def test_an_expired_link(rig, bot):
    file = await attachment(rig, bot, rig.server.host(PNG))
    rig.server.files.clear()
    with pytest.raises(Unavailable):
        await file.download()


async def test_a_file_that_does_not_decrypt(rig, bot):
    link = rig.server.host(PNG)
    rig.server.files = {token: content[:-3] for token, content in rig.server.files.items()}
    file = await attachment(rig, bot, link)
    with pytest.raises(Unreadable, match=Cause.CORRUPT):
        await file.download()

import asyncio
import logging
import traceback
from contextlib import asynccontextmanager, suppress

import pytest
from aiohttp import ClientSession, web
from aiohttp.test_utils import RawTestServer

from bot.adapters.contract import Misconfigured, Unavailable
from bot.domain.messages import Outgoing
from tests.needs import free_port
from tests.rigs.telegram import MENU, TelegramRig
from tests.rigs.telegram_session import listening

REVIEW = "橘子烂了一小半"


@pytest.fixture
async def rig():
    async with TelegramRig(flood_limits=False) as rig:
        yield rig


@pytest.fixture(autouse=True)
def nothing_private_is_logged(caplog):
    caplog.set_level(logging.DEBUG)
    yield
    logged = "\n".join(map(logging.Formatter().format, caplog.get_records("call")))
    assert not [secret for secret in ("SECRET", REVIEW, ascii(REVIEW)[1:-1]) if secret in logged]


async def failure_of(adapter, kind):
    with pytest.raises(kind) as caught:
        await adapter.connect()
    await adapter.disconnect()
    assert_tells_nothing(caught.value)
    return str(caught.value)


def assert_tells_nothing(error):
    while error:  # also the links that `from None` hides
        assert "SECRET" not in repr(error) + "".join(traceback.format_exception_only(error))
        error = error.__cause__ or error.__context__


async def converse(rig, adapter):
    """Polls, downloads and sends."""
    async with listening(rig, adapter) as bot:
        await rig.send_file("bob", "a.csv", b"reviews", caption=REVIEW)
        message = await bot.next()
        await adapter.send(Outgoing(message.chat, message.text))
        return await message.attachments[0].download(), (await rig.seen("bob")).text


async def test_the_menu_is_published_once_and_never_blocks_a_start(rig):
    adapter = rig.adapter()
    rig.api.refuse_next("setMyCommands", 502, "Bad Gateway")
    for _ in range(3):
        await adapter.connect()
        await adapter.disconnect()
    assert rig.api.menu == list(MENU)
    assert [method for method, _ in rig.api.requests].count("setMyCommands") == 2


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("token", "7000001:revoked_SECRET"),
        ("token", "SECRET"),
        ("token", ""),
        ("token", "7000001：SECRET"),
        ("api_url", "127.0.0.1/SECRET"),
        ("api_url", "http://127.0.0.1:SECRET"),
        ("api_url", "http://[::1"),
        ("api_url", "{rig}/SECRET"),
        ("api_url", "{rig}?key=SECRET"),
        ("proxy", "127.0.0.1:7890"),
        ("proxy", "ftp://me:SECRET@127.0.0.1"),
    ],
)
async def test_a_wrong_setting_is_named(rig, argument, value):
    message = await failure_of(rig.adapter(**{argument: value.format(rig=rig.url)}), Misconfigured)
    assert f"TINGKE_TELEGRAM_{argument.upper()}" in message
    assert "\n" not in message


@pytest.mark.parametrize("argument", ["api_url", "proxy"])
async def test_an_address_that_does_not_answer_is_named_and_tried_again(rig, argument):
    adapter = rig.adapter(**{argument: f"http://me:SECRET@127.0.0.1:{free_port()}"})
    assert f"TINGKE_TELEGRAM_{argument.upper()}" in await failure_of(adapter, Unavailable)


async def test_a_relay_that_has_worked_may_be_missing_for_a_while(rig):
    adapter = rig.adapter()
    await adapter.connect()
    rig.api.answer_next("getMe", 404, f"<html>No page at /bot{rig.token}/getMe</html>")
    assert "TINGKE_TELEGRAM_API_URL" in await failure_of(adapter, Unavailable)


@pytest.mark.parametrize("status", [200, 400, 403, 404, 502])
@pytest.mark.parametrize("body", ["<html>/bot{token}: {review}</html>", '{{"description": "/bot{token}"}}'])
async def test_an_answer_that_echoes_the_request_leaks_nothing(rig, status, body):
    async with listening(rig) as bot:
        rig.api.answer_next("sendMessage", status, body.format(token=rig.token, review=REVIEW))
        with pytest.raises(Exception) as caught:
            await bot.adapter.send(Outgoing(bot.address("bob"), REVIEW))
    assert_tells_nothing(caught.value)
    assert REVIEW not in str(caught.value)


async def test_stray_spaces_and_a_slash_do_no_harm(rig):
    adapter = rig.adapter(token=f" {rig.token}\n", api_url=f"{rig.url}/ ", proxy="")
    assert await converse(rig, adapter) == (b"reviews", REVIEW)


async def test_a_relay_under_a_path(rig):
    async def relay(request):
        url, headers = rig.url + request.path.split("/hidden")[1], {"Content-Type": request.content_type}
        async with upstream.request(request.method, url, data=await request.read(), headers=headers) as answer:
            return web.Response(status=answer.status, body=await answer.read())

    async with ClientSession() as upstream:
        server = RawTestServer(relay)
        await server.start_server(access_log=None)
        try:
            assert await converse(rig, rig.adapter(api_url=str(server.make_url("/hidden")))) == (b"reviews", REVIEW)
        finally:
            await server.close()


async def test_everything_goes_through_an_http_proxy(rig):
    # The stand-in takes a proxy's form of request too, and nothing listens at the address itself.
    adapter = rig.adapter(api_url=f"http://127.0.0.1:{free_port()}", proxy=rig.url)
    assert await converse(rig, adapter) == (b"reviews", REVIEW)


async def test_everything_goes_through_a_socks_proxy(rig):
    async with socks_proxy(rig.api.port) as port:
        adapter = rig.adapter(api_url=f"http://127.0.0.1:{free_port()}", proxy=f"socks5://me:SECRET@127.0.0.1:{port}")
        assert await converse(rig, adapter) == (b"reviews", REVIEW)


async def test_the_shells_proxy_is_not_used_for_this_machine(rig, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    assert await converse(rig, rig.adapter()) == (b"reviews", REVIEW)


@asynccontextmanager
async def socks_proxy(target_port):
    """Takes any password, and leads to one port whatever is asked for."""

    async def pipe(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        for answer in (b"\x05\x02", b"\x01\x00", b"\x05\x00\x00\x01" + bytes(6)):  # method, password, connect
            await reader.read(1024)
            writer.write(answer)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target_port)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1]

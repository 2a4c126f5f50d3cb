"""Reaching a real Wechaty gateway, logging in, and losing it."""

import asyncio
import io
import logging
import re
import traceback

import cv2
import numpy
import pytest

from bot.adapters.contract import Misconfigured, Unavailable
from bot.domain.messages import Address, Outgoing
from tests.needs import free_port
from tests.rigs.bot import HOLD, Bot, soon
from tests.rigs.wechaty import TOKEN, WechatyRig, make_certificate
from tests.rigs.wechaty_session import bot as bot
from tests.rigs.wechaty_session import gateway as gateway
from tests.rigs.wechaty_session import on_one_loop, running
from tests.rigs.wechaty_session import rig as rig

pytestmark = on_one_loop

LOGIN_CODE = "weixin://login/Qa7-x2Lp=="


async def failure_to_connect(adapter):
    with pytest.raises((Misconfigured, Unavailable)) as failure:
        await soon(adapter.connect())
    await adapter.disconnect()
    return failure.value


@pytest.mark.parametrize(
    ("changes", "setting"),
    [
        ({"token": "mistyped"}, "TOKEN"),
        ({"token": ""}, "TOKEN"),
        ({"token": "口令"}, "TOKEN"),
        ({"token": TOKEN + "\n"}, "TOKEN"),
        ({"endpoint": "127.0.0.1"}, "ENDPOINT"),
        ({"endpoint": "127.0.0.1:port"}, "ENDPOINT"),
        ({"endpoint": "https://127.0.0.1"}, "ENDPOINT"),
        ({"ca": None}, "CA"),
        ({"ca": "no-such-file.crt"}, "CA"),
        ({"ca": __file__}, "CA"),
    ],
)
async def test_a_wrong_setting_is_named(rig, changes, setting):
    failure = await failure_to_connect(rig.adapter(**changes))
    assert isinstance(failure, Misconfigured) and f"TINGKE_WECHATY_{setting}" in str(failure)


async def test_only_the_operators_certificate_is_trusted_and_only_for_its_host(rig, tmp_path):
    another, _ = make_certificate(tmp_path)
    assert "self-signed" in str(await failure_to_connect(rig.adapter(ca=another)))
    assert "mismatch" in str(await failure_to_connect(rig.adapter(endpoint=f"localhost:{rig.port}")))


async def test_tls_is_off_only_where_both_ends_say_so(rig):
    assert "TINGKE_WECHATY_TLS" in str(await failure_to_connect(rig.adapter(tls=False)))
    async with WechatyRig(tls=False) as plain:
        failure = await failure_to_connect(plain.adapter(tls=True))
        assert isinstance(failure, Misconfigured) and "TINGKE_WECHATY_TLS" in str(failure)
        async with running(plain) as bot:
            await converses(plain, bot)


async def test_a_gateway_that_is_not_up_yet_is_worth_another_try(rig):
    assert isinstance(await failure_to_connect(rig.adapter(endpoint=f"127.0.0.1:{free_port()}")), Unavailable)


async def test_a_second_listener_is_told_why_and_disturbs_nothing(rig, bot):
    failure = await failure_to_connect(rig.adapter())
    assert isinstance(failure, Unavailable) and "another program" in str(failure)
    await converses(rig, bot)


async def test_nothing_is_sent_without_a_connection(rig):
    with pytest.raises(Unavailable):
        await rig.adapter().send(Outgoing(Address("wechaty", "alice"), "在吗"))


async def test_no_task_outlives_the_adapter(rig):
    before = asyncio.all_tasks()
    async with running(rig, shutdown=0.01) as bot:
        await rig.say("alice", HOLD)
        await soon(bot.holding.wait())
    assert asyncio.all_tasks() <= before


class Terminal(io.StringIO):
    def isatty(self):
        return True


def scanned(screen):
    """What a camera makes of light blocks on a dark screen."""
    halves = {"█": (255, 255), "▀": (255, 0), "▄": (0, 255), "\xa0": (0, 0)}
    lines = re.sub(r"\x1b\[[0-9;]*m", "", screen).splitlines()
    rows = [[halves[block][half] for block in line] for line in lines for half in (0, 1)]
    return cv2.QRCodeDetector().detectAndDecode(numpy.kron(rows, numpy.ones((6, 6))).astype("uint8"))[0]


async def log_in_by_scanning(rig):
    await rig.logout()
    await rig.show_login_code(LOGIN_CODE)  # before the bot is there, as after a logout
    bot = Bot(rig.adapter())
    starting = asyncio.create_task(bot.start())
    await rig.attached()
    await rig.show_login_code(LOGIN_CODE)
    await rig.show_login_code("already scanned", status=3)
    assert not starting.done()
    await rig.login()
    await soon(starting)
    await converses(rig, bot)
    await bot.stop()


async def test_the_login_code_is_drawn_once_on_a_terminal(rig, monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    await log_in_by_scanning(rig)
    assert scanned(terminal.getvalue()) == LOGIN_CODE


async def test_the_login_code_never_reaches_a_log(rig, capsys, caplog):
    await log_in_by_scanning(rig)
    assert capsys.readouterr() == ("", "")
    assert caplog.text.count("waiting for a login") == 1 and LOGIN_CODE not in caplog.text


async def converses(rig, bot):
    await rig.say("bob", "还在吗")
    await bot.answer(await bot.next(), "在")
    assert (await rig.seen("bob")).text == "在"


async def loses_the_gateway(bot, reason=None):
    with pytest.raises(Unavailable, match=reason):
        await soon(bot.listening)
    with pytest.raises(Unavailable):
        await bot.adapter.send(Outgoing(Address("wechaty", "bob"), "发不出"))
    await bot.adapter.disconnect()


async def recovers(rig, bot):
    await rig.vacant()
    await bot.start()
    await converses(rig, bot)


async def test_it_recovers_from_a_logout(rig, bot):
    await rig.logout()
    await loses_the_gateway(bot, "logged out")
    await rig.login()
    await recovers(rig, bot)


async def test_it_recovers_from_an_error_that_stops_the_puppet(rig):
    async with running(rig, call=1.5, between_checks=3600) as bot:
        await rig.error(fatal=True)
        await loses_the_gateway(bot, "silent")
        await rig.mend()
        await recovers(rig, bot)


async def test_an_error_that_the_puppet_survives_loses_no_message(rig, bot, caplog):
    await rig.error()
    await converses(rig, bot)
    assert "reported an error" in caplog.text and not bot.listening.done()


async def test_it_recovers_from_a_dropped_connection(rig, bot):
    await rig.cut()
    await loses_the_gateway(bot)
    await recovers(rig, bot)


async def test_it_recovers_from_a_gateway_that_died(rig, bot):
    await rig.go_down()
    try:
        await loses_the_gateway(bot)
        assert isinstance(await failure_to_connect(bot.adapter), Unavailable)
    finally:
        await rig.come_back()
    await recovers(rig, bot)


async def test_it_recovers_from_a_gateway_that_froze(rig):
    async with running(rig, call=1.5, between_checks=0.01) as bot:
        rig.freeze()
        try:
            await loses_the_gateway(bot)
        finally:
            rig.thaw()
        await recovers(rig, bot)


async def test_no_token_and_no_text_reaches_a_log_or_an_error(rig, caplog):
    caplog.set_level(logging.DEBUG)
    mistyped, words = "mistyped-token", "rotten-peaches"
    failures = [await failure_to_connect(rig.adapter(token=mistyped))]
    async with running(rig) as bot:
        await rig.error()
        await rig.fail("messagePayload", 3)
        await rig.say("alice", words)
        await rig.say("alice", words)
        await rig.fail("send")
        with pytest.raises(Unavailable) as refused:
            await bot.answer(await bot.next(), words)
    failures.append(refused.value)
    written = caplog.text + "".join(line for failure in failures for line in traceback.format_exception(failure))
    assert "cannot deliver" in written
    assert [secret for secret in (TOKEN, mistyped, words) if secret in written] == []


@pytest.mark.parametrize(
    ("first", "second", "expired"), [("@a1", "@b2", True), ("@a1", "@a1", False), ("bot", "bot", False)]
)
async def test_a_login_that_changes_every_id_is_reported(rig, first, second, expired):
    bot = running(rig)
    for account in (first, second):
        await rig.logout()
        await rig.login(account)
        async with bot:
            await rig.say("alice", account)
            if account is second and expired:
                assert await bot.next() == ("ids_expired",)
            assert (await bot.next()).text == account
        await rig.vacant()
    await rig.logout()

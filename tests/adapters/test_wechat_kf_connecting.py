"""The callback, access tokens and set-up mistakes of 微信客服."""

import logging

import httpx
import pytest

from bot.adapters.contract import Misconfigured, Unavailable
from tests.rigs.bot import Bot
from tests.rigs.wechat_kf_server import ACCOUNT, AES_KEY, SECRET, encrypt, signed
from tests.rigs.wechat_kf_session import bot as bot
from tests.rigs.wechat_kf_session import hello as hello
from tests.rigs.wechat_kf_session import rig as rig

TENCENTS_VECTOR = {
    "timestamp": "1409659589",
    "nonce": "263014780",
    "msg_signature": "5c45ff5e21c57e6ad56bac8758b79b1d9ac89fd3",
    "echostr": "P9nAzCzyDtyTWESHep1vC5X9xho/qYX3Zpb4yKa9SKld1DsH3Iyt3tP3zNdtp+4RPcs8TgAE7OaBO+FZXvnaqQ==",
}


async def call(rig, method, query, body=None):
    async with httpx.AsyncClient(trust_env=False) as client:
        return await client.request(method, rig.server.callback_url, params=query, content=body)


async def test_the_url_check_passes_tencents_test_vector(rig, bot):
    assert (await call(rig, "GET", TENCENTS_VECTOR)).text == "1616140317555161061"
    assert (await call(rig, "GET", TENCENTS_VECTOR | {"nonce": "1"})).status_code == 403


@pytest.mark.parametrize(
    ("mistake", "setting"),
    [({"token": "other"}, "KF_TOKEN"), ({"key": AES_KEY[::-1]}, "KF_AES_KEY"), ({"corp_id": "ww0"}, "KF_CORP_ID")],
)
async def test_a_callback_that_is_not_ours_is_refused_and_the_log_names_the_setting(rig, bot, caplog, mistake, setting):
    calls = len(rig.server.calls)
    assert [await rig.server.call_back(**mistake) for _ in range(2)] == [403, 403]
    assert caplog.text.count(setting) == 1 and len(rig.server.calls) == calls
    assert (setting in (bot.adapter.problem or "")) is ("token" not in mistake)  # only WeChat can sign
    assert await rig.server.call_back() == 200 and bot.adapter.problem is None


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"\xff\xfe{}", 400),
        (b'<?xml version="1.0" encoding="none"?><xml/>', 400),
        (b'<!DOCTYPE x [<!ENTITY a "b">]><xml>&a;</xml>', 400),
        ("<xml><Encrypt>烂</Encrypt></xml>".encode(), 403),
        (bytes(100_000), 413),
    ],
    ids=["empty", "not XML", "unknown encoding", "entities", "unsigned", "too long"],
)
async def test_a_bad_body_is_refused(rig, bot, body, status):
    assert (await call(rig, "POST", signed(encrypt(b"")), body)).status_code == status


@pytest.mark.parametrize(
    ("setting", "value"),
    [("secret", "wrong"), ("corp_id", "ww0"), ("account", "wk0"), ("aes_key", AES_KEY[1:]), ("api_url", "qyapi")],
)
async def test_a_wrong_setting_is_named(rig, setting, value):
    with pytest.raises(Misconfigured, match=f"TINGKE_WECHAT_KF_{setting.upper()}"):
        await Bot(rig.adapter(**{setting: value})).__aenter__()


@pytest.mark.parametrize("code", [95000, 48007, 40058])
async def test_an_unknown_account_is_answered_with_the_companys_own(rig, code):
    rig.server.refusing = {"kf/add_contact_way": code}
    with pytest.raises(Misconfigured, match=rf"KF_ACCOUNT.*{ACCOUNT} \(听客\)"):
        await rig.adapter(account="unknown").check()


async def test_a_link_that_is_refused_stops_nothing(rig):
    rig.server.refusing = {"kf/add_contact_way": 40058}
    async with Bot(rig.adapter()) as bot:
        assert bot.adapter.join_link("ABCDEFGH23") is None


async def test_a_port_in_use_is_named(rig, bot):
    with pytest.raises(Misconfigured, match="TINGKE_WECHAT_KF_LISTEN"):
        await Bot(rig.adapter()).__aenter__()


async def test_a_wrong_secret_is_tried_only_once(rig):
    adapter = rig.adapter(secret="wrong")
    for _ in range(2):
        with pytest.raises(Misconfigured):
            await adapter.check()
    assert rig.server.refusals == [("gettoken", 40001)]


@pytest.mark.parametrize(
    ("code", "advice"), [(60020, "企业可信IP.*203.0.113.7"), (48002, "可调用接口的应用"), (95012, "within WeCom")]
)
async def test_the_url_check_passes_while_a_step_in_the_console_is_missing(rig, code, advice):
    rig.server.refusing = {"*": code}
    with pytest.raises(Unavailable, match=advice):
        await rig.adapter(account="unknown").check()
    bot = Bot(rig.adapter())
    with pytest.raises(Unavailable, match=advice):
        await bot.__aenter__()
    assert (await call(rig, "GET", TENCENTS_VECTOR)).status_code == 200
    rig.server.refusing = {}
    async with bot:
        await rig.say("alice", "你好")
        assert (await bot.next()).text == "你好"
    assert await rig.server.call_back() is None


async def test_a_check_leaves_a_running_bot_alone(rig, bot):
    await rig.adapter().check()
    await rig.say("alice", "你好")
    assert (await bot.next()).text == "你好"


async def test_a_token_is_kept_until_wechat_ends_it_and_is_never_logged(rig, bot, hello, caplog):
    caplog.set_level(logging.DEBUG)
    await bot.answer(hello, "一")
    assert len(rig.server.access_tokens) == 1
    rig.server.revoked.update(rig.server.access_tokens)
    await bot.answer(hello, "二")
    assert [(await rig.seen("alice")).text for _ in range(2)] == ["一", "二"]
    assert len(rig.server.access_tokens) == 2

    rig.server.refusing = {"*": -1}
    with pytest.raises(Unavailable) as refused:
        await bot.answer(hello, "三")
    await rig.go_down()
    with pytest.raises(Unavailable) as unreachable:
        await bot.answer(hello, "四")
    logging.error("failed", exc_info=refused.value)
    logging.error("failed", exc_info=unreachable.value)
    assert not any(secret in caplog.text for secret in (SECRET, *rig.server.access_tokens))

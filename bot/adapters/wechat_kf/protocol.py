"""The limits and error codes of 微信客服, each named once."""

import re
from typing import Any

from bot.adapters.contract import Rejected, Unavailable, Wait, WindowClosed
from bot.domain.messages import Rate

PLATFORM = "wechat-kf"

REPLY_QUOTA = Rate(5, 48 * 3600)
HISTORY_SECONDS = 3 * 86_400
EVENT_TOKEN_SECONDS = 600
MAX_TEXT_BYTES = 2048
MAX_MENU_HEAD_BYTES = 1024
MAX_MENU_FIELD_BYTES = 128  # an item's id, and its label
MAX_MENU_ITEMS = 10
MAX_UPLOAD_BYTES = 20 * 1024 * 1024
MIN_UPLOAD_BYTES = 6
MAX_CUSTOMERS_PER_CALL = 100

Json = dict[str, Any]

STALE_ACCESS_TOKEN = {40001, 40014, 42001}
STALE_EVENT_TOKEN = 95007
BAD_CURSOR = {40058, 50100}
REPEATED_MSGID = 95033
_BUSY = {-1, 6000, 45035}
_TOO_OFTEN = {45009, 45033, 45036}
_WINDOW_CLOSED = {95001, 95002, 95013, 95018, 95031}
_CUSTOMER_CAP = 95003

WRONG_ACCOUNT = "TINGKE_WECHAT_KF_ACCOUNT is not the open_kfid of one of the company's accounts"
_WRONG_SECRET = "TINGKE_WECHAT_KF_SECRET is not the secret of a self-built app of TINGKE_WECHAT_KF_CORP_ID"
_WRONG_SETTINGS = {
    40001: _WRONG_SECRET,
    40013: "TINGKE_WECHAT_KF_CORP_ID is not a company's id (企业ID)",
    40091: _WRONG_SECRET,
    45031: "WeCom holds TINGKE_WECHAT_KF_SECRET unsafe: reset it in the app's page",
    95000: WRONG_ACCOUNT,
    95004: WRONG_ACCOUNT,
    95011: "TINGKE_WECHAT_KF_SECRET is that of the standalone 微信客服: use a self-built app's, from WeCom",
}
# These refuse every call alike. Taken for a refusal of one message, each would cost a reply.
_MISSING_STEPS = {
    **dict.fromkeys(
        (48001, 48002, 95017, 95023),
        "the app may not use 微信客服: in WeCom's console, add it to 微信客服 → 可调用接口的应用",
    ),
    **dict.fromkeys((48006, 50003, 50006, 60031), "the app or 微信客服 is turned off: enable it in WeCom's console"),
    **dict.fromkeys((40141, 301007), "WeCom has suspended the company: its console says why"),
    48007: "the app may not manage TINGKE_WECHAT_KF_ACCOUNT: assign it that account under 通过API管理微信客服账号",
    60020: "WeCom does not trust this server's IP address: add it to the app's 企业可信IP",
    60030: "the account's staff (接待人员) must be within the app's 可见范围",
    95012: "the company uses 微信客服 on its own: in WeCom's console, switch to using it within WeCom",
}
_MUST_VERIFY = "the company must be verified to serve more customers"
_DELIVERY_FAILURES = {
    1: "the account was deleted",
    2: "the app is turned off",
    8: _MUST_VERIFY,
    11: "a member of the company must sign in to the WeCom app",
}


class WrongSetting(Unavailable):
    """One of our settings is wrong. A sync or a send ends as in any outage; it is for `connect` to give up."""


class SetupIncomplete(Unavailable):
    """A step in WeCom's console is missing. Once it is taken, the same settings work."""


class Refused(Rejected):
    """WeChat refused one call, for a reason that the caller may know by its code."""

    def __init__(self, reason: str, code: int) -> None:
        super().__init__(reason)
        self.code = code


def error_for(path: str, code: int, errmsg: str, block_seconds: float) -> Exception:
    """Returns the error that a code stands for. WeChat's own wording is left out, as it can echo the request."""
    reason = f"WeChat answered {path} with error {code}"
    if code in _WRONG_SETTINGS:
        return WrongSetting(f"{_WRONG_SETTINGS[code]} (error {code})")
    if code in _MISSING_STEPS:
        seen_from = re.search(r"from ip: ([0-9a-f.:]{3,45})", errmsg) if code == 60020 else None
        return SetupIncomplete(f"{_MISSING_STEPS[code]} (error {code}{f', from {seen_from[1]}' if seen_from else ''})")
    if code in _TOO_OFTEN:
        return Wait(block_seconds, reason)
    if code in _WINDOW_CLOSED:
        return WindowClosed(reason)
    if code == _CUSTOMER_CAP:  # it refuses this person alone, so the other chats go on
        return WindowClosed(f"{reason}: {_MUST_VERIFY}")
    return Unavailable(reason) if code in _BUSY else Refused(reason, code)


def delivery_failure(fail_type: int) -> Exception:
    """Returns the error that a msg_send_fail event stands for."""
    reason = f"WeChat could not deliver a reply (fail_type {fail_type})"
    if fail_type in _DELIVERY_FAILURES:
        return WindowClosed(f"{reason}: {_DELIVERY_FAILURES[fail_type]}")
    if fail_type in (4, 5, 6, 10):  # too late, the session is closed, too many, or the person refuses messages
        return WindowClosed(reason)
    return Rejected(reason) if fail_type in (12, 13) else Unavailable(reason)  # a barred type, or barred content

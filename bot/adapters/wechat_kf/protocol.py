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
MAX_PICTURE_BYTES = 10 * 1024 * 1024
MAX_UPLOAD_BYTES = 20 * 1024 * 1024
MIN_UPLOAD_BYTES = 6
MAX_CUSTOMERS_PER_CALL = 100

Json = dict[str, Any]

STALE_ACCESS_TOKEN = {40001, 40014, 42001}
STALE_EVENT_TOKEN = 95007
REPEATED_MSGID = 95033
_BUSY = -1
_TOO_OFTEN = {45009, 45033}
_WINDOW_CLOSED = {95001, 95002, 95013, 95018}

_WRONG_SECRET = "TINGKE_WECHAT_KF_SECRET is not the secret of a self-built app of TINGKE_WECHAT_KF_CORP_ID"
_NO_ACCOUNT = "TINGKE_WECHAT_KF_ACCOUNT is not the open_kfid of one of the company's accounts"
_WRONG_EDITION = "TINGKE_WECHAT_KF_SECRET is of the wrong edition of 微信客服: use a self-built app's, from WeCom"
_WRONG_SETTINGS = {
    40001: _WRONG_SECRET,
    40013: "TINGKE_WECHAT_KF_CORP_ID is not a company's id (企业ID)",
    40091: _WRONG_SECRET,
    95000: _NO_ACCOUNT,
    95004: _NO_ACCOUNT,
    95011: _WRONG_EDITION,
    95012: _WRONG_EDITION,
}
_MISSING_STEPS = {
    48002: "the app may not use 微信客服: in WeCom's console, add it to 微信客服 → 可调用接口的应用",
    48007: "the app may not manage TINGKE_WECHAT_KF_ACCOUNT: in WeCom's console, assign it that account",
    60020: "WeCom does not trust this server's IP address: add it to the app's 企业可信IP",
    60030: "the account's staff (接待人员) must be within the app's 可见范围",
    95003: "the company has reached its cap on customers: verify the company to raise it",
}
_DELIVERY_FAILURES = {
    1: "the account was deleted",
    2: "the app is turned off",
    8: "the company must be verified to serve more customers",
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
    return Unavailable(reason) if code == _BUSY or code in STALE_ACCESS_TOKEN else Refused(reason, code)


def delivery_failure(fail_type: int) -> Exception:
    """Returns the error that a msg_send_fail event stands for."""
    reason = f"WeChat could not deliver a reply (fail_type {fail_type})"
    if fail_type in _DELIVERY_FAILURES:
        return WindowClosed(f"{reason}: {_DELIVERY_FAILURES[fail_type]}")
    if fail_type in (4, 5, 6, 10):  # too late, the session is closed, too many, or the person refuses messages
        return WindowClosed(reason)
    return Rejected(reason) if fail_type in (12, 13) else Unavailable(reason)  # a barred type, or barred content

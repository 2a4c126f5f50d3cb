"""The adapter's settings. Several are secrets, so no error repeats one."""

import re
from dataclasses import dataclass

from bot.adapters.contract import Misconfigured
from bot.adapters.http import is_url


@dataclass(frozen=True, slots=True, repr=False)
class Config:
    corp_id: str
    secret: str
    account: str  # the open_kfid
    token: str
    aes_key: str
    host: str
    port: int
    api_url: str

    def validate(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9+/]{43}", self.aes_key):
            raise Misconfigured("TINGKE_WECHAT_KF_AES_KEY is not an EncodingAESKey, which has 43 letters and digits")
        if not is_url(self.api_url, "http", "https"):
            raise Misconfigured("TINGKE_WECHAT_KF_API_URL is not an address such as https://qyapi.weixin.qq.com")


@dataclass(frozen=True, slots=True)
class Timeouts:
    """How long the adapter waits, in seconds."""

    call: float = 15
    transfer: float = 90  # a file, either way
    poll: float = 30  # between syncs, until a callback arrives, and again once one was lost
    poll_with_callbacks: float = 300
    rate_limit: float = 60  # WeChat's shortest block

"""The adapter's settings. Any of them may hold a secret, so no error repeats one."""

import re
from dataclasses import dataclass

from bot.adapters.contract import Misconfigured
from bot.adapters.http import is_url


@dataclass(frozen=True, slots=True, repr=False)
class Config:
    token: str
    api_url: str
    proxy: str | None

    def validate(self) -> None:
        if not re.fullmatch(r"\d+:[\w-]+", self.token, re.ASCII):
            raise Misconfigured("TINGKE_TELEGRAM_TOKEN is not a token from @BotFather, which looks like 123456:ABC-def")
        if not is_url(self.api_url, "http", "https"):
            raise Misconfigured("TINGKE_TELEGRAM_API_URL is not an address such as https://api.telegram.org")
        if self.proxy and not is_url(self.proxy, "http", "https", "socks5", "socks5h"):
            raise Misconfigured(
                "TINGKE_TELEGRAM_PROXY is not an address such as http://HOST:PORT or socks5://HOST:PORT"
            )

    @property
    def advice(self) -> str:
        """The settings to check when nothing answers."""
        if self.proxy:
            return "check TINGKE_TELEGRAM_PROXY and TINGKE_TELEGRAM_API_URL"
        return "check the network and TINGKE_TELEGRAM_API_URL, or set TINGKE_TELEGRAM_PROXY"

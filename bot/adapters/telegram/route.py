"""The settings that lead to Telegram. Any of them may hold a secret, so no error repeats one."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from bot.adapters.contract import Misconfigured


@dataclass(frozen=True, slots=True, repr=False)
class Route:
    token: str
    api_url: str
    proxy: str | None

    def check(self) -> None:
        if not re.fullmatch(r"\d+:[\w-]+", self.token, re.ASCII):
            raise Misconfigured("TINGKE_TELEGRAM_TOKEN is not a token from @BotFather, which looks like 123456:ABC-def")
        if not _is_url(self.api_url, "http", "https"):
            raise Misconfigured("TINGKE_TELEGRAM_API_URL is not an address such as https://api.telegram.org")
        if self.proxy and not _is_url(self.proxy, "http", "https", "socks5", "socks5h"):
            raise Misconfigured(
                "TINGKE_TELEGRAM_PROXY is not an address such as http://HOST:PORT or socks5://HOST:PORT"
            )

    @property
    def is_loopback(self) -> bool:
        return urlsplit(self.api_url).hostname in {"localhost", "127.0.0.1", "::1"}

    @property
    def advice(self) -> str:
        """What to look at when nothing answers."""
        if self.proxy:
            return "check TINGKE_TELEGRAM_PROXY and TINGKE_TELEGRAM_API_URL"
        return "check the network and TINGKE_TELEGRAM_API_URL, or set TINGKE_TELEGRAM_PROXY"


def _is_url(text: str, *schemes: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0 and not re.search(r"[\s?#]", text)
    except ValueError:
        return False

"""What the adapters that speak HTTP have in common."""

import logging
from urllib.parse import urlsplit

import httpx

from bot.domain.unreadable import Cause, Unreadable

# These print URLs, which hold tokens, as well as whole answers and a proxy's password.
_LEAKING_LOGGERS = ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks")


def mute_http_loggers(*others: str) -> None:
    """Silences the HTTP client's loggers, and any others named. Unlike a level, a filter survives configuration."""
    for name in (*_LEAKING_LOGGERS, *others):
        logging.getLogger(name).addFilter(_reject_record)


def _reject_record(_: logging.LogRecord) -> bool:
    return False


def is_url(text: str, *schemes: str) -> bool:
    """Whether the text is an address with one of these schemes, to which a path can be added."""
    try:
        url = urlsplit(text)
        has_extras = any(character.isspace() or character in "?#" for character in text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0 and not has_extras
    except ValueError:
        return False


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in {"localhost", "127.0.0.1", "::1"}


async def read_body(response: httpx.Response, max_bytes: int) -> bytes:
    """Reads a streamed response. Raises Unreadable as soon as it is known to be longer than `max_bytes`."""
    if int(response.headers.get("Content-Length", 0)) > max_bytes:
        raise Unreadable(Cause.TOO_LARGE)
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > max_bytes:
            raise Unreadable(Cause.TOO_LARGE)
    return bytes(content)

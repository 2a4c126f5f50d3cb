"""What the adapters that speak HTTP have in common."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import PureWindowsPath
from urllib.parse import unquote, urlsplit

import httpx

from bot.domain.messages import Attachment
from bot.domain.unreadable import Cause, Unreadable

# These print URLs, which hold tokens, as well as whole answers and a proxy's password.
_LEAKING_LOGGERS = ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks")


@dataclass(frozen=True, slots=True)
class DownloadedFile:
    name: str  # empty where the server gives none
    content: bytes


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


def attachment_named_on_download(name: str, fetch: Callable[[], Awaitable[DownloadedFile]]) -> Attachment:
    """Returns an attachment that goes by `name` until its download tells the real one."""

    async def download() -> bytes:
        file = await fetch()
        attachment.name = file.name or name
        return file.content

    attachment = Attachment(name, download)
    return attachment


async def read_file(response: httpx.Response, max_bytes: int) -> DownloadedFile:
    """Reads a streamed response. Raises Unreadable as soon as it is known to be longer than `max_bytes`."""
    if int(response.headers.get("Content-Length", 0)) > max_bytes:
        raise Unreadable(Cause.TOO_LARGE)
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > max_bytes:
            raise Unreadable(Cause.TOO_LARGE)
    return DownloadedFile(_file_name(response.headers.get("Content-Disposition", "")), bytes(content))


def _file_name(disposition: str) -> str:
    header = Message()  # not EmailMessage, which cuts "评价(1).xlsx" at the bracket, as at a comment
    header["Content-Disposition"] = disposition
    name = dict(header.get_params([], "Content-Disposition")).get("filename", "")  # `filename*` is listed last
    return PureWindowsPath(unquote(name) if isinstance(name, str) else collapse_rfc2231_value(name)).name

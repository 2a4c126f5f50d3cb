"""Calls to the Bot API: each within a deadline, failing only with the contract's errors, and never logged."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from telegram import Bot, Document, PhotoSize, Update, User
from telegram.request import HTTPXRequest

from bot.adapters.contract import Misconfigured, Moved, Unavailable, Wait
from bot.adapters.http import is_loopback, mute_http_loggers
from bot.adapters.telegram.config import Config
from bot.adapters.telegram.failures import REFUSALS, translate
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable

CONNECT_SECONDS = 10
CALL_SECONDS = 20
POLL_SECONDS = 25  # below the half minute after which many relays and proxies drop a quiet connection
TRANSFER_SECONDS = 180
DOWNLOAD_PAUSES = (1, 4)  # seconds between tries: Telegram calls a file "temporarily unavailable" now and then

# Other messages inside a message. They may be of any kind, also one that the library cannot parse yet.
EMBEDDED = ("reply_to_message", "external_reply")

Result = TypeVar("Result")
RawUpdate = dict[str, Any]


class _Bot(Bot):
    __slots__ = ()

    async def get_raw_updates(self, offset: int | None) -> list[RawUpdate]:
        """Returns updates unparsed. `get_updates` parses all or none, so a bad one would come back for ever."""
        # Without `allowed_updates`, Telegram keeps whatever the token's last user asked for.
        wanted = [Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.CHAT_MEMBER]
        updates = await self._post("getUpdates", {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": wanted})
        return [update for update in updates if isinstance(update, dict) and isinstance(update.get("update_id"), int)]

    async def _post(self, *arguments: Any, **options: Any) -> Any:
        """Posts a request, and drops the messages embedded in its result: failing to parse one would repeat a send."""
        result = await super()._post(*arguments, **options)
        return without_embedded(result) if isinstance(result, dict) else result


class Client:
    """A Bot API client. It outlives its connections, so an attachment can still be fetched after a reconnect."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._bot: _Bot | None = None
        mute_http_loggers("telegram.Bot", "telegram.request.BaseRequest")

    async def open(self) -> User:
        await self.close()
        self._config.validate()
        token, url, request = self._config.token, self._config.api_url, self._request()
        self._bot = _Bot(token, f"{url}/bot", f"{url}/file/bot", request=request, get_updates_request=request)
        # Not `initialize`, which reports a wrong token and a wrong address alike.
        return await self.call(lambda bot: bot.get_me())

    async def close(self) -> None:
        bot, self._bot = self._bot, None
        if bot:
            await bot.request.shutdown()

    async def call(self, request: Callable[[_Bot], Awaitable[Result]], seconds: float = CALL_SECONDS) -> Result:
        if self._bot is None:
            raise Unavailable("not connected to Telegram")
        try:
            async with asyncio.timeout(seconds):
                return await request(self._bot)
        except Exception as error:
            failure = translate(error, self._config)
        raise failure  # out here it has no `__context__`, which even `from None` would keep

    async def updates(self, offset: int | None) -> list[RawUpdate]:
        """Confirms the updates below `offset`, and waits for any that are not confirmed."""
        try:
            return await self.call(lambda bot: bot.get_raw_updates(offset), POLL_SECONDS + CALL_SECONDS)
        except REFUSALS as refusal:
            raise Unavailable(f"Telegram refused the poll: {refusal}") from None

    async def runs_group(self, chat_id: int, user_id: int) -> bool:
        try:
            # getChatMember is only guaranteed where the bot is itself an admin.
            admins = await self.call(lambda bot: bot.get_chat_administrators(chat_id))
        except Moved as moved:
            return await self.runs_group(int(moved.to.id), user_id)
        except REFUSALS:
            return False
        return any(admin.user.id == user_id for admin in admins)

    async def download(self, media: Document | PhotoSize) -> bytes:
        _check_size(media.file_size)
        with suppress(TimeoutError):
            async with asyncio.timeout(TRANSFER_SECONDS):
                for pause in DOWNLOAD_PAUSES:
                    try:
                        return await self._fetch(media.file_id)
                    except Unavailable as failure:
                        await asyncio.sleep(failure.seconds if isinstance(failure, Wait) else pause)
                return await self._fetch(media.file_id)
        raise Unavailable("Telegram did not hand over the file in time")

    async def _fetch(self, file_id: str) -> bytes:
        try:
            # The Bot API server fetches the whole file itself before it answers.
            file = await self.call(lambda bot: bot.get_file(file_id), TRANSFER_SECONDS)
            _check_size(file.file_size)
            self._check_place(file.file_path or "")
            content = await self.call(lambda _: file.download_as_bytearray(), TRANSFER_SECONDS)
        except REFUSALS as refusal:
            if "too big" in str(refusal):
                raise Unreadable(Cause.TOO_LARGE) from None
            raise Unavailable(f"Telegram did not hand over the file: {refusal}") from None
        _check_size(len(content))
        return bytes(content)

    def _check_place(self, place: str) -> None:
        """Refuses a file path that is not the server's own.

        A Bot API server in local mode names a file on this disk, in a folder called after the token. The library
        would read any path, and so let a relay choose among our files.
        """
        is_url = place.startswith(f"{self._config.api_url}/file/")
        if not is_url and self._config.token not in Path(place).resolve().parts:
            raise Unavailable("the Bot API server named a file outside its own folder")

    def _request(self) -> HTTPXRequest:
        """Builds one pool for polls and all else, so that the proxy serves both. `call` sets the deadlines."""
        try:
            return HTTPXRequest(
                proxy=self._config.proxy,
                connect_timeout=CONNECT_SECONDS,
                read_timeout=None,
                write_timeout=None,
                media_write_timeout=None,
                pool_timeout=None,
                httpx_kwargs={"trust_env": not is_loopback(self._config.api_url)},  # HTTPS_PROXY is for others
            )
        except OSError:
            problem = "the certificates that SSL_CERT_FILE or SSL_CERT_DIR names cannot be read"
        except Exception:
            problem = "the proxy cannot be used: set TINGKE_TELEGRAM_PROXY to http://HOST:PORT or socks5://HOST:PORT"
        raise Misconfigured(problem)


def without_embedded(part: dict[str, Any]) -> dict[str, Any]:
    return {
        name: without_embedded(value) if isinstance(value, dict) else value
        for name, value in part.items()
        if name not in EMBEDDED
    }


def _check_size(size: int | None) -> None:
    if size and size > MAX_FILE_BYTES:
        raise Unreadable(Cause.TOO_LARGE)

"""The HTTP server that WeChat calls when a message is waiting. A callback holds no message: it only starts a sync."""

import asyncio
import base64
import hashlib
import hmac
import logging
from collections.abc import Callable, Mapping
from xml.etree.ElementTree import Element, ParseError

from aiohttp import web
from defusedxml.ElementTree import fromstring

from bot.adapters.contract import Misconfigured
from bot.adapters.http import mute_http_loggers
from bot.adapters.tencent import decrypt
from bot.adapters.wechat_kf.config import Config

log = logging.getLogger(__name__)

PATH = "/wechat-kf"
MAX_BODY_BYTES = 16 * 1024  # a real one is under 1 KB
_BODY_SECONDS = 5  # as long as WeChat waits
_RANDOM_BYTES, _LENGTH_BYTES = 16, 4

_WRONG_SIGNATURE = "A callback was not signed with TINGKE_WECHAT_KF_TOKEN. If it was WeChat's, that setting is wrong."
_WRONG_KEY = "WeChat's callbacks cannot be decrypted: TINGKE_WECHAT_KF_AES_KEY is not the app's EncodingAESKey."
_WRONG_COMPANY = "WeChat's callbacks are for another company than TINGKE_WECHAT_KF_CORP_ID."


class CallbackServer:
    """Answers WeChat's test of the callback URL, and passes on the callbacks that are signed and meant for us."""

    def __init__(self, config: Config, on_event: Callable[[str], None]) -> None:
        """`on_event` is given the event's token, with which a sync escapes the strict rate limit."""
        self.problem: str | None = None  # what was wrong with the last callback that WeChat signed
        self._config = config
        self._on_event = on_event
        self._serving: asyncio.Task[None] | None = None
        self._warned: set[str] = set()
        mute_http_loggers("aiohttp.server")  # it would log whatever anybody on the internet sends

    async def start(self) -> None:
        if self._serving:
            return
        app = web.Application(client_max_size=MAX_BODY_BYTES)
        app.add_routes([web.get(PATH, self._verify_url), web.post(PATH, self._take_event)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5, auto_decompress=False)
        await runner.setup()
        try:
            await web.TCPSite(runner, self._config.host, self._config.port).start()
        except OSError as error:
            await runner.cleanup()
            raise Misconfigured(f"Cannot listen on TINGKE_WECHAT_KF_LISTEN: {error.strerror}") from None
        self._serving = asyncio.create_task(_serve_until_cancelled(runner))
        await asyncio.sleep(0)  # a task that is cancelled before it starts would not clean up

    async def stop(self) -> None:
        serving, self._serving = self._serving, None
        if serving:
            serving.cancel()
            await asyncio.wait([serving])

    async def _verify_url(self, request: web.Request) -> web.Response:
        """Answers the console's test of the callback URL."""
        echo = request.query.get("echostr", "").replace(" ", "+")  # base64 that a proxy has decoded once too often
        return web.Response(body=self._decrypt(request.query, echo))

    async def _take_event(self, request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                body = await request.read()
        except TimeoutError:
            raise web.HTTPRequestTimeout from None
        event = _parse(self._decrypt(request.query, _parse(body).findtext("Encrypt", "")))
        is_ours = event.findtext("OpenKfId", self._config.account) == self._config.account
        if event.findtext("Event") == "kf_msg_or_event" and is_ours:
            self._on_event(event.findtext("Token", ""))
        return web.Response()

    def _decrypt(self, query: Mapping[str, str], ciphertext: str) -> bytes:
        """Checks a callback's signature and company, and returns its message."""
        signed = sorted((self._config.token, query.get("timestamp", ""), query.get("nonce", ""), ciphertext))
        expected = hashlib.sha1("".join(signed).encode(errors="replace")).hexdigest()
        if not hmac.compare_digest(expected.encode(), query.get("msg_signature", "").encode(errors="replace")):
            if "msg_signature" in query:
                self._warn_once(_WRONG_SIGNATURE)
            raise web.HTTPForbidden
        try:
            plain = decrypt(base64.b64decode(ciphertext), base64.b64decode(self._config.aes_key + "="))
        except ValueError:
            plain = b""
        start = _RANDOM_BYTES + _LENGTH_BYTES
        end = start + int.from_bytes(plain[_RANDOM_BYTES:start])
        if plain[end:] != self._config.corp_id.encode():
            self.problem = _WRONG_KEY if end > len(plain) else _WRONG_COMPANY
            self._warn_once(self.problem)
            raise web.HTTPForbidden
        self.problem = None
        return plain[start:end]

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            log.warning(warning)


async def _serve_until_cancelled(runner: web.AppRunner) -> None:
    try:
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


def _parse(xml: bytes) -> Element:
    try:
        root: Element = fromstring(xml, forbid_dtd=True)
    except (ParseError, ValueError, LookupError):  # the last, for an unknown encoding
        raise web.HTTPBadRequest from None
    return root

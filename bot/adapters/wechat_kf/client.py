"""Calls to WeCom's API. Each has a deadline, renews its access token, and fails with an error that is safe to log."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import httpx

from bot.adapters.contract import Misconfigured, Unavailable
from bot.adapters.http import DownloadedFile, is_loopback, mute_http_loggers, read_file
from bot.adapters.tencent import to_json
from bot.adapters.wechat_kf.config import Config, Timeouts
from bot.adapters.wechat_kf.protocol import STALE_ACCESS_TOKEN, Json, Refused, WrongSetting, error_for
from bot.domain.messages import Document
from bot.domain.unreadable import MAX_FILE_BYTES

T = TypeVar("T")

_TOKEN_LIFE_USED = 0.9  # a token is renewed before the rest has run out


class _ErrorAnswer(Exception):
    """An answer with an `errcode`. Its `errmsg` can echo the request, so it never leaves this module."""

    def __init__(self, code: int, errmsg: str) -> None:
        self.code, self.errmsg = code, errmsg


class Client:
    """An API client. It outlives its connections, and keeps its access token across them."""

    def __init__(self, config: Config, timeouts: Timeouts) -> None:
        self._config, self._timeouts = config, timeouts
        self._http: httpx.AsyncClient | None = None
        self._token, self._token_expires = "", 0.0
        self._renewing = asyncio.Lock()
        self._wrong_credentials: WrongSetting | None = None
        mute_http_loggers()

    def open(self) -> None:
        url = self._config.api_url.rstrip("/")
        try:
            # The deadlines are ours. HTTPS_PROXY is for other machines.
            self._http = self._http or httpx.AsyncClient(
                base_url=f"{url}/cgi-bin/", timeout=None, trust_env=not is_loopback(url)
            )
        except (OSError, ValueError, httpx.InvalidURL):
            raise Misconfigured("check TINGKE_WECHAT_KF_API_URL, HTTPS_PROXY and SSL_CERT_FILE") from None

    async def close(self) -> None:
        http, self._http = self._http, None
        if http:
            await http.aclose()

    async def call(self, path: str, body: Json) -> Json:
        return await self._post(path, {}, content=to_json(body), headers={"Content-Type": "application/json"})

    async def upload(self, kind: str, document: Document) -> str:
        """Uploads a document as an "image" or a "file", and returns its media id."""
        files = {"media": (document.name, document.content)}
        answer = await self._post("media/upload", {"type": kind}, self._timeouts.transfer, files=files)
        if not answer.get("media_id"):
            raise Unavailable("WeChat answered an upload with no media_id")
        return str(answer["media_id"])

    async def download(self, media_id: str) -> DownloadedFile:
        async def request(http: httpx.AsyncClient, token: str) -> DownloadedFile:
            query = {"access_token": token, "media_id": media_id}
            async with http.stream("GET", "media/get", params=query) as response:
                file = await read_file(response, MAX_FILE_BYTES)
            if not file.name:  # an error comes as JSON, but so may a merchant's own file
                with suppress(ValueError):
                    _parse_answer(file.content)
            response.raise_for_status()
            return file

        try:
            return await self._with_token("media/get", request, self._timeouts.transfer)
        except Refused as refusal:
            raise Unavailable(str(refusal)) from None

    async def _post(self, path: str, query: Json, seconds: float | None = None, **payload: Any) -> Json:
        async def request(http: httpx.AsyncClient, token: str) -> Json:
            return _parse_answer((await http.post(path, params={"access_token": token} | query, **payload)).content)

        return await self._with_token(path, request, seconds or self._timeouts.call)

    async def _with_token(
        self, path: str, request: Callable[[httpx.AsyncClient, str], Awaitable[T]], seconds: float
    ) -> T:
        """Makes a request, and once more with a new token if WeChat has ended the old one early."""
        token = ""
        for _ in range(2):
            token = await self._access_token(stale=token)
            try:
                return await self._attempt(request(self._connection(), token), seconds)
            except _ErrorAnswer as answer:
                code, errmsg = answer.code, answer.errmsg
            if code not in STALE_ACCESS_TOKEN:
                raise error_for(path, code, errmsg, self._timeouts.rate_limit)
        raise Unavailable(f"WeChat refuses a new access token (error {code})")

    async def _access_token(self, stale: str) -> str:
        async with self._renewing:
            if self._token == stale or time.monotonic() >= self._token_expires:
                await self._renew_token()
            return self._token

    async def _renew_token(self) -> None:
        if self._wrong_credentials:  # to ask again and again gets the server's address banned
            raise self._wrong_credentials

        async def request(http: httpx.AsyncClient) -> Json:
            query = {"corpid": self._config.corp_id, "corpsecret": self._config.secret}
            return _parse_answer((await http.get("gettoken", params=query)).content)

        try:
            answer = await self._attempt(request(self._connection()), self._timeouts.call)
        except _ErrorAnswer as refusal:
            failure = error_for("gettoken", refusal.code, refusal.errmsg, self._timeouts.rate_limit)
            self._wrong_credentials = failure if isinstance(failure, WrongSetting) else None
            raise failure if isinstance(failure, Unavailable) else Unavailable(str(failure)) from None
        match answer:
            case {"access_token": str(token), "expires_in": int(seconds)}:
                self._token, self._token_expires = token, time.monotonic() + seconds * _TOKEN_LIFE_USED
            case _:
                raise Unavailable("what answers at TINGKE_WECHAT_KF_API_URL gives no access token")

    def _connection(self) -> httpx.AsyncClient:
        if self._http is None:
            raise Unavailable("not connected to 微信客服")
        return self._http

    async def _attempt(self, request: Awaitable[T], seconds: float) -> T:
        try:
            async with asyncio.timeout(seconds):
                return await request
        except (TimeoutError, httpx.HTTPError, ValueError, RuntimeError) as error:  # the last, if closed meanwhile
            kind = "an answer that is not the API's" if isinstance(error, ValueError) else type(error).__name__
        # Out here nothing is chained: httpx's errors quote the URL, and with it the token.
        raise Unavailable(f"WeChat cannot be reached ({kind}); check the network and TINGKE_WECHAT_KF_API_URL")


def _parse_answer(content: bytes) -> Json:
    """Raises ValueError if it is not a JSON object, and _ErrorAnswer if it reports an error."""
    answer = json.loads(content.decode(errors="replace"), strict=False)  # control characters may come unescaped
    if not isinstance(answer, dict):
        raise ValueError("not an object")
    if code := answer.get("errcode"):
        raise _ErrorAnswer(int(code), str(answer.get("errmsg", "")))
    return answer

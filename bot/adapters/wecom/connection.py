"""One WebSocket to WeCom: requests matched with their acknowledgements, heartbeats, and why it ended."""

import asyncio
import json
import logging
from collections.abc import Callable
from typing import Self
from uuid import uuid4

from pydantic import BaseModel, ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
from websockets.uri import parse_uri

from bot.adapters.contract import Misconfigured, Unavailable
from bot.adapters.tencent import to_json
from bot.adapters.wecom.protocol import NOT_SUBSCRIBED, Command, Json, Timeouts, refusal

log = logging.getLogger(__name__)

# websockets logs whole frames at DEBUG. This logger is outside the hierarchy, so no setting can turn it on.
_MUTED = logging.Logger("websockets")
_MUTED.disabled = True

_MISSED_HEARTBEATS = 2
_CLOSE_SECONDS = 1
_STRAY_BYTES = bytes(set(range(0x20)) - set(b"\t\n"))  # the control characters that Tencent's client drops from a frame

OnMessage = Callable[[str, Json], None]  # given a callback's req_id and body


class Evicted(Unavailable):
    """A newer connection has taken this one's place."""


class _Headers(BaseModel):
    req_id: str = ""


class _Frame(BaseModel):
    cmd: str | None = None
    headers: _Headers = _Headers()
    body: Json | None = None
    errcode: int = 0


class Connection:
    """One WebSocket. Once it has ended it stays so, and the adapter opens another."""

    def __init__(self, socket: ClientConnection, on_message: OnMessage, timeouts: Timeouts) -> None:
        self._socket = socket
        self._on_message = on_message
        self._timeouts = timeouts
        self._awaited: dict[str, asyncio.Future[_Frame | None]] = {}
        self._ending = asyncio.Future[Unavailable]()
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._beat())]

    @classmethod
    async def open(cls, url: str, on_message: OnMessage, timeouts: Timeouts) -> Self:
        try:
            parse_uri(url)
        except (InvalidURI, ValueError):
            raise Misconfigured("TINGKE_WECOM_URL is not an address that starts with wss:// or ws://") from None
        try:
            socket = await connect(
                url,
                ping_interval=None,  # WeCom's heartbeat is a frame of its own
                open_timeout=timeouts.answer,
                close_timeout=_CLOSE_SECONDS,
                logger=_MUTED,
            )
        except ImportError:
            raise Misconfigured("the environment names a SOCKS proxy: install python-socks, or set NO_PROXY") from None
        except (OSError, WebSocketException) as error:
            raise Unavailable(f"WeCom cannot be reached ({type(error).__name__})") from None
        return cls(socket, on_message, timeouts)

    async def request(self, command: Command, body: Json | None = None, *, req_id: str | None = None) -> Json:
        """Returns the body of the acknowledgement, or raises what its error code means."""
        req_id = req_id or f"{command}_{uuid4().hex}"
        frame = {"cmd": command, "headers": {"req_id": req_id}} | ({"body": body} if body else {})
        answer = None if self._ending.done() else await self._exchange(command, req_id, to_json(frame))
        if answer is None:
            raise Unavailable("the connection to WeCom has ended")
        if answer.errcode == NOT_SUBSCRIBED:
            self._end(Unavailable("WeCom has dropped the subscription"))
        if answer.errcode:
            raise refusal(command, answer.errcode)
        return answer.body or {}

    async def ended(self) -> Unavailable:
        """Waits for the connection to be of no more use, and returns the first reason."""
        return await asyncio.shield(self._ending)

    async def close(self) -> None:
        self._end(Unavailable("the connection to WeCom was closed"))
        try:
            # The reader runs on meanwhile, and hands over the messages that were already on their way.
            await asyncio.wait_for(self._socket.close(), 2 * _CLOSE_SECONDS)
        except TimeoutError:
            pass  # close() waits without limit for a peer that has stopped reading
        finally:
            self._socket.transport.abort()
            for task in self._tasks:
                task.cancel()
        await asyncio.wait(self._tasks)

    async def _exchange(self, command: Command, req_id: str, frame: str) -> _Frame | None:
        answer = self._awaited[req_id] = asyncio.Future[_Frame | None]()
        try:
            async with asyncio.timeout(self._timeouts.answer):
                await self._socket.send(frame)
                return await answer
        except TimeoutError:
            raise Unavailable(f"WeCom did not acknowledge {command} in time") from None
        except ConnectionClosed:
            return None
        finally:
            del self._awaited[req_id]

    async def _read(self) -> None:
        try:
            while True:
                self._take(await self._socket.recv(decode=False))
        except ConnectionClosed:
            pass  # its text may quote the server
        finally:
            self._end(Unavailable("the connection to WeCom was lost"))

    def _take(self, data: bytes) -> None:
        try:
            text = data.translate(None, _STRAY_BYTES).decode(errors="replace")
            frame = _Frame.model_validate(json.loads(text, strict=False))  # tabs and line breaks may come unescaped
        except (json.JSONDecodeError, ValidationError):
            log.warning("Skipped a frame from WeCom that could not be read")
            return
        match frame.cmd, frame.body:
            case Command.MESSAGE, dict(body):
                self._on_message(frame.headers.req_id, body)
            case Command.EVENT, {"event": {"eventtype": "disconnected_event"}}:
                self._end(Evicted("another program has connected with this TINGKE_WECOM_BOT_ID"))
            case Command.EVENT, _:
                pass
            case _:
                answer = self._awaited.get(frame.headers.req_id)
                if answer and not answer.done():
                    answer.set_result(frame)

    async def _beat(self) -> None:
        missed = 0
        while missed < _MISSED_HEARTBEATS:
            await asyncio.sleep(self._timeouts.heartbeat)
            try:
                await self.request(Command.PING)
                missed = 0
            except Unavailable:
                missed += 1
        self._end(Unavailable("WeCom has stopped answering heartbeats"))

    def _end(self, reason: Unavailable) -> None:
        if not self._ending.done():
            self._ending.set_result(reason)
        for answer in self._awaited.values():
            if not answer.done():
                answer.set_result(None)

"""The gateway's event stream: who is logged in, which messages have come, and whether it still works."""

import asyncio
import json
import logging
import sys
from collections.abc import Callable
from contextlib import suppress

import qrcode
from wechaty_grpc.wechaty.puppet import EventType

from bot.adapters.contract import Unavailable
from bot.adapters.wechaty.failures import Refused
from bot.adapters.wechaty.gateway import Gateway
from bot.adapters.wechaty.wire import Timeouts

log = logging.getLogger(__name__)

_SPENT_SCANS = (1, 3, 4)  # wechaty-puppet's ScanStatus: cancelled, scanned, confirmed


class Events:
    """One connection's stream. Once lost it stays lost."""

    def __init__(
        self,
        gateway: Gateway,
        on_message: Callable[[str], None],
        on_leave: Callable[[str, str], None],
        timeouts: Timeouts,
    ) -> None:
        """`on_message` is given a message's id, and `on_leave` those of a room and of the person who left it."""
        self._gateway, self._timeouts = gateway, timeouts
        self._on_message, self._on_leave = on_message, on_leave
        self.account_id = ""
        self._login_code = ""
        self._attached, self._logged_in = asyncio.Event(), asyncio.Event()
        self._answered, self._check_now = asyncio.Event(), asyncio.Event()
        self._loss: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._watch())]

    async def log_in(self) -> None:
        await self._until(self._attached, self._timeouts.call)
        await self._gateway.start()  # only now: what a puppet says before somebody listens is gone
        await self._until(self._logged_in, None)

    async def lost(self) -> Exception:
        return await asyncio.shield(self._loss)

    def raise_if_lost(self) -> None:
        if self._loss.done():
            raise self._loss.result()

    async def check(self) -> None:
        """Raises Unavailable unless the puppet answers a ding, and the answer comes down the stream."""
        self.raise_if_lost()
        self._answered.clear()
        try:
            await self._gateway.ding()
            if self.account_id:
                await self._until(self._answered, self._timeouts.call)
        except Unavailable as failure:
            if self.account_id or not isinstance(failure, Refused):  # little is asked of a puppet before login
                self._lose(failure)
        self.raise_if_lost()

    async def close(self) -> None:
        self._lose(Unavailable("not connected to the Wechaty gateway"))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _read(self) -> None:
        try:
            self._lose(await self._gateway.events(self._handle))
        except Exception as error:  # whatever ends the stream must not leave us deaf and unaware
            self._lose(Unavailable(f"the Wechaty gateway sent an unreadable event ({type(error).__name__})"))

    async def _watch(self) -> None:
        with suppress(Unavailable):
            while True:
                await asyncio.sleep(self._timeouts.between_tries)
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._timeouts.between_checks):
                        await self._check_now.wait()
                self._check_now.clear()
                await self.check()

    def _handle(self, kind: int, payload: str) -> None:
        self._attached.set()  # a gateway greets its listener with a heartbeat
        match kind:
            case EventType.EVENT_TYPE_MESSAGE:
                self._on_message(str(json.loads(payload)["messageId"]))
            case EventType.EVENT_TYPE_ROOM_LEAVE:
                departure = json.loads(payload)
                for person_id in departure.get("removeeIdList", ()):
                    self._on_leave(str(departure["roomId"]), str(person_id))
            case EventType.EVENT_TYPE_DONG | EventType.EVENT_TYPE_HEARTBEAT:
                self._answered.set()
            case EventType.EVENT_TYPE_SCAN if not self.account_id:
                scan = json.loads(payload)
                if scan.get("qrcode") and scan.get("status") not in _SPENT_SCANS:
                    self._show(scan["qrcode"])
            case EventType.EVENT_TYPE_LOGIN:
                account_id = str(json.loads(payload)["contactId"])
                if self.account_id not in ("", account_id):
                    self._lose(Unavailable("the WeChat account has logged in again under another id"))
                self.account_id = account_id
                self._logged_in.set()
            case EventType.EVENT_TYPE_LOGOUT if self.account_id:
                self._lose(Unavailable("the WeChat account was logged out"))
            case EventType.EVENT_TYPE_ERROR:
                # Puppets report trifles this way too, and to reconnect for those would lose messages.
                log.warning("The Wechaty puppet reported an error; the gateway's log has more")
                self._check_now.set()

    def _show(self, code: str) -> None:
        """Draws the login code on a terminal, and nowhere else: whoever scans it first becomes the bot."""
        if sys.stderr.isatty() and code != self._login_code:
            picture = qrcode.QRCode()
            picture.add_data(code)
            picture.print_ascii(out=sys.stderr, tty=True)
        if not self._login_code:
            log.warning("WeChat is waiting for a login: scan the QR code that `tingke serve` draws on a terminal")
        self._login_code = code

    def _lose(self, reason: Exception) -> None:
        if not self._loss.done():
            self._loss.set_result(reason)

    async def _until(self, event: asyncio.Event, seconds: float | None) -> None:
        waiting = asyncio.create_task(event.wait())
        try:
            done, _ = await asyncio.wait((waiting, self._loss), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
        self.raise_if_lost()
        if not done:
            raise Unavailable("the Wechaty gateway has gone silent")

"""Empties one platform's outbox: each chat in order and at its own pace, so that a flood slows only itself."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.actions.alerts import report_unreachable
from bot.adapters.contract import Adapter, Forbidden, Moved, Rejected, Unavailable, Wait
from bot.domain.messages import Address, Outgoing
from bot.ledger import outbox, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.service.context import Context
from bot.service.limits import Pace, first_piece

log = logging.getLogger(__name__)

_IDLE_SECONDS = 1.0
_FIRST_BACK_OFF, _LONGEST_BACK_OFF = 0.5, 10.0
_MOST_UPLOADS = 20  # tries while the platform is connected; the chat's later replies wait behind them


class Sender:
    def __init__(self, context: Context, platform: Adapter) -> None:
        self.woken = asyncio.Event()
        self.connected = asyncio.Event()
        self.sent = asyncio.Event()
        self._context = context
        self._platform = platform
        self._chats: dict[Address, asyncio.Task[None]] = {}
        self._paces: dict[Address, Pace] = {}
        self._overall = Pace(platform.abilities.overall_rates)
        self._turnstile = asyncio.Lock()

    @property
    def busy(self) -> bool:
        return self.connected.is_set() and (self.woken.is_set() or bool(self._chats))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self.connected.wait()
                self.woken.clear()
                with suppress(LedgerBusy), self._context.ledger.read() as tx:
                    for chat in outbox.chats_waiting(tx, self._platform.name):
                        if chat not in self._chats:
                            self._chats[chat] = tasks.create_task(self._drain(chat))
                now = time.monotonic()
                self._paces = {c: pace for c, pace in self._paces.items() if c in self._chats or not pace.is_idle(now)}
                with suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_SECONDS):
                        await self.woken.wait()

    async def _drain(self, chat: Address) -> None:
        failures, back_off = 0, _FIRST_BACK_OFF
        try:
            with suppress(LedgerBusy):
                while waiting := self._first(chat):
                    try:
                        await self._send_next(chat, in_group=waiting[1].in_group)
                        failures, back_off = 0, _FIRST_BACK_OFF
                    except Unavailable as failure:
                        self._count(failure)
                        if isinstance(failure, Wait):
                            await asyncio.sleep(failure.seconds)
                        elif (failures := failures + 1) > _MOST_UPLOADS and waiting[1].document:
                            await self._settle(self._remedy(*waiting, Rejected("its upload fails every time")))
                        else:
                            await asyncio.sleep(back_off)
                            back_off = min(2 * back_off, _LONGEST_BACK_OFF)
        except Exception:  # it would end the task group, and with it every chat's replies
            log.exception("A reply on %s could not be prepared, and will be tried again", chat.platform)
            await asyncio.sleep(_LONGEST_BACK_OFF)
        finally:
            del self._chats[chat]
            self.sent.set()

    def _first(self, chat: Address) -> tuple[int, Outgoing] | None:
        with self._context.ledger.read() as tx:
            return outbox.first(tx, chat)

    async def _send_next(self, chat: Address, *, in_group: bool) -> None:
        abilities = self._platform.abilities
        pace = self._paces.setdefault(chat, Pace(abilities.group_rates if in_group else abilities.private_rates))
        await self._wait_for_turn(pace)
        if not (waiting := self._first(chat)):  # read anew: /forget may have withdrawn it while we waited
            return
        number, message = waiting
        piece, rest = first_piece(message.text, abilities)
        try:
            await self._platform.send(replace(message, text=piece, buttons=() if rest else message.buttons))
        except Unavailable:
            raise
        except Exception as failure:
            await self._settle(self._remedy(number, message, failure))
        else:
            await self._settle(lambda tx: outbox.leave_text(tx, number, rest))
        finally:
            pace.note(time.monotonic())

    async def _wait_for_turn(self, pace: Pace) -> None:
        await self.connected.wait()
        await asyncio.sleep(pace.delay(time.monotonic()))
        async with self._turnstile:
            await asyncio.sleep(self._overall.delay(time.monotonic()))
            self._overall.note(time.monotonic())

    def _remedy(self, number: int, message: Outgoing, failure: Exception) -> Callable[[Tx], None]:
        self._count(failure)
        if isinstance(failure, Moved):
            return lambda tx: shops.move_chat(tx, message.chat, failure.to)
        if isinstance(failure, Forbidden):
            log.info("A chat on %s has blocked or removed the bot; its replies are dropped.", message.chat.platform)
            return partial(self._give_up_on, message.chat)
        if isinstance(failure, Rejected):
            log.error("%s will not take a reply: %s", message.chat.platform, failure)
        else:
            log.exception("A reply on %s could not be sent", message.chat.platform)
        notice = self._context.voice_on(self._platform).say("notice.undelivered")
        return lambda tx: outbox.substitute(tx, number, "" if message.text == notice else notice)

    def _give_up_on(self, address: Address, tx: Tx) -> None:
        outbox.drop_all(tx, address)
        if chat := shops.find_chat(tx, address):
            report_unreachable(tx, chat)

    async def _settle(self, change: Callable[[Tx], None]) -> None:
        """Waits out a full disk, or the same reply would go again and again."""

        def commit() -> None:
            with self._context.ledger.write() as tx:
                change(tx)

        while True:
            with suppress(LedgerBusy):
                return await asyncio.to_thread(commit)
            await asyncio.sleep(_IDLE_SECONDS)

    def _count(self, failure: Exception) -> None:
        self._context.metrics.failed_sends.labels(self._platform.name, type(failure).__name__.lower()).inc()

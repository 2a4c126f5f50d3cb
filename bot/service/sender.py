"""Empties one platform's outbox: each chat in order and at its own pace, so that a flood slows only itself."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace

from bot.actions.alerts import report_unreachable
from bot.adapters.contract import Adapter, Forbidden, Moved, Rejected, Unavailable, Wait, WindowClosed
from bot.domain.messages import Address, Outgoing
from bot.domain.quota import split_text
from bot.ledger import outbox, reply_windows, return_codes, shops, staged_replies
from bot.ledger.database import LedgerBusy, Tx
from bot.service.committing import commit
from bot.service.context import Context
from bot.service.holding import hold_replies
from bot.service.rate_limiter import RateLimiter
from bot.service.reply_quota import ReplyQuota

log = logging.getLogger(__name__)

_IDLE_SECONDS = 1.0
_FIRST_BACK_OFF, _LONGEST_BACK_OFF = 0.5, 10.0
_FAILURES_BEFORE_WARNING = 3
_MAX_UPLOAD_TRIES = 20  # while the platform is connected; the chat's later replies wait behind them


class Sender:
    def __init__(self, context: Context, platform: Adapter) -> None:
        allowed = platform.abilities.reply_quota
        self.woken = asyncio.Event()
        self.connected = asyncio.Event()
        self.sent = asyncio.Event()
        self.quota = ReplyQuota(context, platform.name, allowed) if allowed else None
        self._context = context
        self._ledger = context.ledger
        self._platform = platform
        self._chats: dict[Address, asyncio.Task[None]] = {}
        self._limiters: dict[Address, RateLimiter] = {}
        self._overall = RateLimiter(platform.abilities.overall_rates)
        self._overall_lock = asyncio.Lock()
        self._woken_meanwhile: set[Address] = set()

    @property
    def busy(self) -> bool:
        return self.connected.is_set() and (self.woken.is_set() or bool(self._chats))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self.connected.wait()
                self.woken.clear()
                for chat in await self._waiting_chats():
                    if chat in self._chats:
                        self._woken_meanwhile.add(chat)
                    else:
                        self._chats[chat] = tasks.create_task(self._drain(chat))
                now = time.monotonic()
                for chat in self._limiters.keys() - self._chats.keys():
                    if self._limiters[chat].is_idle(now):
                        del self._limiters[chat]
                with suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_SECONDS):
                        await self.woken.wait()

    async def undelivered(self, chat: Address, key: str, failure: Exception) -> None:
        """Takes back a message that the platform accepted and then failed, and deals with it as with a refusal."""
        self._count(failure)
        log.warning("%s", failure)
        await commit(self._ledger, lambda tx: self._unstage(tx, chat, key, failure))

    async def _waiting_chats(self) -> list[Address]:
        try:
            with suppress(LedgerBusy), self._ledger.read() as tx:
                return outbox.chats_waiting(tx, self._platform.name)
        except Exception:  # it would end the sender in silence, on a platform that still looks connected
            log.exception("The outbox of %s could not be read, and will be tried again", self._platform.name)
            await asyncio.sleep(_LONGEST_BACK_OFF)
        return []

    async def _drain(self, chat: Address) -> None:
        """Sends a chat's replies until none is left that can go now."""
        failures, back_off = 0, _FIRST_BACK_OFF
        try:
            with suppress(LedgerBusy):
                while due := await self._prepare_next(chat):
                    try:
                        await self._send_next(chat, in_group=due[1].in_group)
                        failures, back_off = 0, _FIRST_BACK_OFF
                    except Unavailable as failure:
                        self._count(failure)
                        if isinstance(failure, Wait):
                            await asyncio.sleep(failure.seconds)
                        elif (failures := failures + 1) > _MAX_UPLOAD_TRIES and due[1].document:
                            await self._handle_refusal(*due, Rejected("its upload fails every time"))
                        else:
                            if failures == _FAILURES_BEFORE_WARNING:
                                log.warning(
                                    "A reply on %s keeps failing, and is tried again: %s", chat.platform, failure
                                )
                            await asyncio.sleep(back_off)
                            back_off = min(2 * back_off, _LONGEST_BACK_OFF)
        except Exception:  # it would end the task group, and with it every chat's replies
            log.exception("A reply on %s could not be prepared, and will be tried again", chat.platform)
            await asyncio.sleep(_LONGEST_BACK_OFF)
        finally:
            del self._chats[chat]
            self.sent.set()
            if chat in self._woken_meanwhile:  # perhaps for a reply that came just too late for this round
                self._woken_meanwhile.remove(chat)
                self.woken.set()

    async def _prepare_next(self, chat: Address) -> tuple[int, Outgoing] | None:
        """Returns the chat's next message, if one can go now."""
        if self._platform.abilities.personal_account and self._is_cut_off(chat):
            await commit(self._ledger, lambda tx: hold_replies(tx, self._context, chat))
        elif (quota := self.quota) and not self._read_next(chat):
            await commit(self._ledger, lambda tx: quota.stage_next(tx, chat), durable=True)
        return self._read_next(chat)

    def _is_cut_off(self, chat: Address) -> bool:
        with self._ledger.read() as tx:
            return return_codes.is_cut_off(tx, chat)

    def _read_next(self, chat: Address) -> tuple[int, Outgoing] | None:
        with self._ledger.read() as tx:
            return self.quota.staged(tx, chat) if self.quota else outbox.first(tx, chat)

    async def _send_next(self, chat: Address, *, in_group: bool) -> None:
        abilities = self._platform.abilities
        rates = abilities.group_rates if in_group else abilities.private_rates
        limiter = self._limiters.setdefault(chat, RateLimiter(rates))
        await self._wait_for_turn(limiter)
        if not (due := self._read_next(chat)):  # read anew: /forget may have withdrawn it while we waited
            return
        number, message = due
        piece, rest = split_text(message.text, abilities.text_limit, abilities.text_encoding)
        try:
            await self._platform.send(replace(message, text=piece, buttons=() if rest else message.buttons))
        except Unavailable:
            raise
        except Exception as failure:
            await self._handle_refusal(number, message, failure)
        else:
            if key := message.key:
                await commit(self._ledger, lambda tx: staged_replies.mark_sent(tx, chat, key))
            else:
                await commit(self._ledger, lambda tx: outbox.mark_sent(tx, number, message.text, rest))
        finally:
            limiter.record(time.monotonic())

    async def _wait_for_turn(self, limiter: RateLimiter) -> None:
        await self.connected.wait()
        await asyncio.sleep(limiter.delay(time.monotonic()))
        async with self._overall_lock:
            await asyncio.sleep(self._overall.delay(time.monotonic()))
            self._overall.record(time.monotonic())

    async def _handle_refusal(self, number: int, message: Outgoing, failure: Exception) -> None:
        chat = message.chat
        self._count(failure)
        if isinstance(failure, Forbidden):
            log.info("A chat on %s has blocked or removed the bot; its replies are dropped.", chat.platform)
        elif isinstance(failure, WindowClosed):
            log.info("%s; the chat's replies wait for its next message.", failure)
        elif isinstance(failure, Rejected):
            log.error("%s will not take a reply: %s", chat.platform, failure)
        elif not isinstance(failure, Moved):
            log.exception("A reply on %s could not be sent", chat.platform)

        def remedy(tx: Tx) -> None:
            if isinstance(failure, Moved):
                shops.move_chat(tx, chat, failure.to)
            elif isinstance(failure, Forbidden):
                outbox.drop_all(tx, chat)
                if known := shops.find_chat(tx, chat):
                    report_unreachable(tx, known)
            elif isinstance(failure, WindowClosed) and message.key:
                self._unstage(tx, chat, message.key, failure)
            elif isinstance(failure, WindowClosed):
                hold_replies(tx, self._context, chat)
            else:  # the apology takes the message's place, in the quota too
                outbox.apologise_for(tx, number, self._apology)

        await commit(self._ledger, remedy)

    def _unstage(self, tx: Tx, chat: Address, key: str, failure: Exception) -> None:
        """Queues a staged message again. Each new try spends a reply, so the quota bounds them."""
        if unstaged := staged_replies.unstage(tx, chat, key):
            number, staged_at = unstaged
            if isinstance(failure, WindowClosed):
                reply_windows.close(tx, chat, opened_by=staged_at)
            elif isinstance(failure, Rejected):
                outbox.apologise_for(tx, number, self._apology)

    @property
    def _apology(self) -> str:
        return self._context.voice_on(self._platform).say("notice.undelivered")

    def _count(self, failure: Exception) -> None:
        self._context.metrics.failed_sends.labels(self._platform.name, type(failure).__name__.lower()).inc()

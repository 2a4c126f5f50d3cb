"""Reads the account's messages from a saved cursor, which moves only past what has been committed."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from pydantic import BaseModel

from bot.adapters.contract import Inbox, Rejected, Unavailable, Wait, WindowClosed
from bot.adapters.wechat_kf import incoming
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.config import Timeouts
from bot.adapters.wechat_kf.customers import Customers
from bot.adapters.wechat_kf.protocol import EVENT_TOKEN_SECONDS, STALE_EVENT_TOKEN, Json, Refused
from bot.domain.messages import Person

log = logging.getLogger(__name__)

_STUCK_SECONDS = 1  # before asking again with a cursor that did not move
_CURSOR_LANE = ""  # every other lane is a person's id


class Position(BaseModel, frozen=True):
    """How far the account's messages have been read."""

    cursor: str = ""
    skip_before: int = 0  # set until the first sync ends, which would otherwise answer three days of history


class Syncer:
    def __init__(self, account: str, client: Client, timeouts: Timeouts) -> None:
        self._account, self._client, self._timeouts = account, client, timeouts
        self._customers = Customers(client)
        self._started_at = int(time.time())
        self._state_name = f"position:{account}"
        self._nudged = asyncio.Event()
        self._event_token, self._event_token_expires = "", 0.0
        self._tasks: set[asyncio.Task[None]] = set()
        self._last_in_lane: dict[str, asyncio.Task[None]] = {}

    def nudge(self, event_token: str) -> None:
        """Starts a sync now, or another after the one in progress."""
        self._event_token, self._event_token_expires = event_token, time.monotonic() + EVENT_TOKEN_SECONDS
        self._nudged.set()

    async def run(self, inbox: Inbox) -> NoReturn:
        """Syncs at once, at each nudge, and at intervals, since callbacks can be lost."""
        position = await self._load_position(inbox)
        try:
            while True:
                self._nudged.clear()
                pause = self._timeouts.between_syncs
                try:
                    has_more = True
                    while has_more:  # even after an empty page
                        position, has_more = await self._read_page(position, inbox)
                except Wait as wait:  # a callback's token lifts the limit, so the server stays up
                    pause = wait.seconds
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._nudged.wait()
        finally:
            for task in self._tasks:
                task.cancel()  # the saved cursor will bring its message again
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def fetch_page(self, cursor: str = "", **options: int) -> Json:
        request: Json = {"open_kfid": self._account, **options} | ({"cursor": cursor} if cursor else {})
        token = self._event_token if time.monotonic() < self._event_token_expires else ""
        try:
            return await self._client.call("kf/sync_msg", request | ({"token": token} if token else {}))
        except (Rejected, WindowClosed) as refusal:
            if not (token and isinstance(refusal, Refused) and refusal.code == STALE_EVENT_TOKEN):
                raise Unavailable(str(refusal)) from None
        if self._event_token == token:
            self._event_token = ""
        return await self.fetch_page(cursor, **options)

    async def _load_position(self, inbox: Inbox) -> Position:
        if saved := await inbox.load_state(self._state_name):
            return Position.model_validate_json(saved)
        position = Position(skip_before=self._started_at)
        await inbox.save_state(self._state_name, position.model_dump_json())
        return position

    async def _read_page(self, position: Position, inbox: Inbox) -> tuple[Position, bool]:
        """Starts to deliver the next page. Returns the position after it, and whether there is another."""
        page = await self.fetch_page(position.cursor)
        items = [
            (person_id, item)
            for item in page.get("msg_list") or ()
            if (person_id := incoming.customer_id(item)) and not _is_older(item, position.skip_before)
        ]
        people = await self._customers.look_up({person_id for person_id, _ in items})
        for person_id, item in items:
            self._start(person_id, partial(self._deliver, item, people[person_id], inbox))
        cursor = page.get("next_cursor") or position.cursor
        has_more = bool(page.get("has_more"))
        if has_more and cursor == position.cursor:
            await asyncio.sleep(_STUCK_SECONDS)
        after = Position(cursor=cursor, skip_before=position.skip_before if has_more else 0)
        if after != position:
            save = partial(inbox.save_state, self._state_name, after.model_dump_json())
            self._start(_CURSOR_LANE, save, after_lanes=people)
        return after, has_more

    def _start(self, lane: str, step: Callable[[], Awaitable[None]], after_lanes: Iterable[str] = ()) -> None:
        """Runs a step after those already in its lane and in `after_lanes`, so a slow download holds up one chat."""
        earlier = [self._last_in_lane[name] for name in (lane, *after_lanes) if name in self._last_in_lane]

        async def run() -> None:
            for predecessor in earlier:
                await predecessor
            await step()

        def forget(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if self._last_in_lane.get(lane) is task:
                del self._last_in_lane[lane]

        self._last_in_lane[lane] = task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(forget)

    async def _deliver(self, item: Json, sender: Person, inbox: Inbox) -> None:
        try:
            await incoming.deliver(item, sender, self._client, inbox)
        except Exception as error:  # anybody can write to the account, and nobody may stop its cursor that way
            log.error("Passed over a message from 微信客服 after a %s", type(error).__name__)


def _is_older(item: Json, moment: int) -> bool:
    sent_at = item.get("send_time")
    return isinstance(sent_at, int) and sent_at < moment

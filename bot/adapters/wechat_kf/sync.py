"""Reads the account's messages from a saved cursor, which moves only past what has been committed."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from typing import NoReturn

from pydantic import BaseModel

from bot.adapters.contract import Inbox, Rejected, Unavailable, Wait, WindowClosed
from bot.adapters.lanes import Lanes
from bot.adapters.wechat_kf import incoming
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.config import Timeouts
from bot.adapters.wechat_kf.customers import Customers
from bot.adapters.wechat_kf.protocol import BAD_CURSOR, EVENT_TOKEN_SECONDS, STALE_EVENT_TOKEN, Json, Refused
from bot.domain.messages import Person

log = logging.getLogger(__name__)

_STUCK_SECONDS = 1  # before asking again with a cursor that did not move
_CURSOR_LANE = None  # every other lane is a person's id
_RATE_LIMITED = (
    "WeChat is limiting how often tingke may fetch messages, so answers are late. "
    "Check that its callbacks reach TINGKE_WECHAT_KF_LISTEN."
)


class Position(BaseModel, frozen=True):
    """How far the account's messages have been read."""

    cursor: str = ""
    skip_before: int = 0  # set until the first sync ends, which would otherwise answer three days of history


class Syncer:
    """Fetches the account's messages with `kf/sync_msg`, and delivers them."""

    def __init__(self, account: str, client: Client, timeouts: Timeouts) -> None:
        self.problem: str | None = None  # why the last sync fetched nothing
        self._account, self._client, self._timeouts = account, client, timeouts
        self._customers = Customers(client)
        self._started_at = int(time.time())
        self._state_name = f"position:{account}"
        self._position = Position()
        self._called_back = asyncio.Event()
        self._event_token, self._event_token_expires = "", 0.0
        self._lanes = Lanes()

    def on_callback(self, event_token: str) -> None:
        """Starts a sync now, or another after the one in progress."""
        self._event_token, self._event_token_expires = event_token, time.monotonic() + EVENT_TOKEN_SECONDS
        self._called_back.set()

    async def run(self, inbox: Inbox) -> NoReturn:
        """Syncs at once, at each callback, and at intervals, since callbacks can be lost.

        WeChat strictly limits the syncs that no callback asked for, so they are rare while callbacks arrive.
        """
        await self._load_position(inbox)
        callbacks_arrive = False
        try:
            while True:
                called_back = self._called_back.is_set()
                self._called_back.clear()
                try:
                    found_any = await self._sync(inbox)
                except Wait as wait:  # a callback's token lifts the limit, so this is no reason to disconnect
                    if not self.problem:
                        log.warning(_RATE_LIMITED)
                    self.problem, pause = _RATE_LIMITED, wait.seconds
                else:
                    callbacks_arrive = called_back or (callbacks_arrive and not found_any)
                    self.problem = None
                    pause = self._timeouts.poll_with_callbacks if callbacks_arrive else self._timeouts.poll
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._called_back.wait()
        finally:
            await self._lanes.cancel()  # the saved cursor will bring their messages again

    async def fetch_page(self, cursor: str = "", limit: int | None = None) -> Json:
        """Calls `kf/sync_msg`, and again without a token or a cursor that WeChat no longer takes."""
        token = self._event_token if time.monotonic() < self._event_token_expires else ""
        fields = {"open_kfid": self._account, "cursor": cursor, "token": token, "limit": limit}
        try:
            return await self._client.call("kf/sync_msg", {name: value for name, value in fields.items() if value})
        except (Rejected, WindowClosed) as refusal:
            code = refusal.code if isinstance(refusal, Refused) else None
            if token and code == STALE_EVENT_TOKEN:
                self._event_token = "" if self._event_token == token else self._event_token
            elif cursor and code in BAD_CURSOR:
                log.warning("%s. Reading its last three days again; nothing is counted twice.", refusal)
                cursor = ""
            else:
                raise Unavailable(str(refusal)) from None
        return await self.fetch_page(cursor, limit)

    async def _load_position(self, inbox: Inbox) -> None:
        if saved := await inbox.load_state(self._state_name):
            self._position = Position.model_validate_json(saved)
        else:
            self._position = Position(skip_before=self._started_at)
            await inbox.save_state(self._state_name, self._position.model_dump_json())

    async def _sync(self, inbox: Inbox) -> bool:
        """Starts to deliver all that is waiting. Returns whether there was anything."""
        found_any, has_more = False, True
        while has_more:  # even after an empty page
            before = self._position
            page = await self.fetch_page(before.cursor)
            items, has_more = page.get("msg_list") or [], bool(page.get("has_more"))
            found_any |= bool(items)
            chats = await self._start_deliveries(items, inbox)
            cursor = page.get("next_cursor") or before.cursor
            self._position = Position(cursor=cursor, skip_before=before.skip_before if has_more else 0)
            if self._position != before:
                save = partial(inbox.save_state, self._state_name, self._position.model_dump_json())
                self._lanes.start([_CURSOR_LANE], save, after=chats)
            elif has_more:
                await asyncio.sleep(_STUCK_SECONDS)
        return found_any

    async def _start_deliveries(self, items: list[Json], inbox: Inbox) -> set[str]:
        """Adds each item to its person's lane, and returns those lanes."""
        wanted = [
            (person_id, item)
            for item in items
            if (person_id := incoming.customer_id(item)) and not _is_older(item, self._position.skip_before)
        ]
        people = await self._customers.look_up({person_id for person_id, _ in wanted})
        for person_id, item in wanted:
            self._lanes.start([person_id], partial(self._deliver, item, people[person_id], inbox))
        return set(people)

    async def _deliver(self, item: Json, sender: Person, inbox: Inbox) -> None:
        try:
            await incoming.deliver(item, sender, self._client, inbox)
        except Exception as error:  # anybody can write to the account, and nobody may stop its cursor that way
            log.error("Passed over a message from 微信客服 after a %s", type(error).__name__)


def _is_older(item: Json, moment: int) -> bool:
    sent_at = item.get("send_time")
    return isinstance(sent_at, int) and sent_at < moment

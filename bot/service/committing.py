"""Writing to the ledger from the event loop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from bot.ledger.database import Ledger, LedgerBusy, Tx

T = TypeVar("T")

_RETRY_SECONDS = 1.0


async def commit(ledger: Ledger, change: Callable[[Tx], T], *, durable: bool = False) -> T:
    """Makes a change in a thread, and waits out a ledger that cannot be written, such as on a full disk."""

    def write() -> T:
        with ledger.write(durable=durable) as tx:
            return change(tx)

    while True:
        with suppress(LedgerBusy):
            return await asyncio.to_thread(write)
        await asyncio.sleep(_RETRY_SECONDS)

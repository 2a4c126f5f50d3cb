"""Threads that do one kind of work whenever they are woken, and now and then regardless."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from bot.ledger.database import LedgerBusy

log = logging.getLogger(__name__)

# Another process may write to the ledger too, and cannot wake us.
_IDLE_SECONDS = 1.0
_PAUSE_AFTER_ERROR = 5.0
_MAX_SHOPS_AT_ONCE = 8  # each may hold a large file in memory

Step = Callable[[], float | None]  # returns how soon it wants to run again, if it cares
Pending = tuple[Mapping[int, Step], float | None]  # each shop's next piece of work, and how soon more may be due


class Loop:
    def __init__(self, name: str, step: Step) -> None:
        self._name = name
        self._step = step
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._stepping = False

    @property
    def busy(self) -> bool:
        return self._woken.is_set() or self._stepping

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()

    def join(self, deadline: float) -> None:
        self._thread.join(max(0.0, deadline - time.monotonic()))

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._stepping = True
            self._woken.clear()
            delay = self._safely(self._step)
            self._stepping = False
            if not self._stopping.is_set():
                self._woken.wait(_IDLE_SECONDS if delay is None else min(delay, _IDLE_SECONDS))

    def _safely(self, step: Step) -> float | None:
        try:
            return step()
        except LedgerBusy:  # the ledger has logged it
            self._stopping.wait(_IDLE_SECONDS)
        except Exception:
            log.exception("The %s failed, and will try again", self._name)
            self._stopping.wait(_PAUSE_AFTER_ERROR)
        return 0


class PerShopLoop(Loop):
    """Gives each shop's work a thread of its own, so that one shop's large file keeps no other shop waiting.

    Work may have been done by the time that it starts, so each piece checks that it is still due.
    """

    def __init__(self, name: str, pending: Callable[[], Pending]) -> None:
        super().__init__(name, self._hand_out)
        self._pending = pending
        self._working: dict[int, threading.Thread] = {}

    @property
    def busy(self) -> bool:
        return super().busy or bool(self._working)

    def join(self, deadline: float) -> None:
        super().join(deadline)
        for thread in list(self._working.values()):
            thread.join(max(0.0, deadline - time.monotonic()))

    def _hand_out(self) -> float | None:
        by_shop, delay = self._pending()
        for shop_id, work in by_shop.items():
            if shop_id not in self._working and len(self._working) < _MAX_SHOPS_AT_ONCE:
                thread = threading.Thread(target=self._work, args=(shop_id, work), name=self._name, daemon=True)
                self._working[shop_id] = thread
                thread.start()
        return delay

    def _work(self, shop_id: int, work: Step) -> None:
        self._safely(work)
        del self._working[shop_id]
        self.wake()

"""A thread that does one kind of work whenever it is woken, and now and then regardless."""

import logging
import threading
from collections.abc import Callable

from bot.ledger.database import LedgerBusy

log = logging.getLogger(__name__)

# Another process may write to the ledger too, and cannot wake us.
_IDLE_SECONDS = 1.0
_AFTER_A_FAULT = 5.0

Step = Callable[[], float | None]  # returns how soon it wants to run again, if it cares


class Loop:
    def __init__(self, name: str, step: Step) -> None:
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

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._stepping = True
            self._woken.clear()
            delay = self._step_safely()
            self._stepping = False
            if not self._stopping.is_set():
                self._woken.wait(_IDLE_SECONDS if delay is None else min(delay, _IDLE_SECONDS))

    def _step_safely(self) -> float | None:
        try:
            return self._step()
        except LedgerBusy:  # the ledger has logged it
            self._stopping.wait(_IDLE_SECONDS)
        except Exception:
            log.exception("The %s failed, and will try again", self._thread.name)
            self._stopping.wait(_AFTER_A_FAULT)
        return 0

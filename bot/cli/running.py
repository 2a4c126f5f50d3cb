"""Runs the service as a process: alone on its ledger, watched, and stopped by a signal."""

import asyncio
import gc
import importlib
import logging
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from bot.adapters.contract import Adapter
from bot.cli import assembly, lock
from bot.errors import OperatorError
from bot.ledger import invites, shops
from bot.ledger.database import Ledger
from bot.service.monitor import monitor
from bot.service.service import Service
from bot.settings import Access, Settings

log = logging.getLogger(__name__)


def run_bot(settings: Settings, platforms: Sequence[Adapter], role: Literal["serve", "chat"]) -> None:
    with ExitStack() as stack:
        stack.enter_context(lock.exclusive(settings.home, role))  # first: opening the ledger may migrate it
        ledger = stack.enter_context(closing(lock.open_ledger(settings.home, role)))
        _use_temporary_folder(settings.home.absolute() / f"{role}.tmp")
        log.info("tingke %s is starting, with the ledger in %s.", version("tingke"), settings.home.absolute())
        voice, is_open = assembly.default_voice(settings), settings.access is Access.OPEN
        service = Service(ledger, assembly.runner(settings), platforms, voice, open_access=is_open)
        if role == "serve":
            _start_monitor(stack, service, settings)
            _offer_first_code(ledger, service, is_open)
            threading.Thread(target=_warm_up, daemon=True).start()
        sys.setswitchinterval(0.001)  # a thread that reads a large file must not hold up each step of another's reply
        gc.freeze()  # or every full collection would walk all that was imported
        gc.set_threshold(10_000)  # a full collection stops every thread, and by default a large file causes ten
        asyncio.run(_until_signalled(service))


def _use_temporary_folder(folder: Path) -> None:
    """Empties the folder, and sends the process's temporary files there.

    A workbook's rows pass through them. After a kill they would lie in the system's folder, where nothing deletes them.
    """
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise OperatorError(f"Cannot use TINGKE_HOME ({folder.parent}): {error.strerror}.") from None
    tempfile.tempdir = str(folder)


def _start_monitor(stack: ExitStack, service: Service, settings: Settings) -> None:
    if settings.monitor == "off":
        return
    host, _, port = settings.monitor.rpartition(":")
    try:
        stack.enter_context(monitor(service, host, int(port)))
    except OSError as error:
        problem = f"Cannot listen on TINGKE_MONITOR ({settings.monitor}): {error.strerror}."
        if "monitor" in settings.model_fields_set:
            raise OperatorError(problem) from None
        log.warning("%s There is no /healthz or /metrics.", problem)


def _offer_first_code(ledger: Ledger, service: Service, is_open: bool) -> None:
    with ledger.read() as tx:
        if is_open or any(shops.active_chats(tx, platform, since=0) for platform in service.context.platforms):
            return
    if sys.stdout.isatty():
        with ledger.write(durable=True) as tx:
            print(f"No chat has joined yet. Send the bot:  /join {invites.create(tx)}", flush=True)
    else:
        log.info("No chat has joined yet. `tingke invite` prints a code.")


def _warm_up() -> None:
    """Loads the charts' libraries, so that the first summary is as quick as the rest."""
    importlib.import_module("bot.chat.replies.chart").prepare()


async def _until_signalled(service: Service) -> None:
    events = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: events.call_soon_threadsafe(service.stop))
    await service.run()

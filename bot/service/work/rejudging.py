"""Brings stored reviews up to date in the background: after a term is taught or removed, and after a new model."""

import time
from collections.abc import Collection

from bot.actions.common import tell_admins
from bot.actions.teaching import rejudge
from bot.domain.notices import Reanalysed
from bot.ledger import jobs, rejudging
from bot.ledger.database import Ledger
from workers.runner import Runner

_PAUSE_SECONDS = 0.05  # between transactions, for other chats


def apply_term_changes(ledger: Ledger) -> None:
    with ledger.read() as tx:
        waiting = rejudging.unfinished_term_changes(tx)
    for change in waiting:
        with ledger.write() as tx:
            if change in rejudging.unfinished_term_changes(tx):
                rejudge(tx, change)
        time.sleep(_PAUSE_SECONDS)


def reanalyse(ledger: Ledger, runner: Runner, platforms: Collection[str]) -> float | None:
    """Queues a few of each shop's reviews that another model judged, and only while no other work waits.

    It keeps to the shops on these platforms, so that trying a model in the terminal changes no merchant's results.
    """
    if (model := runner.model()) is None:
        return None
    with ledger.read() as tx:
        waiting, is_idle = rejudging.shops_to_reanalyse(tx, model, platforms), jobs.is_idle(tx)
    if waiting and is_idle:
        with ledger.write() as tx:
            for shop_id in rejudging.shops_to_reanalyse(tx, model, platforms):
                if count := rejudging.queue_reanalysis(tx, shop_id, model):
                    tell_admins(tx, shop_id, Reanalysed(count))
    return 4 * _PAUSE_SECONDS if waiting else None

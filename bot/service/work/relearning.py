"""Goes on judging a large shop's older reviews by a term that it has taught or removed."""

import time

from bot.ledger import lessons
from bot.ledger.database import Ledger

_PAUSE_SECONDS = 0.05  # between transactions, for other chats


def relearn(ledger: Ledger) -> None:
    with ledger.read() as tx:
        waiting = lessons.unfinished(tx)
    for lesson in waiting:
        with ledger.write() as tx:
            if lesson in lessons.unfinished(tx):
                lessons.advance(tx, lesson)
        time.sleep(_PAUSE_SECONDS)

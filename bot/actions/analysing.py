"""Taking in the model's results."""

from collections.abc import Mapping

from bot.actions.alerts import alert_unsafe
from bot.domain.scope import Selection
from bot.ledger import batches, standing
from bot.ledger.database import Tx
from models.results import Analysis


def record_analyses(tx: Tx, by_job: Mapping[int, Analysis]) -> None:
    """Stores them. A batch's answer raises its alert; a review judged after that, as by /retry, raises its own."""
    first_judged = standing.store_analyses(tx, by_job)
    for shop_id, numbers in batches.unsafe_after_answer(tx, first_judged).items():
        alert_unsafe(tx, Selection(shop_id, numbers=frozenset(numbers)))

"""Saying what a table's column holds. The choice is remembered for its header."""

from dataclasses import dataclass, replace

from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.batches import Batch
from bot.domain.facets import Facet, canonical
from bot.domain.refusals import Reason, Refused
from bot.domain.shops import Actor, Role
from bot.intake.tables.headers import is_facet, may_give, spelling
from bot.ledger import batches, column_choices, facets, parts, standing
from bot.ledger.database import Tx

MAX_CHOICES = 50
MAX_CORRECTED = 10_000  # stored rows, so that the ledger is not held for long


@dataclass(frozen=True, slots=True)
class ColumnChanged:
    header: str  # as the tables spell it
    facet: str
    is_known: bool  # some table has had it
    corrected: int  # stored reviews that had it as another facet
    uncorrected: int  # rows that still have
    needs_resending: bool  # tables left it out, and only they have its values


def list_choices(tx: Tx, actor: Actor) -> dict[str, str]:
    actor.require(Role.ADMIN)
    return column_choices.of_shop(tx, actor.shop_id)


def known_header(tx: Tx, actor: Actor, header: str) -> str | None:
    """A header as the shop's tables spell it, if any has had it."""
    tables = (batch.layout.columns for batch in batches.tables_of(tx, actor.shop_id))
    labels = (label for columns in tables for label in (*columns.used, *columns.left))
    return next((label for label in labels if spelling(label) == spelling(header)), None)


def set_column(tx: Tx, actor: Actor, header: str, facet: str) -> ColumnChanged:
    """Makes a header give a facet, or nothing. Reviews that had it as another facet are corrected."""
    choices, known = list_choices(tx, actor), known_header(tx, actor, header)
    header = _chosen_as(choices, header) or known or header
    if facet and not may_give(header, facet):
        raise Refused(Reason.BUYERS_COLUMN, words=header)
    if header not in choices and len(choices) >= MAX_CHOICES:
        raise Refused(Reason.TOO_MANY_COLUMNS, limit=MAX_CHOICES)
    column_choices.save(tx, actor.shop_id, header, facet)
    record(tx, actor, ActKind.SET_COLUMN, header)

    corrected: set[int] = set()
    uncorrected = rows = 0
    needs_resending = False
    for batch in batches.tables_of(tx, actor.shop_id):
        columns = batch.layout.columns
        label = next((label for label in (*columns.used, *columns.left) if spelling(label) == spelling(header)), None)
        if label is None or (earlier := columns.used.get(label, "")) == facet:
            continue
        can_move = is_facet(earlier) and (is_facet(facet) or not facet) and not batch.layout.orders
        if can_move and rows + batch.size <= MAX_CORRECTED:
            rows += batch.size
            corrected |= _move_values(tx, batch, label, facet)
        elif earlier:
            uncorrected += batch.size + batch.layout.orders
        else:
            needs_resending = True
    if corrected:
        facets.drop_unused_values(tx, actor.shop_id)
    return ColumnChanged(header, facet, known is not None, len(corrected), uncorrected, needs_resending)


def reset_column(tx: Tx, actor: Actor, header: str) -> str:
    """Forgets a choice, so that later tables are read by the usual rules. Returns the header."""
    chosen = _chosen_as(list_choices(tx, actor), header)
    if chosen is None:
        raise Refused(Reason.NO_SUCH_CHOICE, words=header)
    column_choices.remove(tx, actor.shop_id, chosen)
    record(tx, actor, ActKind.RESET_COLUMN, chosen)
    return chosen


def _chosen_as(choices: dict[str, str], header: str) -> str | None:
    return next((chosen for chosen in choices if spelling(chosen) == spelling(header)), None)


def _move_values(tx: Tx, batch: Batch, label: str, facet: str) -> set[int]:
    """Gives what one column of a batch held to another facet, or drops it. Returns the reviews that had a value."""
    used, left = dict(batch.layout.columns.used), batch.layout.columns.left
    earlier = used.pop(label)
    moved = [(review, stored) for review, stored in parts.of_batch(tx, batch.id) if earlier in stored.part.facets]
    for _, stored in moved:
        values = dict(stored.part.facets)
        value = values.pop(earlier)
        if facet and (value := value if facet in (Facet.PRODUCT, Facet.STORE) else canonical(facet, value)):
            values[facet] = value
        parts.overwrite(tx, stored.id, replace(stored.part, facets=values))
    standing.refresh(tx, batch.shop_id, {review for review, _ in moved}, live=False)
    columns = (
        replace(batch.layout.columns, used=used | {label: facet})
        if facet
        else replace(batch.layout.columns, used=used, left=(*left, label))
    )
    batches.save(tx, replace(batch, layout=replace(batch.layout, columns=columns)))
    return {review for review, _ in moved}

"""Notes the changes that a shop makes, so that their effect can be judged."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.facets import Facet
from bot.domain.marks import MAX_MARKS, MAX_NOTE_LENGTH, Mark
from bot.domain.masking import mask
from bot.domain.periods import Period
from bot.domain.refusals import Reason, Refused
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Role
from bot.ledger import facets, marks
from bot.ledger.database import Tx


def list_marks(tx: Tx, actor: Actor) -> list[Mark]:
    """The earliest day first."""
    actor.require(Role.GROUP_ADMIN)
    return marks_of(tx, actor.shop_id)


def get_mark(tx: Tx, actor: Actor, number: int) -> Mark:
    if mark := next((mark for mark in list_marks(tx, actor) if mark.number == number), None):
        return mark
    raise Refused(Reason.NO_SUCH_MARK, number=number)


def add_mark(tx: Tx, actor: Actor, day: date, note: str, where: Mapping[str, frozenset[str]]) -> Mark:
    """Notes a change. Noting the same one twice gives the first mark again."""
    actor.require(Role.ADMIN)
    if len(note) > MAX_NOTE_LENGTH:
        raise Refused(Reason.NOTE_TOO_LONG, limit=MAX_NOTE_LENGTH)
    known, note = marks_of(tx, actor.shop_id), mask(note)
    if same := next((mark for mark in known if (mark.day, mark.note, mark.facets) == (day, note, where)), None):
        return same
    if len(known) >= MAX_MARKS:
        raise Refused(Reason.TOO_MANY_MARKS, limit=MAX_MARKS)
    mark = marks.add(tx, actor.shop_id, day, note, where)
    record(tx, actor, ActKind.MARKED, str(mark.number))
    return mark


def remove_mark(tx: Tx, actor: Actor, number: int) -> Mark:
    actor.require(Role.ADMIN)
    mark = get_mark(tx, actor, number)
    marks.remove(tx, actor.shop_id, number)
    record(tx, actor, ActKind.REMOVED_MARK, str(number))
    return mark


def marks_of(tx: Tx, shop_id: int) -> list[Mark]:
    """The shop's marks, with each product by its present name: products can be regrouped after a mark is made."""
    stored = marks.of_shop(tx, shop_id)
    products = facets.products_of(tx, shop_id) if stored else None

    def renamed(mark: Mark) -> Mark:
        if not (products and (then := mark.facets.get(Facet.PRODUCT))):
            return mark
        now = {products.name(title) for name in then - products.names for title in products.titles_of(name)}
        return replace(mark, facets={**mark.facets, Facet.PRODUCT: (then & products.names) | now or then})

    return [renamed(mark) for mark in stored]


def marks_during(tx: Tx, selection: Selection, period: Period) -> tuple[Mark, ...]:
    """The marks of a period that concern some of these reviews."""
    ours = [] if selection.competitor else marks_of(tx, selection.shop_id)
    return tuple(mark for mark in ours if period.first <= mark.day <= period.last and mark.concerns(selection.facets))

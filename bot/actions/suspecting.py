"""Looking for copied or bunched reviews, and leaving a group of them out of the figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.refusals import Reason, Refused
from bot.domain.reviews import Review
from bot.domain.scope import Scope, Selection
from bot.domain.shops import Actor, Role
from bot.insights.copies import Burst, find_bursts, find_copies
from bot.ledger import exclusions, reviews
from bot.ledger.database import Tx

_MAX_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Suspects:
    searched: int
    groups: Sequence[Sequence[Review]]  # the largest few
    more_groups: int
    bursts: Sequence[Burst]
    excluded: Mapping[int, int]  # the size of each group that is left out already, by its number


def find_suspects(tx: Tx, actor: Actor, scope: Scope) -> Suspects:
    actor.require(Role.ADMIN)
    selection = actor.restrict(scope.selection)
    groups = find_copies(texts := reviews.texts(tx, selection))
    shown = [_numbered(tx, selection, group) for group in groups[:_MAX_SHOWN]]
    # A day is judged beside the weeks around it, which may lie outside the period.
    bursts = find_bursts(reviews.facts(tx, actor.restrict(scope.timeless)), scope.zone)
    bursts = [burst for burst in bursts if not scope.period or scope.period.first <= burst.day <= scope.period.last]
    excluded = exclusions.groups(tx, actor.shop_id)
    return Suspects(len(texts), shown, len(groups) - len(shown), bursts[:_MAX_SHOWN], excluded)


def group_of(tx: Tx, actor: Actor, selection: Selection, number: int) -> list[Review]:
    """The group of copies that holds a review."""
    actor.require(Role.ADMIN)
    selection = actor.restrict(selection)
    for group in find_copies(reviews.texts(tx, selection)):
        if number in group:
            return _numbered(tx, selection, group)
    raise Refused(Reason.IN_NO_GROUP, number=number)


def exclude_group(tx: Tx, actor: Actor, numbers: Sequence[int]) -> None:
    actor.require(Role.ADMIN)
    exclusions.add(tx, actor.shop_id, numbers)
    record(tx, actor, ActKind.EXCLUDED, str(min(numbers)))


def include_group(tx: Tx, actor: Actor, number: int) -> None:
    actor.require(Role.ADMIN)
    if exclusions.remove(tx, actor.shop_id, number):
        record(tx, actor, ActKind.INCLUDED, str(number))


def _numbered(tx: Tx, selection: Selection, numbers: Sequence[int]) -> list[Review]:
    return list(reviews.in_order(tx, replace(selection, numbers=frozenset(numbers))))

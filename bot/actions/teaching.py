"""A shop's own terms, and its other names for its products."""

from dataclasses import dataclass

from bot.actions.alerts import alert_unsafe
from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.refusals import Reason, Refused
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Role
from bot.ledger import rejudging, vocabulary
from bot.ledger.database import Tx
from bot.ledger.rejudging import TermChange
from lexicons.terms import Term

MAX_TERMS = 200


@dataclass(frozen=True, slots=True)
class Rejudged:
    count: int  # of stored reviews that hold the word
    is_finished: bool  # else the older ones follow in the background


def list_terms(tx: Tx, actor: Actor) -> list[Term]:
    actor.require(Role.ADMIN)
    return vocabulary.terms_of(tx, actor.shop_id)


def teach_term(tx: Tx, actor: Actor, term: Term) -> Rejudged:
    if sum(known.word != term.word for known in list_terms(tx, actor)) >= MAX_TERMS:
        raise Refused(Reason.TOO_MANY_TERMS, limit=MAX_TERMS)
    vocabulary.teach(tx, actor.shop_id, term)
    record(tx, actor, ActKind.TAUGHT, term.word)
    return rejudge(tx, TermChange(actor.shop_id, term.word))


def remove_term(tx: Tx, actor: Actor, word: str) -> Rejudged:
    actor.require(Role.ADMIN)
    if not vocabulary.remove_term(tx, actor.shop_id, word):
        raise Refused(Reason.NO_SUCH_TERM, words=word)
    record(tx, actor, ActKind.REMOVED_TERM, word)
    return rejudge(tx, TermChange(actor.shop_id, word))


def rejudge(tx: Tx, change: TermChange) -> Rejudged:
    """Takes one step through the stored reviews. A safety complaint that the change brings out raises an alert."""
    numbers, is_finished = rejudging.apply_term_change(tx, change)
    alert_unsafe(tx, Selection(change.shop_id, numbers=frozenset(numbers)))
    return Rejudged(len(numbers), is_finished)


def list_aliases(tx: Tx, actor: Actor) -> dict[str, str]:
    actor.require(Role.ADMIN)
    return vocabulary.aliases_of(tx, actor.shop_id)


def add_alias(tx: Tx, actor: Actor, alias: str, product: str) -> str:
    """Returns the product that the alias now stands for: the one named may be an alias itself."""
    further = list_aliases(tx, actor).get(product, product)
    product = product if further == alias else further
    vocabulary.add_alias(tx, actor.shop_id, alias, product)
    record(tx, actor, ActKind.ADDED_ALIAS, alias)
    return product


def remove_alias(tx: Tx, actor: Actor, alias: str) -> None:
    actor.require(Role.ADMIN)
    if not vocabulary.remove_alias(tx, actor.shop_id, alias):
        raise Refused(Reason.NO_SUCH_ALIAS, words=alias)
    record(tx, actor, ActKind.REMOVED_ALIAS, alias)

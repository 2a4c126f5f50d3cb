"""Taking reviews out of the shop as a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bot.actions.common import record
from bot.domain.acts import Act, ActKind
from bot.domain.facets import in_order
from bot.domain.notices import Exported
from bot.domain.reviews import Review
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Role
from bot.ledger import acts, facets, members, notices, reviews, todos
from bot.ledger.database import Tx


@dataclass(frozen=True, slots=True)
class ExportDetails:
    """What a workbook says of reviews beyond what each holds."""

    facets: Sequence[str]
    member_names: Mapping[int | None, str] = field(default_factory=dict)
    handlings: Mapping[int, Act] = field(default_factory=dict)  # by review's id


def export_reviews(tx: Tx, actor: Actor, selection: Selection) -> tuple[int, Iterator[Review]]:
    """Returns how many there are, and the reviews. It only reads: `record_export` follows once they are sent."""
    actor.require(Role.ADMIN)
    selection = actor.restrict(selection)
    return reviews.count(tx, selection), (todos if selection.to_do else reviews).in_order(tx, selection)


def export_details(tx: Tx, actor: Actor, selection: Selection) -> ExportDetails:
    names: dict[int | None, str] = {member.id: member.name for member in members.of_shop(tx, actor.shop_id)}
    handlings = acts.standing_handlings(tx, actor.restrict(selection))
    return ExportDetails(in_order(facets.values_of(tx, actor.shop_id)), names, handlings)


def record_export(tx: Tx, actor: Actor, count: int) -> None:
    """The owner hears when somebody else takes all of the shop's reviews."""
    record(tx, actor, ActKind.EXPORTED, str(count))
    if not actor.has(Role.OWNER) and count >= reviews.count(tx, actor.visible):
        owners = [member.chat_id for member in members.of_shop(tx, actor.shop_id) if member.is_owner and member.chat_id]
        notices.leave(tx, owners, Exported(actor.member.name, count))

"""Working through the to-do list: reading it, closing its items, handing them on, and taking that back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.actions.common import act_on, get_review, record
from bot.actions.listing import PAGE_SIZE, Page
from bot.domain.acts import Act, ActKind
from bot.domain.masking import mask
from bot.domain.notices import Assigned, Unassigned
from bot.domain.parts import digest
from bot.domain.refusals import Reason, Refused
from bot.domain.reviews import Review
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Member
from bot.domain.todos import TodoCounts
from bot.ledger import acts, batches, facets, members, notices, reviews, standing, todos
from bot.ledger.database import Tx

MAX_NOTE_LENGTH = 200
_UNDO_SECONDS = 3_600
_JUST_SENT_SECONDS = 600


@dataclass(frozen=True, slots=True)
class TodoList:
    page: Page
    counts: TodoCounts
    names: Mapping[int, str]  # of the shop's members, by id


@dataclass(frozen=True, slots=True)
class Reminder:
    count: int  # on the list
    overdue: Sequence[Review]
    doubts: Sequence[Review]
    names: Mapping[int, str]


@dataclass(frozen=True, slots=True)
class Marked:
    numbers: Sequence[int]
    unchanged: Sequence[int]
    left: int  # on the actor's to-do list
    note: str = ""  # as it is stored


@dataclass(frozen=True, slots=True)
class History:
    review: Review
    acts: Sequence[Act]  # the oldest first
    names: Mapping[int, str]


@dataclass(frozen=True, slots=True)
class UndoneChange:
    kind: ActKind
    reviews: Sequence[Review]  # as they stand again
    batch_size: int  # of the actor's last batch, which a confirmation would now take back


def list_todos(tx: Tx, actor: Actor, selection: Selection, page: int = 1) -> TodoList:
    selection = actor.restrict(selection)
    counts = todos.counts(tx, selection)
    shown = list(todos.in_order(tx, selection, PAGE_SIZE, (page - 1) * PAGE_SIZE))
    return TodoList(Page(page, shown, counts.listed), counts, member_names(tx, actor.shop_id))


def remind(tx: Tx, actor: Actor) -> Reminder:
    """What a digest says of the actor's to-do list."""
    overdue = list(todos.in_order(tx, replace(actor.visible, overdue=True)))
    doubts = list(todos.in_order(tx, replace(actor.visible, maybe_unsafe=True)))
    return Reminder(_left(tx, actor), overdue, doubts, member_names(tx, actor.shop_id))


def history_of(tx: Tx, actor: Actor, number: int) -> History:
    review = get_review(tx, actor, number)
    return History(review, acts.of_reviews(tx, [review.id]).get(review.id, []), member_names(tx, actor.shop_id))


def member_names(tx: Tx, shop_id: int) -> dict[int, str]:
    return {member.id: member.name for member in members.of_shop(tx, shop_id)}


def just_sent(tx: Tx, actor: Actor) -> Selection | None:
    """The reviews that the actor sent here minutes ago, which a command with no number may mean."""
    batch = batches.last_with_content(tx, actor)
    if batch is None or batch.overtaken or tx.now - batch.opened_at > _JUST_SENT_SECONDS:
        return None
    return replace(actor.visible, batch_id=batch.id)


def mark_handled(tx: Tx, actor: Actor, numbers: Sequence[int] | None, note: str = "") -> Marked:
    """Closes reviews, or with no numbers the actor's whole to-do list. A note is added to closed ones too."""
    if numbers is None:
        return _close(tx, actor, list(todos.in_order(tx, actor.visible)), note)
    return _close(tx, actor, [get_review(tx, actor, number) for number in numbers], note)


def close_todos(tx: Tx, actor: Actor, selection: Selection, note: str, *, confirmed: bool) -> Marked | TodoCounts:
    """Closes part of the to-do list. Until the actor confirms, it only returns what that part holds."""
    selection = actor.restrict(selection)
    _check_note(note)
    found = list(todos.in_order(tx, selection))
    # An item that arrives after the question changes it, and so is not closed unseen.
    question = f"done {digest(str(sorted((review.id, review.text) for review in found)))}"
    if found and members.confirmed(tx, actor.member.id, question, says_so=confirmed):
        return _close(tx, actor, found, note)
    return todos.counts(tx, selection)


def reopen(tx: Tx, actor: Actor, numbers: Sequence[int] | None) -> Marked:
    """Opens closed reviews again, or with no numbers those that were closed last."""
    if numbers is None:
        numbers = sorted(acts.handled_last(tx, actor.visible))
        named = list(reviews.in_order(tx, replace(actor.visible, numbers=frozenset(numbers))))
    else:
        named = [get_review(tx, actor, number) for number in numbers]
    closed = [review for review in named if review.handled]
    act_on(tx, actor, closed, ActKind.REOPENED)
    return Marked(_numbers(closed), [review.number for review in named if not review.handled], _left(tx, actor))


def assign(tx: Tx, actor: Actor, which: Sequence[int] | Selection, member: Member | None) -> list[Review]:
    """Hands reviews, or part of the to-do list, to a member or to nobody. A closed review opens again."""
    if isinstance(which, Selection):
        named = list(todos.in_order(tx, actor.restrict(which)))
    else:
        named = [get_review(tx, actor, number) for number in which]
    if theirs := next((review for review in named if review.competitor), None):
        raise Refused(Reason.COMPETITORS_REVIEW, number=theirs.number)
    member_id = member.id if member else None
    changed = [review for review in named if review.assignee_id != member_id or (member and review.handled)]
    act_on(tx, actor, [review for review in changed if member and review.handled], ActKind.REOPENED)
    act_on(tx, actor, changed, ActKind.ASSIGNED, target_id=member_id)
    _tell_assignees(tx, actor, changed, reviews.by_ids(tx, [review.id for review in changed]))
    return named


def undo_change(tx: Tx, actor: Actor) -> UndoneChange | None:
    """Takes back the actor's last change to reviews, if it is recent and they have sent no reviews here since."""
    batch = batches.last_with_content(tx, actor)
    since = max(tx.now - _UNDO_SECONDS, batch.opened_at if batch else 0)
    last = acts.last_by(tx, actor.member.id, replace(actor.visible, with_competitors=True), since)
    if not last:
        return None
    act, before = next(iter(last.values())), reviews.by_ids(tx, last)
    acts.remove(tx, last, actor.member.id, act.at)
    standing.refresh(tx, actor.shop_id, last)
    if act.kind is ActKind.LABELLED:
        facets.drop_unused_values(tx, actor.shop_id)
    record(tx, actor, ActKind.UNDID, act.kind)
    after = reviews.by_ids(tx, last)
    _tell_assignees(tx, actor, before, after)
    if batch and batch.size:
        members.ask_to_confirm(tx, actor.member.id, f"undo {batch.id}")
    return UndoneChange(act.kind, sorted(after, key=lambda review: review.number), batch.size if batch else 0)


def _close(tx: Tx, actor: Actor, named: Sequence[Review], note: str) -> Marked:
    _check_note(note)
    note, still_open = mask(note), [review for review in named if not review.handled]
    act_on(tx, actor, named if note else still_open, ActKind.HANDLED, note)
    return Marked(_numbers(still_open), [review.number for review in named if review.handled], _left(tx, actor), note)


def _check_note(note: str) -> None:
    if len(note) > MAX_NOTE_LENGTH:
        raise Refused(Reason.TEXT_TOO_LONG, limit=MAX_NOTE_LENGTH)


def _tell_assignees(tx: Tx, actor: Actor, before: Sequence[Review], after: Sequence[Review]) -> None:
    """Tells whoever gained or lost an open item, unless they read the actor's own answer."""
    held = {review.id: None if review.handled else review.assignee_id for review in before}
    news: defaultdict[tuple[type[Assigned | Unassigned], int], list[int]] = defaultdict(list)
    for review in after:
        earlier = held[review.id]
        if review.assignee_id and not review.handled and review.assignee_id != earlier:
            news[Assigned, review.assignee_id].append(review.number)
        if earlier and review.assignee_id != earlier:
            news[Unassigned, earlier].append(review.number)
    for (kind, member_id), numbers in news.items():
        chat_id = members.by_id(tx, member_id).chat_id
        if chat_id and chat_id != actor.chat.id and member_id != actor.member.id:
            notices.leave(tx, [chat_id], kind(tuple(sorted(numbers)), member_id, actor.member.name))


def _left(tx: Tx, actor: Actor) -> int:
    return reviews.count(tx, replace(actor.visible, to_do=True))


def _numbers(found: Sequence[Review]) -> list[int]:
    return [review.number for review in found]

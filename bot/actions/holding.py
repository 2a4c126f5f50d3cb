"""Holding a text that may be a request or a review, and settling which it is."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.actions.common import record
from bot.actions.submitting import Origin, Submission, submit_message
from bot.actions.undoing import remove_batch
from bot.domain.acts import ActKind
from bot.domain.masking import mask
from bot.domain.messages import Incoming, Person
from bot.domain.refusals import Reason, Refused
from bot.domain.shops import Actor
from bot.ledger import batches, held, parts, turns
from bot.ledger.database import Tx
from bot.ledger.held import HeldText


def hold_text(tx: Tx, origin: Origin, text: str) -> HeldText:
    return held.add(tx, origin.actor, origin.message_id, mask(text))


def list_held(tx: Tx, actor: Actor) -> list[HeldText]:
    """The held texts, newest first. An admin sees the whole shop's, and others their own."""
    return [
        text for text in held.of_shop(tx, actor.shop_id) if actor.member.is_admin or text.person_id == actor.member.id
    ]


def release_held(tx: Tx, actor: Actor, number: int) -> HeldText:
    """Stops holding a text, and returns it."""
    found = next((text for text in list_held(tx, actor) if text.number == number), None)
    if found is None:
        raise Refused(Reason.NO_SUCH_HELD_TEXT, number=number)
    held.remove(tx, actor.shop_id, number)
    return found


def forget_held(tx: Tx, actor: Actor, number: int | None) -> int:
    """Deletes one held text, or all that the actor can see. Returns how many."""
    numbers = [text.number for text in list_held(tx, actor)] if number is None else [number]
    for one in numbers:
        release_held(tx, actor, one)
    turns.forget_shop(tx, actor.shop_id)
    return len(numbers)


def submit_text(tx: Tx, origin: Origin, text: str, message_id: str, sent_at: float, zone: ZoneInfo) -> None:
    """Submits an earlier message's text as a review of that time. Raises Unreadable."""
    member = origin.actor.member
    sender, moment = Person(member.address, member.name), datetime.fromtimestamp(sent_at, zone)
    content = Incoming(origin.actor.chat.address, message_id, sender, moment, text)
    submit_message(tx, replace(origin, more_may_follow=False, edited=False), Submission(content), zone)


def take_back_text(tx: Tx, actor: Actor, message_id: str) -> str | None:
    """Undoes the review that one of the actor's messages brought, and returns its text."""
    batch = batches.last_with_content(tx, actor)
    brought = parts.of_batch(tx, batch.id) if batch and batch.message_id == message_id else []
    if batch is None or len(brought) != 1:
        return None
    record(tx, actor, ActKind.UNDID, "1")
    remove_batch(tx, batch)
    return brought[0][1].part.whole_text

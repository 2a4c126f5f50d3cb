"""Which message goes next, where a platform allows only a few replies to each message from a chat."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.replies import Urgency

_GAP = "\n\n"


@dataclass(frozen=True, slots=True)
class Queued:
    """A reply that waits: a text, or else a document."""

    id: int
    urgency: Urgency
    text: str
    carried_over: bool = False  # it was held until the chat's latest message
    has_welcome_code: bool = False  # which lets one message through a closed window

    @property
    def is_urgent(self) -> bool:
        """Whether it is a safety alert, or answers the chat's latest message."""
        return self.urgency is Urgency.SAFETY or (self.urgency is Urgency.ANSWER and not self.carried_over)


@dataclass(frozen=True, slots=True)
class Step:
    """One message to send."""

    ids: tuple[int, ...]  # of the replies that go into it; none if it only offers the rest
    text: str = ""
    rest: str = ""  # of a text that is too long
    offers_rest: bool = False


def in_sending_order(queue: Sequence[Queued]) -> list[Queued]:
    """Sorts a queue: safety, the answer, its files, other notices, the rest of earlier answers, the notices' files."""

    def rank(reply: Queued) -> int:
        if reply.urgency is Urgency.SAFETY:
            return 0
        if reply.is_urgent:
            return 1 if reply.text else 2
        if reply.urgency is Urgency.NOTICE:
            return 3 if reply.text else 5
        return 4

    return sorted(queue, key=lambda reply: (not reply.has_welcome_code, rank(reply)))


def plan_step(queue: Sequence[Queued], *, is_last: bool, more_is_coming: bool, limit: int, offer_size: int) -> Step:
    """Plans the next message from a queue that is in sending order.

    `is_last` says that the quota allows no message after this one. Then, if anything would be left, the message offers
    the rest. `limit` is a message's size in bytes of UTF-8, and `offer_size` what the offer takes of it.
    """
    step = _fill(queue, limit)
    if not (is_last and (more_is_coming or step.rest or len(step.ids) < len(queue))):
        return step
    if not queue[0].text:  # a document has no room for words
        return Step((), offers_rest=True)
    step = _fill(queue, limit - offer_size - len(_GAP))
    return Step(step.ids, step.text, step.rest, offers_rest=True)


def with_offer(text: str, offer: str) -> str:
    return f"{text}{_GAP}{offer}" if text else offer


def _fill(queue: Sequence[Queued], limit: int) -> Step:
    """Takes the first reply. Notices of one urgency share a message as far as they fit."""
    first, *others = queue
    text, rest = split_text(first.text, limit)
    ids = [first.id]
    if text and not rest and first.urgency in (Urgency.SAFETY, Urgency.NOTICE):
        for other in others:
            joined = text + _GAP + other.text
            if other.urgency is not first.urgency or not other.text or split_text(joined, limit)[1]:
                break
            text = joined
            ids.append(other.id)
    return Step(tuple(ids), text, rest)


def split_text(text: str, limit: int, encoding: str = "utf-8") -> tuple[str, str]:
    """Returns as much as `limit` bytes hold, ending with a paragraph or a line where it can, and the rest."""
    fitting = text.encode(encoding, "replace")[:limit].decode(encoding, "ignore")
    if len(fitting) == len(text):
        return text, ""
    breaks = (fitting.rfind(mark, len(fitting) // 2) for mark in ("\n\n", "\n"))
    end = next((at for at in breaks if at > 0), len(fitting))
    return text[:end], text[end:].lstrip()

"""What a command is, and what it is given."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from bot.adapters.contract import Adapter
from bot.admission import Origin
from bot.chat.replies.guidance import first_screen
from bot.chat.replies.voice import Voice
from bot.domain.messages import Person
from bot.domain.replies import Reply
from bot.domain.verdicts import Review
from bot.ledger import batches, entries, reviews
from bot.ledger.database import Tx
from bot.ledger.reviews import Selection
from bot.ledger.shops import Chat, Member


class NotUnderstood(Exception):
    """The words are not this command's. Sent with no slash, they are then a review."""

    def __init__(self, hint: str | None = None) -> None:
        self.hint = hint


class Declined(Exception):
    """The command was understood and cannot be done. Raised before anything is changed."""

    def __init__(self, why: str) -> None:
        self.why = why


@dataclass(frozen=True, slots=True)
class Call:
    tx: Tx
    origin: Origin
    voice: Voice
    platform: Adapter
    runs_group: bool = False
    pointed_at: tuple[Person, ...] = ()  # mentioned, or replied to

    @property
    def chat(self) -> Chat:
        return self.origin.chat

    @property
    def member(self) -> Member:
        return self.origin.member

    @property
    def shop_id(self) -> int:
        return self.chat.shop.id

    @property
    def today(self) -> date:
        return self.voice.local(self.tx.now).date()

    @property
    def visible(self) -> Selection:
        """An admin sees the whole shop, and any other member only what they sent."""
        return Selection(self.shop_id, sender_id=None if self.member.is_admin else self.member.id)

    def review(self, number: int) -> Review:
        if review := reviews.one(self.tx, self.visible, number):
            return review
        key = "command.no_such_review" if self.member.is_admin else "command.not_yours"
        raise Declined(self.voice.say(key, number=number))

    def note_change(self, numbers: Collection[int]) -> None:
        """After a change to reviews outside the sender's last batch, /undo asks before it takes that batch back."""
        batch = batches.last_with_reviews(self.tx, self.chat.id, self.member.id)
        if batch and not entries.brought_all(self.tx, self.shop_id, batch.id, numbers):
            batches.note_overtaken(self.tx, batch.id)

    def first_screen(self) -> str:
        return first_screen(self.voice, self.chat, self.platform, for_admin=self.member.is_admin)

    def reply(self, key: str, /, **values: object) -> Reply:
        return Reply(self.voice.say(key, **values))


class Permission(Enum):
    MEMBER = auto()
    GROUP_ADMIN = auto()  # or the shop's
    SHOP_ADMIN = auto()

    def allows(self, call: Call) -> bool:
        is_group_admin = self is Permission.GROUP_ADMIN and call.runs_group
        return self is Permission.MEMBER or call.member.is_admin or is_group_admin


Action = Callable[[], Reply]


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    prepare: Callable[[Call, list[str]], Action]  # changes nothing, and raises NotUnderstood
    permission: Permission = Permission.MEMBER
    twins: tuple[str, ...] = ()  # beside the one in zh.toml
    near_misses: str = "(?!)"  # a pattern: a short message that holds it, punctuation aside, gets a suggestion
    about_a_review: bool = False  # in answer to a verdict, it needs no number
    listed: bool = True  # in the help and the menu
    unmistakable: bool = False  # no buyer opens or ends a short review with its twin
    slow: bool = False  # only reads, and runs later, so that the platform is not kept waiting
    heavy: bool = False  # so slow that it runs apart from the other slow ones
    confidential: bool = False  # asked for in a group, it is answered in private


def without_words(action: Callable[[Call], Reply]) -> Callable[[Call, list[str]], Action]:
    def prepare(call: Call, words: list[str]) -> Action:
        if words:
            raise NotUnderstood
        return lambda: action(call)

    return prepare

"""What a chat command is, and what it is given."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from bot.actions.joining import CodeChecker
from bot.actions.submitting import Origin
from bot.adapters.contract import Adapter
from bot.chat.replies.guidance import first_screen
from bot.chat.replies.voice import Voice, lines
from bot.domain.messages import Person
from bot.domain.replies import Reply
from bot.domain.shops import Actor, Chat, Role
from bot.ledger import outbox
from bot.ledger.database import Tx


class NotUnderstood(Exception):
    """The words are not this command's. Sent with no slash, they are then no command at all."""

    def __init__(self, hint: str | None = None) -> None:
        self.hint = hint


@dataclass(frozen=True, slots=True)
class Call:
    """One message being answered: its transaction, its sender, and the words to answer in."""

    tx: Tx
    origin: Origin
    voice: Voice
    platform: Adapter
    codes: CodeChecker = field(default_factory=CodeChecker)
    pointed_at: tuple[Person, ...] = ()  # mentioned, or replied to
    # A slow handler only reads. It leaves its writes here, for the transaction that sends its answer.
    on_delivery: list[Callable[[Tx, Actor], None]] = field(default_factory=list)
    note: str = ""  # about how plain words were understood: its warnings open the answer, and the rest closes it

    @property
    def actor(self) -> Actor:
        return self.origin.actor

    @property
    def chat(self) -> Chat:
        return self.actor.chat

    @property
    def today(self) -> date:
        return self.voice.local(self.tx.now).date()

    def first_screen(self) -> str:
        return first_screen(self.voice, self.chat, self.platform, for_admin=self.actor.has(Role.ADMIN))

    def reply(self, key: str, /, **values: object) -> Reply:
        return Reply(self.voice.say(key, **values))

    def answer(self, reply: Reply) -> None:
        if reply.text and not reply.verbatim:
            warnings = [line for line in self.note.splitlines() if line.startswith("⚠️")]
            remarks = [line for line in self.note.splitlines() if line not in warnings]
            reply = replace(reply, text=lines(*warnings, reply.text, *remarks))
        outbox.post(self.tx, self.chat.destination(self.origin.message_id or None, self.origin.thread), reply)


Handler = Callable[[], Reply]  # performs an action, and words its result
Parser = Callable[[Call, list[str]], Handler]  # changes nothing, and raises NotUnderstood


@dataclass(frozen=True, slots=True)
class Slow:
    """A handler that only reads. It is queued, so that the platform is not kept waiting."""

    handler: Handler
    is_question: bool = True  # a follow-up, such as 那上周呢, may run it again with other conditions

    def __call__(self) -> Reply:
        return self.handler()


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    parse: Parser
    role: Role = Role.MEMBER  # the least that any of its actions needs; it sorts the help, and refuses early
    twins: tuple[str, ...] = ()  # Chinese names, beside the one in the wording
    phrases: tuple[str, ...] = ()  # names that are also its first word: 月报 is /report 月报
    about_a_review: bool = False  # in answer to a verdict, it needs no number
    keeps_punctuation: bool = False  # it stores free text, so its words are split at spaces alone
    needs_a_gap: bool = False  # any text may follow it, so with no slash a space or a colon must
    listed: bool = True  # in the help and the menu
    unmistakable: bool = False  # no buyer opens or ends a short review with its twin
    heavy: bool = False  # its slow handlers take so long that they have a queue of their own
    confidential: bool = False  # asked for in a group, it is answered in private


def always_slow(parse: Parser) -> Parser:
    """The parser of a command whose every form is queued."""
    return lambda call, words: Slow(parse(call, words))


def without_words(handler: Callable[[Call], Reply]) -> Parser:
    """The parser of a command that takes no arguments."""

    def parse(call: Call, words: list[str]) -> Handler:
        if words:
            raise NotUnderstood
        return lambda: handler(call)

    return parse

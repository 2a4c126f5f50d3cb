"""What happens in a chat that belongs to no shop. None of its text is kept."""

import threading
from collections import deque

from bot.adapters.contract import Adapter, Address, Incoming
from bot.commands import join
from bot.commands.registry import recognise
from bot.commands.words import split_words
from bot.ledger import outbox, shops
from bot.ledger.database import Tx
from bot.ledger.outbox import Destination
from bot.ledger.shops import Chat
from bot.replies.guidance import first_screen
from bot.replies.reply import Reply
from bot.service.context import Context

_MOST_WRONG_CODES = 5
_WRONG_CODES_COUNT_FOR = 600
_SAYS_AGAIN_AFTER = 60


class _Recent:
    """What has happened lately, by key. It lives in memory, so that strangers leave nothing in the ledger."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._events: deque[tuple[float, object]] = deque(maxlen=10_000)

    def count(self, key: object, now: float) -> int:
        while self._events and self._events[0][0] <= now - self._seconds:
            self._events.popleft()
        return sum(earlier == key for _, earlier in self._events)

    def note(self, key: object, now: float) -> None:
        self._events.append((now, key))


class Door:
    def __init__(self, context: Context, platform: Adapter) -> None:
        self._context = context
        self._platform = platform
        self._voice = context.voice_on(platform)
        self._wrong_codes = _Recent(_WRONG_CODES_COUNT_FOR)
        self._said = _Recent(_SAYS_AGAIN_AFTER)
        self._one_at_a_time = threading.Lock()

    def knock(self, message: Incoming) -> bool:
        """True if the chat has become a shop, and the message has yet to be dealt with."""
        abilities = self._platform.abilities
        spoken = None if message.forward else recognise(message.text)
        asks_to_join = spoken is not None and spoken.command.name in ("join", "start")
        code = (
            None
            if message.forward
            else join.code_in(spoken.words if spoken and asks_to_join else split_words(message.text))
        )
        is_open = abilities.trusted or (self._context.open_access and not abilities.personal_account)
        if abilities.personal_account and not code:
            return False
        with self._one_at_a_time, self._context.ledger.write(durable=True) as tx:
            if shops.find_chat(tx, message.chat):
                return True
            if code and (asks_to_join or not is_open):
                self._try_code(tx, message, code)
            elif is_open:
                self._let_in(tx, message, None)
                return True
            elif spoken and spoken.command is join.COMMAND and spoken.slashed and spoken.words:
                self._try_code(tx, message, spoken.rest)
            else:
                self._say_once(tx, message, "join.stranger")
        return False

    def _try_code(self, tx: Tx, message: Incoming, code: str) -> None:
        suspects = (message.chat, message.sender.id)
        if any(self._wrong_codes.count(suspect, tx.now) >= _MOST_WRONG_CODES for suspect in suspects):
            self._say_once(tx, message, "join.too_many")
        elif invite := shops.find_invite(tx, code):
            shops.use_invite(tx, code)
            chat = self._let_in(tx, message, invite.shop_id)
            shops.note_delivery(tx, chat, message.message_id, message.text)
            welcome = self._voice.say("join.joined" if invite.shop_id else "join.new_shop")
            self._say(tx, message, f"{welcome}\n\n{first_screen(self._voice, chat, self._platform)}")
        else:
            for suspect in suspects:
                self._wrong_codes.note(suspect, tx.now)
            if not self._platform.abilities.personal_account:
                self._say(tx, message, self._voice.say("join.wrong_code"))

    def _let_in(self, tx: Tx, message: Incoming, shop_id: int | None) -> Chat:
        chat = shops.add_chat(
            tx,
            shop_id or shops.create_shop(tx),
            message.chat,
            is_group=message.in_group,
            slash_commands=self._platform.abilities.slash_commands,
            at=message.sent_at.timestamp(),  # by the platform's clock, which also dates the history that it replays
        )
        member = shops.meet(tx, chat, message.sender)
        if shop_id is None:
            shops.set_admin(tx, member.id, True)
        return chat

    def _say_once(self, tx: Tx, message: Incoming, key: str) -> None:
        said: tuple[Address, str] = (message.chat, key)
        if not self._platform.abilities.personal_account and not self._said.count(said, tx.now):
            self._said.note(said, tx.now)
            self._say(tx, message, self._voice.say(key))

    def _say(self, tx: Tx, message: Incoming, text: str) -> None:
        outbox.post(tx, Destination(message.chat, message.in_group, message.message_id, message.thread), Reply(text))

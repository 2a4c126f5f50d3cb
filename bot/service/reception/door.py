"""What happens in a chat that belongs to no shop. None of its text is kept."""

import threading
from collections import deque

from bot.adapters.contract import Adapter
from bot.chat.commands import join, start
from bot.chat.commands.registry import recognise
from bot.chat.commands.words import split_words
from bot.chat.replies.guidance import first_screen
from bot.chat.replies.voice import lines
from bot.domain.messages import Incoming
from bot.domain.replies import Reply
from bot.ledger import outbox, shops
from bot.ledger.database import Tx
from bot.ledger.outbox import Destination
from bot.ledger.shops import Chat, Invite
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
        asked = spoken if spoken and spoken.command in (join.COMMAND, start.COMMAND) else None
        code = None if message.forward else join.code_in(asked.words if asked else split_words(message.text))
        is_joining = asked is not None and (asked.command is join.COMMAND or asked.slashed)
        is_open = abilities.trusted or (self._context.open_access and not abilities.personal_account)
        if abilities.personal_account and not (code or is_joining):
            return False
        with self._one_at_a_time, self._context.ledger.write(durable=True) as tx:
            if shops.find_chat(tx, message.chat):
                return True
            own_shop = None if message.in_group else shops.expecting(tx, message.chat.platform, message.sender)
            if code and (asked or not is_open):
                self._try_code(tx, message, code)
            elif own_shop and asked and is_joining and not asked.words:
                self._welcome(tx, message, Invite(own_shop, makes_admin=True))
            elif is_open:
                self._let_in(tx, message, Invite(None, makes_admin=True))
                return True
            elif asked and asked.words and is_joining and asked.cannot_be_a_review:
                self._try_code(tx, message, asked.rest)
            else:
                self._say_once(tx, message, "join.stranger", again=is_joining)
        return False

    def _try_code(self, tx: Tx, message: Incoming, code: str) -> None:
        suspects = (message.chat, message.sender.id)
        if any(self._wrong_codes.count(suspect, tx.now) >= _MOST_WRONG_CODES for suspect in suspects):
            self._say_once(tx, message, "join.too_many")
        elif invite := shops.find_invite(tx, code):
            shops.use_invite(tx, code)
            self._welcome(tx, message, invite)
        else:
            for suspect in suspects:
                self._wrong_codes.note(suspect, tx.now)
            if not self._platform.abilities.personal_account:
                self._say(tx, message, self._voice.say("join.wrong_code"))

    def _welcome(self, tx: Tx, message: Incoming, invite: Invite) -> None:
        chat = self._let_in(tx, message, invite)
        shops.note_delivery(tx, chat, message.message_id, message.text)
        is_admin = shops.meet(tx, chat, message.sender).is_admin
        key = "join.new_shop" if invite.shop_id is None else "join.admin" if invite.makes_admin else "join.joined"
        hint = self._voice.say("admin.join_privately") if chat.is_group and invite.makes_admin else None
        guidance = first_screen(self._voice, chat, self._platform, for_admin=is_admin)
        self._say(tx, message, f"{lines(self._voice.say(key), hint)}\n\n{guidance}")

    def _let_in(self, tx: Tx, message: Incoming, invite: Invite) -> Chat:
        return shops.let_in(
            tx,
            invite,
            message.chat,
            message.sender,
            is_group=message.in_group,
            slash_commands=self._platform.abilities.slash_commands,
            at=message.sent_at.timestamp(),  # by the platform's clock, which also dates the history that it replays
        )

    def _say_once(self, tx: Tx, message: Incoming, key: str, *, again: bool = False) -> None:
        """`again`: a first try at joining is answered, though a greeting has just been."""
        said = (message.chat, key, again)
        if not self._platform.abilities.personal_account and not self._said.count(said, tx.now):
            self._said.note(said, tx.now)
            self._say(tx, message, self._voice.say(key))

    def _say(self, tx: Tx, message: Incoming, text: str) -> None:
        outbox.post(tx, Destination(message.chat, message.in_group, message.message_id, message.thread), Reply(text))

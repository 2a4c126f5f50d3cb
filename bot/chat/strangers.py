"""What happens in a chat that belongs to no shop. None of its text is kept."""

from bot.actions.joining import CodeChecker, Newcomer, RecentEvents, join_with_code, let_in
from bot.actions.returning import return_with_code
from bot.adapters.contract import Adapter
from bot.chat.commands import join, start
from bot.chat.commands.registry import parse_command
from bot.chat.commands.words import split_words
from bot.chat.replies.guidance import first_screen, refusal
from bot.chat.replies.voice import Voice, lines
from bot.domain.messages import Incoming
from bot.domain.refusals import Reason, Refused
from bot.domain.replies import Destination, Reply
from bot.domain.shops import Actor, Invite, Role
from bot.ledger import members, outbox, return_codes, shops
from bot.ledger.database import Ledger, Tx

_SAYS_AGAIN_AFTER = 60
_HINTS_AGAIN_AFTER = 3600


class Strangers:
    """One platform's unknown chats."""

    def __init__(
        self, ledger: Ledger, platform: Adapter, voice: Voice, codes: CodeChecker, *, open_access: bool
    ) -> None:
        self._ledger = ledger
        self._platform = platform
        self._voice = voice
        self._codes = codes
        self._is_open = platform.abilities.trusted or (open_access and not platform.abilities.personal_account)
        self._said = RecentEvents(_SAYS_AGAIN_AFTER)
        self._hinted = RecentEvents(_HINTS_AGAIN_AFTER)

    def receive(self, message: Incoming) -> bool:
        """Lets the chat in or turns it away. Returns True where the message has yet to be routed, as a shop's."""
        parsed = None if message.forward else parse_command(message.text)
        asked = parsed if parsed and parsed.command in (join.COMMAND, start.COMMAND) else None
        code = None if message.forward else join.code_in(asked.words if asked else split_words(message.text))
        is_joining = asked is not None and (asked.command is join.COMMAND or asked.slashed)
        if self._platform.abilities.personal_account and not (code or is_joining):
            self._hint_at_return(message)
            return False
        with self._ledger.write(durable=True) as tx:
            if shops.find_chat(tx, message.chat):
                return True
            own_shop = None if message.in_group else members.expecting(tx, message.chat.platform, message.sender)
            if code and (asked or not self._is_open):
                self._try_code(tx, message, code)
            elif own_shop and asked and is_joining and not asked.words:
                invite = Invite(own_shop, makes_admin=True)
                self._welcome(tx, message, let_in(tx, self._newcomer(message), invite), invite)
            elif self._is_open:
                let_in(tx, self._newcomer(message), Invite(None, makes_admin=True))
                return True
            elif asked and asked.words and is_joining and asked.cannot_be_a_review:
                self._try_code(tx, message, asked.rest)
            else:
                self._say_once(tx, message, self._voice.say("join.stranger"), again=is_joining)
        return False

    def _try_code(self, tx: Tx, message: Incoming, code: str) -> None:
        try:
            self._welcome(tx, message, *join_with_code(tx, self._newcomer(message), code, self._codes))
        except Refused as refused:
            if refused.reason is Reason.TOO_MANY_CODES:
                self._say_once(tx, message, refusal(self._voice, refused))
            elif not message.in_group and (actor := return_with_code(tx, message.chat, message.sender, code)):
                shops.note_delivery(tx, actor.chat, message.message_id, message.text)
                self._say(tx, message, self._voice.say("returning.welcome"))
            elif not self._platform.abilities.personal_account:
                self._say(tx, message, refusal(self._voice, refused))

    def _hint_at_return(self, message: Incoming) -> None:
        """Breaks a personal account's silence for the name of somebody who was cut off. A name gives no access."""
        with self._ledger.read() as tx:
            name = message.sender.name
            is_missed = name and return_codes.is_name_cut_off(tx, message.chat.platform, name)
            if not is_missed or self._hinted.count(message.chat, tx.now):
                return
        with self._ledger.write() as tx:
            self._hinted.note(message.chat, tx.now)
            self._say(tx, message, self._voice.say("returning.hint"))

    def _newcomer(self, message: Incoming) -> Newcomer:
        slash_commands = self._platform.abilities.slash_commands
        return Newcomer(message.chat, message.sender, message.in_group, slash_commands, message.sent_at.timestamp())

    def _welcome(self, tx: Tx, message: Incoming, actor: Actor, invite: Invite) -> None:
        shops.note_delivery(tx, actor.chat, message.message_id, message.text)
        key = "join.new_shop" if invite.shop_id is None else "join.admin" if invite.makes_admin else "join.joined"
        hint = self._voice.say("admin.join_privately") if actor.chat.is_group and invite.makes_admin else None
        guidance = first_screen(self._voice, actor.chat, self._platform, for_admin=actor.has(Role.ADMIN))
        self._say(tx, message, f"{lines(self._voice.say(key), hint)}\n\n{guidance}")

    def _say_once(self, tx: Tx, message: Incoming, text: str, *, again: bool = False) -> None:
        """Says a text at most once a minute. With `again`, a first try at joining is answered after a greeting."""
        said = (message.chat, text, again)
        if not self._platform.abilities.personal_account and not self._said.count(said, tx.now):
            self._said.note(said, tx.now)
            self._say(tx, message, text)

    def _say(self, tx: Tx, message: Incoming, text: str) -> None:
        outbox.post(tx, Destination(message.chat, message.in_group, message.message_id, message.thread), Reply(text))

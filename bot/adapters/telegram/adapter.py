"""The adapter for Telegram: what the platform can do, and how it connects, listens and sends."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from telegram import User
from telegram.constants import FileSizeLimit, FloodLimit, MessageLimit

from bot.adapters.contract import Inbox, Misconfigured, Moved, Unavailable
from bot.adapters.telegram import ids, outgoing
from bot.adapters.telegram.addressing import UTF16
from bot.adapters.telegram.client import Client
from bot.adapters.telegram.config import Config
from bot.adapters.telegram.events import EventReader
from bot.adapters.telegram.failures import NO_BOT_API, REFUSALS, WrongAddress, WrongToken
from bot.adapters.telegram.polling import Poller
from bot.domain.messages import Abilities, Address, Outgoing, Rate

log = logging.getLogger(__name__)

# https://core.telegram.org/bots/faq#my-bot-is-hitting-limits-how-do-i-avoid-this
PER_CHAT = Rate(int(FloodLimit.MESSAGES_PER_SECOND_PER_CHAT), 1)
PER_GROUP = Rate(int(FloodLimit.MESSAGES_PER_MINUTE_PER_GROUP), 60)
OVERALL = Rate(int(FloodLimit.MESSAGES_PER_SECOND), 1)


class TelegramAdapter:
    name = ids.PLATFORM
    abilities = Abilities(
        text_limit=2 * MessageLimit.MAX_TEXT_LENGTH,
        text_encoding=UTF16,
        file_limit=int(FileSizeLimit.FILESIZE_UPLOAD),
        private_rates=(PER_CHAT,),
        group_rates=(PER_CHAT, PER_GROUP),
        overall_rates=(OVERALL,),
        buttons=True,
        slash_commands=True,
        has_privacy_mode=True,
        keeps_messages_for=86_400,
    )

    def __init__(self, token: str, *, api_url: str, proxy: str | None, menu: Sequence[tuple[str, str]]) -> None:
        self._client = Client(Config(token.strip(), api_url.strip().rstrip("/"), (proxy or "").strip() or None))
        self._unpublished_menu = [(command.removeprefix("/"), description) for command, description in menu]
        self._me: User | None = None
        self._moves: dict[Address, Address] = {}  # groups that have become supergroups

    @property
    def sees_group_forwards(self) -> bool:
        """Whether privacy mode is off. It hides mentions too, except in a group that makes the bot an admin."""
        return bool(self._me and self._me.can_read_all_group_messages)

    def join_link(self, code: str) -> None:
        return None

    async def connect(self) -> None:
        try:
            self._me = await self._client.open()
        except WrongToken as failure:
            raise Misconfigured(str(failure)) from None
        except (WrongAddress, *REFUSALS):
            # An address that has worked before is right, and its relay is being mended.
            failure_kind = Unavailable if self._me else Misconfigured
            raise failure_kind(NO_BOT_API) from None
        await self._publish_menu()

    async def listen(self, inbox: Inbox) -> None:
        if self._me is None:
            raise Unavailable("not connected to Telegram")
        await Poller(self._client, EventReader(self._me, self._client), inbox, self._moves).run()

    async def send(self, message: Outgoing) -> None:
        try:
            await outgoing.send(message, self._client)
        except Moved as moved:
            self._moves[message.chat] = moved.to
            raise

    async def disconnect(self) -> None:
        with suppress(Exception):
            await self._client.close()

    async def _publish_menu(self) -> None:
        if not self._unpublished_menu:
            return
        try:
            await self._client.call(lambda bot: bot.set_my_commands(self._unpublished_menu))
            self._unpublished_menu = []
        except (Unavailable, *REFUSALS) as failure:  # the commands work without their menu
            log.warning("Telegram's command menu was not updated: %s", failure)

"""What each update asks of the bot."""

import logging
from collections import defaultdict
from dataclasses import dataclass, replace

from telegram import ChatMember, ChatMemberRestricted, Message, Update, User

from bot.adapters.telegram import ids
from bot.adapters.telegram.albums import AlbumId, Albums
from bot.adapters.telegram.client import Client, RawUpdate, without_embedded
from bot.adapters.telegram.incoming import from_message, from_press
from bot.domain.messages import Address, Incoming

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Arrival:
    """A message, or the press of a button."""

    message: Incoming
    album: AlbumId | None = None
    query_id: str | None = None  # of a press, whose button spins until it is answered

    @property
    def chats(self) -> tuple[Address, ...]:
        return (self.message.chat,)


@dataclass(frozen=True, slots=True)
class Migration:
    """A group has become a supergroup, which has a new id."""

    old: Address
    new: Address

    @property
    def chats(self) -> tuple[Address, ...]:
        return (self.old, self.new)


@dataclass(frozen=True, slots=True)
class Departure:
    """A person has left a group, or was removed."""

    chat: Address
    person_id: str

    @property
    def chats(self) -> tuple[Address, ...]:
        return (self.chat,)


Event = Arrival | Migration | Departure


class EventReader:
    """Converts raw updates to events."""

    def __init__(self, me: User, client: Client) -> None:
        self._me = me
        self._client = client
        self._albums = Albums()

    def read(self, updates: list[RawUpdate]) -> dict[int, Event | None]:
        """Returns each update's event by update id, with None for an update that asks nothing."""
        events = {update["update_id"]: self._read_or_skip(update) for update in updates}
        albums: dict[AlbumId, dict[int, Incoming]] = defaultdict(dict)
        for number, event in events.items():
            if isinstance(event, Arrival) and event.album:
                albums[event.album][number] = event.message
        for album, parts in albums.items():
            events.update(zip(parts, map(Arrival, self._albums.join(album, list(parts.values()))), strict=True))
        return events

    def _read_or_skip(self, update: RawUpdate) -> Event | None:
        for attempt in (update, without_embedded(update)):
            try:
                return self._read(Update.de_json(attempt))
            except Exception as error:
                kind = type(error).__name__  # its text could quote the message
        log.warning("Skipped Telegram update %d, which could not be read (%s)", update["update_id"], kind)
        return None

    def _read(self, update: Update) -> Event | None:
        if press := update.callback_query:
            pressed = from_press(press, self._client)
            return Arrival(pressed, query_id=press.id) if pressed else None

        # A group that hides its members posts no message when one leaves. Its admins get this update instead.
        if (change := update.chat_member) and _is_gone(change.new_chat_member):
            return Departure(ids.address(change.chat.id), str(change.new_chat_member.user.id))

        message = update.message or update.edited_message
        if message is None:
            return None
        # The old chat and the new one each announce the move, in either order.
        if message.migrate_to_chat_id:
            return Migration(ids.address(message.chat_id), ids.address(message.migrate_to_chat_id))
        if message.migrate_from_chat_id:
            return Migration(ids.address(message.migrate_from_chat_id), ids.address(message.chat_id))
        if message.left_chat_member:
            return Departure(ids.address(message.chat_id), str(message.left_chat_member.id))

        incoming = None if _is_automatic(message) else from_message(message, self._me, self._client)
        edited = update.edited_message is not None
        if incoming is None or (edited and incoming.unsupported and not incoming.text):
            return None  # a live location is edited with every step
        album = (message.chat_id, message.media_group_id) if message.media_group_id else None
        return Arrival(replace(incoming, edited=edited), album)


def is_in_album(update: RawUpdate) -> bool:
    message = update.get(Update.MESSAGE)
    return isinstance(message, dict) and "media_group_id" in message


def _is_gone(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return not member.is_member
    return member.status in (ChatMember.LEFT, ChatMember.BANNED)


def _is_automatic(message: Message) -> bool:
    """Whether the message is another bot's, or a channel's post that Telegram copied to the linked group."""
    if message.sender_chat:
        return bool(message.is_automatic_forward)
    return bool(message.from_user and message.from_user.is_bot)

"""A Telegram message or a button's press as an Incoming."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial

import telegram
from telegram import CallbackQuery, Chat, Message, MessageOrigin, User

from bot.adapters.telegram import ids
from bot.adapters.telegram.addressing import ParsedText, parse_text
from bot.adapters.telegram.client import Client
from bot.domain.messages import Attachment, Forward, Incoming, Person


def from_message(message: Message, me: User, client: Client) -> Incoming | None:
    """Converts a message. Returns None for a service message, such as that a member joined."""
    sender = message.sender_chat or message.from_user  # beside a `sender_chat`, `from` is a placeholder
    in_group = message.chat.type != Chat.PRIVATE
    parsed, attachments = parse_text(message, me), _attachments(message, client)
    unsupported = not attachments and _has_media(message)
    if _is_my_answer(message, me):
        if in_group:
            return None
        parsed, attachments, unsupported = ParsedText(""), (), True
    if sender is None or not (message.text or attachments or unsupported):
        return None

    quoted, answered = _quoted(message, parsed, me), message.reply_to_message
    return Incoming(
        chat=ids.address(message.chat_id),
        message_id=ids.message_id(message.chat_id, message.message_id),
        sender=_person(sender),
        sent_at=message.date,
        text=parsed.text,
        in_group=in_group,
        meant_for_me=parsed.to_me if in_group else not parsed.to_another_bot,
        sender_runs_group=_runs_group(message.chat, sender, client),
        forward=_forward(message.forward_origin) if message.forward_origin else None,
        attachments=attachments,
        unsupported=unsupported,
        quoted=from_message(quoted, me, client) if quoted else None,
        answers=(answered.text or "") if answered and answered.from_user == me else "",
        mentions=tuple(map(_person, parsed.mentioned)),
        more_may_follow=bool(message.forward_origin or message.media_group_id),
        thread=_thread(message),
    )


def from_press(press: CallbackQuery, client: Client) -> Incoming | None:
    if not (press.message and press.data):
        return None
    chat = press.message.chat
    return Incoming(
        chat=ids.address(chat.id),
        message_id=ids.press_id(press.id),
        sender=_person(press.from_user),
        sent_at=datetime.now(UTC),  # a press carries no date
        text=press.data,
        in_group=chat.type != Chat.PRIVATE,
        sender_runs_group=_runs_group(chat, press.from_user, client),
        thread=_thread(press.message) if isinstance(press.message, Message) else None,
    )


def _is_my_answer(message: Message, me: User) -> bool:
    """Whether this is a forward of our own answer, which quotes counted reviews. An export may be imported."""
    origin = message.forward_origin
    return isinstance(origin, telegram.MessageOriginUser) and origin.sender_user == me and not message.document


def _quoted(message: Message, parsed: ParsedText, me: User) -> Message | None:
    """Returns the message that this one hands in. Telegram also makes each message a reply to its thread's root."""
    quoted = message.reply_to_message
    if quoted is None or quoted.from_user == me:
        return None
    brings_its_own_words = len(parsed.text.split()) > 1  # as the comment "/review 太酸" does
    return None if quoted.is_automatic_forward and brings_its_own_words else quoted


def _person(who: User | Chat) -> Person:
    if isinstance(who, User):
        return Person(str(who.id), who.full_name)
    return Person(f"chat:{who.id}", who.effective_name or "")


def _runs_group(chat: Chat, sender: User | Chat, client: Client) -> Callable[[], Awaitable[bool]] | None:
    async def ask() -> bool:
        if isinstance(sender, Chat):  # only an admin can write as the group; any member can write as a channel
            return sender.id == chat.id
        return await client.runs_group(chat.id, sender.id)

    return None if chat.type == Chat.PRIVATE else ask


def _forward(origin: MessageOrigin) -> Forward:
    match origin:
        case telegram.MessageOriginUser(sender_user=who) | telegram.MessageOriginChat(sender_chat=who):
            return Forward(origin.date, author=_person(who))
        case telegram.MessageOriginChannel(chat=channel, message_id=number):
            return Forward(origin.date, f"{ids.PLATFORM}:{ids.message_id(channel.id, number)}", _person(channel))
        case telegram.MessageOriginHiddenUser(sender_user_name=name):
            return Forward(origin.date, author=Person(f"hidden:{name}", name))
    return Forward(origin.date)


def _attachments(message: Message, client: Client) -> tuple[Attachment, ...]:
    if message.photo:
        largest = max(message.photo, key=lambda size: size.width * size.height)
        return (Attachment("photo.jpg", partial(client.download, largest)),)
    if message.document and not message.animation:  # a GIF fills in both
        return (Attachment(message.document.file_name or "file", partial(client.download, message.document)),)
    return ()


def _has_media(message: Message) -> bool:
    return bool(message.effective_attachment or message.checklist or "rich_message" in message.to_dict(recursive=False))


def _thread(message: Message) -> str | None:
    # A chain of replies has a thread id too, which sendMessage refuses outside a forum.
    return str(message.message_thread_id) if message.is_topic_message and message.message_thread_id else None

"""An Outgoing as a call to the Bot API. No parse mode is ever set, so a buyer's `<b>` or `*` stays text."""

from dataclasses import replace
from typing import Any

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.constants import FileSizeLimit, InlineKeyboardButtonLimit

from bot.adapters.contract import Rejected
from bot.adapters.telegram import ids
from bot.adapters.telegram.client import TRANSFER_SECONDS, Client
from bot.domain.messages import Button, Outgoing

SHORT_LABEL = 6  # characters; three such buttons fit across a phone
SHUT_TOPIC = ("topic_closed", "topic_deleted", "thread not found")


async def send(message: Outgoing, client: Client) -> None:
    try:
        await _send(message, client)
    except Rejected as refusal:
        if not (message.thread and any(words in str(refusal).lower() for words in SHUT_TOPIC)):
            raise
        # Admins can write in a closed topic, and we cannot. The same members read the General one.
        await _send(replace(message, thread=None, reply_to=None), client)


async def _send(message: Outgoing, client: Client) -> None:
    envelope = _envelope(message)
    if message.document is None:
        no_preview = LinkPreviewOptions(is_disabled=True)
        await client.call(lambda bot: bot.send_message(text=message.text, link_preview_options=no_preview, **envelope))
        return

    content = message.document.content
    envelope["filename"] = message.document.name
    if message.document.is_picture and len(content) <= FileSizeLimit.PHOTOSIZE_UPLOAD:
        try:
            await client.call(lambda bot: bot.send_photo(photo=content, **envelope), TRANSFER_SECONDS)
            return
        except Rejected:
            pass  # too tall or too narrow for a photo, but any picture can go as a file
    await client.call(lambda bot: bot.send_document(document=content, **envelope), TRANSFER_SECONDS)


def _envelope(message: Outgoing) -> dict[str, Any]:
    """The arguments that every sending method takes."""
    answered = ids.message_number(message.chat, message.reply_to or "")
    return {
        "chat_id": int(message.chat.id),
        "message_thread_id": int(message.thread) if message.thread else None,
        "reply_parameters": ReplyParameters(answered, allow_sending_without_reply=True) if answered else None,
        "reply_markup": _keyboard(message.buttons),
    }


def _keyboard(buttons: tuple[Button, ...]) -> InlineKeyboardMarkup | None:
    keys = [
        InlineKeyboardButton(button.label, callback_data=button.command)
        for button in buttons
        # One button past the limit would cost the whole message.
        if len(button.command.encode()) <= InlineKeyboardButtonLimit.MAX_CALLBACK_DATA
    ]
    across = 3 if all(len(key.text) <= SHORT_LABEL for key in keys) else 2
    return InlineKeyboardMarkup([keys[i : i + across] for i in range(0, len(keys), across)]) if keys else None

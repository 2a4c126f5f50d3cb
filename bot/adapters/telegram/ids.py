"""Telegram's numbers as the bot's ids, and back."""

from bot.domain.messages import Address

PLATFORM = "telegram"


def address(chat_id: int) -> Address:
    return Address(PLATFORM, str(chat_id))


def message_id(chat_id: int, number: int) -> str:
    # A group that becomes a supergroup is still one chat to us, but its messages are numbered from 1 again.
    return f"{chat_id}:{number}"


def press_id(query_id: str) -> str:
    return f"press:{query_id}"


def message_number(chat: Address, message_id: str) -> int | None:
    """Returns Telegram's number for a message: None for a press, and for a message from before the chat moved."""
    chat_id, _, number = message_id.partition(":")
    return int(number) if chat_id == chat.id else None

"""Telegram, through the Bot API: https://core.telegram.org/bots/api"""

from bot.adapters.telegram.adapter import TelegramAdapter

__all__ = ["TelegramAdapter"]

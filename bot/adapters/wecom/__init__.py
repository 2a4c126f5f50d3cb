"""WeCom's (企业微信) intelligent bot, over its WebSocket."""

from bot.adapters.wecom.adapter import WecomAdapter

__all__ = ["WecomAdapter"]

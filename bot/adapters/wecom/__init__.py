"""WeCom's (企业微信) intelligent bot, over its WebSocket."""

from bot.adapters.wecom.adapter import WecomAdapter
from bot.adapters.wecom.protocol import DEFAULT_URL

__all__ = ["DEFAULT_URL", "WecomAdapter"]

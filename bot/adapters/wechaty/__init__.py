"""A personal WeChat account, through a Wechaty gateway."""

from bot.adapters.wechaty.adapter import WechatyAdapter

__all__ = ["WechatyAdapter"]

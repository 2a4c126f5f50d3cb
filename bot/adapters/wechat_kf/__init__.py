"""微信客服 (WeChat Customer Service), the official way in from ordinary WeChat."""

from bot.adapters.wechat_kf.adapter import WechatKfAdapter
from bot.adapters.wechat_kf.config import Config

__all__ = ["Config", "WechatKfAdapter"]

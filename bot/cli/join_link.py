"""The link and the QR code that `tingke invite` shows beside its code."""

import asyncio
import sys

import qrcode

from bot.adapters.contract import Misconfigured, Unavailable
from bot.cli import assembly
from bot.settings import Settings


def show_join_link(settings: Settings, code: str) -> None:
    """Shows them if 微信客服 is set up. They go to standard error, so that a script reads only the code."""
    if (adapter := assembly.wechat_kf(settings)) is None:
        return
    try:
        asyncio.run(adapter.fetch_link())
    except (Misconfigured, Unavailable) as failure:
        print(f"There is no QR code, but the code can be typed: {str(failure).rstrip('.')}.", file=sys.stderr)
    if link := adapter.join_link(code):
        picture = qrcode.QRCode(border=2)
        picture.add_data(link)
        picture.print_ascii(out=sys.stderr, tty=sys.stderr.isatty())
        print(f"To join, scan this in WeChat, or open {link}", file=sys.stderr)

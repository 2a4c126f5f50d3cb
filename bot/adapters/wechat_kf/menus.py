"""Buttons as a menu message (菜单消息), and a tap as the button's command."""

import base64

from bot.adapters.wechat_kf.protocol import MAX_MENU_FIELD_BYTES, MAX_MENU_ITEMS, Json
from bot.adapters.wechat_kf.text import without_tags
from bot.domain.messages import Button

_ID_PREFIX = "tk_"


def menu_items(buttons: tuple[Button, ...]) -> list[Json]:
    """Returns an item for each button that fits. Its id is the command in base32, as WeChat may cut an id at a sign."""
    items = []
    for button in buttons:
        item_id = _ID_PREFIX + base64.b32encode(button.command.encode()).decode().rstrip("=")
        if max(len(item_id), len(button.label.encode())) <= MAX_MENU_FIELD_BYTES:
            items.append({"type": "click", "click": {"id": item_id, "content": without_tags(button.label)}})
    return items[:MAX_MENU_ITEMS]


def tapped_command(menu_id: str) -> str | None:
    """Returns the command of a tapped item, or None if the menu was not ours."""
    if not menu_id.startswith(_ID_PREFIX):
        return None
    encoded = menu_id.removeprefix(_ID_PREFIX)
    try:
        return base64.b32decode(encoded + "=" * (-len(encoded) % 8)).decode()
    except ValueError:
        return None

"""Buttons as a menu message (菜单消息), and a tap as the button's command."""

import base64

from bot.adapters.wechat_kf.protocol import MAX_MENU_FIELD_BYTES, MAX_MENU_ITEMS, Json
from bot.domain.messages import Button

_ID_PREFIX = "tk_"


def menu_items(buttons: tuple[Button, ...]) -> list[Json]:
    """Returns an item for each button that fits. Its id holds the command, encoded because WeChat cuts an id at #."""
    items = []
    for button in buttons:
        item_id = _ID_PREFIX + base64.urlsafe_b64encode(button.command.encode()).decode().rstrip("=")
        if max(len(item_id), len(button.label.encode())) <= MAX_MENU_FIELD_BYTES:
            items.append({"type": "click", "click": {"id": item_id, "content": button.label}})
    return items[:MAX_MENU_ITEMS]


def tapped_command(menu_id: str) -> str | None:
    """Returns the command of a tapped item, or None if the menu was not ours."""
    if not menu_id.startswith(_ID_PREFIX):
        return None
    try:
        return base64.urlsafe_b64decode(menu_id.removeprefix(_ID_PREFIX) + "==").decode()
    except ValueError:
        return None

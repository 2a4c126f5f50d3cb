"""An Outgoing as a call to `kf/send_msg`."""

from contextlib import suppress

from bot.adapters.contract import Rejected, WindowClosed
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.menus import menu_items
from bot.adapters.wechat_kf.protocol import (
    MAX_MENU_HEAD_BYTES,
    MAX_TEXT_BYTES,
    MAX_UPLOAD_BYTES,
    MIN_UPLOAD_BYTES,
    REPEATED_MSGID,
    Json,
    Refused,
)
from bot.adapters.wechat_kf.text import without_tags
from bot.domain.messages import Document, Outgoing


async def send(message: Outgoing, account: str, client: Client) -> None:
    body = await _upload(message.document, client) if message.document else _text_body(message)
    if message.key:
        body["msgid"] = message.key
    if message.thread and not message.document:
        # Somebody who has only opened the link can be reached by its welcome code alone: once, within 20 seconds.
        with suppress(Rejected, WindowClosed):
            return await _call_once(client, "kf/send_msg_on_event", body | {"code": message.thread})
    return await _call_once(client, "kf/send_msg", body | {"touser": message.chat.id, "open_kfid": account})


async def _call_once(client: Client, path: str, body: Json) -> None:
    try:
        await client.call(path, body)
    except Refused as refusal:
        if refusal.code != REPEATED_MSGID:  # which means that an earlier try got through
            raise


def _text_body(message: Outgoing) -> Json:
    size = len(message.text.encode(errors="replace"))
    if not message.text.strip() or size > MAX_TEXT_BYTES:  # WeChat would cut it off, and say nothing
        raise Rejected("the text is empty, or longer than 微信客服 takes")
    text, items = without_tags(message.text), menu_items(message.buttons)
    if items and size <= MAX_MENU_HEAD_BYTES:  # buttons are shortcuts, and not worth a message of their own
        return {"msgtype": "msgmenu", "msgmenu": {"head_content": text, "list": items}}
    return {"msgtype": "text", "text": {"content": text}}


async def _upload(document: Document, client: Client) -> Json:
    """Returns the body of a message that shows the document. A picture that WeChat refuses goes as a file."""
    if not MIN_UPLOAD_BYTES <= len(document.content) <= MAX_UPLOAD_BYTES:
        raise Rejected(f"微信客服 takes no file of {len(document.content)} bytes")
    if document.is_picture:
        with suppress(Rejected):
            return {"msgtype": "image", "image": {"media_id": await client.upload("image", document)}}
    return {"msgtype": "file", "file": {"media_id": await client.upload("file", document)}}

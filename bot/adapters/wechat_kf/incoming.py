"""An item of `kf/sync_msg`, read as a message or an event."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from bot.adapters.contract import Inbox, Unavailable
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.menus import tapped_command
from bot.adapters.wechat_kf.protocol import PLATFORM, Json, delivery_failure
from bot.domain.messages import Address, Attachment, Incoming, Person, RecordLine
from bot.domain.unreadable import Cause, Unreadable

FROM_CUSTOMER = 3  # an item's origin; the others are events and the company's own staff
MAX_RECORD_DEPTH = 8  # a record nested deeper counts as one skipped line

# WeChat replaces media that is too large with a text, and does not publish its words. A buyer may also write of a
# picture's size ("图片太大，实物很小"), so a notice must be short, name the media, and speak as a system does.
_MAX_NOTICE_CHARACTERS = 60
_MEDIA = re.compile("图片|照片|语音|视频|文件")
_SIZE = re.compile("[过太较]大|超[过出限大]|大于")
_SYSTEM_TONE = re.compile(
    r"(?<![\d.])(?:2|10|20) ?(?:MB?|兆)(?![a-z])|限制|上限|^[\[【].*[\]】]$|^\W*\w\w(?:大小)?(?:过大|超限)\W*$"
    r"|(?:无法|不能|不支持)(?:展示|显示|查看|获取|接收|下载|发送|同步)|请[在到].*查看",
    re.IGNORECASE,
)
_BUYER_TONE = re.compile("实物|收到货|到手|卖家|商家|包装|快递|[好差]评|水果")


def customer_id(item: Json) -> str | None:
    """Returns the id of the person whose chat an item belongs to."""
    match item:
        case {"event": {"external_userid": str(person_id)}} | {"external_userid": str(person_id)} if person_id:
            return person_id
    return None


async def deliver(item: Json, sender: Person, client: Client, inbox: Inbox) -> None:
    """Hands the inbox whatever the item means, which may be nothing."""
    chat = Address(PLATFORM, sender.id)
    blank = Incoming(chat, str(item["msgid"]), sender, _moment(item.get("send_time")) or datetime.now(UTC))
    match item:
        case {"event": {"event_type": "user_recall_msg", "recall_msgid": str(message_id)}}:
            await inbox.recalled(chat, message_id)
        case {"event": {"event_type": "msg_send_fail", "fail_msgid": str(key)} as event}:
            await inbox.undelivered(chat, key, delivery_failure(event.get("fail_type", 0)))
        case {"event": {"event_type": "enter_session"} as event}:
            code, welcome_code = event.get("scene_param"), event.get("welcome_code")
            if code or welcome_code:
                text = f"/start {code}" if code else "/start"
                await inbox.receive(replace(blank, text=text, from_link=True, thread=welcome_code or None))
        case {"origin": origin} if origin == FROM_CUSTOMER and "event" not in item:
            await inbox.receive(_with_content(blank, item, client))


def _with_content(blank: Incoming, item: Json, client: Client) -> Incoming:
    match item:
        case {"msgtype": "text", "text": {"content": str(text)} as fields}:
            if menu_id := fields.get("menu_id"):
                return replace(blank, text=tapped_command(menu_id) or _clean(text))
            if cause := oversize_cause(text):
                return replace(blank, attachments=(_withheld(cause),), more_may_follow=True)
            # Nothing marks a forward, so this may be the first of several that were forwarded one by one.
            return replace(blank, text=_clean(text), more_may_follow=True)
        case {"msgtype": "image", "image": {"media_id": str(media_id)}}:
            return replace(blank, attachments=(_attachment("picture.jpg", media_id, client),), more_may_follow=True)
        case {"msgtype": "file", "file": {"media_id": str(media_id)}}:
            return replace(blank, attachments=(_attachment("file", media_id, client),))
        case {"msgtype": "merged_msg"}:
            lines = tuple(_record_lines(_record_items(item), count(), depth=1))
            return replace(blank, record=lines, record_withheld=not lines)
    return replace(blank, unsupported=True)


def oversize_cause(text: str) -> Cause | None:
    """Returns what to tell the sender, if the text is WeChat's notice that it withheld some media."""
    text = text.strip()
    if len(text) > _MAX_NOTICE_CHARACTERS or _BUYER_TONE.search(text):
        return None
    if not (_MEDIA.search(text) and _SIZE.search(text) and _SYSTEM_TONE.search(text)):
        return None
    return Cause.TOO_LARGE if "文件" in text and "20" in text else Cause.WITHHELD


def _withheld(cause: Cause) -> Attachment:
    async def download() -> bytes:
        raise Unreadable(cause)

    return Attachment("picture.jpg" if cause is Cause.WITHHELD else "file", download)


def _attachment(name: str, media_id: str, client: Client) -> Attachment:
    async def download() -> bytes:
        try:
            media = await client.download(media_id)
        except Unavailable:  # a second try costs less than asking the merchant to send it again
            media = await client.download(media_id)
        attachment.name = media.name or name
        return media.content

    attachment = Attachment(name, download)
    return attachment


def _record_items(content: object) -> list[Json]:
    match content:
        case {"merged_msg": {"item": list(items)}}:
            return [item for item in items if isinstance(item, dict)]
    return []


def _record_lines(items: list[Json], conversations: Iterator[int], depth: int) -> Iterator[RecordLine]:
    conversation = next(conversations)
    for item in items:
        content = text = None
        with suppress(ValueError, TypeError, RecursionError):
            content = json.loads(item.get("msg_content", ""), strict=False)
        if depth < MAX_RECORD_DEPTH and (nested := _record_items(content)):
            yield from _record_lines(nested, conversations, depth + 1)
            continue
        match content:
            case {"text": {"content": str(words)}} if not oversize_cause(words):
                text = _clean(words)
        yield RecordLine(_clean(str(item.get("sender_name", ""))), text, _moment(item.get("send_time")), conversation)


def _moment(seconds: object) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if isinstance(seconds, int) and 0 < seconds < 2**32 else None


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode().strip()  # half of an emoji cannot be stored

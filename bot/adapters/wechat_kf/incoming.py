"""An item of `kf/sync_msg`, read as a message or an event."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from bot.adapters.contract import Inbox, Unavailable
from bot.adapters.http import DownloadedFile, attachment_named_on_download
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.menus import tapped_command
from bot.adapters.wechat_kf.oversize import withheld_media
from bot.adapters.wechat_kf.protocol import PLATFORM, Json, delivery_failure
from bot.domain.messages import Address, Attachment, Incoming, Person, RecordLine
from bot.domain.unreadable import Cause, Unreadable

FROM_CUSTOMER = 3  # an item's origin; the others are events and the company's own staff
MAX_RECORD_DEPTH = 8  # a record nested deeper counts as one skipped line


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
            if media := withheld_media(text):
                return _too_large(blank, media)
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


def _too_large(blank: Incoming, media: str) -> Incoming:
    """Returns a message whose download fails with what its sender should be told."""
    if media in ("语音", "视频"):
        return replace(blank, unsupported=True)
    name, cause = ("file", Cause.TOO_LARGE) if media == "文件" else ("picture.jpg", Cause.WITHHELD)

    async def download() -> bytes:
        raise Unreadable(cause)

    return replace(blank, attachments=(Attachment(name, download),), more_may_follow=True)


def _attachment(name: str, media_id: str, client: Client) -> Attachment:
    async def fetch() -> DownloadedFile:
        with suppress(Unavailable):  # a second try costs less than asking the merchant to send it again
            return await client.download(media_id)
        return await client.download(media_id)

    return attachment_named_on_download(name, fetch)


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
            case {"text": {"content": str(words)}} if not withheld_media(words):
                text = _clean(words)
        yield RecordLine(_clean(str(item.get("sender_name", ""))), text, _moment(item.get("send_time")), conversation)


def _moment(seconds: object) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if isinstance(seconds, int) and 0 < seconds < 2**32 else None


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode().strip()  # half of an emoji cannot be stored

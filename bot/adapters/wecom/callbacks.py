"""WeCom's message callbacks, read as Incoming messages."""

import zlib
from collections import deque
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from pydantic import BaseModel, Field, ValidationError

from bot.adapters.http import attachment_named_on_download
from bot.adapters.wecom.markdown import OWN_MARK, fingerprint
from bot.adapters.wecom.media import download
from bot.adapters.wecom.mention import without_mention, without_name
from bot.adapters.wecom.protocol import GROUP_PREFIX, PLATFORM, Json
from bot.domain.messages import Address, Attachment, Incoming, Person

_OWN_TEXTS_REMEMBERED = 10_000


class _Sender(BaseModel):
    userid: str = Field(min_length=1)


class _Envelope(BaseModel):
    msgid: str = Field(min_length=1)
    sender: _Sender = Field(alias="from")
    chattype: str = "single"
    chatid: str | None = None


def _sent_at(body: Json) -> datetime:
    match body.get("create_time"):
        case int(seconds) if 0 < seconds < 2**32:
            return datetime.fromtimestamp(seconds, UTC)
    return datetime.now(UTC)  # the time is optional, and WeCom delivers at once or never


class CallbackReader:
    """Converts callbacks, and tells a quote of the bot's own text from a quoted review."""

    def __init__(self, bot_name: str, download_seconds: float) -> None:
        self._bot_name = bot_name
        self._download_seconds = download_seconds
        self._own_texts: deque[int] = deque(maxlen=_OWN_TEXTS_REMEMBERED)

    def note_own(self, markdown: str) -> None:
        """Remembers a text of ours, to know a quote of it even if WeCom drops our mark. A quote names no author."""
        self._own_texts.append(fingerprint(markdown))

    def read(self, req_id: str, body: Json) -> Incoming | None:
        """Converts a callback. Returns None if it does not say who wrote it, or where."""
        try:
            envelope = _Envelope.model_validate(body)
        except ValidationError:
            return None
        user, in_group = envelope.sender.userid, envelope.chattype == "group"
        if in_group and not envelope.chatid:
            return None
        blank = Incoming(
            chat=Address(PLATFORM, f"{GROUP_PREFIX}{envelope.chatid}" if in_group else user),
            message_id=envelope.msgid,
            sender=Person(user, user),  # a bot is told no names
            sent_at=_sent_at(body),
            in_group=in_group,
        )
        message = self._filled(blank, body)
        message = replace(
            message,
            text=without_mention(message.text, self._bot_name) if in_group else message.text,
            more_may_follow=not in_group and body.get("msgtype") in ("text", "image", "mixed"),
            thread=req_id or None,
        )
        return self._with_quote(message, self._filled(blank, quote)) if (quote := body.get("quote")) else message

    def _with_quote(self, message: Incoming, quoted: Incoming) -> Incoming:
        """Adds the quoted message. It has no id of its own, so a day's equal quotes get one, and count once."""
        if OWN_MARK in quoted.text or fingerprint(quoted.text) in self._own_texts:
            return replace(message, answers=quoted.text)
        text = without_name(quoted.text, self._bot_name) or quoted.text
        by_text = f"quote:{quoted.sent_at:%F}:{zlib.crc32(text.encode())}"
        made_up_id = f"{message.message_id}:quote" if quoted.attachments else by_text
        return replace(message, quoted=replace(quoted, message_id=made_up_id, text=text))

    def _filled(self, blank: Incoming, content: object) -> Incoming:
        parts = self._parts(content)
        text = "\n".join(part for part in parts if isinstance(part, str)).strip()
        attachments = tuple(part for part in parts if isinstance(part, Attachment))
        return replace(blank, text=text, attachments=attachments, unsupported=not (text or attachments))

    def _parts(self, content: object) -> list[str | Attachment]:
        match content:
            case {"msgtype": "mixed", "mixed": {"msg_item": list(items)}}:
                return [part for item in items for part in self._parts(item)]
            case {"msgtype": "text", "text": {"content": str(text)}} | {"voice": {"content": str(text)}}:
                return [text.encode(errors="replace").decode()]  # half of an emoji cannot be stored
            case {"msgtype": "image", "image": {"url": str(url)} as link}:
                return [self._attachment("picture", url, link.get("aeskey"))]
            case {"msgtype": "file", "file": {"url": str(url)} as link}:
                return [self._attachment("file", url, link.get("aeskey"))]
        return []

    def _attachment(self, name: str, url: str, key: str | None) -> Attachment:
        return attachment_named_on_download(name, partial(download, url, key, self._download_seconds))

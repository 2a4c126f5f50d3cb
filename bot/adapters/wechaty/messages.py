"""A puppet's message, as an Incoming."""

import asyncio
import hashlib
import re
from collections import OrderedDict, deque
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath

from bot.adapters.contract import Unavailable
from bot.adapters.wechaty import records, text
from bot.adapters.wechaty.gateway import Gateway
from bot.adapters.wechaty.people import Member, People
from bot.adapters.wechaty.text import Quote
from bot.adapters.wechaty.wire import PLATFORM, WEB_ID_PREFIX, Kind, Message
from bot.domain.messages import Address, Attachment, Incoming, Person
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable

REMEMBERED_CHATS = 200
REMEMBERED_PER_CHAT = 30

# What WeChat's web client shows in place of a message, and its puppets hand over as text.
_WITHHELD = re.compile(r"\[?该类型暂不支持，请在手机上查看\]?")
_STICKER = re.compile(r"\[(?:收到|发送)了一个表情，请在手机上查看\]")
# What stands in a quote for a message that is not text.
_PICTURE = "图片"
_NOT_TEXT = re.compile(
    r"\[?(?:图片|视频|动画表情|位置|语音|未知消息|聊天记录)\]?|\[(?:文件|链接)\].*"
    r"|(?:群聊|[^，。！？]{1,32}[与和][^，。！？]{1,32})的聊天记录"
    r"|.{1,200}\.(?:xlsx?|csv|tsv|txt|jsonl?|ods|docx?|pdf|zip|png|jpe?g)",
    re.IGNORECASE,
)


class MessageReader:
    """Converts a puppet's messages, and finds what their quotes and mentions refer to."""

    def __init__(self, gateway: Gateway, people: People) -> None:
        self._gateway, self._people = gateway, people
        # A quote carries no id, so each chat's latest pictures, files and records are kept: their ids, not content.
        self._quotable: OrderedDict[str, deque[Message]] = OrderedDict()

    async def incoming(self, message: Message, account_id: str) -> Incoming | None:
        """Converts a message. Returns None for what no person wrote to us."""
        if message.sender_id in ("", account_id, message.room_id):
            return None
        if _WITHHELD.fullmatch(message.text.strip()):
            message = replace(message, kind=Kind.RECORD)
        elif _STICKER.fullmatch(message.text.strip()):
            message = replace(message, kind=Kind.STICKER)
        if message.kind is None or (sender := await self._people.sender(message.sender_id)) is None:
            return None
        if message.kind is Kind.TEXT:
            return await self._from_text(message, sender, account_id)
        if label := _label(message):
            self._remember(replace(message, text=label))
        return await self._from_media(message, sender)

    def _envelope(self, message: Message, sender: Person) -> Incoming:
        in_group = bool(message.room_id)
        return Incoming(
            Address(PLATFORM, message.chat_id),
            message.id,
            sender,
            message.sent_at,
            in_group=in_group,
            meant_for_me=not in_group,
            sender_runs_group=partial(self._people.runs, message.room_id, sender.id) if in_group else None,
            temporary_ids=message.chat_id.startswith(WEB_ID_PREFIX),
            # Nothing marks a forward, so any of these may be the first of several that were forwarded one by one.
            more_may_follow=not in_group and message.kind in (Kind.TEXT, Kind.PICTURE),
        )

    async def _from_media(self, message: Message, sender: Person) -> Incoming:
        envelope = self._envelope(message, sender)
        match message.kind:
            case Kind.PICTURE | Kind.FILE:
                attachment = Attachment(_file_name(message), partial(self._download, message))
                return replace(envelope, attachments=(attachment,))
            case Kind.RECORD:
                lines = await asyncio.to_thread(records.read_lines, message.text)
                return replace(envelope, record=lines, record_withheld=not lines)
            case _:
                return replace(envelope, unsupported=True)

    async def _download(self, message: Message) -> bytes:
        stated = re.search(r"<totallen>([0-9]{1,15})</totallen>", message.text)
        if stated and int(stated[1]) > MAX_FILE_BYTES:  # before the gateway loads all of it into memory
            raise Unreadable(Cause.TOO_LARGE)
        return await self._gateway.download(message)

    async def _from_text(self, message: Message, sender: Person, account_id: str) -> Incoming:
        quote, words = text.split_quote(text.unescape(message.text))
        incoming = replace(self._envelope(message, sender), text=words.strip())
        if not (quote or (message.room_id and (message.mention_ids or "@" in words))):
            return replace(incoming, meant_for_me=incoming.meant_for_me or text.is_slash_command(incoming.text))
        me = await self._people.member(message.room_id, account_id)
        if message.room_id:
            incoming = await self._with_mentions(incoming, message, quote, me)
        if quote and (own_words := quote.words_of(me.names)) is not None:
            incoming = replace(incoming, answers=own_words)
        elif quote and incoming.meant_for_me:
            incoming = replace(incoming, quoted=await self._quoted(quote, message, me))
        return incoming

    async def _with_mentions(self, incoming: Incoming, message: Message, quote: Quote | None, me: Member) -> Incoming:
        # Puppets list the whole room for @所有人, and some list whoever the quoted message mentioned.
        list_is_padded = text.mentions(incoming.text, text.EVERYONE) or bool(quote and "@" in quote.line)
        listed = () if list_is_padded else tuple(dict.fromkeys(message.mention_ids))
        mentioned = me.person.id in listed if listed else text.mentions(incoming.text, me.names)
        words = text.without_mention(incoming.text, me.names).strip() if mentioned else incoming.text
        if not (mentioned or text.is_slash_command(words)):
            return incoming
        if listed:
            others = [await self._people.member(message.room_id, id_) for id_ in listed if id_ != me.person.id]
        else:
            others = await self._named_in(words, message.room_id, me)
        if mentioned and words == incoming.text:
            # The space put back is the end of a mention that closed the message.
            known = [name for other in others for name in other.names]
            words = text.without_unknown_mention(words + "\u2005", known).strip()
        return replace(incoming, text=words, meant_for_me=True, mentions=tuple(other.person for other in others))

    async def _named_in(self, words: str, room_id: str, me: Member) -> list[Member]:
        """Returns the members whom the words mention. A shared name counts for nobody, or a copy could win `/admin`."""
        members = await self._people.members(room_id) if "@" in words else []
        named = []
        for name in sorted({name for member in members for name in member.names}, key=len, reverse=True):
            if text.mentions(words, [name]):
                words = text.without_mention(words, [name])
                bearers = [member for member in members if name in member.names]
                named += bearers if len(bearers) == 1 else []
        return [member for member in members if member in named and member.person.id != me.person.id]

    async def _quoted(self, quote: Quote, reply: Message, me: Member) -> Incoming:
        for earlier in reversed(self._quotable.get(reply.chat_id, ())):
            if earlier.text in quote.line:
                author = await self._people.member(reply.room_id, earlier.sender_id)
                if quote.words_of(author.names) in (earlier.text, f"[{earlier.text}]", f"[文件]{earlier.text}"):
                    return await self._refetch(earlier, author.person)

        members = await self._people.members(reply.room_id) if reply.room_id else []
        members = members or [await self._people.member(reply.room_id, reply.sender_id)]
        authors = [member for member in members if quote.words_of(member.names) is not None]
        if len(authors) != 1:
            authors = [Member(Person("", quote.likely_name), frozenset({quote.likely_name}))]
        words = quote.words_of(authors[0].names)
        _, words = text.split_quote(quote.line if words is None else words)
        # The same quote gets the same id, so that asking twice about one message counts it once.
        made_up_id = "quote-" + hashlib.sha256(quote.line.encode()).hexdigest()[:24]
        quoted = self._envelope(replace(reply, id=made_up_id), authors[0].person)
        if _NOT_TEXT.fullmatch(words):
            return replace(quoted, unsupported=True)
        return replace(quoted, text=text.without_mention(words, me.names).strip())

    async def _refetch(self, earlier: Message, author: Person) -> Incoming:
        try:
            message = await self._gateway.message(earlier.id)
        except Unavailable:  # a record then counts as withheld, and a download fails in its own way
            message = earlier
        return await self._from_media(message, author)

    def _remember(self, message: Message) -> None:
        self._quotable.setdefault(message.chat_id, deque(maxlen=REMEMBERED_PER_CHAT)).append(message)
        self._quotable.move_to_end(message.chat_id)
        if len(self._quotable) > REMEMBERED_CHATS:
            self._quotable.popitem(last=False)


def recalled_id(recall: Message) -> str:
    """Returns the id of the message that was taken back. Puppets give it bare, or pass on WeChat's XML."""
    xml = text.unescape(recall.text)
    # Where there are both, `msgid` is only the sender's own number for the message.
    found = re.search(r"<newmsgid>(\w+)<", xml) or re.search(r"<msgid>(\w+)<", xml)
    return found[1] if found else recall.text.strip()


def _label(message: Message) -> str | None:
    """Returns what a quote of the message would show, if it is one that we can read."""
    match message.kind:
        case Kind.PICTURE:
            return _PICTURE
        case Kind.FILE:
            return _file_name(message)
        case Kind.RECORD if title := re.search(
            r"<title>(?:<!\[CDATA\[)?(.{1,200}?)(?:\]\]>)?</title>", text.unescape(message.text)
        ):
            return title[1]
        case _:
            return None


def _file_name(message: Message) -> str:
    # Puppets that drive the Windows client give a whole path.
    return PureWindowsPath(message.file_name).name or ("picture.jpg" if message.kind is Kind.PICTURE else "file")

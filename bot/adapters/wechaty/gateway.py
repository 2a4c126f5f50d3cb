"""The calls that we make to a gateway. Each ends at a deadline, and fails with an error that is safe to log."""

import asyncio
import logging
import re
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from grpclib.client import Channel, Stream
from grpclib.const import Cardinality
from grpclib.encoding.proto import ProtoCodec
from grpclib.exceptions import GRPCError
from wechaty_grpc.wechaty import PuppetStub, puppet

from bot.adapters.contract import Misconfigured, Unavailable
from bot.adapters.wechaty.failures import CALL_ERRORS, Refused, as_misconfigured, as_unavailable
from bot.adapters.wechaty.wire import Contact, Kind, Message, Room, Timeouts
from bot.domain.messages import Document
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable

T = TypeVar("T")

CHUNK_BYTES = 256 * 1024  # a gateway refuses a gRPC message over 4 MB, so files go up as a stream
_HALF_CHARACTER = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")


class _LenientCodec(ProtoCodec):
    """A codec that survives half an emoji, which Node writes in bytes that are not UTF-8."""

    def decode(self, data: bytes, message_type: type[Any]) -> Any:
        try:
            return super().decode(data, message_type)
        except UnicodeDecodeError:  # U+FFFD is three bytes too, so every field keeps its length
            return super().decode(_HALF_CHARACTER.sub("\ufffd".encode(), data), message_type)


class Gateway:
    """A gRPC client for Wechaty's puppet service."""

    def __init__(self, endpoint: str, token: str, tls: bool, ca: Path | None, timeouts: Timeouts) -> None:
        self._endpoint, self._token, self._tls, self._ca = endpoint, token, tls, ca
        self._timeouts = timeouts
        self._stub: PuppetStub | None = None

    def open(self) -> None:
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise Misconfigured("TINGKE_WECHATY_TOKEN must be one line of ASCII characters")
        logging.getLogger("hpack").setLevel(logging.INFO)  # at DEBUG it logs every header, the token's too
        host, port = _host_and_port(self._endpoint)
        channel = Channel(host, port, ssl=_tls_context(self._ca) if self._tls else None, codec=_LenientCodec())
        self._stub = PuppetStub(channel, metadata={"authorization": f"Wechaty {self._token}"})

    def close(self) -> None:
        if self._stub:
            self._stub.channel.close()
        self._stub = None

    async def events(self, handle: Callable[[int, str], None]) -> Exception:
        """Passes on each event's type and JSON. Returns why the stream ended."""
        try:
            async with self._stream("Event", puppet.EventRequest, puppet.EventResponse) as stream:
                await stream.send_message(puppet.EventRequest(), end=True)
                async for event in stream:
                    handle(event.type, event.payload)
        except CALL_ERRORS as error:
            return as_misconfigured(error) or as_unavailable(error)
        return Unavailable("the Wechaty gateway stopped sending events")

    async def start(self) -> None:
        await self._call(self._puppet.start())

    async def ding(self) -> None:
        await self._call(self._puppet.ding())

    async def message(self, message_id: str) -> Message:
        payload = await self._call(self._puppet.message_payload(id=message_id))
        return Message(
            id=message_id,
            kind=next((kind for kind in Kind if kind == payload.type), None),
            sender_id=payload.from_id,
            room_id=payload.room_id,
            sent_at=_moment(payload.timestamp),
            text=payload.text,
            file_name=payload.filename,
            mention_ids=tuple(payload.mention_ids),
        )

    async def contact(self, contact_id: str) -> Contact:
        payload = await self._call(self._puppet.contact_payload(id=contact_id))
        return Contact(payload.name, official=payload.type == puppet.ContactType.CONTACT_TYPE_OFFICIAL)

    async def member_names(self, room_id: str, member_id: str) -> tuple[str, ...]:
        payload = await self._call(self._puppet.room_member_payload(id=room_id, member_id=member_id))
        return payload.name, payload.room_alias

    async def room(self, room_id: str) -> Room:
        """Returns a room as it is now. A puppet caches it for ten days unless it is told to forget."""
        with suppress(Refused):
            await self._call(self._puppet.dirty_payload(type=puppet.PayloadType.PAYLOAD_TYPE_ROOM, id=room_id))
        payload = await self._call(self._puppet.room_payload(id=room_id))
        return Room(tuple(payload.member_ids), frozenset({payload.owner_id, *payload.admin_ids} - {""}))

    async def send_text(self, chat_id: str, text: str) -> None:
        await self._call(self._puppet.message_send_text(conversation_id=chat_id, text=text))

    async def send_file(self, chat_id: str, document: Document) -> None:
        await self._call(self._upload(chat_id, document), self._timeouts.transfer)

    async def download(self, message: Message) -> bytes:
        # The deadline is the only sign of failure: when its puppet cannot fetch a file, a gateway says nothing.
        fetch = self._download_picture if message.kind is Kind.PICTURE else self._download_file
        return await self._call(fetch(message.id), self._timeouts.transfer)

    async def _upload(self, chat_id: str, document: Document) -> None:
        request, response = puppet.MessageSendFileStreamRequest, puppet.MessageSendFileStreamResponse
        async with self._stream("MessageSendFileStream", request, response, Cardinality.STREAM_UNARY) as stream:
            await stream.send_message(request(conversation_id=chat_id))
            await stream.send_message(request(file_box_chunk=puppet.FileBoxChunk(name=document.name)))
            for start in range(0, len(document.content), CHUNK_BYTES):
                chunk = puppet.FileBoxChunk(data=document.content[start : start + CHUNK_BYTES])
                await stream.send_message(request(file_box_chunk=chunk))
            await stream.end()
            await stream.recv_message()

    async def _download_picture(self, message_id: str) -> bytes:
        """Asks for a picture as a file, which is all that wechat4u can give, and then also as an image."""
        image = puppet.MessageImageStreamRequest(id=message_id, type=puppet.ImageType.IMAGE_TYPE_ARTWORK)
        as_file = asyncio.create_task(self._download_file(message_id))
        attempts = [as_file]
        try:
            await asyncio.wait(attempts, timeout=self._timeouts.picture_as_file)
            if not as_file.done() or isinstance(as_file.exception(), GRPCError):
                attempts.append(
                    asyncio.create_task(self._read("MessageImageStream", image, puppet.MessageImageStreamResponse))
                )
            for attempt in asyncio.as_completed(attempts):
                with suppress(GRPCError):
                    if content := await attempt:
                        return content
            return as_file.result()
        finally:
            for task in attempts:
                task.cancel()
            await asyncio.gather(*attempts, return_exceptions=True)

    async def _download_file(self, message_id: str) -> bytes:
        request = puppet.MessageFileStreamRequest(id=message_id)
        return await self._read("MessageFileStream", request, puppet.MessageFileStreamResponse)

    async def _read(self, method: str, request: object, response: type) -> bytes:
        content = bytearray()
        async with self._stream(method, type(request), response) as stream:
            await stream.send_message(request, end=True)
            async for part in stream:
                content += part.file_box_chunk.data
                if len(content) > MAX_FILE_BYTES:
                    raise Unreadable(Cause.TOO_LARGE)
        return bytes(content)

    @property
    def _puppet(self) -> PuppetStub:
        if self._stub is None:
            raise Unavailable("not connected to the Wechaty gateway")
        return self._stub

    def _stream(
        self, method: str, request: type, response: type, cardinality: Cardinality = Cardinality.UNARY_STREAM
    ) -> Stream[Any, Any]:
        """Opens a raw stream. The generated stub cannot upload one, nor reliably close one that we leave early."""
        channel: Channel = self._puppet.channel
        route = f"/wechaty.Puppet/{method}"
        return channel.request(route, cardinality, request, response, metadata=self._puppet.metadata)

    async def _call(self, call: Awaitable[T], seconds: float | None = None) -> T:
        try:
            async with asyncio.timeout(seconds or self._timeouts.call):
                return await call
        except CALL_ERRORS as error:
            failure = as_unavailable(error)
        raise failure  # out here, so that nothing is chained: a gateway's errors quote the token, and messages


def _host_and_port(endpoint: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{endpoint}")
        if parts.hostname and parts.port and parts.netloc == endpoint:
            return parts.hostname.encode("idna").decode(), parts.port
    except ValueError:
        pass
    raise Misconfigured("TINGKE_WECHATY_ENDPOINT must be host:port")


def _tls_context(ca: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca)
    except OSError:
        raise Misconfigured("TINGKE_WECHATY_CA must name a readable certificate file in PEM format") from None
    context.set_alpn_protocols(["h2"])
    return context


def _moment(timestamp: int) -> datetime:
    """Converts a timestamp. Puppets count in seconds or in milliseconds, and some give none."""
    seconds = timestamp if timestamp < 10**11 else timestamp / 1000
    return datetime.fromtimestamp(seconds, UTC) if 0 < seconds < 10**11 else datetime.now(UTC)

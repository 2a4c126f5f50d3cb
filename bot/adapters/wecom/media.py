"""Pictures and files: encrypted downloads, and uploads in chunks."""

import asyncio
import base64
import hashlib
from contextlib import suppress
from pathlib import PurePosixPath

import httpx

from bot.adapters.contract import Rejected, Unavailable
from bot.adapters.http import DownloadedFile, mute_http_loggers, read_file
from bot.adapters.tencent import PADDING_BYTES, decrypt
from bot.adapters.wecom.connection import Connection
from bot.adapters.wecom.protocol import (
    CHUNK_BYTES,
    MAX_FILE_NAME_BYTES,
    MAX_UPLOAD_BYTES,
    MIN_UPLOAD_BYTES,
    Command,
    Json,
)
from bot.domain.messages import Document
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable

_CHUNK_TRIES = 3  # as Tencent's client gives a chunk, whatever the error


async def download(url: str, key: str | None, seconds: float) -> DownloadedFile:
    try:
        async with asyncio.timeout(seconds):
            file = await _fetch(url, MAX_FILE_BYTES + PADDING_BYTES)
    except (TimeoutError, httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(f"a download from WeCom failed ({type(error).__name__})") from None
    content = _decrypt(file.content, key) if key else file.content
    if len(content) > MAX_FILE_BYTES:
        raise Unreadable(Cause.TOO_LARGE)
    return DownloadedFile(file.name, content)


async def _fetch(url: str, limit: int) -> DownloadedFile:
    mute_http_loggers()
    async with httpx.AsyncClient(timeout=None, follow_redirects=True) as client, client.stream("GET", url) as response:
        response.raise_for_status()
        return await read_file(response, limit)


def _decrypt(content: bytes, key: str) -> bytes:
    try:
        secret = base64.urlsafe_b64decode(key + "==")  # takes either alphabet; WeCom may leave the padding off
        return decrypt(content, secret)
    except ValueError:
        raise Unreadable(Cause.CORRUPT) from None


async def upload(connection: Connection, document: Document) -> Json:
    """Returns the body of a message that shows the document. A picture that WeCom refuses goes as a file."""
    if not MIN_UPLOAD_BYTES <= len(document.content) <= MAX_UPLOAD_BYTES:
        raise Rejected(f"WeCom takes no file of {len(document.content)} bytes")
    if document.is_picture:
        with suppress(Rejected):
            return await _upload_as("image", connection, document)
    return await _upload_as("file", connection, document)


async def _upload_as(kind: str, connection: Connection, document: Document) -> Json:
    content = document.content
    starts = range(0, len(content), CHUNK_BYTES)
    description = {
        "type": kind,
        "filename": _shortened(document.name),
        "total_size": len(content),
        "total_chunks": len(starts),
        "md5": hashlib.md5(content, usedforsecurity=False).hexdigest(),
    }
    session = await _ask_for("upload_id", connection, Command.UPLOAD_START, description)
    for index, start in enumerate(starts):  # from 0, as Tencent's client counts, though its types say 1
        chunk = base64.b64encode(content[start : start + CHUNK_BYTES]).decode()
        await _send_chunk(connection, session | {"chunk_index": index, "base64_data": chunk})
    return {"msgtype": kind, kind: await _ask_for("media_id", connection, Command.UPLOAD_FINISH, session)}


async def _send_chunk(connection: Connection, body: Json) -> Json:
    for _ in range(_CHUNK_TRIES - 1):
        with suppress(Rejected):  # after any other failure the outbox starts the upload again
            return await connection.request(Command.UPLOAD_CHUNK, body)
    return await connection.request(Command.UPLOAD_CHUNK, body)


async def _ask_for(field: str, connection: Connection, command: Command, body: Json) -> Json:
    answer = await connection.request(command, body)
    if not answer.get(field):
        raise Unavailable(f"WeCom answered {command} with no {field}")
    return {field: answer[field]}


def _shortened(name: str) -> str:
    suffix = PurePosixPath(name).suffix
    room = MAX_FILE_NAME_BYTES - len(suffix.encode())
    return name.removesuffix(suffix).encode()[:room].decode(errors="ignore") + suffix

"""A stand-in for WeCom's bot service on loopback. It shares no constant with the adapter, so that it can disagree."""

import asyncio
import base64
import hashlib
import json
import os
import time
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote
from uuid import uuid4

from aiohttp import WSMsgType, web
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

BOT_ID = "aib-stand-in"
SECRET = "stand-in-secret-7f3a9c"
GROUP_ID = "wr-the-group"
MB = 1024 * 1024

INVALID = 40058
NO_PUSH_HERE = 600039
NOT_IN_GROUP = 93008
UNKNOWN_REQ_ID = 846605
TOO_OFTEN = 846607
NOT_SUBSCRIBED = 846609
WRONG_CREDENTIALS = 853000


@dataclass(frozen=True)
class Posted:
    """A message that WeCom took from the bot."""

    is_reply: bool
    kind: str
    markdown: str = ""
    file_name: str | None = None
    content: bytes | None = None


class Refusal(Exception):
    pass


def require(condition, code=INVALID):
    if not condition:
        raise Refusal(code)


class WecomServer:
    def __init__(self):
        self.port = 0
        self.subscribed = asyncio.Event()
        self.posted = defaultdict(asyncio.Queue)  # by chat id
        self.commands = []  # of every frame from the bot
        self.downloads = 0
        self.files = {}  # by token: what a download gets, or a handler that answers it
        self.refusing = {}  # by command: the error code to answer with
        self.stumbling = []  # commands that are refused once for each time that they stand here
        self.ignoring = set()  # commands that get no answer
        self.open_callbacks = {}  # by req_id: the chat
        self.takes_repeat_replies = False  # WeCom's manual leaves it open, so the default is the strict reading
        self._runner = None
        self._subscriber = None
        self._transports = set()
        self._chats = {}  # those that have written to the bot: 1 for private, 2 for a group
        self._sent_at = defaultdict(list)
        self._file_names = {}
        self._uploads = {}
        self._media = {}

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}"

    async def start(self):
        app = web.Application()
        app.add_routes([web.get("/", self._serve), web.get("/files/{token}", self._download)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self):
        runner, self._runner = self._runner, None
        if runner:
            for site in list(runner.sites):
                await site.stop()
            self.cut()
            await runner.cleanup()

    def cut(self):
        """Ends every connection as a failing network does, with no closing frame."""
        self._unsubscribe()
        for transport in self._transports:
            transport.close()

    async def close_cleanly(self):
        await self._unsubscribe().close()

    async def write(self, frame):
        """Whatever is written while no bot is subscribed is lost."""
        if self._subscriber is not None:
            await self._subscriber.send_str(frame if isinstance(frame, str) else json.dumps(frame, ensure_ascii=False))

    def callback(self, person, content, *, in_group=False):
        """The frame for a message, which the bot may then answer."""
        req_id, chat = uuid4().hex, GROUP_ID if in_group else person
        self.open_callbacks[req_id] = chat
        self._chats[chat] = 2 if in_group else 1
        where = {"chattype": "group", "chatid": chat} if in_group else {"chattype": "single"}
        body = {"msgid": uuid4().hex, "aibotid": BOT_ID, "from": {"userid": person}} | where | content
        return {"cmd": "aibot_msg_callback", "headers": {"req_id": req_id}, "body": body}

    def host(self, content, name=None):
        """Encrypts a file under a key of its own, and returns the link as a callback holds it."""
        key, token, padding = os.urandom(32), uuid4().hex, 32 - len(content) % 32
        cipher = Cipher(algorithms.AES(key), modes.CBC(key[:16])).encryptor()
        self.files[token] = cipher.update(content + bytes([padding]) * padding) + cipher.finalize()
        self._file_names[token] = name
        return {"url": f"http://127.0.0.1:{self.port}/files/{token}", "aeskey": base64.b64encode(key).decode()[:-1]}

    async def _download(self, request):
        self.downloads += 1
        file = self.files.get(request.match_info["token"])
        if file is None:
            raise web.HTTPForbidden
        name = self._file_names[request.match_info["token"]]
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"} if name else {}
        return await file(request) if callable(file) else web.Response(body=file, headers=headers)

    def _unsubscribe(self):
        socket, self._subscriber = self._subscriber, None
        self.subscribed.clear()
        return socket

    async def _serve(self, request):
        socket, transport = web.WebSocketResponse(timeout=0.5), request.transport
        await socket.prepare(request)
        self._transports.add(transport)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._answer(socket, frame.json(), has_escapes="\\u" in frame.data.replace("\\\\", ""))
        except ConnectionError:
            pass
        finally:
            self._transports.discard(transport)
            if socket is self._subscriber:
                self._unsubscribe()
        return socket

    async def _answer(self, socket, frame, *, has_escapes):
        command, body = frame["cmd"], frame.get("body", {})
        self.commands.append(command)
        if command in self.ignoring:
            return
        answer = {"headers": frame["headers"], "errcode": 0, "errmsg": "ok"}
        try:
            require(not has_escapes, 40033)
            require(command not in self.refusing, self.refusing.get(command))
            if command in self.stumbling:
                self.stumbling.remove(command)
                raise Refusal(INVALID)
            if command == "aibot_subscribe":
                await self._subscribe(socket, body)
            else:
                require(socket is self._subscriber, NOT_SUBSCRIBED)
                if result := self._obey(command, frame["headers"]["req_id"], body):
                    answer["body"] = result
        except Refusal as refusal:
            # The request is echoed, so that a client which repeats the server's words is caught leaking.
            answer |= {"errcode": refusal.args[0], "errmsg": f"refused: {body}"[:500]}
        await socket.send_json(answer)
        if socket is self._subscriber:
            self.subscribed.set()

    async def _subscribe(self, socket, body):
        require((body["bot_id"], body["secret"]) == (BOT_ID, SECRET), WRONG_CREDENTIALS)
        if self._subscriber is not None:
            event = {"msgid": uuid4().hex, "msgtype": "event", "event": {"eventtype": "disconnected_event"}}
            await self.write({"cmd": "aibot_event_callback", "headers": {"req_id": uuid4().hex}, "body": event})
            await self.close_cleanly()
        self._subscriber = socket

    def _obey(self, command, req_id, body):
        match command:
            case "aibot_respond_msg":
                require(req_id in self.open_callbacks, UNKNOWN_REQ_ID)
                self._post(self.open_callbacks[req_id], body, is_reply=True)
                if not self.takes_repeat_replies:
                    del self.open_callbacks[req_id]
            case "aibot_send_msg":
                chat = body["chatid"]
                require(chat in self._chats, NOT_IN_GROUP if body.get("chat_type") == 2 else TOO_OFTEN)
                require(body.get("chat_type", 0) in (0, self._chats[chat]))
                self._post(chat, body, is_reply=False)
            case "aibot_upload_media_init":
                return self._start_upload(body)
            case "aibot_upload_media_chunk":
                description, chunks = self._uploads[body["upload_id"]]
                chunk = base64.b64decode(body["base64_data"], validate=True)
                require(len(chunk) <= MB // 2 and 0 <= body["chunk_index"] < description["total_chunks"])
                chunks[body["chunk_index"]] = chunk
            case "aibot_upload_media_finish":
                return self._finish_upload(*self._uploads.pop(body["upload_id"]))
            case _:
                require(command == "ping")
        return None

    def _post(self, chat, body, *, is_reply):
        kind = body["msgtype"]
        if kind in ("image", "file"):
            uploaded_as, name, content = self._media[body[kind]["media_id"]]
            require(uploaded_as == kind)
            posted = Posted(is_reply, kind, file_name=name, content=content)
        else:
            require(kind == "markdown" or (kind == "stream" and is_reply and body[kind]["id"] and body[kind]["finish"]))
            require(0 < len(body[kind]["content"].encode()) <= 20480)
            posted = Posted(is_reply, kind, markdown=body[kind]["content"])
        self._count(chat)
        self.posted[chat].put_nowait(posted)

    def _count(self, what):
        now = time.monotonic()
        for limit, seconds in ((30, 60), (1000, 3600)):
            require(sum(now - then < seconds for then in self._sent_at[what]) < limit, TOO_OFTEN)
        self._sent_at[what].append(now)

    def _start_upload(self, body):
        require(5 <= body["total_size"] <= {"image": 10 * MB, "file": 20 * MB}[body["type"]])
        require(1 <= body["total_chunks"] <= 100 and 0 < len(body["filename"].encode()) <= 256)
        self._count("uploads")
        upload_id = uuid4().hex
        self._uploads[upload_id] = body, {}
        return {"upload_id": upload_id}

    def _finish_upload(self, description, chunks):
        content, kind = b"".join(chunk for _, chunk in sorted(chunks.items())), description["type"]
        require((len(chunks), len(content)) == (description["total_chunks"], description["total_size"]))
        require(description.get("md5") in (None, hashlib.md5(content).hexdigest()))
        require(kind == "file" or content.startswith((b"\x89PNG", b"\xff\xd8", b"GIF")))
        media_id = uuid4().hex
        self._media[media_id] = kind, description["filename"], content
        return {"type": kind, "media_id": media_id, "created_at": str(int(time.time()))}

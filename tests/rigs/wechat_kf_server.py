"""A stand-in for 微信客服 on loopback. It shares no code or constant with the adapter, so that it can disagree."""

import asyncio
import base64
import hashlib
import json
import math
import os
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from urllib.parse import quote, unquote
from uuid import uuid4

from aiohttp import ClientError, ClientSession, web
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

# From Tencent's sample of WXBizMsgCrypt, so that its test vector applies.
CORP_ID, TOKEN, AES_KEY = "wx5823bf96d3bd56c7", "QDG6eK", "jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C"
SECRET = "stand-in-secret-91d4e7"
ACCOUNT = "wkStandInAccount"
LINK = "https://work.weixin.qq.com/kf/kfc0123456789abcdef"
MB = 1024 * 1024
HOUR = 3600
INVALID = 40058
HISTORY = 72 * HOUR
EXPIRED_TOKEN = (42001, 95007)  # the bot's own clock does not follow `hours_passed`, so these are no fault of its


@dataclass(frozen=True)
class Delivered:
    """A message that WeChat took from the bot."""

    msgid: str
    kind: str
    text: str = ""
    menu: tuple[dict, ...] = ()
    file_name: str | None = None
    content: bytes | None = None


@dataclass
class Customer:
    wrote_at: float = -math.inf
    entered_at: float = -math.inf
    welcomed_at: float = -math.inf
    replies_left: int = 0
    with_staff: bool = False  # a colleague has taken the session over in WeCom
    screen: asyncio.Queue = field(default_factory=asyncio.Queue)


class Refusal(Exception):
    pass


def require(condition, code=INVALID):
    if not condition:
        raise Refusal(code)


def encrypt(message, *, key=AES_KEY, corp_id=CORP_ID):
    secret = base64.b64decode(key + "=")
    plain = os.urandom(16) + len(message).to_bytes(4) + message + corp_id.encode()
    padding = 32 - len(plain) % 32
    cipher = Cipher(algorithms.AES(secret), modes.CBC(secret[:16])).encryptor()
    return base64.b64encode(cipher.update(plain + bytes([padding]) * padding) + cipher.finalize()).decode()


def signed(ciphertext, *, token=TOKEN):
    """Returns a callback's query."""
    query = {"timestamp": str(int(time.time())), "nonce": uuid4().hex[:9]}
    signature = hashlib.sha1("".join(sorted([token, *query.values(), ciphertext])).encode()).hexdigest()
    return query | {"msg_signature": signature}


class WechatKfServer:
    """It enforces the quota, the window, sessions, msgids, paging, sizes and the life of tokens, codes and messages.

    A request that is malformed, or whose text WeChat would show as a link, is a violation and fails the test.
    """

    def __init__(self, callback_url):
        self.port = 0
        self.callback_url = callback_url
        self.calls_back = True
        self.page_size = 1000
        self.empty_pages = False  # one before every page that holds something
        self.fails_late = False  # a message over the quota is accepted, and then reported in msg_send_fail
        self.polls_left = math.inf  # syncs without a callback's token; Tencent does not publish the limit
        self.disposition = "attachment; filename*=utf-8''{quoted}; filename=\"{quoted}\""
        self.hours_passed = 0
        self.items = []
        self.customers = defaultdict(Customer)
        self.media = {}  # by id: the kind, the name, the bytes and when it was stored
        self.calls = []  # (path, body)
        self.refusals = []  # (path, code)
        self.violations = []
        self.refusing = {}  # by path, or "*" for all but gettoken: the error code to answer with
        self.fail_types = deque()  # for the next messages, each of which is accepted and then fails
        self.hanging = set()  # paths whose call takes effect, and is never answered
        self.access_tokens = {}  # when each was issued
        self.revoked = set()
        self.synced = asyncio.Event()
        self._event_tokens = {}
        self._added_at = {}  # by place in `items`
        self._welcome_codes = {}
        self._msgids = set()
        self._runner = None
        self._callbacks = set()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def now(self):
        return time.time() + self.hours_passed * HOUR

    async def start(self):
        app = web.Application(client_max_size=21 * MB)
        app.router.add_route("*", "/cgi-bin/{path:.+}", self._answer)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self):
        runner, self._runner = self._runner, None
        await asyncio.gather(*self._callbacks)
        if runner:
            await runner.cleanup()
        self.synced.clear()

    def add_message(self, person, content, *, origin=3, hours_ago=0):
        msgid = uuid4().hex
        header = {"msgid": msgid, "open_kfid": ACCOUNT, "external_userid": person, "origin": origin}
        self._add(header | {"send_time": int(time.time() - hours_ago * HOUR)} | content)
        if origin == 3:
            self.customers[person].wrote_at, self.customers[person].replies_left = self.now() - hours_ago * HOUR, 5
        return msgid

    def add_event(self, person, event_type, **fields):
        event = {"event_type": event_type, "open_kfid": ACCOUNT, "external_userid": person} | fields
        self._add(
            {"msgid": uuid4().hex, "send_time": int(time.time()), "origin": 4, "msgtype": "event", "event": event}
        )

    def enter(self, person, link):
        fields = {"scene": "tingke"} if "enc_scene=" in link else {}
        if fields and (parameter := re.search("[?&]scene_param=([^&]*)", link)):
            fields["scene_param"] = unquote(parameter[1])
        customer = self.customers[person]
        customer.entered_at = self.now()
        if self.now() - max(customer.wrote_at, customer.welcomed_at) > 48 * HOUR:
            fields["welcome_code"] = uuid4().hex
            self._welcome_codes[fields["welcome_code"]] = person, self.now()
        self.add_event(person, "enter_session", **fields)

    def store(self, kind, name, content):
        media_id = uuid4().hex
        self.media[media_id] = kind, name, content, self.now()
        return media_id

    async def call_back(self, *, token=TOKEN, **encryption):
        """Returns the status of the answer, or None if nobody listens."""
        self._event_tokens[event_token := uuid4().hex] = self.now()
        fields = {"ToUserName": CORP_ID, "MsgType": "event", "Event": "kf_msg_or_event"}
        fields |= {"Token": event_token, "OpenKfId": ACCOUNT}
        xml = "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in fields.items())
        ciphertext = encrypt(f"<xml>{xml}</xml>".encode(), **encryption)
        body = f"<xml><ToUserName>{CORP_ID}</ToUserName><Encrypt><![CDATA[{ciphertext}]]></Encrypt></xml>"
        try:
            async with ClientSession() as web_client:
                answer = await web_client.post(self.callback_url, params=signed(ciphertext, token=token), data=body)
                return answer.status
        except ClientError:
            return None

    def expire_event_tokens(self):
        self._event_tokens.clear()

    def _add(self, item):
        self._added_at[len(self.items)] = self.now()
        self.items.append(item)
        if self.calls_back and self._runner:
            self._callbacks.add(task := asyncio.create_task(self.call_back()))
            task.add_done_callback(self._callbacks.discard)

    async def _answer(self, request):
        path = request.match_info["path"]
        try:
            body = await self._body(request)
            self.calls.append((path, body))
            if path != "gettoken":
                require(request.query.get("access_token") in self.access_tokens, 40014)
                require(request.query["access_token"] not in self.revoked, 42001)
                require(self.now() - self.access_tokens[request.query["access_token"]] < 2 * HOUR, 42001)
                require("*" not in self.refusing, self.refusing.get("*"))
            require(path not in self.refusing, self.refusing.get(path))
            result = self._HANDLERS[path](self, body)
        except Refusal as refusal:
            code = refusal.args[0]
            if code not in EXPIRED_TOKEN:
                self.refusals.append((path, code))
            if code in (INVALID, 40033) and not self.refusing:
                self.violations.append(f"{path}: {code}")
            # The request is echoed, so that a client which repeats the server's words is caught leaking.
            return web.json_response({"errcode": code, "errmsg": f"{request.url}, from ip: 203.0.113.7, more info"})
        if path in self.hanging:
            await asyncio.Event().wait()
        if isinstance(result, web.Response):
            return result
        return web.json_response({"errcode": 0, "errmsg": "ok"} | result)

    async def _body(self, request):
        if request.method == "GET":
            return dict(request.query)
        if request.content_type == "multipart/form-data":
            upload = (await request.post())["media"]
            with upload.file as file:
                return {"type": request.query["type"], "name": upload.filename, "content": file.read()}
        raw = await request.read()
        require(not re.search(rb"\\u", raw.replace(b"\\\\", b"")), 40033)
        return json.loads(raw)

    def _get_token(self, query):
        require(query["corpid"] == CORP_ID, 40013)
        require(query["corpsecret"] == SECRET, 40001)
        self.access_tokens[token := f"access-{uuid4().hex}"] = self.now()
        return {"access_token": token, "expires_in": 7200}

    def _sync(self, body):
        require(body.get("open_kfid") == ACCOUNT, 95000)
        require(1 <= body.get("limit", 1000) <= 1000)
        if "token" in body:
            require(self.now() - self._event_tokens.get(body["token"], -math.inf) < 600, 95007)
        else:
            require(self.polls_left > 0, 45009)
            self.polls_left -= 1
        place, _, after_empty_page = body.get("cursor", "0").partition("-")
        require(place.isdigit(), 50100)
        start = int(place)
        while self.now() - self._added_at.get(start, math.inf) > HISTORY:
            start += 1
        if self.empty_pages and not after_empty_page and start < len(self.items):
            return {"next_cursor": f"{start}-empty", "has_more": 1, "msg_list": []}
        page = self.items[start : start + min(self.page_size, body.get("limit", 1000))]
        end = start + len(page)
        if end == len(self.items):
            self.synced.set()
        return {"next_cursor": str(end) if end else "", "has_more": int(end < len(self.items)), "msg_list": page}

    def _send(self, body):
        require(body["open_kfid"] == ACCOUNT, 95000)
        message, person = self._read_message(body), body["touser"]
        customer = self.customers[person]
        is_late, is_over = self.now() - customer.wrote_at > 48 * HOUR, customer.replies_left <= 0
        require(not customer.with_staff, 95018)
        if not self.fails_late:
            require(customer.wrote_at > -math.inf, 95018)  # the session has not begun
            require(not is_late, 95002)
            require(not is_over, 95001)
        self._msgids.add(message.msgid)
        if is_late or is_over or self.fail_types:
            fail_type = 4 if is_late else 6 if is_over else self.fail_types.popleft()
            self.add_event(person, "msg_send_fail", fail_msgid=message.msgid, fail_type=fail_type)
        else:
            customer.replies_left -= 1
            customer.screen.put_nowait(message)
        return {"msgid": message.msgid}

    def _send_on_event(self, body):
        require(body["msgtype"] in ("text", "msgmenu"))
        message = self._read_message(body)
        person, given_at = self._welcome_codes.pop(body["code"], (None, 0))
        require(self.now() - given_at < 20, 95016)
        self._msgids.add(message.msgid)
        self.customers[person].welcomed_at = self.now()
        self.customers[person].screen.put_nowait(message)
        return {"msgid": message.msgid}

    def _read_message(self, body):
        msgid, kind = body.get("msgid", uuid4().hex), body["msgtype"]
        require(re.fullmatch(r"[0-9a-zA-Z_-]{1,32}", msgid))
        require(msgid not in self._msgids, 95033)
        fields = body[kind]
        require(not re.search(r"<a\s", str(fields), re.IGNORECASE))
        if kind == "text":
            require(0 < len(fields["content"].encode()) <= 2048)
            return Delivered(msgid, kind, fields["content"])
        if kind == "msgmenu":
            taps = tuple(item["click"] for item in fields["list"])
            require(len(fields["head_content"].encode()) <= 1024 and len(taps) <= 10)
            require(all(0 < len(value.encode()) <= 128 for tap in taps for value in tap.values()))
            require(all(re.fullmatch(r"[0-9a-zA-Z_]+", tap["id"]) for tap in taps))
            return Delivered(msgid, kind, fields["head_content"], taps)
        uploaded_as, name, content = self._find_media(fields["media_id"])
        require(uploaded_as == kind)
        return Delivered(msgid, kind, file_name=name, content=content)

    def _find_media(self, media_id):
        require(media_id in self.media, 40007)
        kind, name, content, stored_at = self.media[media_id]
        require(self.now() - stored_at < HISTORY, 40007)
        return kind, name, content

    def _get_media(self, query):
        _, name, content = self._find_media(query["media_id"])
        disposition = self.disposition.format(name=name, quoted=quote(name, safe="()"))
        kind = "application/json" if name.endswith(".json") else "application/octet-stream"
        return web.Response(body=content, headers={"Content-Disposition": disposition, "Content-Type": kind})

    def _upload(self, body):
        kind, content = body["type"], body["content"]
        require(body["name"] and 5 < len(content) <= 20 * MB)
        if kind == "image":
            require(len(content) <= 10 * MB, 40009)
            require(content.startswith((b"\x89PNG", b"\xff\xd8")), 40123)
        return {"type": kind, "media_id": self.store(kind, body["name"], content)}

    def _get_customers(self, body):
        require(1 <= len(body["external_userid_list"]) <= 100)
        people, idle = [], []
        for person in body["external_userid_list"]:
            customer = self.customers[person]
            if self.now() - max(customer.wrote_at, customer.entered_at) > 48 * HOUR:
                idle.append(person)
            else:
                people.append({"external_userid": person, "nickname": person.title()})
        return {"customer_list": people, "invalid_external_userid": idle}

    def _list_accounts(self, _):
        return {"account_list": [{"open_kfid": ACCOUNT, "name": "听客", "manage_privilege": True}]}

    def _add_contact_way(self, body):
        require(body["open_kfid"] == ACCOUNT, 95000)
        return {"url": f"{LINK}?enc_scene=ENC0SCENE" if body.get("scene") else LINK}

    _HANDLERS = {  # noqa: RUF012
        "gettoken": _get_token,
        "kf/sync_msg": _sync,
        "kf/send_msg": _send,
        "kf/send_msg_on_event": _send_on_event,
        "kf/customer/batchget": _get_customers,
        "kf/account/list": _list_accounts,
        "kf/add_contact_way": _add_contact_way,
        "media/get": _get_media,
        "media/upload": _upload,
    }

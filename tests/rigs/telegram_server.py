"""A stand-in for the Bot API, on loopback."""

import asyncio
import json
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.rigs import telegram_limits as limits
from tests.rigs import telegram_spec as spec

TOKEN = "7000001:stand-in_SECRET-0123456789abcdefghi"
ME = {"id": 7000001, "is_bot": True, "first_name": "听客", "username": "tingke_bot"}
# The library sends a form, with JSON in every value but these.
STRINGS = {"text", "caption", "file_id", "callback_query_id", "parse_mode"}


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


@dataclass
class Chat:
    fields: dict
    admins: list = field(default_factory=list)
    messages: dict = field(default_factory=dict)
    topics: dict = field(default_factory=dict)  # the message that made each, by its number
    closed_topics: set = field(default_factory=set)
    blocked: bool = False
    moved_to: int | None = None

    def add(self, sender, **content):
        number = len(self.messages) + 1
        header = {"message_id": number, "from": sender, "chat": self.fields, "date": int(time.time())}
        self.messages[number] = header | content
        return self.messages[number]


class BotApi:
    def __init__(self, on_sent, *, flood_limits, privacy):
        self.chats = {}
        self.files = {}  # contents by file id
        self.file_paths = {}  # where a file is not at its usual address
        self.updates = []  # kept until an offset confirms them
        self.update_ids = count(500_000)
        self.unanswered_presses = set()
        self.menu = []
        self.requests = []  # (method, arguments)
        self.violations = []
        self.polled = asyncio.Event()
        self.privacy = privacy
        self.port = 0
        self._on_sent = on_sent
        self._flood = limits.Flood() if flood_limits else None
        self._planned = defaultdict(deque)
        self._allowed_updates = []
        self._last_poll = (None, 0.0)  # its offset, and when it began
        self._wake_poll = None
        self._runner = None

    async def start(self):
        app = web.Application(client_max_size=2 * limits.MAX_UPLOAD)
        app.router.add_post("/bot{token}/{method}", self._answer)
        app.router.add_get("/file/bot{token}/documents/{file_id}", self._serve_file)
        # The access log would hold the token. Cancellation ends the poll of a process that was killed.
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self):
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()
        self.polled.clear()

    def push(self, *, checked=True, **content):
        """Queues an update. One that is meant to be odd is not `checked`."""
        update = {"update_id": next(self.update_ids), **content}
        if checked:
            self.violations += spec.update_faults(update)
            if self._allowed_updates and not content.keys() & set(self._allowed_updates):
                return
        self.updates.append(update)
        self._end_poll(conflict=False)

    def time_out_poll(self):
        self._end_poll(conflict=False)

    def refuse_next(self, method, status, description, **parameters):
        self.answer_next(method, status, json.dumps(Refusal(status, description, **parameters).body))

    def answer_next(self, method, status, body):
        self._planned[method].append(web.Response(status=status, text=body))

    async def _answer(self, request):
        method = request.match_info["method"]
        try:
            if request.match_info["token"] != TOKEN:
                raise Refusal(401, "Unauthorized")
            arguments = _decode(await request.post())
            self.requests.append((method, arguments.copy()))
            file_name = arguments.pop("file_name", None)
            if not (handler := self._HANDLERS.get(method)):
                raise self._violation(method, Refusal(404, "Not Found"))
            if faults := spec.request_faults(method, arguments):
                raise self._violation(method, Refusal(400, f"Bad Request: {faults}"))
            if self._planned[method]:
                return self._planned[method].popleft()
            result = await handler(self, arguments | {"file_name": file_name})
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        except ConnectionError:
            raise
        except Exception as error:
            self.violations.append(f"{method} broke the stand-in: {error!r}")
            raise
        if method != "getUpdates":  # each was checked when it was pushed
            self.violations += spec.result_faults(method, result)
        return web.json_response({"ok": True, "result": result})

    async def _serve_file(self, request):
        content = self.files.get(request.match_info["file_id"])
        if request.match_info["token"] != TOKEN or content is None:
            return web.json_response(Refusal(404, "Not Found").body, status=404)
        return web.Response(body=content)

    def _violation(self, method, refusal):
        self.violations.append(f"{method}: {refusal.body['description']}")
        return refusal

    def _end_poll(self, *, conflict):
        if self._wake_poll and not self._wake_poll.done():
            self._wake_poll.set_result(conflict)

    def _chat(self, arguments):
        chat = self.chats.get(arguments["chat_id"])
        if chat is None:
            raise Refusal(400, "Bad Request: chat not found")
        if chat.moved_to:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, description, migrate_to_chat_id=chat.moved_to)
        if chat.blocked:
            how = "blocked by the user" if chat.fields["type"] == "private" else "kicked from the group chat"
            raise Refusal(403, f"Forbidden: bot was {how}")
        return chat

    async def _get_me(self, _):
        return ME | {"can_join_groups": True, "can_read_all_group_messages": not self.privacy}

    async def _get_updates(self, arguments):
        if "allowed_updates" not in arguments:
            self.violations.append("getUpdates leaves allowed_updates to the token's last user")
        self._allowed_updates = arguments.get("allowed_updates", self._allowed_updates)
        offset, now = arguments.get("offset", 0), time.monotonic()
        is_hasty = offset == self._last_poll[0] and now < self._last_poll[1] + 0.5  # as the real server has it
        self._last_poll = (offset, now)
        self.updates = [update for update in self.updates if update["update_id"] >= offset]
        self._end_poll(conflict=True)
        self.polled.set()
        if not self.updates and arguments.get("timeout"):
            self._wake_poll = asyncio.get_running_loop().create_future()
            try:
                with suppress(TimeoutError):
                    if await asyncio.wait_for(self._wake_poll, arguments["timeout"]):
                        raise Refusal(409, "Conflict: terminated by other getUpdates request")
            except asyncio.CancelledError:
                self.polled.clear()
                raise
        return self.updates[: 1 if is_hasty else arguments.get("limit", 100)]

    async def _send(self, arguments):
        chat, thread = self._chat(arguments), arguments.get("message_thread_id")
        if fault := limits.message_fault(arguments):
            raise self._violation("a send", Refusal(400, f"Bad Request: {fault}"))
        if thread and thread not in chat.topics:
            raise self._violation("a send", Refusal(400, "Bad Request: message thread not found"))
        if thread in chat.closed_topics:
            raise Refusal(400, "Bad Request: TOPIC_CLOSED")
        if "parse_mode" in arguments:
            self.violations.append("a parse mode would turn a buyer's words into formatting")
        if "photo" in arguments and (fault := limits.photo_fault(arguments["photo"])):
            raise Refusal(400, f"Bad Request: {fault}")
        reply = arguments.get("reply_parameters")
        if reply and reply["message_id"] not in chat.messages and not reply.get("allow_sending_without_reply"):
            raise Refusal(400, "Bad Request: message to be replied not found")
        if self._flood and (wait := self._flood.admit(arguments["chat_id"])):
            raise self._violation("a send", Refusal(429, f"Too Many Requests: retry after {wait}", retry_after=wait))

        content = {name: arguments[name] for name in ("text", "caption", "reply_markup") if name in arguments}
        if thread:
            content |= {"message_thread_id": thread, "is_topic_message": True}
        if reply and reply["message_id"] in chat.messages:
            content["reply_to_message"] = as_quoted(chat.messages[reply["message_id"]])
        message = chat.add(ME, **content)
        self._on_sent(message, arguments)
        return message

    async def _get_file(self, arguments):
        file_id = arguments["file_id"]
        if file_id not in self.files:
            raise Refusal(400, "Bad Request: wrong file_id or the file is temporarily unavailable")
        if len(self.files[file_id]) > limits.MAX_DOWNLOAD:
            raise Refusal(400, "Bad Request: file is too big")
        path = self.file_paths.get(file_id, f"documents/{file_id}")
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(self.files[file_id]), "file_path": path}

    async def _get_chat_administrators(self, arguments):
        return self._chat(arguments).admins

    async def _answer_callback_query(self, arguments):
        if arguments["callback_query_id"] not in self.unanswered_presses:
            raise Refusal(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        self.unanswered_presses.remove(arguments["callback_query_id"])
        return True

    async def _set_my_commands(self, arguments):
        if fault := limits.menu_fault(arguments["commands"]):
            raise self._violation("setMyCommands", Refusal(400, f"Bad Request: {fault}"))
        self.menu = [(entry["command"], entry["description"]) for entry in arguments["commands"]]
        return True

    _HANDLERS = {  # noqa: RUF012
        "getMe": _get_me,
        "getUpdates": _get_updates,
        "sendMessage": _send,
        "sendPhoto": _send,
        "sendDocument": _send,
        "getFile": _get_file,
        "getChatAdministrators": _get_chat_administrators,
        "answerCallbackQuery": _answer_callback_query,
        "setMyCommands": _set_my_commands,
    }


def as_quoted(message):
    return {name: value for name, value in message.items() if name != "reply_to_message"}


def _decode(form):
    arguments = {}
    for name, value in form.items():
        if isinstance(value, web.FileField):
            with value.file as upload:
                arguments |= {name: upload.read(), "file_name": value.filename}
        else:
            arguments[name] = value if name in STRINGS else json.loads(value)
    return arguments

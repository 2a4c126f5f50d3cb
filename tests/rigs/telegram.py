"""People on Telegram, for tests. Whatever one of them sends returns its id, as the adapter will give it."""

import asyncio
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from bot.adapters.telegram import TelegramAdapter
from tests.rigs.rig import Seen
from tests.rigs.telegram_limits import MAX_CAPTION, MAX_TEXT, buttons_in, units
from tests.rigs.telegram_server import ME, TOKEN, BotApi, Chat, as_quoted

GROUP_ID = -4_000_001
SUPERGROUP_ID = -1_002_000_000_001
MENU = (("help", "怎么用"), ("summary", "评价汇总"))
MENTION = f"@{ME['username']}"
ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
ENTITY = re.compile(r"(?<![\w/])(/[A-Za-z0-9_]+(?:@[A-Za-z0-9_]+)?|@[A-Za-z0-9_]{3,})(?![\w/])")


@dataclass(frozen=True)
class SeenButton:
    label: str
    command: str
    under: str = field(default="", compare=False)  # the message's id


@dataclass(frozen=True)
class SeenOnTelegram(Seen):
    buttons: tuple[SeenButton, ...] = ()
    thread: str | None = None
    reply_to: str | None = None
    is_picture: bool = False
    message_id: str = field(default="", compare=False)


class TelegramRig:
    """Any name is a person. The group is a basic one until `migrate`; topics and anonymity need a `supergroup`.

    `api` is the server, for a test that needs a refusal or an odd update. Whatever the bot does that Telegram
    would not take fails the test at exit.
    """

    tells_group_owner = True
    token = TOKEN

    def __init__(self, *, flood_limits=True, privacy=False, supergroup=False):
        self.api = BotApi(self._show, flood_limits=flood_limits, privacy=privacy)
        self._users = {}
        self._screens = defaultdict(asyncio.Queue)
        self._serials = count(1)
        owner = {"status": "creator", "user": self.user("alice"), "is_anonymous": False}
        self._open_group(supergroup, [owner])

    async def __aenter__(self):
        await self.api.start()
        return self

    async def __aexit__(self, *_):
        await self.api.stop()
        assert not self.api.violations, f"Telegram would not take this: {self.api.violations}"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.api.port}"

    def adapter(self, **changes):
        return TelegramAdapter(**{"token": TOKEN, "api_url": self.url, "proxy": None, "menu": MENU} | changes)

    def environment(self):
        return {"TINGKE_TELEGRAM_TOKEN": TOKEN, "TINGKE_TELEGRAM_API_URL": self.url}

    async def listening(self):
        await asyncio.wait_for(self.api.polled.wait(), 120)

    async def go_down(self):
        await self.api.stop()

    async def come_back(self):
        await self.api.start()

    async def seen(self, chat, timeout=30):
        return await asyncio.wait_for(self._screens[chat].get(), timeout)

    def user(self, person):
        if person not in self._users:
            user = self._users[person] = {"id": 1001 + len(self._users), "is_bot": False, "first_name": person}
            self.api.chats[user["id"]] = Chat({"id": user["id"], "type": "private", "first_name": person})
        return self._users[person]

    def chat(self, name):
        return self._group if name == "group" else self.api.chats[self.user(name)["id"]]

    async def say(self, person, text, *, mention=False, **where):
        return self.post(person, _words("text", f"{MENTION} {text}" if mention else text), **where)

    async def forward(self, person, text, *, date=None, author="buyer", **where):
        written = int(date.timestamp() if date else time.time())
        origin = {"type": "user", "date": written, "sender_user": self.user(author)}
        return self.post(person, _words("text", text) | {"forward_origin": origin}, **where)

    async def send_file(self, person, name, content, *, caption="", **where):
        document = self._store(content) | {"file_name": name}
        return self.post(person, {"document": document} | _words("caption", caption), **where)

    async def send_picture(self, person, content, *, caption="", **where):
        return self.post(person, self._photo(content) | _words("caption", caption), **where)

    async def album(self, person, pictures, *, caption="", **where):
        album = {"media_group_id": str(next(self._serials))}
        return [
            self.post(person, album | self._photo(picture) | _words("caption", "" if place else caption), **where)
            for place, picture in enumerate(pictures)
        ]

    async def reply(self, person, to, text, *, mention=False):
        """Answers the message whose id is `to`, in its chat and topic."""
        chat, answered = self._find(to)
        content = _words("text", f"{MENTION} {text}" if mention else text)
        # In a basic group, a message that the bot may not see is left out: https://github.com/tdlib/td/issues/3179
        is_hidden = not self._reaches_bot(answered) or answered["from"]["is_bot"]
        if chat.fields["type"] != "group" or answered["from"] == ME or not is_hidden:
            content["reply_to_message"] = as_quoted(answered)
        if chat.fields["type"] == "supergroup":
            content["message_thread_id"] = answered.get("message_thread_id", answered["message_id"])
        thread = answered["message_thread_id"] if answered.get("is_topic_message") else None
        return self.post(person, content, in_group=chat is self._group, thread=thread)

    async def edit(self, message_id, text):
        chat, old = self._find(message_id)
        new = old | _words("text" if "text" in old else "caption", text) | {"edit_date": int(time.time())}
        chat.messages[new["message_id"]] = new
        self._tell_bot("edited_message", new)

    async def press(self, person, button):
        """Presses one of a seen message's `buttons`."""
        query = {"id": str(next(self._serials)), "from": self.user(person), "chat_instance": "1"}
        self.api.unanswered_presses.add(query["id"])
        self.api.push(callback_query=query | {"message": self._find(button.under)[1], "data": button.command})

    async def block(self, chat):
        """A person blocks the bot, or "group" removes it, until the next message from there."""
        self.chat(chat).blocked = True

    async def leave(self, person, *, hidden=False):
        """A person leaves the group. One that keeps its members `hidden` tells only its admins."""
        user = self.user(person)
        if hidden:
            statuses = {"old_chat_member": {"status": "member", "user": user}}
            statuses["new_chat_member"] = {"status": "left", "user": user}
            self.api.push(chat_member={"chat": self._group.fields, "from": user, "date": int(time.time())} | statuses)
        else:
            self.api.push(message=self._group.add(user, left_chat_member=user))
        self._group.admins = [admin for admin in self._group.admins if admin["user"] != user]

    async def migrate(self, *, announce=True):
        """Makes the group a supergroup. Unannounced, the bot finds out only when it sends."""
        old, owner = self._group, self.user("alice")
        assert old.fields["type"] == "group"
        self._open_group(True, old.admins)
        old.moved_to = SUPERGROUP_ID
        if announce:
            self.api.push(message=old.add(owner, migrate_to_chat_id=SUPERGROUP_ID))
            self.api.push(message=self._group.add(owner, migrate_from_chat_id=GROUP_ID))

    async def open_topic(self, name):
        """Returns the `thread` to speak in."""
        assert self._group.fields["type"] == "supergroup"
        self._group.fields["is_forum"] = True
        made = self._group.add(self.user("alice"), forum_topic_created={"name": name, "icon_color": 0x6FB9F0})
        made |= {"message_thread_id": made["message_id"], "is_topic_message": True}
        self._group.topics[made["message_id"]] = made
        self.api.push(message=made)
        return str(made["message_id"])

    def post(self, person, content, *, in_group=False, thread=None, anonymous=False):
        """Sends a message of any kind, given by its fields in the Bot API."""
        chat = self.chat("group" if in_group else person)
        chat.blocked = False
        if thread:
            topic = {"message_thread_id": int(thread), "is_topic_message": True}
            content = {"reply_to_message": chat.topics[int(thread)]} | content | topic
        if anonymous:
            assert chat.fields["type"] == "supergroup"
            content = content | {"from": ANONYMOUS, "sender_chat": chat.fields}
        message = chat.add(self.user(person), **content)
        self._tell_bot("message", message)
        return _id(message)

    def _tell_bot(self, kind, message):
        if self._reaches_bot(message):
            self.api.push(**{kind: message})

    def _reaches_bot(self, message):
        """Privacy mode lets commands and replies to the bot through, and no mention.

        https://core.telegram.org/bots/faq#what-messages-will-my-bot-get
        """
        calls_bot = "forward_origin" not in message and message.get("text", "").startswith("/")
        answers_bot = message.get("reply_to_message", {}).get("from") == ME
        return not self.api.privacy or message["chat"]["type"] == "private" or calls_bot or answers_bot

    def _show(self, message, arguments):
        chat, reply = message["chat"], arguments.get("reply_parameters")
        seen = SeenOnTelegram(
            text=message.get("text", message.get("caption", "")),
            file_name=arguments["file_name"],
            content=arguments.get("photo", arguments.get("document")),
            buttons=tuple(SeenButton(key["text"], key["callback_data"], _id(message)) for key in buttons_in(message)),
            thread=str(message["message_thread_id"]) if "message_thread_id" in message else None,
            reply_to=f"{chat['id']}:{reply['message_id']}" if reply else None,
            is_picture="photo" in arguments,
            message_id=_id(message),
        )
        self._screens[chat.get("first_name", "group")].put_nowait(seen)

    def _open_group(self, supergroup, admins):
        chat_id, kind = (SUPERGROUP_ID, "supergroup") if supergroup else (GROUP_ID, "group")
        self._group = self.api.chats[chat_id] = Chat({"id": chat_id, "type": kind, "title": "果园小店"}, admins)

    def _find(self, message_id):
        chat_id, number = map(int, message_id.split(":"))
        return self.api.chats[chat_id], self.api.chats[chat_id].messages[number]

    def _store(self, content):
        file_id = f"file{next(self._serials)}"
        self.api.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)}

    def _photo(self, content):
        thumbnail = self._store(b"too small to read") | {"width": 45, "height": 90}
        return {"photo": [thumbnail, self._store(content) | {"width": 640, "height": 1280}]}


def _id(message):
    return f"{message['chat']['id']}:{message['message_id']}"


def _words(kind, text):
    """A "text" or a "caption", with the entities that Telegram finds in it."""
    assert units(text) <= (MAX_TEXT if kind == "text" else MAX_CAPTION), "no Telegram app would send this as one"
    entities = [
        {
            "type": "mention" if found[0].startswith("@") else "bot_command",
            "offset": units(text[: found.start()]),
            "length": units(found[0]),
        }
        for found in ENTITY.finditer(text)
    ]
    return {kind: text, "entities" if kind == "text" else "caption_entities": entities} if text else {}

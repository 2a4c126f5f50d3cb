"""People who talk to the bot through a stand-in for WeCom."""

import asyncio

from markdown_it import MarkdownIt

from bot.adapters.wecom import WecomAdapter
from tests.rigs.rig import Seen
from tests.rigs.wecom_server import BOT_ID, GROUP_ID, SECRET, WecomServer

BOT_NAME = "Ting Ke"

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def shown(markdown):
    """What a strict reader of Markdown leaves on the screen: markup is gone, and a lone line break is a space."""
    gaps = {"hardbreak": "\n", "softbreak": " ", "html_inline": ""}
    blocks = [token.children for token in _MARKDOWN.parse(markdown) if token.type == "inline"]
    text = "\n\n".join("".join(gaps.get(piece.type, piece.content) for piece in block) for block in blocks)
    return text.replace("\u200b", "").replace("\u200c", "")


def text_of(words):
    return {"msgtype": "text", "text": {"content": words}}


class WecomRig:
    tells_group_owner = False

    def __init__(self):
        self.server = WecomServer()

    async def __aenter__(self):
        await self.server.start()
        return self

    async def __aexit__(self, *_):
        await self.server.stop()

    def adapter(self, **options):
        return WecomAdapter(BOT_ID, SECRET, url=self.server.url, **options)

    def environment(self):
        return {"TINGKE_WECOM_BOT_ID": BOT_ID, "TINGKE_WECOM_SECRET": SECRET, "TINGKE_WECOM_URL": self.server.url}

    async def listening(self):
        await asyncio.wait_for(self.server.subscribed.wait(), 120)

    async def post(self, person, content, *, in_group=False):
        await self.server.write(self.server.callback(person, content, in_group=in_group))

    async def say(self, person, text, *, in_group=False, mention=False):
        if not in_group:
            await self.post(person, text_of(text))
        elif mention:
            await self.post(person, text_of(f"@{BOT_NAME} {text}"), in_group=True)

    async def send_file(self, person, name, content):
        """Only the download carries the name."""
        await self.post(person, {"msgtype": "file", "file": self.server.host(content, name)})

    async def send_picture(self, person, content):
        await self.post(person, {"msgtype": "image", "image": self.server.host(content)})

    async def posted(self, chat, timeout=30):
        return await asyncio.wait_for(self.server.posted[GROUP_ID if chat == "group" else chat].get(), timeout)

    async def seen(self, chat, timeout=30):
        posted = await self.posted(chat, timeout)
        return Seen(shown(posted.markdown), posted.file_name, posted.content)

    async def go_down(self):
        await self.server.stop()

    async def come_back(self):
        await self.server.start()

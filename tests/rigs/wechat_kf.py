"""People who talk to the bot from their own WeChat, through a stand-in for 微信客服."""

import asyncio
import json
from dataclasses import dataclass, field

from bot.adapters.wechat_kf import Config, WechatKfAdapter
from bot.adapters.wechat_kf.config import Timeouts
from tests.needs import free_port
from tests.rigs.rig import Seen
from tests.rigs.wechat_kf_server import ACCOUNT, AES_KEY, CORP_ID, MB, SECRET, TOKEN, WechatKfServer


@dataclass(frozen=True)
class SeenOnWechatKf(Seen):
    menu: tuple[dict, ...] = field(default=(), compare=False)


def text_of(words):
    return {"msgtype": "text", "text": {"content": words}}


def record_of(lines):
    """Lines are (speaker, said) or (speaker, said, seconds); `said` is text, None for a picture, or more lines."""
    items = []
    for speaker, said, *seconds in lines:
        picture = {"msgtype": "image", "image": {"media_id": "inner"}}
        content = text_of(said) if isinstance(said, str) else picture if said is None else record_of(said)
        item = {"sender_name": speaker, "msgtype": content["msgtype"], "msg_content": json.dumps(content)}
        items.append(item | {"send_time": sum(seconds)})
    return {"msgtype": "merged_msg", "merged_msg": {"title": "群聊的聊天记录", "item": items}}


class WechatKfRig:
    """Any name is a person, and there is no group. Whatever a person sends returns its id."""

    tells_group_owner = False

    def __init__(self):
        self.port = free_port()
        self.server = WechatKfServer(f"http://127.0.0.1:{self.port}/wechat-kf")

    async def __aenter__(self):
        await self.server.start()
        return self

    async def __aexit__(self, *_):
        await self.server.stop()
        assert not self.server.violations, f"WeChat would not take this: {self.server.violations}"

    def adapter(self, timeouts=None, **changes):
        settings = {"corp_id": CORP_ID, "secret": SECRET, "account": ACCOUNT, "token": TOKEN, "aes_key": AES_KEY}
        settings |= {"host": "127.0.0.1", "port": self.port, "api_url": self.server.url}
        return WechatKfAdapter(Config(**settings | changes), Timeouts(**timeouts or {}))

    def environment(self):
        settings = {"CORP_ID": CORP_ID, "SECRET": SECRET, "ACCOUNT": ACCOUNT, "TOKEN": TOKEN, "AES_KEY": AES_KEY}
        settings |= {"LISTEN": f"127.0.0.1:{self.port}", "API_URL": self.server.url}
        return {f"TINGKE_WECHAT_KF_{name}": value for name, value in settings.items()}

    async def listening(self):
        await asyncio.wait_for(self.server.synced.wait(), 120)

    async def say(self, person, text, *, in_group=False, mention=False):
        assert not in_group, "微信客服 has no groups"
        return self.server.add_message(person, text_of(text))

    async def send_file(self, person, name, content):
        media_id = self.server.store("file", name, content)
        return self.server.add_message(person, {"msgtype": "file", "file": {"media_id": media_id}})

    async def send_picture(self, person, content):
        if len(content) > 2 * MB:
            return await self.say(person, "[图片大小超过2M，无法获取]")
        media_id = self.server.store("image", "a1b2c3.png", content)
        return self.server.add_message(person, {"msgtype": "image", "image": {"media_id": media_id}})

    async def send_record(self, person, lines):
        return self.server.add_message(person, record_of(lines))

    async def tap(self, person, item):
        """Taps one item of a seen message's `menu`."""
        tapped = {"content": item["content"], "menu_id": item["id"].partition("#")[0]}
        return self.server.add_message(person, {"msgtype": "text", "text": tapped})

    async def recall(self, person, message_id):
        self.server.add_event(person, "user_recall_msg", recall_msgid=message_id)

    async def open_link(self, person, link):
        self.server.enter(person, link)

    async def seen(self, chat, timeout=30):
        message = await asyncio.wait_for(self.server.customers[chat].screen.get(), timeout)
        return SeenOnWechatKf(message.text, message.file_name, message.content, message.menu)

    async def go_down(self):
        await self.server.stop()

    async def come_back(self):
        await self.server.start()

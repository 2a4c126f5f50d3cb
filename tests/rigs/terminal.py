"""The terminal as a rig: one person, who types into a pipe."""

import asyncio
import os
import tempfile
from pathlib import Path

from bot.adapters.terminal import TerminalAdapter
from bot.chat.replies.voice import Language, Voice
from bot.cli.terminal import TerminalTexts
from tests.harness import SHANGHAI
from tests.rigs.rig import Seen


class TerminalRig:
    async def __aenter__(self):
        self._scratch = tempfile.TemporaryDirectory()
        self._folder = Path(self._scratch.name)
        self._keyboard, self._typing = (
            os.fdopen(end, mode, buffering=0) for end, mode in zip(os.pipe(), ("rb", "wb"), strict=True)
        )
        self._shown = asyncio.Queue()
        return self

    async def __aexit__(self, *_):
        self._typing.close()
        self._scratch.cleanup()

    def adapter(self):
        texts = TerminalTexts(Voice(Language.CHINESE, SHANGHAI))
        return TerminalAdapter(self._keyboard, self, self._folder / "saved", texts)

    async def listening(self):
        """A pipe keeps what is typed."""

    async def say(self, person, text, encoding="utf-8", **_):
        self._typing.write(f"{text}\n".encode(encoding))

    async def send_file(self, person, name, content):
        (self._folder / name).write_bytes(content)
        await self.say(person, f"/file {self._folder / name}")

    async def send_picture(self, person, content):
        await self.send_file(person, "a shot.png", content)

    async def seen(self, chat, timeout=30):
        return await asyncio.wait_for(self._shown.get(), timeout)

    def write(self, text):
        if text.startswith("📎 "):
            saved = Path(text.removeprefix("📎 "))
            self._shown.put_nowait(Seen(file_name=saved.name, content=saved.read_bytes()))
        elif text.strip():
            self._shown.put_nowait(Seen(text))

    def flush(self):
        """Nothing is held back."""

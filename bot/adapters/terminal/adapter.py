"""Each line is a message, and the next is read once it is answered. Files from the bot are saved in a folder."""

import asyncio
import itertools
import math
import os
import threading
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO, Protocol, TextIO

from bot.adapters.contract import Forbidden, Inbox, Rejected
from bot.domain.messages import Abilities, Address, Attachment, Document, Incoming, Outgoing, Person
from bot.domain.unreadable import MAX_FILE_BYTES

CHAT = Address("terminal", "local")
_USER = Person("local", "terminal")


class Texts(Protocol):
    """The words and the decoding that the terminal needs from the rest of the bot."""

    def welcome(self) -> str: ...

    def saved(self, path: Path) -> str: ...

    def no_file(self, path: str) -> str: ...

    def unknown_encoding(self) -> str: ...

    def decode(self, typed: bytes) -> str | None:
        """Returns the text, or None if its encoding cannot be told."""

    def printable(self, text: str) -> str:
        """Returns the text without the control characters that a terminal would obey."""


class TerminalAdapter:
    name = CHAT.platform
    abilities = Abilities(
        text_limit=2**20, file_limit=2**30, slash_commands=True, keeps_messages_for=math.inf, trusted=True
    )
    sees_group_forwards = False

    def __init__(
        self, keyboard: BinaryIO, screen: TextIO, folder: Path, texts: Texts, opening: Sequence[str] = ()
    ) -> None:
        """The `opening` lines are sent before the keyboard is read.

        `keyboard` must be unbuffered: Python cannot exit while a thread waits inside a buffered read.
        """
        self._opening = opening
        self._keyboard, self._screen = keyboard, screen
        self._folder = folder
        self._texts = texts
        self._lines = self._read_lines()
        self._screen_closed = False  # as by `| head`

    def join_link(self, code: str) -> None:
        return None

    async def connect(self) -> None:
        """Does nothing: a terminal has no connection."""

    async def listen(self, inbox: Inbox) -> None:
        for sent in self._opening:
            self._show(f"> {sent}", end="\n")
            if message := self._message(sent):
                await inbox.receive(message)
            await inbox.settled(CHAT)
        if self._keyboard.isatty():
            self._show(self._texts.welcome())
        while True:
            await inbox.settled(CHAT)
            if self._keyboard.isatty():
                self._show("> ", end="")
            if self._screen_closed or (line := await self._next_line()) is None:
                return
            if line.strip() and (message := self._message(line.strip())):
                await inbox.receive(message)

    async def send(self, message: Outgoing) -> None:
        self._show(self._texts.saved(self._save(message.document)) if message.document else message.text)
        if self._screen_closed:
            raise Forbidden("nobody reads the output any more")

    async def disconnect(self) -> None:
        """Does nothing: a terminal has no connection."""

    async def _next_line(self) -> str | None:
        """Reads in a thread of its own: the executor's threads are waited for at exit, and this may never return."""
        line: Future[str | None] = Future()

        def read() -> None:
            if line.set_running_or_notify_cancel():
                line.set_result(next(self._lines, None))

        threading.Thread(target=read, daemon=True).start()
        return await asyncio.wrap_future(line)

    def _read_lines(self) -> Iterator[str]:
        """Yields what is typed. A redirected file is decoded whole, as any other file would be."""
        is_file = self._keyboard.seekable() and not self._keyboard.isatty()
        for chunk in [self._keyboard.read()] if is_file else iter(self._keyboard.readline, b""):
            if (text := self._texts.decode(chunk) if is_file else self._decode_line(chunk)) is None:
                self._show(self._texts.unknown_encoding())
            else:
                yield from text.replace("\r", "\n").split("\n") if is_file else [text]

    def _decode_line(self, typed: bytes) -> str | None:
        """Takes a line for UTF-8 if it can be. One short line is too little to detect an encoding from."""
        try:
            return typed.decode("utf-8-sig")
        except UnicodeDecodeError:
            return self._texts.decode(typed)

    def _message(self, line: str) -> Incoming | None:
        message = partial(Incoming, CHAT, uuid.uuid4().hex, _USER, datetime.now(UTC))
        command, _, rest = line.partition(" ")
        if command != "/file":
            return message(line)
        path, caption = _path_and_caption(rest.strip())
        try:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except (OSError, ValueError):
            self._show(self._texts.no_file(rest.strip()))
            return None
        return message(caption, attachments=(Attachment(path.name, lambda: asyncio.sleep(0, content)),))

    def _save(self, document: Document) -> Path:
        name = Path(document.name)
        paths = (self._folder / (name.with_stem(f"{name.stem}-{n}") if n > 1 else name) for n in itertools.count(1))
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            path = next(path for path in paths if not path.exists())
            path.write_bytes(document.content)
        except OSError as error:
            raise Rejected(f"cannot write to {self._folder}") from error
        return path

    def _show(self, text: str, end: str = "\n\n") -> None:
        try:
            print(self._texts.printable(text), end=end, file=self._screen, flush=True)
        except BrokenPipeError:
            self._screen_closed = True


def _path_and_caption(words: str) -> tuple[Path, str]:
    """Splits off the longest opening that names a file, typed plainly or as a terminal quotes a dropped one."""
    ends = [len(words), *(at for at in range(len(words) - 1, 0, -1) if words[at] == " ")]
    for end in ends:
        for name in (words[:end], words[:end].strip("'\"").replace("\\ ", " ")):
            if os.path.isfile(path := os.path.expanduser(name)):  # noqa: PTH111, PTH113  # these never raise
                return Path(path), words[end:].strip()
    return Path(words), ""

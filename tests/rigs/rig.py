"""What a test may do on any platform. Each rig is an async context manager that runs on loopback."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Seen:
    """A message from the bot, as a person sees it."""

    text: str = ""
    file_name: str | None = None
    content: bytes | None = None


class Rig(Protocol):
    """People are "alice", "bob" and "carol". All are in the one group, which alice owns."""

    tells_group_owner: bool

    def adapter(self):
        """A new adapter that points at this rig."""

    def environment(self) -> dict[str, str]:
        """The TINGKE_ settings that point `tingke serve` at this rig."""

    async def listening(self) -> None:
        """Returns once the bot is connected, so that what is said next is not lost."""

    async def say(self, person: str, text: str, *, in_group: bool = False, mention: bool = False) -> None: ...

    async def send_file(self, person: str, name: str, content: bytes) -> None: ...

    async def send_picture(self, person: str, content: bytes) -> None: ...

    async def leave(self, person: str) -> None:
        """A person leaves the group. Only on Telegram and Wechaty, which tell the bot."""

    async def seen(self, chat: str, timeout: float = 30) -> Seen:
        """The bot's next message to a person or to "group". Raises TimeoutError."""

    async def go_down(self) -> None: ...

    async def come_back(self) -> None: ...

"""What an adapter must do, and the few ways in which it may fail."""

from typing import Protocol

from bot.domain.messages import Abilities, Address, Incoming, Outgoing


class Unavailable(Exception):
    """The platform cannot be reached just now. No message of these errors holds a secret or a user's text."""


class Wait(Unavailable):
    def __init__(self, seconds: float, reason: str = "the platform asks us to slow down") -> None:
        super().__init__(reason)
        self.seconds = seconds


class Misconfigured(Exception):
    """Trying again cannot help. The message is one line that names the setting."""


class Forbidden(Exception):
    """The chat blocked or removed the bot."""


class Moved(Exception):
    def __init__(self, to: Address) -> None:
        super().__init__("the chat has a new id")
        self.to = to


class Rejected(Exception):
    """The platform will never take this one message."""


class Inbox(Protocol):
    async def receive(self, message: Incoming) -> None:
        """Returns once the message is committed; only then may the platform be told that it arrived.

        Call it in order within a chat, and at once for different chats. A repeat is harmless.
        It waits out a ledger that cannot be written, and raises nothing but cancellation.
        """

    async def moved(self, old: Address, new: Address) -> None:
        """Records that a chat has a new id."""

    async def left(self, chat: Address, person_id: str) -> None:
        """Records that a person has left a group, or was removed from it."""

    async def recalled(self, chat: Address, message_id: str) -> None:
        """Records that the sender of a message took it back. The message may be one that was never received."""

    async def settled(self, chat: Address) -> None:
        """Returns once everything that the chat sent has been answered."""


class Adapter(Protocol):
    """The service connects and listens, and on Unavailable disconnects, backs off and connects again."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    @property
    def sees_group_forwards(self) -> bool:
        """False where a setting of the platform hides them from the bot, as Telegram's privacy mode does."""

    async def connect(self) -> None:
        """Returns once messages can be sent and received. Raises Unavailable or Misconfigured."""

    async def listen(self, inbox: Inbox) -> None:
        """Delivers messages until it is cancelled or raises Unavailable. Returning ends the service."""

    async def send(self, message: Outgoing) -> None:
        """Tries once, within a deadline. Raises Unavailable, Wait, Forbidden, Moved or Rejected."""

    async def disconnect(self) -> None:
        """Never raises, even after a `connect` that failed."""

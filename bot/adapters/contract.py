"""What an adapter must do, and the few ways in which it may fail.

The text of these errors is logged, so it never holds a secret or anything that a user wrote.
"""

from typing import Protocol, runtime_checkable

from bot.domain.messages import Abilities, Address, Incoming, Outgoing


class Unavailable(Exception):
    """The platform cannot be reached just now."""


class Wait(Unavailable):
    """The platform must be left alone for some seconds."""

    def __init__(self, seconds: float, reason: str = "the platform asks us to slow down") -> None:
        super().__init__(reason)
        self.seconds = seconds


class Misconfigured(Exception):
    """A setting is wrong, so trying again cannot help. The message is one line that names the setting."""


class Forbidden(Exception):
    """The chat blocked or removed the bot."""


class Moved(Exception):
    """The chat has a new id."""

    def __init__(self, to: Address) -> None:
        super().__init__("the chat has a new id")
        self.to = to


class Rejected(Exception):
    """The platform will never take this one message."""


class WindowClosed(Exception):
    """The platform takes no more messages for this chat until somebody writes in it."""


class Inbox(Protocol):
    """The service, as an adapter sees it.

    Each method returns once its change is committed. It waits out a ledger that cannot be written, and raises
    nothing but cancellation.
    """

    async def receive(self, message: Incoming) -> None:
        """Takes in a message. Only afterwards may the platform be told that it arrived.

        Call it in order within a chat, and concurrently for different chats. A repeat is harmless.
        """

    async def moved(self, old: Address, new: Address) -> None:
        """Records that a chat has a new id."""

    async def left(self, chat: Address, person_id: str) -> None:
        """Records that a person has left a group, or was removed from it."""

    async def recalled(self, chat: Address, message_id: str) -> None:
        """Records that the sender of a message took it back. The message may be one that was never received."""

    async def undelivered(self, chat: Address, key: str, failure: Exception) -> None:
        """Records that the message with this `Outgoing.key` was accepted, and then failed.

        `failure` is what `send` would have raised had it known: WindowClosed, Rejected or Unavailable.
        """

    async def ids_expired(self) -> None:
        """Records that every chat and person has a new id, and that nothing links it to the old one."""

    async def load_state(self, name: str) -> str | None:
        """Returns what the adapter last saved under this name, in this run or an earlier one."""

    async def save_state(self, name: str, value: str) -> None:
        """Keeps a small value for the adapter, such as its position in the platform's stream of messages."""

    async def settled(self, chat: Address) -> None:
        """Returns once everything that the chat sent has been answered."""


class Adapter(Protocol):
    """One platform. The service connects and listens, and on Unavailable disconnects, backs off and starts over."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    @property
    def sees_group_forwards(self) -> bool:
        """Whether the bot is shown what is forwarded to a group. Telegram's privacy mode hides it."""

    def join_link(self, code: str) -> str | None:
        """Returns a link that opens a chat with the bot and hands it this invite code, if the platform has one."""

    async def connect(self) -> None:
        """Returns once messages can be sent and received. Raises Unavailable or Misconfigured."""

    async def listen(self, inbox: Inbox) -> None:
        """Delivers messages until it is cancelled or raises Unavailable. Returning ends the service."""

    async def send(self, message: Outgoing) -> None:
        """Tries once, within a deadline. Raises Unavailable, Wait, Forbidden, Moved, Rejected or WindowClosed."""

    async def disconnect(self) -> None:
        """Closes the connection. It never raises, even after a `connect` that failed."""


@runtime_checkable
class Checkable(Protocol):
    """An adapter that can test its settings without disturbing a bot that is running with them."""

    @property
    def problem(self) -> str | None:
        """A set-up mistake that shows only while the adapter runs, and does not stop it."""

    async def check(self) -> None:
        """Raises Unavailable or Misconfigured, with what to mend."""

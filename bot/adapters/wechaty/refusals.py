"""When to give up on a message. A puppet fails alike for a passing fault and for a file that it can never send."""

import time

from bot.domain.messages import Address, Outgoing

MIN_TRIES = 3


class Refusals:
    """Counts how often, and for how long, each chat's next message has been refused."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._by_chat: dict[Address, tuple[int, float, int]] = {}  # the message's hash, its first refusal, their number

    def should_give_up(self, refused: Outgoing) -> bool:
        """Counts one refusal. A chat's replies leave in order, so one that never can would hold up all the rest."""
        now = time.monotonic()
        earlier = self._by_chat.pop(refused.chat, None)
        since, tries = earlier[1:] if earlier and earlier[0] == hash(refused) else (now, 0)
        if tries + 1 >= MIN_TRIES and now - since >= self._seconds:
            return True
        self._by_chat[refused.chat] = hash(refused), since, tries + 1
        return False

    def forget(self, chat: Address) -> None:
        self._by_chat.pop(chat, None)

    def clear(self) -> None:
        self._by_chat.clear()

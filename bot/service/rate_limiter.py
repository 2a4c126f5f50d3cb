"""A platform's limits on how often a message may be sent."""

from collections import deque
from collections.abc import Sequence

from bot.domain.messages import Rate

_MARGIN = 1.05  # the platform's clock and the network's delay are not ours


class RateLimiter:
    """The recent sends to one chat, or to all, measured against their rates."""

    def __init__(self, rates: Sequence[Rate]) -> None:
        self._rates = rates
        self._sent: deque[float] = deque(maxlen=max((rate.messages for rate in rates), default=0))

    def delay(self, now: float) -> float:
        """Returns the seconds until one more message may go."""
        full = [rate for rate in self._rates if len(self._sent) >= rate.messages]
        return max([0.0, *(self._sent[-rate.messages] + rate.seconds * _MARGIN - now for rate in full)])

    def record(self, now: float) -> None:
        self._sent.append(now)

    def is_idle(self, now: float) -> bool:
        return not self._sent or all(self._sent[-1] + rate.seconds * _MARGIN < now for rate in self._rates)

"""A platform's limits on how much, and how often."""

from collections import deque
from collections.abc import Sequence

from bot.domain.messages import Abilities, Rate

_MARGIN = 1.05  # the platform's clock and the network's delay are not ours


class Pace:
    def __init__(self, rates: Sequence[Rate]) -> None:
        self._rates = rates
        self._sent: deque[float] = deque(maxlen=max((rate.messages for rate in rates), default=0))

    def delay(self, now: float) -> float:
        full = [rate for rate in self._rates if len(self._sent) >= rate.messages]
        return max([0.0, *(self._sent[-rate.messages] + rate.seconds * _MARGIN - now for rate in full)])

    def note(self, now: float) -> None:
        self._sent.append(now)

    def is_idle(self, now: float) -> bool:
        return not self._sent or all(self._sent[-1] + rate.seconds * _MARGIN < now for rate in self._rates)


def first_piece(text: str, abilities: Abilities) -> tuple[str, str]:
    """As much as one message holds, ending with a paragraph or a line where it can, and the rest."""
    encoding = abilities.text_encoding
    fitting = text.encode(encoding, "replace")[: abilities.text_limit].decode(encoding, "ignore")
    if len(fitting) == len(text):
        return text, ""
    breaks = (fitting.rfind(mark, len(fitting) // 2) for mark in ("\n\n", "\n"))
    end = next((at for at in breaks if at > 0), len(fitting))
    return text[:end], text[end:].lstrip()

"""One chat message, or standard input, read as one review or several."""

import re
from datetime import date
from zoneinfo import ZoneInfo

from bot.intake.reading import Draft, Reading


def read_pasted(text: str, zone: ZoneInfo, *, today: date) -> Reading:
    return Reading((Draft(text),) if text.strip() else ())


def split_lines(text: str) -> tuple[Draft, ...]:
    return tuple(Draft(line.strip()) for line in text.splitlines() if line.strip())


def follow_up_of(text: str) -> str | None:
    found = re.fullmatch(r"(?:\d+天后)?追评[:：](.+)", text.strip(), re.DOTALL)
    return found[1].strip() if found else None

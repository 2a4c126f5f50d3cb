"""What the terminal adapter needs from the rest of the bot."""

import os
from dataclasses import dataclass
from pathlib import Path

from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import Voice, printable
from bot.domain.unreadable import Cause, Unreadable
from bot.intake.sheets.text import decode
from bot.ledger.database import LEDGER_FILE


def is_first_visit(home: Path) -> bool:
    """Whether nobody has used a ledger there yet. It is not opened, since that may migrate it."""
    return not os.path.exists(home / LEDGER_FILE)  # noqa: PTH110  # this never raises


@dataclass(frozen=True, slots=True)
class TerminalTexts:
    voice: Voice
    is_demo: bool = False

    def welcome(self) -> str:
        return self.voice.say("terminal.demo" if self.is_demo else "terminal.welcome")

    def saved(self, path: Path) -> str:
        return self.voice.say("terminal.saved", path=path)

    def no_file(self, path: str) -> str:
        return self.voice.say("terminal.no_file", path=path)

    def unknown_encoding(self) -> str:
        return explain(self.voice, Cause.UNKNOWN_ENCODING)

    def decode(self, typed: bytes) -> str | None:
        try:
            return decode(typed)
        except Unreadable:
            return None

    def printable(self, text: str) -> str:
        return printable(text)

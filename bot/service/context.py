"""What every part of the service is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from bot.actions.joining import CodeChecker
from bot.adapters.contract import Adapter
from bot.chat.replies.voice import Voice
from bot.domain.shops import Chat
from bot.ledger.attachments import Attachments
from bot.ledger.database import Ledger
from bot.service.metrics import Metrics


@dataclass(frozen=True, slots=True)
class Context:
    ledger: Ledger
    attachments: Attachments
    metrics: Metrics
    platforms: Mapping[str, Adapter]
    default_voice: Voice
    open_access: bool
    codes: CodeChecker = field(default_factory=CodeChecker)

    def voice(self, chat: Chat) -> Voice:
        zone = ZoneInfo(chat.shop.timezone) if chat.shop.timezone else self.default_voice.zone
        return Voice(self.default_voice.language, zone, chat.slash_commands)

    def voice_on(self, platform: Adapter) -> Voice:
        return Voice(self.default_voice.language, self.default_voice.zone, platform.abilities.slash_commands)

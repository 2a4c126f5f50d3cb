"""How to use the bot in this chat, from what its platform can do."""

from bot.adapters.contract import Adapter
from bot.chat.replies.voice import Voice, lines
from bot.domain.refusals import Refused
from bot.domain.shops import Chat
from lexicons.labels import Attribute


def first_screen(voice: Voice, chat: Chat, platform: Adapter, *, for_admin: bool) -> str:
    basics = voice.say("help.first", questions=voice.say("help.of_the_shop" if for_admin else "help.of_ones_own"))
    return f"{basics}\n\n{in_groups(voice, chat, platform)}" if chat.is_group else basics


def about(voice: Voice, command: str) -> str:
    return voice.say("help.line", command=voice.command(command), about=voice.say(f"about.{command}"))


def in_groups(voice: Voice, chat: Chat, platform: Adapter) -> str:
    if platform.sees_group_forwards:
        return lines(voice.say("help.in_group"), None if chat.takes_forwards else voice.say("help.forwards"))
    return voice.say("help.in_group_unseen" if platform.abilities.has_privacy_mode else "help.in_group_mention")


def usage(voice: Voice, command: str, number: int = 128) -> str:
    """How to use a command. `number` is the review in its examples."""
    return voice.say(f"usage.{command}", number=number, attributes=voice.series(list(map(voice.name, Attribute))))


def refusal(voice: Voice, refused: Refused) -> str:
    """Why an action cannot be done. A detail named `words` is somebody's own, and is quoted."""
    details = {name: voice.quote(str(value)) if name == "words" else value for name, value in refused.details.items()}
    return voice.say(f"refused.{refused.reason}", **details)


def quota_note(voice: Voice, platform: Adapter) -> str | None:
    """Returns a warning for whoever sets a schedule, if the platform lets the bot write only after they have."""
    quota = platform.abilities.reply_quota
    return voice.say("quota.schedule", hours=round(quota.seconds / 3600), messages=quota.messages) if quota else None

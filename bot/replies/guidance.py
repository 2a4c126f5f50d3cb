"""How to use the bot in this chat, from what its platform can do."""

from bot.adapters.contract import Adapter
from bot.ledger.shops import Chat
from bot.replies.voice import Voice, lines


def first_screen(voice: Voice, chat: Chat, platform: Adapter) -> str:
    basics = voice.say("help.first")
    return f"{basics}\n\n{in_groups(voice, chat, platform)}" if chat.is_group else basics


def in_groups(voice: Voice, chat: Chat, platform: Adapter) -> str:
    if platform.sees_group_forwards:
        return lines(voice.say("help.in_group"), None if chat.takes_forwards else voice.say("help.forwards"))
    # Where forwards are marked and yet unseen, a setting hides them; elsewhere only mentions are ever delivered.
    return voice.say("help.in_group_unseen" if platform.abilities.marks_forwards else "help.in_group_mention")

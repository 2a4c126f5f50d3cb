"""/help: the few commands that a new merchant needs, or all of them, or one in detail."""

from collections.abc import Callable, Sequence

from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import ALL
from bot.chat.replies.guidance import about, usage
from bot.chat.replies.voice import Voice, lines
from bot.domain.replies import Reply
from bot.domain.shops import Role


def command(everything: Callable[[], Sequence[Command]], named: Callable[[str], Command | None]) -> Command:
    def parse(call: Call, words: list[str]) -> Handler:
        match [word.lower().removeprefix("/") for word in words]:
            case []:
                return lambda: Reply(call.first_screen())
            case [word] if word in ALL:
                return lambda: _list(call.voice, everything())
            case [word] if wanted := named(word):
                return lambda: Reply(f"{about(call.voice, wanted.name)}\n\n{usage(call.voice, wanted.name)}")
        raise NotUnderstood

    return Command("help", parse, twins=("菜单", "怎么用"))


def _list(voice: Voice, commands: Sequence[Command]) -> Reply:
    listed = [command for command in commands if command.listed and command.name != "help"]
    for_all = [about(voice, command.name) for command in listed if command.role is Role.MEMBER]
    for_admins = [about(voice, command.name) for command in listed if command.role is not Role.MEMBER]
    return Reply(
        "\n\n".join((lines(*for_all), lines(voice.say("help.for_admins"), *for_admins), voice.say("help.more")))
    )

"""/help: the few commands that a new merchant needs, or all of them, or one in detail."""

from collections.abc import Callable, Sequence

from bot.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.commands.words import ALL
from bot.replies.guidance import first_screen
from bot.replies.reply import Reply
from bot.replies.voice import Voice, lines


def command(everything: Callable[[], Sequence[Command]], named: Callable[[str], Command | None]) -> Command:
    def prepare(call: Call, words: list[str]) -> Action:
        match [word.lower().removeprefix("/") for word in words]:
            case []:
                return lambda: Reply(first_screen(call.voice, call.chat, call.platform))
            case [word] if word in ALL:
                return lambda: _list(call.voice, everything())
            case [word] if wanted := named(word):
                return lambda: Reply(lines(_line(call.voice, wanted), "\n" + call.voice.say(f"usage.{wanted.name}")))
        raise NotUnderstood

    return Command("help", prepare, twins=("菜单", "怎么用"), near_misses=("使用说明", "说明", "指令", "命令"))


def _list(voice: Voice, commands: Sequence[Command]) -> Reply:
    listed = [command for command in commands if command.name not in ("start", "help")]
    for_all = [_line(voice, command) for command in listed if command.permission is Permission.MEMBER]
    for_admins = [_line(voice, command) for command in listed if command.permission is not Permission.MEMBER]
    return Reply(
        "\n\n".join((lines(*for_all), lines(voice.say("help.for_admins"), *for_admins), voice.say("help.more")))
    )


def _line(voice: Voice, command: Command) -> str:
    return voice.say("help.line", command=voice.command(command.name), about=voice.say(f"about.{command.name}"))

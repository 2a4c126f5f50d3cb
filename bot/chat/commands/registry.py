"""Every command, and how a message is recognised as one."""

import difflib
import re
from dataclasses import dataclass

from bot.chat.commands import (
    admin,
    alias,
    assign,
    column,
    compare,
    complaints,
    digest,
    done,
    doubts,
    export,
    fix,
    forget,
    held,
    help,
    invite,
    join,
    mark,
    merge,
    reply,
    reply_texts,
    report,
    retry,
    review,
    search,
    settings,
    split,
    start,
    summary,
    suspect,
    teach,
    todo,
    trend,
    undo,
    why,
)
from bot.chat.commands.command import Command
from bot.chat.commands.words import split_words
from bot.chat.replies.voice import Language, Voice, catalogue

_MODULES = (
    *(summary, why, compare, trend, mark),
    *(complaints, search, todo, reply, done, assign, review, undo, fix, split, merge, held, column, join),
    *(report, export, digest, teach, alias, invite, admin, settings, forget, suspect, retry, start),
)
COMMANDS: tuple[Command, ...] = (
    help.command(lambda: COMMANDS, lambda name: _BY_NAME.get(name)),
    *(module.COMMAND for module in _MODULES),
    *(doubts.CONFIRM, doubts.DISMISS, reply_texts.REMEDY, reply_texts.TEMPLATE),
)

_BY_NAME: dict[str, Command] = {
    name: command
    for command in COMMANDS
    for name in (command.name, catalogue(Language.CHINESE)[f"word.{command.name}"], *command.twins, *command.phrases)
}
_NAMES = "|".join(sorted(_BY_NAME, key=len, reverse=True))
_NAME_FIRST = re.compile(
    rf"[\s「“]*([/／]?)({_NAMES})(?:(?<![a-z])|(?![a-z]))([\s:：,，]*)(.*)", re.IGNORECASE | re.ASCII | re.DOTALL
)
_NAME_LAST = re.compile(rf"(.{{1,20}}?)的?({_NAMES})[\s。！!]*")
_NUMBER_FIRST = re.compile(r"#?[0-9]+\s")
_SLASHED = re.compile(r"[/／]([a-z_]+)", re.IGNORECASE | re.ASCII)
_POLITE = re.compile(r"请|麻烦|帮我|帮忙|给我|我要|我想|看看|看一?下|查看|一下|这[个条张份些]|评价|谢谢|[下吧呗啊\W]")


@dataclass(frozen=True, slots=True)
class ParsedCommand:
    """A message that names a command. It is one only if its words parse, too."""

    command: Command
    rest: str
    slashed: bool = False
    set_apart: bool = False  # the name does not run into the rest
    from_plain_words: bool = False

    def __str__(self) -> str:
        return " ".join((f"/{self.command.name}", *self.words))

    @property
    def words(self) -> list[str]:
        return self.rest.split() if self.command.keeps_punctuation else split_words(self.rest)

    @property
    def cannot_be_a_review(self) -> bool:
        is_terse = len(self.rest) <= 16 and not re.search("[，。！？,!?]", self.rest)
        only_numbers = not re.search(r"[^\W\d条号第]", self.rest)
        return (
            self.slashed
            or only_numbers
            or (self.command.about_a_review and self.set_apart and bool(_NUMBER_FIRST.match(self.rest)))
            or self.rest.startswith("@")
            or (self.command.unmistakable and self.set_apart and is_terse)
        )


def parse_command(text: str) -> ParsedCommand | None:
    text = re.sub(r"[^\S\n]", " ", text).strip()
    if found := _NAME_FIRST.fullmatch(text):
        slash, name, gap, rest = found.groups()
        if _BY_NAME[name.lower()].needs_a_gap and rest and not (slash or re.match(r"[\s:：]", gap)):
            return None
        return ParsedCommand(_BY_NAME[name.lower()], _with_phrase(name, rest), bool(slash), bool(gap))
    if (found := _NAME_LAST.fullmatch(text)) and _BY_NAME[found[2]].unmistakable and not is_only_polite(found[1]):
        return ParsedCommand(_BY_NAME[found[2]], _with_phrase(found[2], found[1]))  # 上周汇总
    return None


def misspelt_command(text: str) -> Command | None:
    """The command that a mistyped name is closest to: /sumary, or helpp alone."""
    found = _SLASHED.match(text.strip()) or re.fullmatch("([a-z]{4,})", text.strip(), re.IGNORECASE)
    close = difflib.get_close_matches(found[1].lower(), _BY_NAME, n=1, cutoff=0.75) if found else []
    return _BY_NAME[close[0]] if close else None


def looks_like_a_command(text: str) -> bool:
    return _SLASHED.match(text.strip()) is not None


def is_only_polite(text: str) -> bool:
    return not _POLITE.sub("", text)


def _with_phrase(name: str, rest: str) -> str:
    return f"{name} {rest}".strip() if name.lower() in _BY_NAME[name.lower()].phrases else rest


def menu(voice: Voice) -> list[tuple[str, str]]:
    return [(command.name, voice.say(f"about.{command.name}")) for command in COMMANDS if command.listed]

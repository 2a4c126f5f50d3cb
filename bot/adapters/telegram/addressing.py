"""Whom a message speaks to, and what it says once the bot's name is taken out."""

import re
from dataclasses import dataclass

from telegram import Message, MessageEntity, User

UTF16 = "utf-16-le"  # entities' offsets and the limits on length count its two-byte units
# A letter follows the slash, as none does in the face "/(ㄒoㄒ)/~~".
COMMAND = re.compile(r"(/[^\W\d_][^\s@/]*)(?:@([A-Za-z0-9_]+))?")


@dataclass(frozen=True, slots=True)
class ParsedText:
    text: str
    to_me: bool = False
    to_another_bot: bool = False
    mentioned: tuple[User, ...] = ()  # an @username comes without its user, so only those picked by name


def parse_text(message: Message, me: User) -> ParsedText:
    written = (message.text or message.caption or "").encode(UTF16, "replace")
    whole = written.decode(UTF16)
    if message.forward_origin:  # somebody else's words: they call nobody, and stay as they are
        return ParsedText(whole)

    links = [entity for entity in message.entities or message.caption_entities if entity.user]
    mentioned = tuple(link.user for link in links if link.user and link.user.id != me.id)
    text = _without(written, [link for link in links if link.user and link.user.id == me.id])
    # Not by its entity: Telegram marks none where a name touches a Chinese character, as in "@shop_bot太酸了".
    text = re.sub(rf" ?(?<![\w/.])@{me.username}(?!\w)", "", text, flags=re.ASCII | re.IGNORECASE)
    to_me = text != whole
    if to_me:
        text = text.strip()

    if command := COMMAND.match(text):  # nor does it mark "/汇总" as a command
        name, addressee = command.groups()
        if addressee and addressee.lower() != str(me.username).lower():
            return ParsedText(text, to_another_bot=True, mentioned=mentioned)
        return ParsedText(name + text[command.end() :], to_me=True, mentioned=mentioned)
    return ParsedText(text, to_me, mentioned=mentioned)


def _without(written: bytes, entities: list[MessageEntity]) -> str:
    for entity in sorted(entities, key=lambda entity: entity.offset, reverse=True):
        written = written[: 2 * entity.offset] + written[2 * (entity.offset + entity.length) :]
    return written.decode(UTF16, "replace")

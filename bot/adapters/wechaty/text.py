"""What WeChat and the puppets write into a message's text: markup, quotes and mentions."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from xml.sax import saxutils

# Not html.unescape, which would also turn the "&copy=1" of a pasted link into "©=1".
_ENTITIES = {"&quot;": '"', "&apos;": "'", "&#39;": "'", "&nbsp;": " "}
_LINE_BREAK = re.compile(r"<br ?/?>")
_FACE = re.compile(r'<img class="(?:qq)?emoji [^"<>]*" text="([^"<>]*?)_web"[^<>]*>')
_EMOJI = re.compile(r'<span class="emoji emoji(1f[0-9a-f]{3}|[23e][0-9a-f]{3})"></span>')
_QUOTE = re.compile(r"「(.*)」\n(?:- ){3,}- *(?:\n|\Z)(.*)", re.DOTALL)
_PICKED_MENTION = re.compile(r"@[^@\u2005\n]{1,64}\u2005")  # WeChat ends a name picked from its list in U+2005
_COMMAND = re.compile(r"[/／][^\W\d_]++(?!/)")  # not the face "/::)", nor a path
EVERYONE = ("所有人", "All", "all")


@dataclass(frozen=True, slots=True)
class Quote:
    """A quoted `name：words`, kept whole because both may hold a colon."""

    line: str

    def words_of(self, names: Collection[str]) -> str | None:
        """Returns what was said, if it was said under one of these names."""
        for name in sorted(names, key=len, reverse=True):
            if found := re.match(rf" ?{re.escape(name)}(?:：|: )", self.line):
                return self.line[found.end() :].strip()
        return None

    @property
    def likely_name(self) -> str:
        return re.split("：|: ", self.line, maxsplit=1)[0].strip()


def unescape(text: str) -> str:
    """Turns HTML into text. Puppets built on WeChat's web client hand it over as it is."""
    text = _FACE.sub(r"\1", _LINE_BREAK.sub("\n", text))
    text = _EMOJI.sub(lambda found: chr(int(found[1], 16)), text)
    return saxutils.unescape(text, _ENTITIES)


def split_quote(text: str) -> tuple[Quote | None, str]:
    found = _QUOTE.fullmatch(text)
    return (Quote(found[1]), found[2]) if found else (None, text)


def mentions(text: str, names: Collection[str]) -> bool:
    return without_mention(text, names) != text


def without_mention(text: str, names: Collection[str]) -> str:
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"@{re.escape(name)}(?:[^\S\n]|$)", "", text, flags=re.MULTILINE)
    return text


def without_unknown_mention(text: str, known: Collection[str]) -> str:
    """Drops the one mention that is nobody else's: the bot's name changed after the puppet learnt it."""
    unknown = [mention for mention in _PICKED_MENTION.findall(text) if mention[1:-1] not in known]
    return text.replace(unknown[0], "") if len(unknown) == 1 else text


def is_slash_command(text: str) -> bool:
    return bool(_COMMAND.match(text))

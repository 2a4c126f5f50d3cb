r"""Plain text as Markdown that shows it, since WeCom takes no other kind of text from a bot.

Backslashes are no use: WeCom shows them in the chat list, and reads \[ as the start of a formula. So a character
that could act within a line becomes its full-width twin, and other markup is broken by a space of no width.
"""

import re

GROWTH = 4  # the most bytes that one byte of text can become, with room for OWN_MARK
OWN_MARK = "\u200b\u200c\u200b"  # has no width, and opens every text of ours

_BREAK = "\u200b"
_TO_FULL_WIDTH = 0xFEE0
_INLINE = re.compile(r"[*`~<>\\$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_INSIDE_MARKUP = re.compile(
    r"^(?=[-+#=|:\[\s]|\d+[.)](?!\S))"  # a list, heading, rule, table, link definition or indented code
    r"|(?<=\])(?=\()"  # a link or a picture
    r"|(?<=&)(?=#?\w+;)"  # an entity
)


def as_markdown(text: str) -> str:
    inert = _INLINE.sub(lambda mark: chr(ord(mark[0]) + _TO_FULL_WIDTH), text)
    # Two spaces at its end keep a line from being joined to the next.
    return "  \n".join(_INSIDE_MARKUP.sub(_BREAK, line.rstrip()) for line in inert.splitlines())


def fingerprint(shown: str) -> int:
    """Returns a hash that ignores spaces, so that a text of ours matches WeCom's quote of it."""
    return hash(re.sub(rf"[\s{_BREAK}{OWN_MARK}]", "", shown))

"""Takes the mention of the bot out of a group message.

WeCom marks no mentions and never tells a bot its name: all that is known is that the text mentions it somewhere.
"""

import re

_MENTION = (
    r"(?:@[^@\n\u2005]{1,32}\u2005"  # the narrow space that WeChat puts after a name picked from the list
    r"|@[A-Za-z]+(?: [A-Z][a-z]+| AI)+(?!\S)"  # Fruit Shop Bot
    r"|@[^@\s]+)"
)
_ADDRESSEES = re.compile(rf"\s*(?:{_MENTION}\s*)+")
_ANYWHERE = re.compile(rf"{_MENTION}[^\S\n]?")


def without_name(text: str, name: str) -> str | None:
    """Returns the text without the mention of `name`, or None if there is none."""
    if not name.strip():
        return None
    mention = "@" + r"\s".join(map(re.escape, name.split()))
    # Best where a space ends it, as @听客 also starts @听客小王.
    for ending in (r"(?:[^\S\n]|(?!\S))", ""):
        rest, found = re.subn(mention + ending, "", text, count=1)
        if found:
            return rest.strip()
    return None


def without_mention(text: str, name: str) -> str:
    """Removes the bot's mention: `name`, or else the mentions that open the text, or else the last one."""
    if (rest := without_name(text, name)) is not None:
        return rest
    if addressees := _ADDRESSEES.match(text):
        return text[addressees.end() :].strip()
    if mentions := list(_ANYWHERE.finditer(text)):
        return (text[: mentions[-1].start()] + text[mentions[-1].end() :]).strip()
    return text.strip()

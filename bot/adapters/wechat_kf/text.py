"""Keeps a buyer's words from becoming markup in WeChat."""

import re

_TAG_START = re.compile(r"<(?=[a-z_]+\s)", re.IGNORECASE)  # WeChat obeys only tags that have attributes


def without_tags(text: str) -> str:
    """Turns the "<" that opens a tag into "[", which has the same size, so a text that fitted still does.

    WeChat shows `<a href=…>` as a link. One to weixin://kefumenu even sends a message in the name of whoever taps it.
    """
    return _TAG_START.sub("[", text)

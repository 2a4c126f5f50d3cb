"""Numbered and bulleted lines, cut into their items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_NUMBER = r"(?:\d{1,6}|[一二三四五六七八九十]{1,3})"
_STYLES = [
    re.compile(rf"\s*(?:{marker})\s*")
    for marker in (
        r"\d{1,6} ?(?:[、)）]|[.．:：,，](?!\d))",
        rf"[(（\[【]{_NUMBER}[)）\]】][.、]?",
        r"[一二三四五六七八九十]{1,3}[、.．]",
        r"[①-⑳❶-❿][.、]?|\d\ufe0f?\u20e3",
        rf"第{_NUMBER}条(?:评[价论])?[:：.、\s]|"
        rf"(?:评[价论]|[好中差]评|买家|顾客|客户|用户) ?(?:{_NUMBER}|[A-Z甲乙丙丁]) ?[:：]",
        r"[•·●○▪■◆◇▶►]\ufe0f?|[-–—*+](?![-–—*+\d])",
    )
]
# "2.5斤的太小" is an item only where the 2 comes next in the count.
_COUNTED = re.compile(r"\s*(\d{1,6})(?:[.．、)）]|\s)\s*")


@dataclass(frozen=True, slots=True)
class Listing:
    lead_in: tuple[str, ...]
    items: tuple[tuple[str, ...], ...]  # each item's lines, without its marker


def find_list(lines: Sequence[str]) -> Listing | None:
    """The list in some lines. Its first marker sets the style, so that a list inside an item stays inside it."""
    for first, line in enumerate(lines):
        counted = _COUNTED.match(line)
        style = next((style for style in _STYLES if style.match(line)), None)
        if style or (counted and int(counted[1]) == 1):
            items = _items(lines[first:], style or _STYLES[0])
            return Listing(tuple(lines[:first]), items) if len(items) > 1 else None
    return None


def _items(lines: Sequence[str], style: re.Pattern[str]) -> tuple[tuple[str, ...], ...]:
    items: list[list[str]] = []
    decimals = 0
    for line in lines:
        marker = style.match(line)
        if (
            not marker
            and style is _STYLES[0]
            and (counted := _COUNTED.match(line))
            and int(counted[1]) == len(items) + 1
        ):
            marker = counted
            decimals += bool(re.match(r"\s*\d+[.．]\d", line))
        if marker:
            items.append([line[marker.end() :]])
        else:
            items[-1].append(line)
    return () if decimals == len(items) else tuple(map(tuple, items))

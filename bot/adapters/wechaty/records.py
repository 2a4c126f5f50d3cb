"""Merged chat records (合并转发): an XML message that holds a second XML document, which may hold more."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from xml.etree.ElementTree import Element, ParseError

import dateparser
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from bot.adapters.wechaty.text import unescape
from bot.domain.messages import RecordLine

MAX_DEPTH = 8  # a record nested deeper counts as one skipped line
MAX_CHARACTERS = 4_000_000  # WeChat merges at most 100 messages

_TEXT, _NESTED = "1", "17"  # an item's datatype
# XML forbids these, yet WeChat passes on whatever was typed.
_CONTROL_CHARACTERS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#x0*(?:[0-8bcef]|1[0-9a-f]);|&#0*(?:[0-8]|1[124-9]|2[0-9]|3[01]);", re.I
)


def read_lines(xml: str) -> tuple[RecordLine, ...]:
    """Returns a merged record's lines, or none if its content is missing or cannot be read."""
    message = _parse(xml) if len(xml) <= MAX_CHARACTERS else None
    holder = None if message is None else message.find("appmsg/recorditem")
    return tuple(_lines(_items(holder), count(), depth=1))


def _lines(items: list[Element], conversations: Iterator[int], depth: int) -> Iterator[RecordLine]:
    conversation = next(conversations)
    for item in items:
        kind = item.get("datatype")
        if kind == _NESTED and depth < MAX_DEPTH and (nested := _items(item.find("recordxml"))):
            yield from _lines(nested, conversations, depth + 1)
        else:
            text = item.findtext("datadesc", "").strip() if kind == _TEXT else None
            yield RecordLine(item.findtext("sourcename", "").strip(), text, _sent_at(item), conversation)


def _items(holder: Element | None) -> list[Element]:
    """Returns a record's items. Its holder has it as elements, or as text: CDATA or escaped."""
    if holder is None:
        return []
    record = holder.find("recordinfo") if len(holder) else _parse(holder.text or "")
    return [] if record is None else record.findall("datalist/dataitem")


def _parse(xml: str) -> Element | None:
    if not re.search("</(?:msg|recordinfo)>", xml):  # the puppet escaped all of it
        xml = unescape(xml)
    xml = xml[max(xml.find("<"), 0) :]  # in a room, the sender's id may come first
    try:
        root: Element = fromstring(_CONTROL_CHARACTERS.sub("", xml), forbid_dtd=True)
    except (ParseError, DefusedXmlException, ValueError):
        return None
    return root


def _sent_at(item: Element) -> datetime | None:
    if re.fullmatch(r"[1-9][0-9]{9}", seconds := item.findtext("srcMsgCreateTime", "").strip()):
        return datetime.fromtimestamp(int(seconds), UTC)
    # What the forwarder's phone showed. Without its year, as in "昨天 12:34", it names no certain day.
    shown = item.findtext("sourcetime", "").strip()
    if len(shown) > 40 or not re.match(r"20[0-9]{2}\D", shown):
        return None
    moment: datetime | None = dateparser.parse(
        shown, languages=["zh"], settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )
    return moment

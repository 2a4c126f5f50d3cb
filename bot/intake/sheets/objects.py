"""JSON Lines, or one JSON array, as objects."""

import json
import re
from collections.abc import Iterator

from bot.domain.unreadable import Cause, Unreadable

_ASIDE = "(?:```|#|//).*"  # a Markdown fence or a comment
_OPENING = re.compile(rf"(?:[\s\ufeff]|{_ASIDE})*+" + r'(?:(?:\[\s*)?\{\s*["}]|\[\s*")')
_BETWEEN = re.compile(rf"(?:[\s,\[\]\ufeff]|{_ASIDE})*+")
_HALF_AN_EMOJI = re.compile("[\ud800-\udfff]")  # a crawler that cuts one leaves a character that nothing can encode


def is_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def json_objects(text: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Each with the number of the line on which it starts. A bare string is an object's "text"."""
    decoder = json.JSONDecoder(strict=False, object_hook=_encodable)
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, str | dict):
            raise Unreadable(Cause.BAD_ROW, str(line))
        yield line, _encodable({"text": found}) if isinstance(found, str) else found


def _encodable(fields: dict[str, object]) -> dict[str, object]:
    texts = {key: _HALF_AN_EMOJI.sub("\ufffd", value) for key, value in fields.items() if isinstance(value, str)}
    return fields | texts

"""JSON Lines, or a JSON document, as a series of values."""

import json
import re
from collections.abc import Iterator

from bot.domain.unreadable import Cause, Unreadable

_ASIDE = r"(?:```|#|//).*|[A-Za-z_$][\w$.]{0,60}\((?=\s*[{\[])"  # a Markdown fence, a comment or a JSONP callback
_OPENING = re.compile(rf"(?:[\s\ufeff]+|{_ASIDE})*+" + r'(?:(?:\[\s*)*+\{\s*["}]|\[\s*"|\[\s*\[\s*["\d])')
# The brackets of an outermost array are passed over, so that each of its items has a line.
_BETWEEN = re.compile(rf"(?:[\s,\]);\ufeff]+|{_ASIDE}|\[(?=\s*[{{\[\]]))*+")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_HALF_AN_EMOJI = re.compile("[\ud800-\udfff]")  # a crawler that cuts one leaves a character that nothing can encode


def is_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def json_values(text: str) -> Iterator[tuple[int, object]]:
    """Each object, array or string, with the number of the line on which it starts."""
    decoder = json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            found, end = decoder.raw_decode(text, start)
            if _ESCAPED_SURROGATE.search(text, start, end):
                found = json.loads(_HALF_AN_EMOJI.sub("\ufffd", json.dumps(found, ensure_ascii=False)))
        except json.JSONDecodeError as error:
            is_indented = re.compile(r"[{\[] *\r?\n").match(text, start)  # otherwise the value is this line's
            raise Unreadable(Cause.BAD_ROW, str(error.lineno if is_indented else line)) from None
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, (dict, str, list)):
            raise Unreadable(Cause.BAD_ROW, str(line))
        yield line, found

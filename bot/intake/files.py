"""A file that a merchant sends, read as reviews."""

import re
from datetime import date
from zoneinfo import ZoneInfo

from bot.intake.reading import Cause, Draft, Reading, Unreadable
from models.sheets import BadFile, read_sheets

_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)


def is_picture(content: bytes) -> bool:
    return _PICTURE.match(content) is not None


def read_file(content: bytes, name: str, zone: ZoneInfo, *, today: date, column: str | None = None) -> Reading:
    try:
        texts = [max(row.cells, key=len) for sheet in read_sheets(content, name) for row in sheet.rows]
    except BadFile as error:
        raise Unreadable(Cause[error.fault.name]) from None
    return Reading(tuple(Draft(text) for text in texts if text not in ("评价内容", "评论内容")))

"""Why nothing could be taken from a file or a picture."""

from collections.abc import Sequence
from itertools import zip_longest

from bot.chat.replies.voice import Voice, buttons, clip, lines
from bot.domain.replies import Reply
from bot.domain.unreadable import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, Cause
from models.page import MAX_PIXELS

_MEGABYTE = 1024 * 1024
_MOST_COLUMNS = 30


def explain(voice: Voice, cause: Cause, details: Sequence[str] = ()) -> str:
    row, value, *_ = *details, "", ""
    return voice.say(
        f"unreadable.{cause}",
        details=voice.series([voice.quote(detail) for detail in details[:_MOST_COLUMNS]]),
        row=row,
        value=voice.quote(value),
        megabytes=MAX_FILE_BYTES // _MEGABYTE,
        unpacked=MAX_UNPACKED_BYTES // _MEGABYTE,
        rows=f"{MAX_ROWS:,}",
        columns=MAX_COLUMNS,
        pixels=f"{MAX_PIXELS:,}",
    )


def ask_for_column(voice: Voice, columns: Sequence[str], samples: Sequence[str] = ()) -> Reply:
    names = [
        clip(name, 30) + (voice.quote(sample, 16) if sample else "") for name, sample in zip_longest(columns, samples)
    ]
    numbered = list(enumerate(names[:_MOST_COLUMNS], 1))
    text = lines(
        voice.say("batch.which_column"),
        *(f"{place}. {name}" for place, name in numbered),
        voice.say("batch.choose_column"),
    )
    return Reply(text, buttons=buttons(*((name, f"/column {place}") for place, name in numbered[:6])))

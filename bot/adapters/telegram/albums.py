"""Albums. One arrives as a message for each picture or file, with one caption among them and no end marker."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from bot.domain.messages import Attachment, Incoming

REMEMBERED = 200

AlbumId = tuple[int, str]


class Albums:
    """Joins the parts of each album, and remembers the albums that were meant for the bot."""

    def __init__(self) -> None:
        self._for_me: deque[AlbumId] = deque(maxlen=REMEMBERED)  # for a part that comes late

    def join(self, album: AlbumId, parts: Sequence[Incoming]) -> list[Incoming]:
        """Returns an album's parts as one: a mention in the caption covers all, and their files download together."""
        if any(part.meant_for_me for part in parts):
            self._for_me.append(album)
        files = iter(_fetched_together([file for part in parts for file in part.attachments]))
        return [
            replace(part, meant_for_me=album in self._for_me, attachments=tuple(next(files) for _ in part.attachments))
            for part in parts
        ]


def _fetched_together(files: Sequence[Attachment]) -> list[Attachment]:
    """Makes files download together. One by one, a slow download would look like the album's end."""
    fetch_all = cache(lambda: asyncio.gather(*(file.download() for file in files), return_exceptions=True))

    async def download(place: int) -> bytes:
        fetched: bytes | BaseException = (await fetch_all())[place]
        if isinstance(fetched, BaseException):
            raise fetched
        return fetched

    return [Attachment(file.name, partial(download, place)) for place, file in enumerate(files)]

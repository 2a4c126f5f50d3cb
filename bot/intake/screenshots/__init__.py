"""The lines that OCR found in screenshots, read as reviews."""

import re
from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

from bot.intake.reading import Cause, Draft, Reading, Unreadable
from models.page import Page


def read_screenshots(pages: Sequence[Page], zone: ZoneInfo, *, today: date) -> Reading:
    texts = [line.text for page in pages for line in page.lines if re.search(r"[一-鿿]{2}", line.text)]
    if not texts:
        raise Unreadable(Cause.NO_TEXT)
    return Reading(tuple(Draft(text) for text in texts))

"""The lines that OCR found in screenshots, read as reviews."""

from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

from bot.domain.unreadable import Cause, Unreadable
from bot.intake.reading import Reading
from bot.intake.screenshots.conversation import read_conversation
from bot.intake.screenshots.listing import read_listing
from bot.intake.screenshots.stitching import stitch
from models.page import Page


def read_screenshots(pages: Sequence[Page], zone: ZoneInfo, *, today: date) -> Reading:
    """The reviews in some screenshots. Those that overlap are read as one page, so no review comes twice."""
    readings = [read_conversation(page, zone, today) or read_listing(page, zone, today) for page in stitch(pages)]
    drafts = tuple(draft for reading in readings for draft in reading.drafts)
    default_texts = sum(reading.default_texts for reading in readings)
    if not drafts and not default_texts:
        raise Unreadable(Cause.NO_TEXT)
    return Reading(drafts, default_texts=default_texts)

"""From pixels to reviews, on a few small pages. benchmarks/screenshots.py reads many more."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest

from bot.domain.unreadable import Cause, Unreadable
from bot.intake.screenshots import read_screenshots
from models.ocr import Ocr
from tests.intake.page_layouts.chats import wechat_group
from tests.intake.page_layouts.shops import jd
from tests.intake.pages import (
    FOLLOW_UPS,
    REPLIES,
    TEXTS,
    TODAY,
    Canvas,
    Review,
    compressed,
    encoded,
    fruit,
    pair_up,
    screenshot_of,
)


@pytest.fixture(scope="module")
def read():
    ocr = Ocr(threads=1)
    return lambda content: read_screenshots([ocr.read(content)], ZoneInfo("Asia/Shanghai"), today=TODAY).drafts


@pytest.mark.parametrize(("texts", "dark"), [(TEXTS[:3], False), (["太酸了", "好吃"], True)])
def test_a_small_page_gives_its_reviews_word_for_word(read, texts, dark):
    assert [draft.text for draft in read(screenshot_of(*texts, dark=dark))] == texts


@pytest.mark.parametrize("layout", [jd, wechat_group])
def test_a_compressed_page_gives_reviews_and_dates_and_nothing_else(read, layout):
    reviews = [
        Review(TEXTS[5], date(2025, 6, 9), FOLLOW_UPS[0], REPLIES[0]),
        Review(TEXTS[9], date(2025, 6, 2), photos=1, name="阿芳"),
    ]
    drawing = layout(Canvas(height=1000), reviews)
    pairs, missed, invented = pair_up(drawing.reviews, read(compressed(drawing.image)))
    assert (missed, invented) == ([], [])
    assert [draft.written_at.date() for _, draft in pairs] == [review.day for review in drawing.reviews]


@pytest.mark.parametrize("label", ["", "产地直供，包甜"])
def test_a_photo_of_fruit_has_no_review(read, label):
    with pytest.raises(Unreadable) as refusal:
        read(encoded(fruit(640, 480, label), "JPEG"))
    assert refusal.value.cause is Cause.NO_TEXT

"""From pixels to reviews, on a few small pages. benchmarks/screenshots.py reads many more."""

import json
from datetime import date
from zoneinfo import ZoneInfo

import pytest

from bot.domain.unreadable import Cause, Unreadable
from bot.intake.screenshots import read_screenshots
from models.ocr import Ocr
from tests.intake.page_layouts import LAYOUTS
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
    some_reviews,
    wrong_details,
)
from tests.needs import reference


@pytest.fixture(scope="module")
def read():
    ocr = Ocr(threads=1)
    return lambda content: read_screenshots([ocr.read(content)], ZoneInfo("Asia/Shanghai"), today=TODAY).drafts


@pytest.mark.parametrize(("texts", "dark"), [(TEXTS[:3], False), (["太酸了", "好吃"], True)])
def test_a_small_page_gives_its_reviews_word_for_word(read, texts, dark):
    assert [draft.text for draft in read(screenshot_of(*texts, dark=dark))] == texts


@pytest.mark.parametrize(
    "layout", ["jd", "wechat_group", "takeaway", "dish", "back_office", "market_chat", "web_chat", "voice_chat"]
)
def test_a_compressed_page_gives_reviews_and_dates_and_nothing_else(read, layout):
    reviews = [
        Review(TEXTS[5], date(2025, 6, 9), FOLLOW_UPS[0], REPLIES[0]),
        Review(TEXTS[9], date(2025, 6, 2), photos=1, name="阿芳"),
    ]
    drawing = LAYOUTS[layout](Canvas(height=1200), reviews)
    pairs, missed, invented = pair_up(
        drawing.reviews, read(compressed(drawing.image, 590 if drawing.on_phone else 1280))
    )
    assert (missed, invented) == ([], [])
    assert [draft.written_at and draft.written_at.date() for _, draft in pairs] == [one.day for one in drawing.reviews]
    assert list(wrong_details(drawing, pairs)) == []


@pytest.mark.parametrize("layout", ["menu", "shop_profile", "inbox", "tracking"])
def test_another_page_of_an_app_has_no_review(read, layout):
    with pytest.raises(Unreadable) as refusal:
        read(encoded(LAYOUTS[layout](Canvas(pixels=640, height=900), some_reviews(3, 0)).image))
    assert refusal.value.cause is Cause.NO_TEXT


def test_the_real_screenshots_give_their_reviews(read):
    folder = reference("data/screenshots")
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        assert [draft.text for draft in read((folder / name).read_bytes())] == expected["reviews"], name


@pytest.mark.parametrize("label", ["", "产地直供，包甜"])
def test_a_photo_of_fruit_has_no_review(read, label):
    with pytest.raises(Unreadable) as refusal:
        read(encoded(fruit(640, 480, label), "JPEG"))
    assert refusal.value.cause is Cause.NO_TEXT

import subprocess
import sys
from dataclasses import astuple

import pytest
from PIL import ExifTags, Image, ImageOps
from pydantic import TypeAdapter

from models.ocr import Ocr
from models.page import MAX_PIXELS, MAX_SIDE, BadPicture, Page, PictureFault, check_picture
from tests.intake.pages import Canvas, encoded, fruit

WORDS = "箱子压扁了，桃子全是磕碰"


@pytest.fixture(scope="module")
def ocr():
    return Ocr(threads=1)


@pytest.fixture(scope="module")
def strip():
    c = Canvas(pixels=780, height=40)
    c.rect(50, 4, 210, 32, "#95ec69")
    c.write(62, 20, WORDS, 15, "#1a1a1a")
    return c.image


def test_a_line_comes_with_its_place_and_looks_and_survives_json(ocr, strip):
    page = ocr.read(encoded(strip))
    (line,) = page.lines
    assert (line.text, line.ink, line.paper, page.is_photo) == (WORDS, 0x1A1A1A, 0x95EC69, False)
    edges = line.left, line.top, line.right, line.bottom, line.paper_left, line.paper_right
    assert edges == pytest.approx((124, 27, 484, 55, 100, 520), abs=3)
    assert TypeAdapter(Page).validate_json(TypeAdapter(Page).dump_json(page)) == page


def test_a_bubble_is_measured_all_round_and_an_avatar_is_a_figure(ocr):
    c = Canvas(pixels=780, height=70)
    c.picture(10, 10, 36, circle=True)
    c.rect(56, 14, 230, 40, None, 4, outline="#cccccc")
    c.rect(66, 27, 14, 14, "#00a0dc")
    c.write(84, 34, WORDS, 15, "#555555")
    page = ocr.read(encoded(c.image))
    (line,) = page.lines
    assert (line.paper_left, line.paper_top, line.paper_right, line.paper_bottom) == pytest.approx(
        (112, 28, 572, 108), abs=3
    )
    assert line.ink == 0x555555
    assert astuple(page.figures[0]) == pytest.approx((20, 20, 92, 92), abs=4)


def on_its_side(image, kind="JPEG"):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return encoded(image.rotate(90, expand=True), kind, exif=exif, quality=90)


def on_nothing(image, colour, kind="PNG"):
    picture = Image.new("RGBA", image.size, colour)
    picture.putalpha(image.convert("L").point(lambda shade: 255 * (shade < 120)))
    return encoded(picture, kind)


@pytest.mark.parametrize(
    "save",
    [
        on_its_side,
        lambda image: on_its_side(image, "WEBP"),
        lambda image: on_nothing(image, "white", "WEBP"),
        lambda image: encoded(image, "WEBP", save_all=True, append_images=[ImageOps.invert(image)]),
        lambda image: encoded(image.resize((image.width * 6, image.height * 6))),
        lambda image: on_nothing(image, "black"),
        lambda image: on_nothing(image, "white"),
        lambda image: encoded(ImageOps.invert(image), "WEBP"),
        lambda image: encoded(image, "GIF"),
        lambda image: encoded(image.convert("CMYK"), "JPEG"),
        lambda image: encoded(image.convert("L").convert("I").point(lambda shade: shade * 257).convert("I;16")),
        lambda image: encoded(image.crop((122, 25, 486, 57))),
    ],
)
def test_however_a_picture_is_saved_it_reads_the_same(ocr, strip, save):
    assert [line.text for line in ocr.read(save(strip)).lines] == [WORDS]


def test_a_long_shot_gives_each_line_once_across_the_cuts(ocr):
    c = Canvas(pixels=640, height=800)
    rows = [f"第{number}箱" for number in range(11, 23)]
    for place, row in enumerate(rows):
        c.write(12, 540 + 16.5 * place, row, 12, c.ink)
    lines = sorted(ocr.read(encoded(c.image)).lines, key=lambda line: line.top)
    assert [line.text for line in lines] == rows


@pytest.mark.parametrize("size", [(1, 1), (300, 200), (3000, 2), (600, 65_000)])
def test_a_blank_picture_has_no_lines_and_is_not_searched(size):
    ocr = Ocr()
    assert ocr.read(encoded(Image.new("RGB", size, "white"))) == Page(*size, ())
    assert "_engine" not in vars(ocr)


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: b"", PictureFault.CORRUPT),
        (lambda: "不是图片".encode(), PictureFault.CORRUPT),
        (lambda: encoded(Image.new("1", (8000, MAX_PIXELS // 8000 + 1))), PictureFault.TOO_MANY_PIXELS),
        (lambda: encoded(Image.new("1", (1, MAX_SIDE + 1))), PictureFault.TOO_MANY_PIXELS),
        (lambda: encoded(Image.new("1", (148, 1280))), PictureFault.SHRUNK),
    ],
)
def test_a_bad_picture_is_refused_by_its_header(make, fault):
    with pytest.raises(BadPicture) as refusal:
        check_picture(make())
    assert refusal.value.fault is fault


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_that_was_cut_short_is_corrupt(ocr, kind):
    content = encoded(fruit(300, 300), kind)
    with pytest.raises(BadPicture) as refusal:
        ocr.read(content[: len(content) // 2])
    assert refusal.value.fault is PictureFault.CORRUPT


def test_the_engine_loads_at_first_use_without_torch_or_the_network(strip):
    script = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
from models.ocr import Ocr
ocr = Ocr(threads=1)
assert "rapidocr" not in sys.modules
assert ocr.read(sys.stdin.buffer.read()).lines
assert "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], input=encoded(strip), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")

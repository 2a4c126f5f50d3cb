"""What OCR finds in a picture, and which pictures it takes. Pages cross Redis as JSON, and need no model."""

import warnings
from dataclasses import dataclass
from enum import StrEnum
from io import BytesIO

from PIL import Image

MAX_PIXELS = 40_000_000  # a scrolling shot of about fifteen phone screens
MAX_SIDE = 65_500  # JPEG's own limit, which keeps a hair-thin picture from becoming thousands of slices

# Chat apps fit a picture's longer side to 1,280 pixels or more. In a long shot, OCR then reads 烂了 as 红了.
_SHRUNK_HEIGHT = 1280
_NARROWEST_LEGIBLE = 200

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")


@dataclass(frozen=True, slots=True)
class Line:
    """A run of text. The box is tight around its strokes, in the page's pixels; colours are 0xRRGGBB."""

    text: str
    left: int
    top: int
    right: int
    bottom: int
    ink: int = 0x000000  # the text's colour
    paper: int = 0xFFFFFF  # the colour behind it
    # Where the background ends on each side: at the edge of a bubble, a button or a card. None: it runs on.
    paper_left: int | None = None
    paper_right: int | None = None
    paper_top: int | None = None  # this and the next are measured only for text that starts near its left edge
    paper_bottom: int | None = None


@dataclass(frozen=True, slots=True)
class Figure:
    """A picture on the page: a photo, or something small and square such as an avatar or an icon."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, slots=True)
class Page:
    """One picture's text and figures."""

    width: int
    height: int
    lines: tuple[Line, ...]
    is_photo: bool = False  # it lacks the wide, flat colours of a screenshot
    figures: tuple[Figure, ...] = ()


class PictureFault(StrEnum):
    CORRUPT = "corrupt"
    TOO_MANY_PIXELS = "too_many_pixels"
    SHRUNK = "shrunk"


class BadPicture(Exception):
    def __init__(self, fault: PictureFault) -> None:
        super().__init__(fault)
        self.fault = fault


def check_picture(content: bytes) -> None:
    """Raises BadPicture for what the header alone gives away."""
    open_picture(content).close()


def open_picture(content: bytes) -> Image.Image:
    """A picture within the limits, not yet decoded."""
    try:
        # Pillow warns at a size beyond our own limit, which is refused below.
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise BadPicture(PictureFault.TOO_MANY_PIXELS) from None
    except (OSError, ValueError):
        raise BadPicture(PictureFault.CORRUPT) from None
    if picture.width * picture.height > MAX_PIXELS or max(picture.size) > MAX_SIDE:
        raise BadPicture(PictureFault.TOO_MANY_PIXELS)
    if picture.width < _NARROWEST_LEGIBLE and picture.height >= _SHRUNK_HEIGHT:
        raise BadPicture(PictureFault.SHRUNK)
    return picture

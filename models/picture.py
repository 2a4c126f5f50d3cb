"""Decodes a picture for OCR, in little more memory than the picture itself takes."""

import math
import struct

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from models.page import MAX_PIXELS, BadPicture, PictureFault, open_picture

_WIDEST = 4096  # text in a wider picture is large enough to be read at a smaller size
_STRIP_PIXELS = 1_000_000


def decode_picture(content: bytes) -> Image.Image:
    """The picture upright, opaque and in RGB. Raises BadPicture."""
    picture = open_picture(content)
    try:
        if picture.format == "WEBP":
            picture = _decode_webp(content, picture)
        elif picture.info.get("progressive") and picture.width * picture.height > 0.6 * MAX_PIXELS:
            # Such a JPEG is held whole, at two bytes a channel, while it is decoded.
            picture.draft(None, (picture.width // 2, picture.height // 2))
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    except (OSError, ValueError, SyntaxError, struct.error, cv2.error):
        raise BadPicture(PictureFault.CORRUPT) from None
    if picture.mode != "RGB" or picture.has_transparency_data:
        picture = _flatten(picture)
    return picture.reduce(math.ceil(picture.width / _WIDEST)) if picture.width > _WIDEST else picture


def _decode_webp(content: bytes, header: Image.Image) -> Image.Image:
    """Decodes with OpenCV, since Pillow's decoder holds four copies of the picture at once."""
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise BadPicture(PictureFault.CORRUPT)
    mode, stored = ("RGBA", "BGRA") if pixels.shape[2] == 4 else ("RGB", "BGR")
    picture = Image.frombytes(mode, header.size, pixels.data, "raw", stored)
    picture.getexif()[ExifTags.Base.Orientation] = header.getexif().get(ExifTags.Base.Orientation, 1)
    return picture


def _flatten(picture: Image.Image) -> Image.Image:
    """An opaque RGB copy, made strip by strip since each step of a conversion makes a copy."""
    flat = Image.new("RGB", picture.size, _backdrop(picture))
    step = math.ceil(_STRIP_PIXELS / picture.width)
    for top in range(0, picture.height, step):
        strip = picture.crop((0, top, picture.width, min(top + step, picture.height)))
        if strip.mode == "I;16":  # Pillow would clip it to white
            strip = strip.point(lambda value: value / 257).convert("L")
        strip = strip.convert("RGBA")
        flat.paste(strip, (0, top), strip)
    return flat


def _backdrop(picture: Image.Image) -> str:
    """The colour to put behind a transparent picture: black if its text is light."""
    if not picture.has_transparency_data:
        return "white"
    size = min(picture.width, 500), min(picture.height, 2000)
    sample = picture.resize(size, Image.Resampling.NEAREST).convert("RGBA")
    shades = sample.convert("L").histogram(mask=sample.getchannel("A"))
    return "black" if sum(shades[128:]) > sum(shades[:128]) else "white"

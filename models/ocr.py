"""Finds the lines of text in a picture with rapidocr, and notes how each one looks."""

import math
import struct
from collections.abc import Iterator
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from models.page import MAX_PIXELS, BadPicture, Line, Page, PictureFault, open_picture

Box = tuple[int, int, int, int]  # left, top, right, bottom
Pixels = NDArray[np.int16]

# Lines are found at these sizes, in pixels, and then read from the picture at its own size.
_PHONE_WIDTH = 640
_WIDEST = 2048
_SLICE_HEIGHT = 1600
_SLICE_OVERLAP = 160  # taller than any line of a review, so each is whole in some slice
_STRIDE = 32  # the detector stretches a picture whose sides are not multiples of this

_LEAST_CONFIDENCE = 0.6
_SAME_PAPER = 5  # of 255; a seller's grey box is only about 9 away from the white around it


class Ocr:
    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads

    def read(self, content: bytes) -> Page:
        picture = _decode(content)
        lines = (self._read_line(picture, box) for box in self._find_lines(picture))
        return Page(*picture.size, tuple(line for line in lines if line), _is_photo(picture))

    @cached_property
    def _engine(self) -> Any:
        from rapidocr import RapidOCR

        # Given no paths, rapidocr downloads any model that it does not find as it expects.
        shipped = Path(str(files("rapidocr") / "models"))
        return RapidOCR(
            params={
                "Det.model_path": str(max(shipped.glob("*_det*.onnx"))),
                "Rec.model_path": str(max(shipped.glob("*_rec*.onnx"))),
                "Det.limit_side_len": _STRIDE,
                "Rec.rec_img_shape": [3, 48, 96],  # the default pads every short line to a width of 320
                "Global.use_preprocess_img": False,
                "Global.use_vertical_padding": False,
                "Global.log_level": "critical",
                "EngineConfig.onnxruntime.intra_op_num_threads": self._threads or -1,
            }
        )

    def _find_lines(self, picture: Image.Image) -> Iterator[Box]:
        """Slice by slice. A line belongs to the slice in which its middle is further from the cut."""
        scale = _scale(*picture.size)
        height, overlap = round(_SLICE_HEIGHT / scale), round(_SLICE_OVERLAP / scale)
        earlier: list[Box] = []
        for top in range(0, max(1, picture.height - overlap), height - overlap):
            bottom = min(top + height, picture.height)
            # The shares meet with some slack, since two slices never place a line exactly alike.
            first = top + overlap * 0.4 if top else 0
            last = bottom - overlap * 0.4 if bottom < picture.height else bottom
            earlier = [
                box
                for box in self._detect(picture, top, bottom, scale)
                if first <= (box[1] + box[3]) / 2 <= last and not any(_same_place(box, seen) for seen in earlier)
            ]
            yield from earlier

    def _detect(self, picture: Image.Image, top: int, bottom: int, scale: float) -> Iterator[Box]:
        size = math.ceil(picture.width * scale), math.ceil((bottom - top) * scale)
        piece = np.asarray(picture.crop((0, top, picture.width, bottom)).resize(size, Image.Resampling.BICUBIC))
        # The detector misses text that touches an edge, as it does in a tight crop.
        margin = _STRIDE // 2
        padded = np.empty((*(math.ceil(side / _STRIDE + 1) * _STRIDE for side in piece.shape[:2]), 3), np.uint8)
        padded[:] = np.median(_rim(piece), axis=0)
        padded[margin : margin + size[1], margin : margin + size[0]] = piece
        found = self._engine(Image.fromarray(padded), use_det=True, use_cls=False, use_rec=False).boxes
        for corners in () if found is None else found:
            corners = np.clip((corners - margin) / scale, 0, (picture.width, bottom - top)) + np.array((0, top))
            (left, upper), (right, lower) = corners.min(axis=0).round(), corners.max(axis=0).round()
            if min(right - left, lower - upper) >= 4:
                yield int(left), int(upper), int(right), int(lower)

    def _read_line(self, picture: Image.Image, box: Box) -> Line | None:
        # One at a time: in a batch, lines are padded to the longest, which is slower and changes what is read.
        found = self._engine.recognize_txt([np.asarray(picture.crop(box))[:, :, ::-1]])
        text = found.txts[0].strip()
        return _describe(text, picture, box) if text and found.scores[0] >= _LEAST_CONFIDENCE else None


def _decode(content: bytes) -> Image.Image:
    """Upright, opaque and RGB."""
    picture = open_picture(content)
    try:
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    except (OSError, ValueError, SyntaxError, struct.error):
        raise BadPicture(PictureFault.CORRUPT) from None
    if picture.mode == "I;16":  # Pillow would clip it to white
        picture = picture.point(lambda value: value / 257).convert("L")
    if not picture.has_transparency_data:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    # Light text on nothing needs a dark backdrop.
    shades = picture.convert("L").histogram(mask=picture.getchannel("A"))
    backdrop = Image.new("RGB", picture.size, "black" if sum(shades[128:]) > sum(shades[:128]) else "white")
    backdrop.paste(picture, mask=picture)
    return backdrop


def _is_photo(picture: Image.Image) -> bool:
    sample = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST)).reshape(-1, 3)
    _, counts = np.unique(sample, axis=0, return_counts=True)
    return bool(np.sort(counts)[-2:].sum() < 0.3 * len(sample))


def _scale(width: int, height: int) -> float:
    """A phone's text is large for its width, and can shrink; a desktop's cannot. A shrunken long shot must grow."""
    from_phone = width <= 1500 and height >= 1.5 * width
    wanted = _PHONE_WIDTH if from_phone else min(max(width, _PHONE_WIDTH), _WIDEST)
    return min(wanted / width, 3, math.sqrt(MAX_PIXELS / (width * height)))


def _same_place(one: Box, other: Box) -> bool:
    return other[1] < (one[1] + one[3]) / 2 < other[3] and one[0] < other[2] and other[0] < one[2]


def _describe(text: str, picture: Image.Image, box: Box) -> Line | None:
    left, top, right, bottom = box
    band: Pixels = np.asarray(picture.crop((0, top, picture.width, bottom)), dtype=np.int16)
    pixels = band[:, left:right]
    paper = np.median(_rim(pixels), axis=0)
    contrast = np.abs(pixels - paper).max(axis=2)
    strongest = np.percentile(contrast, 97)
    if not strongest:
        return None
    strokes = contrast > strongest / 3  # low enough for grey words beside black ones
    (upper, lower), (start, end) = _extent(strokes.any(axis=1)), _extent(strokes.any(axis=0))

    # A column's median sees past JPEG noise, and past the thin strokes of a neighbouring line.
    other = np.abs(np.median(band, axis=0) - paper).max(axis=1) > _SAME_PAPER
    run = max(2, (lower - upper) // 3)
    to_left, to_right = _first_run(other[: left + start][::-1], run), _first_run(other[left + end :], run)
    return Line(
        text,
        left + start,
        top + upper,
        left + end,
        top + lower,
        ink=_colour(np.median(pixels[contrast >= strongest], axis=0)),
        paper=_colour(paper),
        paper_left=None if to_left is None else left + start - to_left,
        paper_right=None if to_right is None else left + end + to_right,
    )


def _rim(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _extent(inked: NDArray[Any]) -> tuple[int, int]:
    """From the first stroke to the last, leaving out a neighbour's that reach in from either end."""
    blank = np.flatnonzero(~inked)
    reach = min(len(inked) // 5, 6)
    first = blank[0] if len(blank) and blank[0] <= reach else 0
    last = blank[-1] if len(blank) and blank[-1] >= len(inked) - 1 - reach else len(inked)
    own = np.flatnonzero(inked[first:last]) + first
    return (int(own[0]), int(own[-1]) + 1) if len(own) else (0, len(inked))


def _first_run(flags: NDArray[np.bool_], length: int) -> int | None:
    found = flags.tobytes().find(b"\x01" * length)
    return None if found < 0 else found


def _colour(channels: NDArray[Any]) -> int:
    return int.from_bytes(bytes(int(channel) for channel in channels))

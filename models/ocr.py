"""Finds the lines of text in a picture with rapidocr, and the figures between them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from models.appearance import Box, Pixels, describe_line, find_figures, is_blank, is_photo, rim
from models.page import MAX_PIXELS, Figure, Line, Page
from models.picture import decode_picture

# Lines are found at these sizes, in pixels, and then read from the picture at its own size.
_PHONE_WIDTH = 640
_WIDEST = 2048
_SLICE_PIXELS = _PHONE_WIDTH * 1100  # the detector's memory grows with this
_SLICE_OVERLAP = 128  # taller than any line of a review, so each is whole in some slice
_STRIDE = 32  # the detector stretches a picture whose sides are not multiples of this

_LEAST_CONFIDENCE = 0.6


@dataclass(frozen=True, slots=True)
class _Slice:
    """A band of the picture, scaled for the detector."""

    pixels: Pixels
    scale: float
    area: Box
    share: tuple[float, float]  # what has its middle between these heights is this slice's to report

    def to_picture(self, box: Sequence[float]) -> Box:
        _, start, width, end = self.area
        left, top, right, bottom = (max(0, round(side / self.scale)) for side in box)
        return min(left, width), min(start + top, end), min(right, width), min(start + bottom, end)

    def from_picture(self, line: Line) -> Box:
        sides = line.left, line.top - self.area[1], line.right, line.bottom - self.area[1]
        left, top, right, bottom = (round(side * self.scale) for side in sides)
        return left - 2, top - 2, right + 2, bottom + 2

    def owns(self, box: Box) -> bool:
        return self.share[0] <= (box[1] + box[3]) / 2 <= self.share[1]


class Ocr:
    """Reads pictures into pages. The models load on first use."""

    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads

    def read(self, content: bytes) -> Page:
        """The lines and figures in a picture. Raises BadPicture."""
        picture = decode_picture(content)
        lines: list[Line] = []
        figures: list[Box] = []
        earlier: list[Box] = []
        for piece in _slices(picture):
            earlier = [box for box in self._detect(piece) if piece.owns(box) and not _is_among(box, earlier)]
            lines += filter(None, (self._read_line(picture, box) for box in earlier))
            # An avatar may be read as a letter.
            words = (
                piece.from_picture(line) for line in lines if line.right - line.left > 1.5 * (line.bottom - line.top)
            )
            shapes = map(piece.to_picture, find_figures(piece.pixels, words))
            figures += [box for box in shapes if piece.owns(box) and not _is_among(box, figures)]
        return Page(*picture.size, tuple(lines), is_photo(picture), tuple(Figure(*box) for box in figures))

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

    def _detect(self, piece: _Slice) -> Iterator[Box]:
        height, width, _ = piece.pixels.shape
        # The detector misses text that touches an edge, as it does in a tight crop.
        margin = _STRIDE // 2
        padded = np.empty((*(math.ceil(side / _STRIDE + 1) * _STRIDE for side in (height, width)), 3), np.uint8)
        padded[:] = np.median(rim(piece.pixels), axis=0)
        padded[margin : margin + height, margin : margin + width] = piece.pixels
        found = self._engine(Image.fromarray(padded), use_det=True, use_cls=False, use_rec=False).boxes
        for corners in () if found is None else found - margin:
            left, top, right, bottom = piece.to_picture([*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()])
            if min(right - left, bottom - top) >= 4:
                yield left, top, right, bottom

    def _read_line(self, picture: Image.Image, box: Box) -> Line | None:
        # One at a time: in a batch, lines are padded to the longest, which is slower and changes what is read.
        found = self._engine.recognize_txt([np.asarray(picture.crop(box))[:, :, ::-1]])
        text = found.txts[0].strip()
        return describe_line(text, picture, box) if text and found.scores[0] >= _LEAST_CONFIDENCE else None


def _slices(picture: Image.Image) -> Iterator[_Slice]:
    """Overlapping slices from top to bottom, without the blank ones."""
    scale = _scale(*picture.size)
    width = math.ceil(picture.width * scale)
    height, overlap = round(_SLICE_PIXELS / max(width, _PHONE_WIDTH) / scale), round(_SLICE_OVERLAP / scale)
    for top in range(0, max(1, picture.height - overlap), height - overlap):
        bottom = min(top + height, picture.height)
        area = 0, top, picture.width, bottom
        band = picture.crop(area)
        if not is_blank(np.asarray(band)):
            scaled = band.resize((width, math.ceil((bottom - top) * scale)), Image.Resampling.BICUBIC)
            # The shares meet with some slack, since two slices never place a line exactly alike.
            first = top + overlap * 0.4 if top else 0
            last = bottom - overlap * 0.4 if bottom < picture.height else bottom
            yield _Slice(np.asarray(scaled), scale, area, (first, last))


def _scale(width: int, height: int) -> float:
    """The scale at which lines are found. A phone's text is large for its width and can shrink; a desktop's cannot."""
    from_phone = width <= 1500 and height >= 1.5 * width
    wanted = _PHONE_WIDTH if from_phone else min(max(width, _PHONE_WIDTH), _WIDEST)
    return min(wanted / width, 3, math.sqrt(MAX_PIXELS / (width * height)))


def _is_among(box: Box, seen: Sequence[Box]) -> bool:
    middle = (box[1] + box[3]) / 2
    return any(top < middle < bottom and box[0] < right and left < box[2] for left, top, right, bottom in seen)

"""Measures what OCR leaves out: each line's colours and background, and the pictures between the lines."""

from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.page import Line

Box = tuple[int, int, int, int]  # left, top, right, bottom
Pixels = NDArray[np.uint8]

# Differences of colour, out of 255.
_SAME_PAPER = 5  # a seller's grey box is only about 9 away from the white around it
_FAINTEST_OUTLINE = 12

_TALLEST_BUBBLE = 30  # in line heights
# In pixels, at the size at which lines are found.
_SMALLEST_FIGURE, _LARGEST_AVATAR = 14, 110


def is_photo(picture: Image.Image) -> bool:
    """Whether the picture lacks the wide, flat colours of a screenshot."""
    sample = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST)).reshape(-1, 3)
    _, counts = np.unique(sample, axis=0, return_counts=True)
    return bool(np.sort(counts)[-2:].sum() < 0.3 * len(sample))


def is_blank(pixels: Pixels) -> bool:
    """Whether there can be no text: letters have edges both ways, and a rule or a gradient does not."""
    return not all(
        one.size and cv2.absdiff(one, other).max() > _FAINTEST_OUTLINE
        for one, other in ((pixels[2:], pixels[:-2]), (pixels[:, 2:], pixels[:, :-2]))
    )


def rim(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def find_figures(pixels: Pixels, words: Iterable[Box]) -> Iterator[Box]:
    """The outlines that are not text: small square ones, and larger ones that are filled as a photo is."""
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > _FAINTEST_OUTLINE
    outlines = (edges[..., 0] | edges[..., 1] | edges[..., 2]).astype(np.uint8)
    for left, top, right, bottom in words:
        outlines[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)] = 0
    shapes = cv2.connectedComponentsWithStats(outlines)[2][1:, :4]
    shapes = shapes[shapes[:, 2:].min(axis=1) >= _SMALLEST_FIGURE]
    found: list[Box] = []
    for left, top, width, height in sorted(shapes.tolist(), key=lambda shape: -shape[2] * shape[3]):
        right, bottom = left + width, top + height
        if any(box[0] <= left and box[1] <= top and right <= box[2] and bottom <= box[3] for box in found):
            continue
        box = _without_halo(pixels, (left, top, right, bottom))
        is_square = 0.85 < (box[2] - box[0]) / (box[3] - box[1]) < 1.18 and width <= _LARGEST_AVATAR
        is_large = min(width, height) > _LARGEST_AVATAR / 2
        if is_square or (is_large and _is_textured(pixels[top:bottom:4, left:right:4])):
            found.append((left, top, right, bottom))
            yield box


def describe_line(text: str, picture: Image.Image, box: Box) -> Line | None:
    """The line in `box`, with its colours and the reach of its background. None where the box holds no strokes."""
    pixels = np.asarray(picture.crop(box))
    paper = np.median(rim(pixels), axis=0).astype(np.uint8)
    contrast = _distance(pixels, paper)
    strongest = np.percentile(contrast, 97)
    if not strongest:
        return None
    strokes = contrast > strongest / 3  # low enough for grey words beside black ones
    (upper, lower), (start, end) = _extent(strokes.any(axis=1)), _extent(strokes.any(axis=0))
    tight = box[0] + start, box[1] + upper, box[0] + end, box[1] + lower
    return Line(text, *tight, _colour(_ink(pixels, paper)), _colour(paper), *_paper_edges(picture, tight, paper))


def _ink(pixels: Pixels, paper: Pixels) -> NDArray[Any]:
    """The colour of most characters, so that an icon or a coloured label before the words does not count."""
    height, width, _ = pixels.shape
    strength = np.abs(pixels.astype(np.int16) - paper).sum(axis=2)
    inks = []
    for columns in np.array_split(np.arange(width), max(1, round(1.4 * width / height))):
        cell = strength[:, columns]
        # Desktop screens fringe grey strokes with blue and orange, which only a mean cancels.
        if cell.size and cell.max() > strength.max() / 3:
            inks.append(pixels[:, columns][cell >= np.percentile(cell, 96)].mean(axis=0))
    plain = [ink for ink in inks if np.ptp(ink) < 30]
    usual = sorted(plain if 2 * len(plain) >= len(inks) else inks, key=lambda ink: np.abs(ink - paper).sum())
    return np.asarray(usual[2 * len(usual) // 3])


def _paper_edges(picture: Image.Image, box: Box, paper: Pixels) -> list[int | None]:
    """Where the background ends to the left, to the right, above and below."""
    left, top, right, bottom = box
    size = bottom - top
    run = max(2, size // 3)

    def distances(*area: int) -> Pixels:
        inside = max(area[0], 0), max(area[1], 0), min(area[2], picture.width), min(area[3], picture.height)
        return _distance(np.asarray(picture.crop(inside)), paper)

    # The band is taller than the text, so that an emoji or a neighbour's stroke does not fill it.
    band = distances(0, top - run, picture.width, bottom + run).T
    filled, ruled = np.percentile(band, 20, axis=1) > _SAME_PAPER, _is_rule(band)
    to_left = _first_edge(filled[:left][::-1], ruled[:left][::-1], run)
    to_right = _first_edge(filled[right:], ruled[right:], run)
    sides = [None if to_left is None else left - to_left, None if to_right is None else right + to_right]
    if to_left is None or to_right is None or not 2 < to_left < 5 * size:
        return [*sides, None, None]

    # Up and down through the padding, where the other rows of a bubble are not in the way.
    start, first = left - to_left + min(to_left // 2, size // 2), max(0, top - _TALLEST_BUBBLE * size)
    column = distances(start, first, min(right, left + 3 * size), bottom + _TALLEST_BUBBLE * size)
    filled, ruled = column[:, : max(1, min(to_left, size) // 4)].min(axis=1) > _SAME_PAPER, _is_rule(column)
    up = _first_edge(filled[: top - first][::-1], ruled[: top - first][::-1], run)
    down = _first_edge(filled[bottom - first :], ruled[bottom - first :], run)
    # A bubble's left edge runs its whole height. Text between an avatar and two rules only seems to be in one.
    edge = distances(left - to_left - 2, top - (up or 0), start + 1, bottom + (down or 0))
    if (edge.max(axis=1) > _SAME_PAPER).mean() < 0.85:
        up, down = (reach if reach is not None and reach < 1.5 * size else None for reach in (up, down))
    return [*sides, None if up is None else top - up, None if down is None else bottom + down]


def _is_rule(distances: Pixels) -> NDArray[np.bool_]:
    """For each row, whether it is a drawn line: one colour from end to end, and not the paper's."""
    least, most = distances.min(axis=1), distances.max(axis=1)
    return np.asarray((least > _SAME_PAPER + 2) & (most - least < least))


def _first_edge(filled: NDArray[np.bool_], ruled: NDArray[np.bool_], run: int) -> int | None:
    """How far it is to a drawn line, or to `run` pixels of another colour."""
    places = filled.tobytes().find(b"\x01" * run), ruled.tobytes().find(b"\x01")
    return min((place for place in places if place >= 0), default=None)


def _distance(pixels: Pixels, colour: Pixels) -> Pixels:
    apart = np.maximum(pixels, colour) - np.minimum(pixels, colour)
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


def _is_textured(pixels: Pixels) -> bool:
    usual = np.median(pixels, axis=(0, 1)).astype(np.uint8)
    return bool((_distance(pixels, usual) < _FAINTEST_OUTLINE).mean() < 0.3)


def _without_halo(pixels: Pixels, box: Box) -> Box:
    """A figure's box without the faint ripples that JPEG leaves around it."""
    left, top, right, bottom = box
    shades = cv2.cvtColor(pixels[top:bottom, left:right], cv2.COLOR_RGB2GRAY)
    strong = np.abs(shades - np.median(rim(shades))) > 2 * _FAINTEST_OUTLINE
    x, y, width, height = cv2.boundingRect(strong.astype(np.uint8))
    is_most = width > 0.7 * (right - left) and height > 0.7 * (bottom - top)
    return (left + x, top + y, left + x + width, top + y + height) if is_most else box


def _extent(inked: Any) -> tuple[int, int]:
    """From the first stroke to the last, leaving out a neighbour's that reach in from either end."""
    blank = np.flatnonzero(~inked)
    reach = min(len(inked) // 5, 6)
    first = blank[0] if len(blank) and blank[0] <= reach else 0
    last = blank[-1] if len(blank) and blank[-1] >= len(inked) - 1 - reach else len(inked)
    own = np.flatnonzero(inked[first:last]) + first
    return (int(own[0]), int(own[-1]) + 1) if len(own) else (0, len(inked))


def _colour(channels: NDArray[Any]) -> int:
    return int.from_bytes(bytes(int(channel) for channel in channels))

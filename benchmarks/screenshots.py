"""How many reviews come back from drawn screenshots, and what reading them costs.

python -m benchmarks.screenshots [--seed N] [--variant NAME] [LAYOUT...]
python -m benchmarks.screenshots --limits
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from PIL import Image

from bot.domain.unreadable import Unreadable
from bot.intake.reading import Reading
from bot.intake.screenshots import read_screenshots
from models.ocr import Ocr
from tests.intake.page_layouts import LAYOUTS
from tests.intake.pages import SCREEN, TODAY, WIDTH, Canvas, compressed, encoded, pair_up, some_reviews, wrong_details

COLUMNS = ("drawn", "recovered", "invented", "wrong date", "wrong detail", "defaults miscounted")


VARIANTS: dict[str, dict[str, Any]] = {
    "long": {},
    "dark": {"dark": True, "pixels": 750},
    "overlapping": {"pixels": 1170},
    "JPEG": {},
}


def variants(layout: Any, seed: int, names: list[str]) -> Iterator[tuple[str, Any, list[bytes]]]:
    for name in names:
        drawing = layout(Canvas(**VARIANTS[name]), some_reviews(7, 4 * seed + list(VARIANTS).index(name)))
        if name == "JPEG":
            width = 590 if drawing.on_phone else drawing.image.width
            yield name, drawing, [compressed(shot, width) for shot in drawing.screens(overlap=0.25)]
        else:
            yield name, drawing, list(map(encoded, drawing.screens() if name == "overlapping" else [drawing.image]))


# Each is just under the limit on pixels: its size, mode, format and options.
LARGEST: dict[str, tuple[tuple[int, int], str, str, dict[str, Any]]] = {
    "blank PNG": ((600, 65_000), "RGB", "PNG", {}),
    "transparent PNG": ((6300, 6300), "RGBA", "PNG", {}),
    "progressive JPEG": ((1250, 31_900), "RGB", "JPEG", {"progressive": True, "subsampling": 0}),
    "CMYK JPEG": ((4000, 9990), "CMYK", "JPEG", {"progressive": True}),
    "WebP": ((2500, 15_900), "RGBA", "WEBP", {"lossless": True, "quality": 0, "method": 0}),
}


def measure_limits() -> None:
    """Reads each of the largest pictures, tiled with reviews, in a process that has read a phone's screen before."""
    page = LAYOUTS["jd"](Canvas(height=1100), some_reviews(2, 1)).image
    print("| picture | size | lines read | seconds of one core | MB at most |\n|---|---|---|---|---|")
    for name, (size, mode, kind, options) in LARGEST.items():
        picture = Image.new(mode, size, "white" if mode != "CMYK" else 0)
        if not name.startswith("blank"):
            for corner in product(range(0, size[0], page.width), range(0, size[1], page.height)):
                picture.paste(page, corner)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            lines, seconds, peak = process.submit(cost_of, encoded(page), encoded(picture, kind, **options)).result()
        print(f"| {name} | {size[0]} x {size[1]} | {lines} | {seconds:.1f} | {peak} |", flush=True)


def cost_of(warm_up: bytes, content: bytes) -> tuple[int, float, int]:
    ocr = Ocr(threads=1)
    ocr.read(warm_up)
    started = time.process_time()
    lines = len(ocr.read(content).lines)
    # getrusage would also count the parent's peak.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return lines, time.process_time() - started, int(status["VmHWM"].split()[0]) // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", default=list(LAYOUTS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--variant", action="append", choices=VARIANTS, help="only this way of drawing each layout")
    parser.add_argument("--limits", action="store_true", help="measure pictures just under the size limit instead")
    arguments = parser.parse_args()
    if arguments.limits:
        measure_limits()
        return

    ocr, seconds, screens = Ocr(threads=1), 0.0, 0.0
    scores: dict[str, Counter[str]] = {name: Counter() for name in (*arguments.layouts, "all")}
    for name in arguments.layouts:
        seed = 10 * arguments.seed + list(LAYOUTS).index(name)
        for variant, drawing, shots in variants(LAYOUTS[name], seed, arguments.variant or list(VARIANTS)):
            started = time.process_time()
            pages = [ocr.read(shot) for shot in shots]
            seconds += time.process_time() - started
            screens += sum(page.height / page.width for page in pages) * WIDTH / SCREEN
            try:
                reading = read_screenshots(pages, ZoneInfo("Asia/Shanghai"), today=TODAY)
            except Unreadable:
                reading = Reading()
            pairs, missed, invented = pair_up(drawing.reviews, reading.drafts)
            wrong_dates = sum(one.day != (read.written_at and read.written_at.date()) for one, read in pairs)
            details = list(wrong_details(drawing, pairs))
            miscounted = abs(reading.default_texts - drawing.default_texts)
            counts = len(drawing.reviews), len(pairs), len(invented), wrong_dates, len(details), miscounted
            for row in (name, "all"):
                scores[row].update(dict(zip(COLUMNS, counts, strict=True)))
            for review in missed:
                print(f"{name}, {variant}: missed {review.text!r} {review.follow_up!r}")
            for detail, drawn, read in details:
                print(f"{name}, {variant}: read the {detail} {drawn!r} as {read!r}")
            for draft in invented:
                print(f"{name}, {variant}: invented {draft.text!r} {draft.follow_up!r}")

    print("\n| layout |", " | ".join(COLUMNS), "|\n|---" + "|---" * len(COLUMNS) + "|")
    for name, score in scores.items():
        print(f"| {name} |", " | ".join(str(score[column]) for column in COLUMNS), "|")
    print(f"\n{seconds / screens:.1f} s of one core for each phone screen")


if __name__ == "__main__":
    main()

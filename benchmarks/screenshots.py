"""How many reviews come back from drawn screenshots, and what reading them costs.

python -m benchmarks.screenshots [--seed N] [LAYOUT...]
"""

import argparse
import resource
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any
from zoneinfo import ZoneInfo

from bot.domain.unreadable import Unreadable
from bot.intake.reading import Reading
from bot.intake.screenshots import read_screenshots
from models.ocr import Ocr
from tests.intake.page_layouts import LAYOUTS
from tests.intake.pages import SCREEN, TODAY, WIDTH, Canvas, compressed, encoded, pair_up, some_reviews

COLUMNS = ("drawn", "recovered", "invented", "wrong date", "defaults miscounted")


def variants(layout: Any, seed: int) -> Iterator[tuple[str, Any, list[bytes]]]:
    def draw(number: int, **look: Any) -> Any:
        return layout(Canvas(**look), some_reviews(7, 4 * seed + number))

    long, dark, overlapping, small = draw(0), draw(1, dark=True, pixels=750), draw(2, pixels=1170), draw(3)
    yield "long", long, [encoded(long.image)]
    yield "dark", dark, [encoded(dark.image)]
    yield "overlapping", overlapping, [encoded(shot) for shot in overlapping.screens()]
    width = 590 if small.on_phone else small.image.width
    yield "JPEG", small, [compressed(shot, width) for shot in small.screens(overlap=0.25)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", default=list(LAYOUTS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    ocr, seconds, screens = Ocr(threads=1), 0.0, 0.0
    scores: dict[str, Counter[str]] = {name: Counter() for name in (*arguments.layouts, "all")}
    for name in arguments.layouts:
        for variant, drawing, shots in variants(LAYOUTS[name], 10 * arguments.seed + list(LAYOUTS).index(name)):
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
            miscounted = abs(reading.default_texts - drawing.default_texts)
            counts = len(drawing.reviews), len(pairs), len(invented), wrong_dates, miscounted
            for row in (name, "all"):
                scores[row].update(dict(zip(COLUMNS, counts, strict=True)))
            for review in missed:
                print(f"{name}, {variant}: missed {review.text!r} {review.follow_up!r}")
            for draft in invented:
                print(f"{name}, {variant}: invented {draft.text!r} {draft.follow_up!r}")

    print("\n| layout |", " | ".join(COLUMNS), "|\n|---" + "|---" * len(COLUMNS) + "|")
    for name, score in scores.items():
        print(f"| {name} |", " | ".join(str(score[column]) for column in COLUMNS), "|")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"\n{seconds / screens:.1f} s of one core for each phone screen; {peak} MB at most, drawing included")


if __name__ == "__main__":
    main()

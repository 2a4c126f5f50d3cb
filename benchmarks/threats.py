"""How well threats are found: python -m benchmarks.threats [REVIEWS.jsonl ...], whose rows each have a text.

data/threats-test.jsonl is model-written, and docs/routine.md says how far it is held out. Never tune on it.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bot.domain.threats import find_threat

_CASES = Path(__file__).parent / "data" / "threats-test.jsonl"


def _read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main(paths: Sequence[Path]) -> None:
    cases = _read(_CASES)
    groups = {
        "threats": [case["text"] for case in cases if case["threat"]],
        "look-alikes": [case["text"] for case in cases if not case["threat"]],
        "real reviews": {row["text"] for path in paths for row in _read(path)},
    }
    for name, texts in groups.items():
        print(f"{name} flagged: {sum(find_threat(text) is not None for text in texts)} of {len(texts)}")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))

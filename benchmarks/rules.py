"""Prints what the part-of-speech rules alone find in a labelled file, as JSON Lines of id and opinions.

python benchmarks/rules.py GOLD.jsonl
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from lexicons.rules import find_opinions


def main(gold: Path) -> None:
    with gold.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            opinions = [asdict(opinion) for opinion in find_opinions(row["text"])]
            print(json.dumps({"id": row["id"], "opinions": opinions}))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

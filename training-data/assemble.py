"""Joins labels.jsonl, which holds no review's text, with the texts that it labels.

python training-data/assemble.py DATA_FOLDER OUT.jsonl

DATA_FOLDER/SOURCE/train.jsonl must hold the `id` and `text` of each review that a label names.
"""

import json
import sys
from pathlib import Path
from typing import Any

LABELS = Path(__file__).with_name("labels.jsonl")


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def assemble(data: Path, output: Path) -> None:
    labels = rows(LABELS)
    sources = sorted({label["source"] for label in labels})
    texts = {(name, row["id"]): row["text"] for name in sources for row in rows(data / name / "train.jsonl")}
    lines = []
    for label in labels:
        if (text := texts.get((label["source"], label["id"]))) is None:
            sys.exit(f"{data / label['source'] / 'train.jsonl'} lacks the review {label['id']}.")
        lines.append(json.dumps({**label, "text": text}, ensure_ascii=False) + "\n")
    output.write_text("".join(lines), encoding="utf-8")
    print(f"Wrote {len(lines):,} reviews to {output}.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        assemble(Path(sys.argv[1]), Path(sys.argv[2]))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}.")

"""Makes a training file of each round's folder here, with the texts that its labels.jsonl leaves out.

python training-data/assemble.py DATA_FOLDER OUT_FOLDER

DATA_FOLDER/SOURCE/train.jsonl must hold the `id` and `text` of each review that a label names.
"""

import json
import sys
from pathlib import Path
from typing import Any

ROUNDS = ("first", "second", "third")


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def assemble(folder: Path, data: Path, output: Path) -> None:
    labels = rows(folder / "labels.jsonl")
    sources = sorted({label["source"] for label in labels})
    texts = {(name, row["id"]): row["text"] for name in sources for row in rows(data / name / "train.jsonl")}
    for label in labels:
        if (text := texts.get((label["source"], label["id"]))) is None:
            sys.exit(f"{data / label['source'] / 'train.jsonl'} lacks the review {label['id']}.")
        label["text"] = text
    reviews = labels + rows(folder / "written.jsonl")
    output.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in reviews), encoding="utf-8")
    print(f"Wrote {len(reviews):,} reviews to {output}.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        for name in ROUNDS:
            assemble(Path(__file__).with_name(name), Path(sys.argv[1]), Path(sys.argv[2], f"{name}.jsonl"))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}.")

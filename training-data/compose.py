"""Makes reviews that turn, by joining a satisfied review to a later complaint. Real ones are too rare to learn from.

python training-data/compose.py COUNT FILE... > composed.jsonl

Each FILE is JSON Lines with sentiments, opinions and faults.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

Review = dict[str, Any]

# By the labelling rules, a fault in the goods themselves outweighs earlier praise.
GOODS = {"freshness", "safety", "weight", "damage", "ripeness", "taste"}
JOINTS = ("\n", "\n", "\n", "\n追评：", "\n过了两天再看，", "。结果", "。可是", "。没想到")
LONGEST_PRAISE, LONGEST_COMPLAINT = 70, 35


def attributes(review: Review, polarity: str) -> set[str]:
    return {opinion["attribute"] for opinion in review["opinions"] if opinion["polarity"] == polarity}


def joined(first: Review, joint: str, second: Review) -> Review:
    opening = first["text"].rstrip("。！!，, ") + joint
    shift = len(opening)
    moved = [one | {"start": one["start"] + shift, "end": one["end"] + shift} for one in second["opinions"]]
    kept = [one | {"end": min(one["end"], shift - len(joint))} for one in first["opinions"]]
    return {"text": opening + second["text"], "sentiment": second["sentiment"], "opinions": kept + moved}


def compose(reviews: list[Review], count: int) -> list[Review]:
    """A quarter of the follow-ups are more praise, so that a second part is no sign of a complaint."""
    praise = [one for one in reviews if one["sentiment"] == "positive" and not attributes(one, "complaint")]
    praise = [one for one in praise if len(one["text"]) <= LONGEST_PRAISE]
    verdicts = [one for one in praise if not one["opinions"]]
    complaints = [
        one
        for one in reviews
        if one["sentiment"] == "negative" and len(one["text"]) <= LONGEST_COMPLAINT
        if attributes(one, "complaint") & GOODS and not attributes(one, "praise")
    ]
    rng = random.Random(count)
    composed: list[Review] = []
    while len(composed) < count:
        first = rng.choice(praise)
        if len(composed) % 4 == 3:
            composed.append(joined(first, "\n", rng.choice(verdicts)))
        elif not attributes(second := rng.choice(complaints), "complaint") & attributes(first, "praise") & {"taste"}:
            composed.append(joined(first, rng.choice(JOINTS), second))
    return composed


if __name__ == "__main__":
    if len(sys.argv) < 3 or not sys.argv[1].isdigit():
        sys.exit(__doc__)
    lines = (line for name in sys.argv[2:] for line in Path(name).read_text(encoding="utf-8").splitlines())
    for review in compose([json.loads(line) for line in lines], int(sys.argv[1])):
        print(json.dumps(review, ensure_ascii=False))

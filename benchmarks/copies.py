"""What /suspect finds: python -m benchmarks.copies REVIEWS.jsonl, whose rows have a text, product, stars and date."""

import json
import random
import re
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.domain.parts import letters
from bot.domain.reviews import Fact
from bot.insights.copies import FEWEST_COPIES, find_bursts, find_copies
from lexicons.labels import Sentiment

_SWAPS = (
    ("很", "非常"),
    ("非常", "特别"),
    ("不错", "挺好"),
    ("好吃", "美味"),
    ("快递", "物流"),
    ("买", "下单"),
    ("了", "啦"),
)
_ASIDES = ("真的", "说实话", "总之", "哈哈", "推荐", "五星", "家人们")


def reworded(text: str, draw: random.Random) -> str:
    """Two or three small changes: a word swapped, added or dropped, or two clauses exchanged."""
    for _ in range(draw.randint(2, 3)):
        at, clauses = draw.randrange(len(text)), re.split("[，。]", text)
        turn = draw.randrange(max(1, len(clauses) - 1))
        clauses[turn : turn + 2] = clauses[turn : turn + 2][::-1]
        swapped = text.replace(*draw.choice([pair for pair in _SWAPS if pair[0] in text] or _SWAPS), 1)
        changes = (
            swapped,
            text[:at] + draw.choice(_ASIDES) + text[at:],
            text[:at] + text[at + 2 :],
            "，".join(clauses),
        )
        text = draw.choices(changes, weights=(3, 3, 3, 1))[0]
    return text


def share_found(texts: Sequence[str], groups: int, seed: int = 0) -> float:
    """Of planted groups of 5 to 10 reworded copies, whose original is not among the reviews."""
    draw = random.Random(seed)
    originals = draw.sample([text for text in texts if len(set(letters(text))) >= 20], groups)
    mixed = [(text, -1) for text in set(texts).difference(originals)]
    mixed += [(reworded(text, draw), key) for key, text in enumerate(originals) for _ in range(draw.randint(5, 10))]
    mixed.sort()
    draw.shuffle(mixed)
    found = [[mixed[at][1] for at in group] for group in find_copies({at: text for at, (text, _) in enumerate(mixed)})]
    return len({key for group in found for key in group if key >= 0 and group.count(key) >= FEWEST_COPIES}) / groups


def main(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    texts = [row["text"] for row in rows]
    groups = find_copies(dict(enumerate(texts)))
    facts = [
        Fact(
            number,
            datetime.fromisoformat(row["date"]).replace(tzinfo=UTC).timestamp(),
            facets={"product": row["product"]},
            sentiment=Sentiment.POSITIVE if row["stars"] > 3 else Sentiment.NEGATIVE,
        )
        for number, row in enumerate(rows)
    ]
    bursts = find_bursts(facts, ZoneInfo("UTC"))
    print(f"planted groups found: {share_found(texts, 300):.1%} of 300")
    print(f"flagged of {len(texts)}: {sum(map(len, groups))} as copies, {sum(b.count for b in bursts)} in bursts")
    draw, paces = random.Random(0), []
    clauses = [clause for text in texts for clause in re.split("[，。！]", text) if clause]
    for size in (10_000, 100_000):
        made = {number: "，".join(draw.sample(clauses, 4)) for number in range(size)}
        began = time.process_time()
        find_copies(made)
        paces.append((time.process_time() - began) / size)
    print(f"100,000 reviews: {paces[1] * 100_000:.1f} s, each {paces[1] / paces[0]:.2f}x as long as among 10,000")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

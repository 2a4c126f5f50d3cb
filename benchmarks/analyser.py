"""The analyser's speed against a plain BERT classifier, and what its speed-ups cost against all blocks in fp32.

The first --raced reviews are timed, and all are scored. --peer is onnx or pipeline; by default, pipeline on a GPU.
--clock is wall, or cpu for a machine that is busy with other work.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import ne

from benchmarks.common import show, start, threads
from benchmarks.peers import Classify, onnx_int8, stock_pipeline
from lexicons.labels import Attribute, Polarity
from models.base import locate_base
from models.cascade import Cascade
from models.evaluation.metrics import FaultFigures, OpinionFigures, macro_f1, within
from models.results import Analysis
from models.training.examples import Example

_CLOCKS = {"wall": (time.perf_counter, "second"), "cpu": (time.process_time, "second of processor time")}
_ROUNDS = 4  # each on other reviews, so that a busy moment of the machine falls on all alike


def race(cascade: Cascade, peers: dict[str, Classify], texts: list[str], clock: str) -> None:
    (now, unit), ours = _CLOCKS[clock], f"tingke on {cascade.runtime}"
    runners: dict[str, Classify] = {ours: cascade.analyse, **peers}
    seconds: defaultdict[str, float] = defaultdict(float)
    for classify in peers.values():
        classify(texts[:4])
    size = -(-len(texts) // _ROUNDS)
    for first in range(0, len(texts), size):
        for name, classify in runners.items():
            began = now()
            classify(texts[first : first + size])
            seconds[name] += now() - began
    for name in runners:
        lead = f"; tingke is {seconds[name] / seconds[ours]:.2f}x" if name in peers else ""
        show(name, f"{len(texts) / seconds[name]:.1f} reviews a {unit}{lead}")
    show("tingke against the fastest peer", f"{min(map(seconds.__getitem__, peers)) / seconds[ours]:.2f}x")


def sentiment_f1(examples: Sequence[Example], analyses: Sequence[Analysis]) -> float:
    labels = [example.sentiment for example in examples]
    classes = set(labels)
    return macro_f1(labels, [within(classes, one.sentiment, one.probabilities) for one in analyses])


def complaint_f1(examples: Sequence[Example], analyses: Sequence[Analysis]) -> float:
    labelled, found = [example.opinions or () for example in examples], [one.opinions for one in analyses]
    return OpinionFigures.of(labelled, found, Polarity.COMPLAINT).overall.f1


def praise_f1(examples: Sequence[Example], analyses: Sequence[Analysis]) -> float:
    labelled, found = [example.opinions or () for example in examples], [one.opinions for one in analyses]
    return OpinionFigures.of(labelled, found, Polarity.PRAISE).overall.f1


def fault_f1(examples: Sequence[Example], analyses: Sequence[Analysis]) -> float:
    labelled, found = [example.opinions or () for example in examples], [one.opinions for one in analyses]
    return FaultFigures.of(labelled, found).overall.f1


def tags(analysis: Analysis) -> set[tuple[Attribute, Polarity]]:
    return {(opinion.attribute, opinion.polarity) for opinion in analysis.opinions}


def may_be_unsafe(analysis: Analysis) -> bool:
    return analysis.maybe_unsafe or (Attribute.SAFETY, Polarity.COMPLAINT) in tags(analysis)


def compare(examples: Sequence[Example], fast: Sequence[Analysis], exact: Sequence[Analysis]) -> None:
    for name, f1 in {"macro": sentiment_f1, "complaint": complaint_f1, "fault": fault_f1, "praise": praise_f1}.items():
        wanted, found = f1(examples, exact), f1(examples, fast)
        show(f"cost in {name} F1", f"{wanted - found:+.4f} (fp32 {wanted:.4f}, fast {found:.4f})")
    parts: dict[str, Callable[[Analysis], object]] = {
        "sentiments": lambda one: one.sentiment,
        "sets of opinions": tags,
        "safety flags": may_be_unsafe,
    }
    for name, part in parts.items():
        show(f"{name} changed", f"{sum(map(ne, map(part, fast), map(part, exact)))} of {len(examples)}")


def main() -> None:
    options = start(__doc__, raced=1_000, peer="", clock="wall")
    source, texts = options.source, options.texts
    cascade = source.load()
    base = locate_base(cascade.card.shape.base, source.base_folder)
    by_pipeline = options.peer == "pipeline" if options.peer else cascade.runtime.device != "cpu"
    peers = stock_pipeline(base) if by_pipeline else onnx_int8(base, threads(source))
    race(cascade, peers, texts[: options.raced], options.clock)
    scored = cascade.score(texts)
    fast, exact = list(map(cascade.conclude, texts, scored)), source.load(exact=True).analyse(texts)
    compare(options.examples, fast, exact)
    if cascade.card.shape.faults:  # the early exit gives no faults, which is how it shows
        early = [answer for answer, one in zip(exact, scored, strict=True) if not one.scores[0].faults.size]
        show("reviews that took the early exit", f"{len(early)} of {len(texts)}")
        show("of those, flagged for safety in fp32", str(sum(map(may_be_unsafe, early))))


if __name__ == "__main__":
    main()

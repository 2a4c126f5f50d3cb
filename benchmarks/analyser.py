"""The analyser's speed against a plain BERT classifier, and what its fast path costs against fp32.

The first --raced reviews are timed, and all are scored. --peer is onnx or pipeline; by default, pipeline on a GPU.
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
from models.evaluation.metrics import OpinionFigures, macro_f1, within
from models.results import Analysis
from models.training.examples import Example

_ROUNDS = 2  # each on other reviews, so that a busy moment of the machine falls on all alike


def race(cascade: Cascade, peers: dict[str, Classify], texts: list[str]) -> list[Analysis]:
    analyses: list[Analysis] = []
    ours = f"tingke, {cascade.engine.runtime.precision}"
    runners: dict[str, Classify] = {ours: lambda some: analyses.extend(cascade.analyse(some)), **peers}
    seconds: defaultdict[str, float] = defaultdict(float)
    for classify in peers.values():
        classify(texts[:4])
    size = -(-len(texts) // _ROUNDS)
    for first in range(0, len(texts), size):
        for name, classify in runners.items():
            began = time.perf_counter()
            classify(texts[first : first + size])
            seconds[name] += time.perf_counter() - began
    for name in runners:
        show(name, f"{len(texts) / seconds[name]:.1f} reviews a second")
    show("tingke against the fastest peer", f"{min(map(seconds.__getitem__, peers)) / seconds[ours]:.2f}x")
    return analyses


def sentiment_f1(examples: Sequence[Example], analyses: Sequence[Analysis]) -> float:
    labels = [example.sentiment for example in examples]
    classes = set(labels)
    return macro_f1(labels, [within(classes, one.sentiment, one.probabilities) for one in analyses])


def complaint_f1(examples: Sequence[Example], analyses: Sequence[Analysis]) -> float:
    labelled, found = [example.opinions or () for example in examples], [one.opinions for one in analyses]
    return OpinionFigures.of(labelled, found, Polarity.COMPLAINT).overall.f1


def tags(analysis: Analysis) -> set[tuple[Attribute, Polarity]]:
    return {(opinion.attribute, opinion.polarity) for opinion in analysis.opinions}


def compare(examples: Sequence[Example], fast: Sequence[Analysis], exact: Sequence[Analysis]) -> None:
    for name, f1 in (("macro F1", sentiment_f1), ("complaint F1", complaint_f1)):
        wanted, found = f1(examples, exact), f1(examples, fast)
        show(f"cost in {name}", f"{wanted - found:+.4f} (fp32 {wanted:.4f}, fast {found:.4f})")
    parts: dict[str, Callable[[Analysis], object]] = {"sentiments": lambda one: one.sentiment, "sets of opinions": tags}
    for name, part in parts.items():
        show(f"{name} changed", f"{sum(map(ne, map(part, fast), map(part, exact)))} of {len(examples)}")


def main() -> None:
    options = start(__doc__, raced=500, peer="")
    source, texts = options.source, options.texts
    cascade = source.load()
    base = locate_base(cascade.card.shape.base, source.base_folder)
    by_pipeline = options.peer == "pipeline" if options.peer else cascade.engine.runtime.precision == "float16"
    peers = stock_pipeline(base) if by_pipeline else onnx_int8(base, threads(source))
    fast = race(cascade, peers, texts[: options.raced]) + cascade.analyse(texts[options.raced :])
    compare(options.examples, fast, source.load(exact=True).analyse(texts))


if __name__ == "__main__":
    main()

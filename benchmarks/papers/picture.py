"""The cascade's test accuracy against its threshold."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.papers.intervals import Measure
from benchmarks.papers.report import by_reviews
from benchmarks.papers.rows import CASCADED, DICT_BERT, RATIOS, Model, cascade_row


def threshold_picture(work: Path) -> Figure | None:
    """A panel for each number of training reviews whose cascades have run."""
    finished = {
        count: results
        for count, results in by_reviews(work, DICT_BERT).items()
        if all(results.runs(cascade_row(words)) for words in CASCADED)
    }
    if not finished:
        return None
    figure = Figure(figsize=(2 + 3.5 * len(finished), 4), dpi=150, layout="constrained")
    panels = figure.subplots(1, len(finished), sharey=True, squeeze=False)[0]
    for axes, (count, results) in zip(panels, finished.items(), strict=True):
        axes.axhline(Measure.ACCURACY.mean(results.runs(Model.BERT)), color="grey", linestyle="--", label="BERT alone")
        for words, style in zip(CASCADED, ("o-", "s-"), strict=True):
            accuracies = [Measure.ACCURACY.mean(results.runs(cascade_row(words, ratio))) for ratio in RATIOS]
            axes.plot(RATIOS, accuracies, style, label=cascade_row(words))
        axes.set(title=f"{count:,} training reviews", xlabel="ratio under which the dictionary decides", xticks=RATIOS)
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("test accuracy")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(finished))
    return figure

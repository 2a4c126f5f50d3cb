"""A report's two pictures."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lexicons.labels import Sentiment
from models.evaluation.report import Report


def confusion_matrix(report: Report) -> Figure:
    names = [name for name in Sentiment if any(name in pair for pair in report.confusion)]
    counts = [[report.confusion[label, said] for said in names] for label in names]
    shares = [[count / max(sum(row), 1) for count in row] for row in counts]
    figure = Figure(figsize=(5, 4.8), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, row_shares in enumerate(shares):
        for column, share in enumerate(row_shares):
            colour = "white" if share > 0.55 else "black"
            axes.text(column, row, f"{counts[row][column]:,}\n{share:.0%}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), names)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="answer", ylabel="label", title=f"{report.reviews:,} reviews, macro F1 {report.macro_f1:.3f}")
    return figure


def threshold_picture(report: Report) -> Figure:
    figure = Figure(figsize=(6.4, 5), dpi=150, layout="constrained")
    quality, share = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    ratios = [point.ratio for point in report.curve]
    quality.plot(ratios, [point.accuracy for point in report.curve], "s-", label="accuracy")
    quality.plot(ratios, [point.macro_f1 for point in report.curve], "o-", label="macro F1")
    share.plot(ratios, [point.by_dictionary for point in report.curve], "o-", color="dimgrey")
    for axes in (quality, share):
        axes.axvline(report.ratio_threshold, color="grey", linestyle=":", label="the model's threshold")
        axes.grid(alpha=0.3)
    quality.set_title("The cascade, by its threshold")
    quality.legend()
    share.set(xlabel="ratio under which the dictionary decides (1: never)", ylabel="decided by\nthe dictionary")
    share.set_ylim(bottom=0)
    share.yaxis.set_major_formatter(PercentFormatter(1))
    return figure

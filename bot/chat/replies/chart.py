"""The pictures of the summary and of a trend: upright and in large type, for a phone."""

import threading
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from io import BytesIO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator, PercentFormatter
from pylopdf_fonts_zh_cn import sans_path

from bot.actions.summarising import Summary
from bot.actions.trending import Timeline
from bot.chat.replies.rates import percent, problem_name
from bot.chat.replies.voice import Voice, clip, drawable
from bot.domain.marks import Mark
from bot.insights.problems import is_praise
from bot.insights.rates import Rate
from bot.insights.series import Series, Step
from bot.insights.tally import Tally
from lexicons.labels import Attribute, Sentiment

# The three differ in lightness too.
_COLOURS = {Sentiment.NEGATIVE: "#c9372c", Sentiment.NEUTRAL: "#f5cd47", Sentiment.POSITIVE: "#6cc3a0"}
_NOW, _BEFORE, _VOLUME, _MARK = "#c9372c", "#9aa0a8", "#d5d9de", "#1d5fbf"
_PRAISE, _COMPLAINT, _UNSAFE = "#1f845a", "#e2837a", "#8e1b12"
_MOST_TICKS = 5
_MOST_ATTRIBUTES = 6
_MOST_MARKS = 4
_FEWEST_FOR_A_SOLID_POINT = 10  # reviews
_DRAWING = threading.Lock()  # matplotlib is not thread-safe, and each shop's commands have a thread of their own


@cache
def prepare() -> None:
    """Sets matplotlib up, with a Chinese font that comes with the package, since most servers have none."""
    font = sans_path()
    fontManager.addfont(font)
    matplotlib.rcParams["font.family"] = FontProperties(fname=font).get_name()
    matplotlib.rcParams["font.size"] = 13
    matplotlib.rcParams["text.parse_math"] = False  # a product may have $ in its name


def draw_timeline(voice: Voice, timeline: Timeline, title: str) -> bytes:
    with _DRAWING:
        figure = _figure(title, 4.2)
        _over_time(figure.subplots(2, sharex=True, height_ratios=(5, 1)), voice, timeline)
        return _png(figure)


def draw_summary(voice: Voice, summary: Summary, title: str) -> bytes:
    tally = summary.findings.tally
    heights = [3.7, 1.0 + 0.5 * min(len(tally.complaints), _MOST_ATTRIBUTES)][: 2 if tally.complaints else 1]
    with _DRAWING:
        figure = _figure(title, sum(heights))
        # Separate, or the attributes' long names would narrow the upper panel too.
        upper, *lower = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        if summary.timeline:
            _over_time(upper.subplots(2, sharex=True, height_ratios=(5, 1)), voice, summary.timeline)
        else:
            _undated(_plain(upper.subplots()), voice, tally)
        for panel in lower:
            _complaints(_plain(panel.subplots()), voice, summary)
        return _png(figure)


def _figure(title: str, height: float) -> Figure:
    prepare()
    figure = Figure(figsize=(5.4, height + 0.6), dpi=160, layout=ConstrainedLayoutEngine(h_pad=0.06, w_pad=0.12))
    fitting = 44 if title.isascii() else 26  # characters at full size; a longer title is set smaller
    title = clip(drawable(title), fitting * 3 // 2)
    figure.suptitle(title, fontsize=15 * fitting / max(len(title), fitting))
    return figure


def _png(figure: Figure) -> bytes:
    picture = BytesIO()
    FigureCanvasAgg(figure).print_png(picture)  # type: ignore[no-untyped-call]  # savefig would draw it twice
    return picture.getvalue()


def _plain(axes: Axes) -> Axes:
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    return axes


def _over_time(panels: Sequence[Axes], voice: Voice, timeline: Timeline) -> None:
    """The rate as a line, with the period before in grey, above bars for the number of reviews."""
    line, volume = map(_plain, panels)
    step = timeline.series.step
    now = _PRAISE if is_praise(timeline.problem) else _NOW
    parts = [(one, colour) for one, colour in ((timeline.before, _BEFORE), (timeline.series, now)) if one]
    points = [point for series, _ in parts for point in series.points.items()]
    first = 0
    for series, colour in parts:
        _rates(line, series, first, colour, voice.say("chart.before" if colour == _BEFORE else "chart.now"))
        first += len(series.points)
    top = max(0.05, *(rate.share for _, rate in points))
    margin = max(0.6, (5 - len(points)) / 2)  # a lone day would fill the panel
    line.set(xlim=(-margin, len(points) - 1 + margin), ylim=(0, top * (1.45 if timeline.marks else 1.15)))
    line.set_yticks(
        [tick for tick in MaxNLocator(4, steps=(1, 2, 5, 10)).tick_values(0, top) if tick <= min(1, 1.15 * top)]
    )
    line.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    line.grid(axis="y", color="#e6e6e6")
    line.tick_params(bottom=False)
    name = clip(drawable(problem_name(voice, timeline.problem)), 12 if voice.language == "zh" else 28)
    line.set_title(voice.say("chart.over_time", unit=voice.say(f"chart.{step}"), problem=name), loc="left")
    _marks(line, timeline.marks[-_MOST_MARKS:], [day for day, _ in points], step)
    if timeline.before:
        volume.legend(
            *line.get_legend_handles_labels(), loc="upper center", bbox_to_anchor=(0.5, -0.7), ncols=2, frameon=False
        )

    reviews = [rate.reviews for _, rate in points]
    volume.bar(range(len(points)), reviews, 0.7, color=_VOLUME)
    volume.set_yticks([max(reviews)], [voice.say("chart.reviews", count=max(reviews))], fontsize=10, color="#6b7078")
    tick = "period.month_tick" if step is Step.MONTH else "period.tick"
    every = -(-len(points) // (_MOST_TICKS - (step is Step.MONTH)))
    volume.set_xticks(range(len(points))[::every], [voice.say(tick, day=day) for day, _ in points[::every]])


def _rates(axes: Axes, series: Series, first: int, colour: str, name: str) -> None:
    """Draws one period's rates, and its overall rate as a dashed line. A point that rests on few reviews is hollow."""
    known = {place: rate for place, rate in enumerate(series.points.values(), first) if rate.reviews}
    shares = [rate.share for rate in known.values()]
    overall = Rate(sum(rate.count for rate in known.values()), sum(rate.reviews for rate in known.values()))
    axes.plot(list(known), shares, color=colour, linewidth=2, label=f"{name} {percent(overall)}")
    faces = [colour if rate.reviews >= _FEWEST_FOR_A_SOLID_POINT else "white" for rate in known.values()]
    size = 36 if len(series.points) < 25 else 12
    axes.scatter(list(known), shares, size, faces, edgecolors=colour, zorder=3, clip_on=False)
    axes.hlines(overall.share, first - 0.4, first + len(series.points) - 0.6, colour, "dashed", linewidth=1)


def _marks(axes: Axes, marks: Sequence[Mark], starts: Sequence[date], step: Step) -> None:
    """Draws the marks. A point stands in the middle of its days, so a step's first day falls halfway between two."""
    edges = [*starts, starts[-1] + timedelta({Step.DAY: 1, Step.WEEK: 7, Step.MONTH: 31}[step])]
    for row, mark in enumerate(marks):
        place = max(place for place, start in enumerate(starts) if start <= mark.day)
        at = place - 0.5 + (mark.day - edges[place]) / (edges[place + 1] - edges[place])
        is_late = at > len(starts) / 2
        axes.axvline(at, color=_MARK, linewidth=1.2)
        axes.annotate(
            clip(drawable(mark.note), 20 if mark.note.isascii() else 10),
            (at, 0.99 - 0.09 * row),
            (-4 if is_late else 4, 0),
            axes.get_xaxis_transform(),
            "offset points",
            color=_MARK,
            fontsize=11,
            ha="right" if is_late else "left",
            va="top",
        )


def _undated(axes: Axes, voice: Voice, tally: Tally) -> None:
    names, counts = map(voice.name, Sentiment), [tally.sentiments[sentiment] for sentiment in Sentiment]
    axes.bar_label(axes.bar(list(names), counts, 0.6, color=[_COLOURS[sentiment] for sentiment in Sentiment]), fmt="%d")
    axes.set_yticks([])
    axes.margins(y=0.15)
    axes.set_title(voice.say("chart.undated"), loc="left")


def _complaints(axes: Axes, voice: Voice, summary: Summary) -> None:
    """Each attribute's share of the reviews, by harm, above a thin bar for the period before."""
    tally, before = summary.findings.tally, summary.before if summary.changes else None
    ranked = sorted(summary.findings.by_harm, key=lambda attribute: attribute is not Attribute.SAFETY)
    shown = {attribute: Rate(tally.complaints[attribute], tally.judged) for attribute in ranked[:_MOST_ATTRIBUTES]}
    colours = [_UNSAFE if attribute is Attribute.SAFETY else _COMPLAINT for attribute in shown]
    bars = axes.barh(list(map(voice.name, shown)), [rate.share for rate in shown.values()], 0.5, color=colours)
    labels = [voice.say("chart.share", share=percent(rate), count=rate.count) for rate in shown.values()]
    axes.bar_label(bars, labels, padding=4, fontsize=12)
    if before:
        shares = [before.complaints[attribute] / before.judged for attribute in shown]
        axes.barh([place + 0.38 for place in range(len(shown))], shares, 0.16, color=_BEFORE)
    axes.set_ylim(len(shown) - 0.3, -0.6)
    axes.set_xticks([])
    axes.margins(x=0.45)
    axes.spines["bottom"].set_visible(False)
    axes.set_title(voice.say("chart.complaints_and_before" if before else "chart.complaints"), loc="left")

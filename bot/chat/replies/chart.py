"""The summary's picture: upright and in large type, for a phone."""

from functools import cache
from io import BytesIO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator
from pylopdf_fonts_zh_cn import sans_path

from bot.chat.replies.voice import Voice, clip
from bot.insights.summary import Summary
from bot.insights.tally import Tally
from bot.insights.trends import Step, Timeline
from lexicons.labels import Attribute, Sentiment

# Negative lies on the axis, where heights are easiest to compare. The three differ in lightness too.
_COLOURS = {Sentiment.NEGATIVE: "#c9372c", Sentiment.NEUTRAL: "#f5cd47", Sentiment.POSITIVE: "#6cc3a0"}
_COMPLAINT, _UNSAFE = "#e2837a", "#8e1b12"
_MOST_TICKS = 5
_MOST_ATTRIBUTES = 7


@cache
def prepare() -> None:
    """Most servers have no Chinese font, so one comes with the package."""
    font = sans_path()
    fontManager.addfont(font)
    matplotlib.rcParams["font.family"] = FontProperties(fname=font).get_name()
    matplotlib.rcParams["font.size"] = 13
    matplotlib.rcParams["text.parse_math"] = False  # a product may have $ in its name


def draw(voice: Voice, summary: Summary, title: str) -> bytes:
    prepare()
    tally = summary.findings.tally
    heights = [3.3, 0.9 + 0.42 * min(len(tally.complaints), _MOST_ATTRIBUTES)][: 2 if tally.complaints else 1]
    figure = Figure(figsize=(5.4, sum(heights) + 0.6), dpi=160, layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.12))
    figure.suptitle(clip(title, 24 if not title.isascii() else 44), fontsize=15)
    # Separate, or the attributes' long names would narrow the upper panel too.
    upper, *lower = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    if summary.timeline:
        _over_time(_plain(upper.subplots()), voice, summary.timeline)
    else:
        _undated(_plain(upper.subplots()), voice, tally)
    for panel in lower:
        _complaints(_plain(panel.subplots()), voice, tally)
    picture = BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _plain(axes: Axes) -> Axes:
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    return axes


def _over_time(axes: Axes, voice: Voice, timeline: Timeline) -> None:
    places = range(len(timeline.bars))
    bottoms = [0 for _ in places]
    for sentiment, colour in _COLOURS.items():
        heights = [bar[sentiment] for bar in timeline.bars.values()]
        axes.bar(places, heights, 0.75, bottom=bottoms, color=colour, label=voice.name(sentiment))
        bottoms = [bottom + height for bottom, height in zip(bottoms, heights, strict=True)]
    tick = "period.month_tick" if timeline.step is Step.MONTH else "period.tick"
    every = -(-len(places) // (_MOST_TICKS - (timeline.step is Step.MONTH)))
    axes.set_xticks(places[::every], [voice.say(tick, day=day) for day in list(timeline.bars)[::every]])
    margin = max(0.6, (5 - len(places)) / 2)  # a lone day would fill the panel
    axes.set(xlim=(-margin, len(places) - 1 + margin), ylim=(0, 1.05 * max(1, *bottoms)), axisbelow=True)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.grid(axis="y", color="#e6e6e6")
    axes.set_title(voice.say("chart.over_time", unit=voice.say(f"chart.{timeline.step}")), loc="left")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, frameon=False, handlelength=1, reverse=True)


def _undated(axes: Axes, voice: Voice, tally: Tally) -> None:
    names, counts = map(voice.name, Sentiment), [tally.sentiments[sentiment] for sentiment in Sentiment]
    axes.bar_label(axes.bar(list(names), counts, 0.6, color=[_COLOURS[sentiment] for sentiment in Sentiment]), fmt="%d")
    axes.set_yticks([])
    axes.margins(y=0.15)
    axes.set_title(voice.say("chart.undated"), loc="left")


def _complaints(axes: Axes, voice: Voice, tally: Tally) -> None:
    """Safety is shown however few its complaints."""
    ranked = [attribute for attribute, _ in tally.complaints.most_common()]
    shown = ranked[:_MOST_ATTRIBUTES]
    if Attribute.SAFETY in ranked[_MOST_ATTRIBUTES:]:
        shown[-1] = Attribute.SAFETY
    colours = [_UNSAFE if attribute is Attribute.SAFETY else _COMPLAINT for attribute in shown]
    bars = axes.barh(list(map(voice.name, shown)), [tally.complaints[name] for name in shown], 0.65, color=colours)
    axes.bar_label(bars, padding=4, fmt="%d")
    axes.set_ylim(len(shown) - 0.3, -0.7)
    axes.set_xticks([])
    axes.margins(x=0.15)
    axes.spines["bottom"].set_visible(False)
    axes.set_title(voice.say("chart.complaints"), loc="left")

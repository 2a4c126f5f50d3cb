"""Markdown tables of whatever runs the work folder holds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.papers.intervals import Measure, interval
from benchmarks.papers.results import Results, Run
from benchmarks.papers.rows import (
    CASCADED,
    DICT_BERT,
    IMPROVED_BERT,
    RATIOS,
    Model,
    Words,
    cascade_row,
    dictionary_row,
    trained_row,
)
from lexicons.labels import Sentiment
from models.evaluation.metrics import accuracy, sentiment_tallies

Table = Iterator[Sequence[str]]  # the header comes first

_BOTH_ACCURACIES = (Measure.ACCURACY, Measure.UNSEEN_ACCURACY)
_CLAIMED_GAINS = (
    (Model.SLSTM, Model.FOCAL),
    (Model.SLSTM, Model.LSTM),
    (Model.SLSTM, Model.BILSTM),
    (Model.BILSTM, Model.LSTM),
)


def by_reviews(work: Path, paper: str) -> dict[int, Results]:
    counts = sorted(int(folder.name) for folder in (work / paper).glob("*") if folder.name.isdecimal())
    return {count: Results(work / paper / str(count)) for count in counts}


def report(work: Path) -> str:
    papers = {
        DICT_BERT: {"The dictionary alone": _dictionary, "The cascade": _cascade, "By threshold": _thresholds},
        IMPROVED_BERT: {
            "Improved BERT and its baselines": _models,
            "One head against another": _heads,
            "Precision / recall / F1 by class": _classes,
            "Raw against balanced": _balance,
        },
    }
    sections = (
        _markdown(f"{title}, with {count:,} training reviews", table(results))
        for paper, tables in papers.items()
        for count, results in by_reviews(work, paper).items()
        for title, table in tables.items()
    )
    return "\n\n".join(filter(None, sections))


def _dictionary(results: Results) -> Table:
    yield "dictionary", "seeds", "accuracy", "gain over the bare words", "unseen texts", "gain over HowNet"
    for words, adaptive, degree in product(Words, (False, True), (False, True)):
        if runs := results.runs(row := dictionary_row(words, degree, adaptive)):
            bare = results.runs(dictionary_row(words, False, False)) if degree or adaptive else []
            hownet = results.runs(dictionary_row(Words.HOWNET, degree, adaptive)) if words is not Words.HOWNET else []
            published, unseen = (_figure(measure, runs) for measure in _BOTH_ACCURACIES)
            over_bare, over_hownet = (_gain(Measure.ACCURACY, runs, others) for others in (bare, hownet))
            yield row, str(len(runs)), published, over_bare, unseen, over_hownet


def _cascade(results: Results) -> Table:
    yield "model", "seeds", "chosen on dev", "accuracy", "gain over BERT", "unseen texts", "gain over BERT"
    bert = results.runs(Model.BERT)
    for row, runs in _finished(results, [Model.BERT, *map(cascade_row, CASCADED)]):
        others = [] if row == Model.BERT else bert
        cells = (
            cell for measure in _BOTH_ACCURACIES for cell in (_figure(measure, runs), _gain(measure, runs, others))
        )
        yield row, str(len(runs)), _chosen(runs), *cells


def _thresholds(results: Results) -> Table:
    yield "model", "dev", "test", "gain over BERT", "unseen texts", "answers mended", "spoiled"
    bert = results.runs(Model.BERT)
    for row, runs in _finished(results, [cascade_row(words, ratio) for words, ratio in product(CASCADED, RATIOS)]):
        dev = fmean(run.dev.score(accuracy) for run in runs)
        published, unseen = (_figure(measure, runs) for measure in _BOTH_ACCURACIES)
        changed = [
            after is label
            for run, alone in zip(runs, bert, strict=False)
            for label, before, after in zip(run.test.labels, alone.test.said, run.test.said, strict=True)
            if before is not after
        ]
        mended, spoiled = (f"{changed.count(right) / len(runs):.3g}" for right in (True, False))
        yield row, f"{dev:.4f}", published, _gain(Measure.ACCURACY, runs, bert), unseen, mended, spoiled


def _models(results: Results) -> Table:
    yield "model", "seeds", "chosen on dev", "accuracy", "macro F1", "gain over BERT"
    bert = results.runs(Model.BERT)
    for row, runs in _finished(results, Model):
        figures = _figure(Measure.ACCURACY, runs), _figure(Measure.MACRO_F1, runs)
        yield (
            row,
            str(len(runs)),
            _chosen(runs),
            *figures,
            _gain(Measure.MACRO_F1, runs, [] if row == Model.BERT else bert),
        )


def _heads(results: Results) -> Table:
    yield "model", "against", "gain in macro F1"
    for model, other in _CLAIMED_GAINS:
        if gain := _gain(Measure.MACRO_F1, results.runs(model), results.runs(other)):
            yield model, other, gain


def _classes(results: Results) -> Table:
    yield "model", *Sentiment
    for row, runs in _finished(results, Model):
        by_seed = [sentiment_tallies(run.test.labels, run.test.said) for run in runs]
        cells = []
        for name in Sentiment:
            figures = [(one[name].precision, one[name].recall, one[name].f1) for one in by_seed if name in one]
            cells.append(" / ".join(f"{fmean(figure):.3f}" for figure in zip(*figures, strict=True)))
        yield row, *cells


def _balance(results: Results) -> Table:
    yield "model", "seeds", "macro F1, balanced", "gain over raw"
    for model in Model:
        if runs := results.runs(trained_row(model, balanced=True)):
            raw = results.runs(model)[: len(runs)]
            yield model, str(len(runs)), _figure(Measure.MACRO_F1, runs), _gain(Measure.MACRO_F1, runs, raw)


def _finished(results: Results, rows: Iterable[str]) -> Iterator[tuple[str, list[Run]]]:
    return ((row, runs) for row in rows if (runs := results.runs(row)))


def _figure(measure: Measure, runs: Sequence[Run]) -> str:
    return f"{measure.mean(runs):.4f}" + (f" ± {stdev(map(measure.of, runs)):.4f}" if len(runs) > 1 else "")


def _gain(measure: Measure, runs: Sequence[Run], others: Sequence[Run]) -> str:
    if not (runs and others):
        return ""
    low, high = interval(measure, runs, others)
    return f"{measure.mean(runs) - measure.mean(others):+z.4f} [{low:+z.4f}, {high:+z.4f}]"


def _chosen(runs: Sequence[Run]) -> str:
    return ", ".join(dict.fromkeys(run.chosen for run in runs))


def _markdown(title: str, table: Table) -> str:
    header, *rows = table
    lines = ("| " + " | ".join(cells) + " |" for cells in (header, ["---"] * len(header), *rows))
    return f"### {title}\n\n" + "\n".join(lines) if rows else ""

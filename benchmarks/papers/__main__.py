"""Tests the claims of the Dict-BERT and improved-BERT papers, a stage at a time. See docs/evaluation.md."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.papers.dictionaries import HowNet
from benchmarks.papers.report import report
from benchmarks.papers.results import Results
from benchmarks.papers.rows import DICT_BERT, IMPROVED_BERT
from benchmarks.papers.sizes import PAPER, SMALL, Size
from benchmarks.papers.splits import read_splits
from benchmarks.papers.stages import Experiment
from lexicons.errors import LexiconError
from lexicons.segmenting import SegmenterName
from models.errors import ModelError

_STAGES = {
    "dictionary": (DICT_BERT, "the dictionary alone"),
    "cascade": (DICT_BERT, "BERT, and the cascade at each threshold"),
    "heads": (IMPROVED_BERT, "BERT with each head and loss"),
    "textcnn": (IMPROVED_BERT, "TextCNN"),
    "baselines": (IMPROVED_BERT, "naive Bayes, k nearest neighbours, an SVM and SnowNLP"),
}


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        (_report if options.stage == "report" else _run)(options)
    except (ModelError, LexiconError, OSError) as error:
        raise SystemExit(str(error)) from None


def _run(options: argparse.Namespace) -> None:
    paper, _ = _STAGES[options.stage]
    results = Results(options.work / paper / str(options.reviews))
    experiment = Experiment(options.data, options.reviews, _size(paper, options), results, options.balanced)
    hownet = [HowNet(options.hownet, options.segmenter, options.pkuseg_model)] if paper == DICT_BERT else []
    read_splits(options.data, options.reviews, 0)  # a mistyped path must not claim the work folder
    results.insist_on("data set", str(options.data.resolve()))
    if hownet:
        results.insist_on("segmenter", str(options.segmenter))
    for seed in options.seeds:
        getattr(experiment, options.stage)(seed, *hownet)


def _size(paper: str, options: argparse.Namespace) -> Size:
    size = (PAPER if options.paper else SMALL)[paper]
    given = {name: value for name, value in vars(options).items() if value is not None}
    shape: dict[str, object] = {name: given[name] for name in ("base", "blocks", "adapted") if name in given}
    recipe = {name: given[name] for name in ("epochs", "max_tokens", "learning_rate") if name in given}
    return replace(size, shape=size.shape.model_copy(update=shape), recipe=replace(size.recipe, **recipe))


def _report(options: argparse.Namespace) -> None:
    if not (tables := report(options.work)):
        raise ModelError(f"{options.work} holds no finished run.")
    print(tables)
    if options.picture:
        from benchmarks.papers.picture import threshold_picture

        if picture := threshold_picture(options.work):
            picture.savefig(options.picture)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.papers", description=__doc__)
    stages = parser.add_subparsers(dest="stage", required=True)
    for name, (paper, summary) in _STAGES.items():
        stage = stages.add_parser(name, help=summary)
        stage.set_defaults(balanced=False, paper=False)
        stage.add_argument("data", type=Path, help="a folder with train.jsonl, dev.jsonl and test.jsonl")
        stage.add_argument("--reviews", type=count, required=True, help="how many to train on")
        stage.add_argument("--seeds", type=int, nargs="+", default=[0])
        if paper == DICT_BERT:
            stage.add_argument("--hownet", type=Path, required=True, help="the folder of HowNet's sentiment lists")
            stage.add_argument("--segmenter", type=SegmenterName, default=SegmenterName.PKUSEG, help="for HowNet")
            stage.add_argument("--pkuseg-model", type=Path, help="its folder, on a machine that cannot download")
        else:
            stage.add_argument("--balanced", action="store_true", help="repeat reviews until the classes are equal")
        if name in ("cascade", "heads", "textcnn"):
            stage.add_argument("--paper", action="store_true", help="the paper's own settings, which take far longer")
            stage.add_argument("--base", help="the encoder's name on the model hub, or its folder")
            stage.add_argument("--max-tokens", type=count)
        if name in ("cascade", "heads"):
            stage.add_argument("--learning-rate", type=float)
            for flag in ("--blocks", "--adapted", "--epochs"):
                stage.add_argument(flag, type=count)
    reporting = stages.add_parser("report", help="print the tables of what has run")
    reporting.add_argument("--picture", type=Path, help="where to draw the cascade's accuracy by threshold")
    for stage in stages.choices.values():
        stage.add_argument("--work", type=Path, required=True, help="the folder that keeps answers and token states")
    return parser


if __name__ == "__main__":
    main()

"""Every stage of benchmarks.papers on tiny written data, and the parts on which its figures rest."""

import re
from itertools import product

import numpy as np
import pytest
import torch

from benchmarks.papers.__main__ import main
from benchmarks.papers.dictionaries import HowNet, Lexicon, ablated
from benchmarks.papers.intervals import Measure, interval
from benchmarks.papers.learning import Course
from benchmarks.papers.networks import Encoder, TextCNN, head
from benchmarks.papers.results import Answers, Results, Run
from benchmarks.papers.rows import CASCADED, HEADS, RATIOS, Model, Words, cascade_row, dictionary_row
from benchmarks.papers.sizes import Size
from benchmarks.papers.splits import Splits, read_splits
from lexicons.dictionary import Hit
from lexicons.labels import Sentiment
from lexicons.segmenting import SegmenterName
from models.card import Shape
from models.evaluation.metrics import accuracy
from models.networks.network import Network
from models.training.examples import Example
from tests import tiny

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
REVIEWS = 120
IDS = torch.tensor([[2, 300, 400, 500, 600, 3], [2, 700, 800, 3, 0, 0]])
MASK = IDS > 0


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    tiny.make_base(folder / "base")
    for name in ("two", "three", "words"):
        (folder / name).mkdir()
    for seed, (part, count) in enumerate({"train": 200, "dev": 60, "test": 60}.items()):
        examples = tiny.make_examples(count, seed)
        tiny.write_examples(folder / "three" / f"{part}.jsonl", examples)
        tiny.write_examples(folder / "two" / f"{part}.jsonl", [one for one in examples if one.sentiment is not NEUTRAL])
    (folder / "words" / "positive.txt").write_text("香 甜 快 实惠", encoding="utf-8")
    (folder / "words" / "negative.txt").write_text("烂 虫子", encoding="utf-8")
    return folder


def run(folder, work, stage, *flags):
    arguments = [stage, "--work", work, "--reviews", REVIEWS]
    if stage in ("dictionary", "cascade"):
        arguments += [folder / "two", "--hownet", folder / "words", "--segmenter", "rjieba"]
    else:
        arguments += [folder / "three"]
    if stage in ("cascade", "heads", "textcnn"):
        arguments += ["--base", folder / "base"]
    if stage in ("cascade", "heads"):
        arguments += ["--blocks", 2, "--adapted", 1, "--learning-rate", 0.01]
    main([str(argument) for argument in (*arguments, *flags)])


def reported(work, capsys, *flags):
    capsys.readouterr()
    main(["report", "--work", str(work), *flags])
    return capsys.readouterr().out


def answered(labels, said, probabilities=(), unseen=None):
    answers = Answers(labels=labels, said=said, probabilities=probabilities)
    return Run(dev=answers, test=answers, unseen=unseen or [True] * len(labels))


def test_dict_bert_from_the_data_to_the_picture(folder, tmp_path, capsys):
    run(folder, tmp_path, "dictionary")
    run(folder, tmp_path, "cascade")
    tables = reported(tmp_path, capsys, "--picture", str(tmp_path / "thresholds.png"))
    rows = [cascade_row(*row) for row in product(CASCADED, (*RATIOS, None))]
    for row in rows + [dictionary_row(words, True, True) for words in Words]:
        assert re.search(rf"\| {re.escape(row)} \|.*\[[+-]", tables), row
    assert (tmp_path / "thresholds.png").read_bytes().startswith(b"\x89PNG")
    [bert] = Results(tmp_path / "dict-bert" / str(REVIEWS)).runs(Model.BERT)
    assert {shares[NEUTRAL] for shares in bert.test.probabilities} == {0}


def test_improved_bert_learns_reports_and_repeats_nothing(folder, tmp_path, capsys):
    run(folder, tmp_path, "baselines", "--seeds", 0, 1)
    run(folder, tmp_path, "textcnn")
    run(folder, tmp_path, "heads")
    run(folder, tmp_path, "heads", "--balanced")
    tables = reported(tmp_path, capsys)
    assert all(f"| {model} | " in tables for model in Model)
    assert f"| {Model.SVM} | 2 |" in tables
    assert f"| {Model.SLSTM} | 1 |" in tables.partition("Raw against balanced")[2]
    results = Results(tmp_path / "improved-bert" / str(REVIEWS))
    for model in (Model.SVM, Model.TEXTCNN):
        assert Measure.ACCURACY.mean(results.runs(model)) > 0.55, model

    run(folder, tmp_path, "heads")
    assert capsys.readouterr().out == ""
    with pytest.raises(SystemExit, match="another size"):
        run(folder, tmp_path, "heads", "--epochs", 2)


def test_the_papers_settings_share_no_encoder(folder, tmp_path):
    run(folder, tmp_path, "heads", "--paper", "--epochs", 1, "--reviews", 8)
    results = Results(tmp_path / "improved-bert" / "8")
    assert [model for model in Model if results.runs(model)] == list(HEADS)
    assert not list(tmp_path.rglob("*.pt"))


def test_a_wrong_path_or_count_is_named(folder, tmp_path):
    with pytest.raises(SystemExit, match="Cannot read"):
        run(tmp_path, tmp_path, "baselines")
    with pytest.raises(SystemExit, match="only 200 reviews"):
        run(folder, tmp_path, "baselines", "--reviews", 201)
    with pytest.raises(SystemExit, match="no finished run"):
        main(["report", "--work", str(tmp_path)])


@pytest.mark.parametrize("whole", [False, True])
def test_the_cut_encoder_is_the_products(folder, whole):
    shape = Shape(**tiny.SHAPE)
    encoder = Encoder(Size(shape, tiny.RECIPE, whole), folder / "base")
    wanted = Network(shape, folder / "base").encoder.eval()(IDS, attention_mask=MASK).last_hidden_state
    lower, plain = encoder.lower.eval()(IDS, MASK), encoder.under(Model.BERT).eval()
    torch.testing.assert_close(encoder.upper.eval()(lower, MASK)[MASK], wanted[MASK])
    torch.testing.assert_close(plain(lower, MASK), plain.parts[-1](wanted, MASK))
    assert {weight.requires_grad for weight in encoder.lower.parameters()} == {whole}


@pytest.mark.parametrize("model", [Model.BERT, Model.BILSTM, Model.SLSTM])
def test_a_head_learns_from_kept_states(folder, tmp_path, model):
    torch.manual_seed(0)
    encoder = Encoder(Size(Shape(**tiny.SHAPE), tiny.RECIPE), folder / "base")
    course = Course.of(read_splits(folder / "three", 200, 0), folder / "base", 64)
    learned = course.after(encoder.lower, tmp_path / "states.pt").learn(encoder.under(model), tiny.RECIPE, accuracy)
    assert learned.test.score(accuracy) > 0.6


@pytest.mark.parametrize("model", [*HEADS, Model.TEXTCNN])
def test_padding_changes_no_answer(model):
    cnn = model is Model.TEXTCNN
    network, inputs = (TextCNN(1000), IDS) if cnn else (head(model, 8, Shape(**tiny.SHAPE)), torch.randn(2, 6, 8))
    torch.testing.assert_close(network.eval()(inputs, MASK)[1:], network(inputs[1:, :4], MASK[1:, :4]))


def test_an_ablation_takes_out_only_its_own_factor():
    hit = Hit("贵", -0.73, degree=2, negation=-1)
    assert ablated(hit, degree=True, adaptive=True) == hit
    assert ablated(hit, degree=False, adaptive=True) == Hit("贵", -0.73, 1, -1)
    assert ablated(hit, degree=True, adaptive=False) == Hit("贵", -1, 2, -1)


def test_dev_chooses_the_threshold_even_where_test_disagrees(folder, tmp_path):
    splits = Splits([], dev=[Example("很甜", POSITIVE)], test=[Example("真甜", NEGATIVE)])
    network = answered([POSITIVE], [NEGATIVE], [{POSITIVE: 0.37, NEUTRAL: 0, NEGATIVE: 0.63}])
    lexicon = Lexicon(Words.HOWNET, HowNet(folder / "words", SegmenterName.RJIEBA, None), splits, Results(tmp_path))
    chosen = lexicon.behind(network, None)
    assert (chosen.chosen, chosen.test.score(accuracy)) == ("1.8", 0)
    assert lexicon.behind(network, 1.6).test.score(accuracy) == 1


def test_texts_that_training_holds_are_told_apart():
    splits = Splits([Example("很甜", POSITIVE)], [], [Example("很甜！", POSITIVE), Example("烂了", NEGATIVE)])
    always_positive = splits.run(lambda texts: [POSITIVE] * len(texts))
    assert (Measure.ACCURACY.of(always_positive), Measure.UNSEEN_ACCURACY.of(always_positive)) == (0.5, 0)


@pytest.mark.parametrize("measure", Measure)
def test_a_resample_is_scored_as_the_product_scores(measure):
    columns = [*Sentiment, NEGATIVE], [POSITIVE, NEGATIVE, NEGATIVE, NEUTRAL], [False, True, True, True]
    counts = [3, 1, 2, 0]
    labels, said, unseen = (
        [one for one, n in zip(column, counts, strict=True) for _ in range(n)] for column in columns
    )
    [figure] = measure.resampled(answered(*columns[:2], unseen=columns[2]), np.array([counts], dtype=float))
    assert figure == pytest.approx(measure.of(answered(labels, said, unseen=unseen)))


def test_the_interval_is_paired():
    labels = [POSITIVE] * 1000
    better, worse = (answered(labels, [POSITIVE] * right + [NEGATIVE] * (1000 - right)) for right in (520, 500))
    assert interval(Measure.ACCURACY, [better], [better]) == (0, 0)
    # 20 reviews differ, so the standard error is √(0.02 × 0.98 / 1000); unpaired, it would be five times that.
    assert interval(Measure.ACCURACY, [better], [worse]) == pytest.approx((0.0113, 0.0287), abs=0.002)

import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
import transformers
from typer.testing import CliRunner

from bot.intake.labelled.files import read_examples
from lexicons.labels import Attribute, Fault, Sentiment
from models.card import CARD_FILE, MODEL_FILES, WEIGHTS_FILE, Card
from models.errors import ModelError
from models.loading import ModelSource
from models.training import trainer
from models.training.batches import Encoded, collate
from models.training.examples import Example
from models.training.translation import back_translated
from models.training.workspace import WORKSPACE, workspace
from tests import tiny
from tests.models.commands import app

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.usefixtures("own_settings", "uncompiled")


@pytest.fixture
def anew(base):
    shape = [f"--{name.replace('_', '-')}={value}" for name, value in tiny.SHAPE.items()]
    return ["--base", str(base), *shape, "--learning-rate", str(tiny.RECIPE.learning_rate)]


def train(examples, *options, fails=False):
    tiny.write_examples(Path("a.jsonl"), examples)
    result = CliRunner().invoke(app, ["train", "a.jsonl", "-o", "out", *map(str, options)])
    assert bool(result.exit_code) == fails, (result.output, result.exception)
    return result.output + str(result.exception or "")


def answers(*texts):
    return ModelSource(Path("out")).load().analyse(texts)


def plain(count):
    """Two classes and no opinions."""
    return [replace(one, opinions=None) for one in tiny.make_examples(count, seed=6) if one.sentiment is not NEUTRAL]


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(anew, model):
    """tiny.make_model calls the trainer directly, so this also shows that the command adds nothing to the data."""
    tiny.write_examples(Path("dev.jsonl"), tiny.make_examples(150, seed=7))
    tiny.write_examples(Path("a.jsonl"), examples := [Example("ok", POSITIVE), *tiny.make_examples(400)])
    options = [*anew, "--dev", "dev.jsonl"]
    eager = "import models.training.trainer as t, tests.models.commands as c; t.CHECKPOINT_SECONDS = 0; c.app()"
    command = [sys.executable, "-c", eager, "train", "a.jsonl", "-o", "out", *options]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    ) as process:
        assert any(line.startswith("Training 6/75") for line in process.stderr)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    with pytest.raises(ModelError, match="holds no model"):
        answers("甜")

    assert "other data or options" in train(examples, *options, "--epochs=4", fails=True)
    assert "another base or shape" in train(examples, *options, "--steps=3", fails=True)
    output = train(examples, *options)
    assert "Training 1/75" not in output
    assert all(part in output for part in ("Training 75/75", "out of dev, since training has their text"))
    assert Path("out", WEIGHTS_FILE).read_bytes() == (model / WEIGHTS_FILE).read_bytes()
    assert {path.name for path in Path("out").iterdir()} == set(MODEL_FILES)
    assert {path.stat().st_mode for path in Path("out").iterdir()} == {Path("a.jsonl").stat().st_mode}
    card = Card.load(Path("out"))
    assert card.temperature < 1
    assert (card.shape.faults, bool(card.exit_rule), bool(card.maybe_unsafe_threshold)) == (tuple(Fault), True, True)


def test_two_classes_without_opinions_get_theirs_from_the_rules(anew):
    assert "rules will find them" in train(plain(450), *anew)
    sweet, slow = answers("又香又甜", "快递太慢了，烂了三个")
    assert (sweet.sentiment, slow.sentiment, sweet.probabilities[NEUTRAL]) == (POSITIVE, NEGATIVE, 0)
    assert [opinion.attribute for opinion in slow.opinions] == [Attribute.DELIVERY, Attribute.FRESHNESS]


def test_going_on_from_a_model_learns_new_words_and_keeps_its_tagger_and_neutral(model):
    taught = [Example(f"{clause}，糠心严重", NEGATIVE) for clause in (*tiny.PLAIN, *tiny.PRAISE.values())] * 6
    train(plain(300) + taught, "--from", model, "--learning-rate=0.005")
    new, rotten, neutral = answers("糠心严重", "物流挺快，烂了三个", "还没打开")
    assert (new.sentiment, rotten.sentiment, neutral.sentiment) == (NEGATIVE, NEGATIVE, NEUTRAL)
    assert [(opinion.start, opinion.end) for opinion in rotten.opinions] == [(0, 4), (5, 9)]
    assert rotten.opinions[1].faults == (Fault.ROTTEN,)


def test_a_model_of_format_1_gains_faults_from_reviews_that_have_them(monkeypatch):
    stored = ROOT / "tests/stored/model-1"
    monkeypatch.setenv("TINGKE_BASE_MODEL", str(stored / "base"))
    train(tiny.make_examples(400), "--from", stored, "--learning-rate=0.01")
    (analysis,) = ModelSource(Path("out"), stored / "base").load().analyse(["烂了三个，客服不理人"])
    assert [opinion.faults for opinion in analysis.opinions] == [(Fault.ROTTEN,), (Fault.NO_REPLY,)]
    assert Card.load(Path("out")).format == 2


def test_a_finished_model_is_replaced_only_when_asked_and_only_by_a_whole_one(anew, model, monkeypatch):
    shutil.copytree(model, "out")
    assert "add --overwrite" in train(plain(20), *anew, fails=True)
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "total_loss", lambda outputs, *_: outputs.sentiment * torch.nan)
        assert "diverged" in train(plain(20), *anew, "--overwrite", fails=True)
    assert all(Path("out", name).read_bytes() == (model / name).read_bytes() for name in MODEL_FILES)
    assert "that calibration and the early exit need" in train(plain(20), *anew, "--overwrite")
    assert not Card.load(Path("out")).tags_opinions


def test_two_runs_cannot_share_a_folder(anew):
    with pytest.raises(KeyboardInterrupt), workspace(Path("out")):
        assert "Another run" in train(plain(20), *anew, fails=True)
        raise KeyboardInterrupt
    assert Path("out", WORKSPACE).exists()
    assert not Path("out", CARD_FILE).exists()


@pytest.mark.parametrize(
    ("examples", "options", "message"),
    [
        ([Example("很甜", POSITIVE)], [], "at least two classes"),
        (plain(20), ["--from", "shipped", "--state-size=8"], "leave out --state-size"),
        (plain(20), ["--from", "out"], "the same folder"),
        (plain(20), ["--from", "nowhere"], "nowhere holds no model"),
    ],
)
def test_a_request_that_cannot_work_is_refused_before_anything_is_written(examples, options, message):
    assert message in train(examples, *options, fails=True)
    assert not Path("out").exists()


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    """A random sequence-to-sequence model that says nothing but Chinese characters."""
    folder = tmp_path_factory.mktemp("translator")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"很甜又香烂了三个天地人山水"]
    transformers.BertTokenizer(vocab={token: at for at, token in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    config = transformers.BartConfig(
        vocab_size=len(vocabulary),
        d_model=8,
        init_std=1.0,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(0)
    network = transformers.BartForConditionalGeneration(config)
    network.generation_config.update(suppress_tokens=list(range(5)), forced_eos_token_id=None)
    network.save_pretrained(folder)
    return str(folder)


def test_paraphrases_keep_the_sentiment_and_are_not_made_twice(translator, tmp_path, monkeypatch):
    arguments = [Example("烂了三个", NEGATIVE, ())], (translator, translator), tmp_path / "store", lambda *_: None
    (paraphrase,) = back_translated(*arguments)
    assert (paraphrase.text != "烂了三个", paraphrase.sentiment, paraphrase.opinions) == (True, NEGATIVE, None)
    monkeypatch.setattr(transformers.BartForConditionalGeneration, "generate", None)
    assert back_translated(*arguments) == [paraphrase]


def test_a_translator_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(ModelError, match=f"translation model {tmp_path}.*HF_ENDPOINT"):
        back_translated([], (str(tmp_path), str(tmp_path)), tmp_path / "store", print)


def test_all_of_the_preparation_together(anew, translator):
    sweet = ["很甜很甜很甜", "很甜很甜", "又香又甜", "价格实惠", "物流挺快", "此用户没有填写评价。"]
    examples = [*(Example(text, POSITIVE) for text in sweet), Example("烂了三个", NEGATIVE)]
    tiny.write_examples(Path("dev.jsonl"), tiny.make_examples(3))
    preparing = ["--drop-defaults", "--compress", "--deduplicate", "--balance", "--back-translate", *[translator] * 2]
    output = train(examples, *anew, *preparing, "--dev=dev.jsonl", "--epochs=1", "--batch-size=1")
    wanted = ("1 default", "1 duplicates", "4 positive, 1 negative", "1 back-translations", "2 repeats", "Training 8/8")
    assert [part for part in wanted if part not in output] == []


def test_dropout_hides_its_share_of_the_text_and_nothing_else():
    torch.manual_seed(0)
    batch = collate([Encoded((2, *[9] * length, 3), 0, None) for length in range(1, 100)], torch.device("cpu"))
    hidden = batch.blanked(0.2, blank=4) != batch.ids
    assert set(batch.ids[hidden].tolist()) == {9}
    assert hidden.sum() / (batch.ids == 9).sum() == pytest.approx(0.2, abs=0.02)
    assert torch.equal(batch.blanked(0, blank=4), batch.ids)


def test_assembling_gives_each_label_its_text(tmp_path):
    shutil.copy(ROOT / "training-data/assemble.py", tmp_path)
    for name in ("first", "second", "third", "shop"):
        (tmp_path / name).mkdir()
    tiny.write_examples(tmp_path / "shop/train.jsonl", [Example("很甜", POSITIVE), Example("到了", POSITIVE)])
    for folder in (tmp_path / "first", tmp_path / "second", tmp_path / "third"):
        (folder / "labels.jsonl").write_text(json.dumps({"id": "1", "source": "shop", "sentiment": "neutral"}))
        tiny.write_examples(folder / "written.jsonl", [Example("太酸", NEGATIVE)])
    subprocess.run([sys.executable, "assemble.py", ".", "."], check=True)
    assert read_examples([tmp_path / "second.jsonl"]) == [Example("到了", NEUTRAL), Example("太酸", NEGATIVE)]


def test_a_composed_review_keeps_its_quotes_and_takes_the_later_sentiment():
    satisfied = Example("好评", POSITIVE, ())
    source = tiny.write_examples(Path("a.jsonl"), [satisfied, *tiny.make_examples(100)])
    Path("b.jsonl").write_bytes(
        subprocess.check_output([sys.executable, ROOT / "training-data/compose.py", "8", source])
    )
    composed = read_examples([Path("b.jsonl")])
    assert [one.sentiment for one in composed] == [NEGATIVE, NEGATIVE, NEGATIVE, POSITIVE] * 2
    quotes = {opinion.quote(one.text) for one in composed for opinion in one.opinions}
    assert {"烂了三个"} < quotes <= {*tiny.PRAISE.values(), *tiny.COMPLAINTS.values()}

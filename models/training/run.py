"""One run of `tingke train`, from labelled reviews to a folder that can be served."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexicons.dictionary import Dictionary
from lexicons.labels import Fault
from lexicons.wordlists import WordLists
from models.base import locate_base
from models.card import DICTIONARY_FILE, FORMAT, SENTIMENTS, Card, Shape
from models.errors import ModelError
from models.loading import ModelSource
from models.tokens import Tokeniser
from models.training.calibration import MIN_DEV_REVIEWS, calibrate
from models.training.corpus import augmented, prepare_corpus
from models.training.examples import Example
from models.training.job import Job, ProgressReporter
from models.training.preparation import unseen
from models.training.workspace import check_free, workspace

CHECKPOINT_FILE = "checkpoint.pt"


def run(job: Job, source: ModelSource, reporter: ProgressReporter) -> Card:
    """Train, calibrate and save a model. `source` says how it will be served: its base's folder and its segmenter."""
    if isinstance(job.start, Path) and job.start.resolve() == job.folder.resolve():
        raise ModelError("--from and -o name the same folder. Train into a new one, so that the old model is safe.")
    if not job.overwrite:
        check_free(job.folder)
    corpus = prepare_corpus(job, reporter)
    card = (
        Card(shape=job.start, sentiments=(), tags_opinions=False)
        if isinstance(job.start, Shape)
        else Card.load(job.start)
    )
    base = locate_base(card.shape.base, source.base_folder)
    with workspace(job.folder) as work:
        build_dictionary(corpus.training, source, job.start).save(work / DICTIONARY_FILE)
        teacher = replace(source, folder=job.start).load() if isinstance(job.start, Path) else None
        training = augmented(corpus.training, job, teacher, work, reporter)
        del teacher  # training needs its memory
        dev = unseen(corpus.dev, training)
        if len(dev) < len(corpus.dev):
            reporter.note(f"Left {len(corpus.dev) - len(dev):,} reviews out of dev, since training has their text.")
        if len(dev) < MIN_DEV_REVIEWS:
            reporter.note(
                f"Dev has {len(dev)} reviews, under the {MIN_DEV_REVIEWS} that calibration and the early exit need."
            )

        card = _with_classes_and_heads(card, training, base)
        _check_shape(card.shape, work)
        card.save(work)
        _fit(job, card.shape, base, training, work, reporter)
        if len(dev) >= MIN_DEV_REVIEWS:
            reporter.note(f"Calibrating on {len(dev):,} reviews.")
            card = _calibrated(replace(source, folder=work), base, dev)
            card.save(work)
    return card


def build_dictionary(training: Sequence[Example], source: ModelSource, start: Shape | Path | None = None) -> Dictionary:
    labelled = ((example.text, example.sentiment) for example in training)
    built = Dictionary.build(labelled, WordLists.shipped(), source.segmenter, source.pkuseg_folder)
    if not isinstance(start, Path):
        return built
    # A weight grows with its word's count, so the larger of two has more text behind it.
    old = Dictionary.load(start / DICTIONARY_FILE)
    weights = {word: max(weight, old.weights.get(word, 0.0), key=abs) for word, weight in built.weights.items()}
    lists = (old.negators | built.negators, old.degree | built.degree, old.produce | built.produce)
    return Dictionary({**old.weights, **weights}, *lists)


def _with_classes_and_heads(card: Card, training: Sequence[Example], base: Path) -> Card:
    """Return the card with the classes and the heads that these reviews can teach."""
    known = {*card.sentiments, *(example.sentiment for example in training)}
    opinions = [opinion for example in training for opinion in example.opinions or ()]
    blocks = min(card.shape.blocks, json.loads((base / "config.json").read_bytes())["num_hidden_layers"])
    heads = {
        "faults": card.shape.faults or (tuple(Fault) if any(opinion.faults for opinion in opinions) else ()),
        "exit_block": card.shape.exit_block or (blocks // 2 if opinions else 0) or None,
    }
    learned = {
        "format": FORMAT,
        "shape": card.shape.model_copy(update=heads),
        "exit_rule": None,  # it held for the weights that training now changes
        "sentiments": tuple(name for name in SENTIMENTS if name in known),
        "tags_opinions": card.tags_opinions or bool(opinions),
    }
    return card.model_copy(update=learned)


def _calibrated(source: ModelSource, base: Path, dev: Sequence[Example]) -> Card:
    from models.training.early_exit import fit_exit_rule

    cascade = source.load()
    card = calibrate(cascade, dev)
    rule = fit_exit_rule(replace(cascade, card=card), source.folder, base, [example.text for example in dev])
    return card.model_copy(update={"exit_rule": rule})


def _check_shape(shape: Shape, work: Path) -> None:
    """Refuse to resume a run of another shape. Its checkpoint knows its data and first weights, but not their base."""
    if (work / CHECKPOINT_FILE).exists() and Card.load(work).shape != shape:
        raise ModelError(f"{work} holds a run with another base or shape. Repeat its command, or delete that folder.")


def _fit(
    job: Job, shape: Shape, base: Path, training: Sequence[Example], work: Path, reporter: ProgressReporter
) -> None:
    import torch  # not before a fault in the files has had its chance to be reported

    from models.networks.hardware import keep_freed_memory
    from models.networks.network import Network
    from models.training.batches import encode
    from models.training.trainer import fit

    def progress(done: int, total: int, loss: float) -> None:
        if not math.isfinite(loss):
            (work / CHECKPOINT_FILE).unlink(missing_ok=True)
            raise ModelError("Training diverged. Try a lower --learning-rate.")
        reporter.advance("Training", done, total, loss)

    keep_freed_memory()
    tokeniser = Tokeniser(base)
    encoded = [encode(example, tokeniser, job.recipe.max_tokens, shape.faults) for example in training]
    torch.manual_seed(job.recipe.seed)
    network = Network(shape, base, "eager")
    if isinstance(job.start, Path):
        network.load(job.start, new_heads=True)
    fit(network, encoded, tokeniser.blank, job.recipe, work / CHECKPOINT_FILE, progress)
    network.save(work)

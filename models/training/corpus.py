"""Prepares a job's examples, and splits them into training and dev."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lexicons.labels import Sentiment
from models.cascade import Cascade
from models.errors import ModelError
from models.results import refusal
from models.training.examples import Example
from models.training.job import Job, ProgressReporter
from models.training.preparation import compressed, deduplicated, held_out, shortfall
from models.training.rehearsal import missing_classes, with_opinions


@dataclass(frozen=True, slots=True)
class Corpus:
    training: list[Example]
    dev: list[Example]


def prepare_corpus(job: Job, reporter: ProgressReporter) -> Corpus:
    examples = _usable(job.examples, job, reporter)
    training, dev = (examples, _usable(job.dev, job, reporter)) if job.dev else held_out(examples)
    if job.preparation.compress:  # not dev, which stays as reviews arrive
        training = list(map(compressed, training))
    if job.preparation.deduplicate:
        unique = deduplicated(training)
        reporter.note(f"Left out {len(training) - len(unique):,} duplicates.")
        training, dev = unique, deduplicated(dev)
    counts = Counter(example.sentiment for example in training)
    described = ", ".join(f"{counts[name]:,} {name}" for name in Sentiment if counts[name]) or "none"
    if len(counts) < 2:
        raise ModelError(f"Training needs reviews of at least two classes, and has {described}.")
    reporter.note(f"Training on {len(training):,} reviews: {described}.")
    if not any(example.opinions for example in training):  # empty lists throughout mean that nobody labelled them
        training = [replace(example, opinions=None) for example in training]
    return Corpus(training, dev)


def _usable(examples: Sequence[Example], job: Job, reporter: ProgressReporter) -> list[Example]:
    usable = [example for example in examples if not refusal(example.text)]
    if len(usable) < len(examples):
        reporter.note(f"Left out {len(examples) - len(usable):,} texts that are empty, too long or not in Chinese.")
    if (is_default := job.preparation.is_default) is None:
        return usable
    written = [example for example in usable if not is_default(example.text)]
    reporter.note(f"Left out {len(usable) - len(written):,} default reviews.")
    return written


def augmented(
    training: list[Example], job: Job, teacher: Cascade | None, work: Path, reporter: ProgressReporter
) -> list[Example]:
    """Return the user's reviews, in order, then those that the options and the starting model add."""
    preparation, seed = job.preparation, job.recipe.seed
    if preparation.translators:
        from models.training.translation import back_translated

        sources = shortfall(training, seed) if preparation.balance else training
        progress = partial(reporter.advance, "Translating")
        paraphrases = back_translated(sources, preparation.translators, work / "translations", progress)
        reporter.note(f"Added {len(paraphrases):,} back-translations.")
        training = training + paraphrases
    if preparation.balance:
        repeats = shortfall(training, seed)
        reporter.note(f"Added {len(repeats):,} repeats to balance the classes.")
        training = training + repeats
    if teacher:
        reporter.note("Asking the starting model for the labels that the files lack.")
        if clauses := missing_classes(training, teacher, seed):
            reporter.note(f"Added {len(clauses):,} clauses that it calls {clauses[0].sentiment}, to keep that class.")
        training = training + clauses
    return with_opinions(training, teacher) if teacher and teacher.card.tags_opinions else training

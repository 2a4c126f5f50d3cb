"""Fits a card's temperature, biases and thresholds to reviews that the network did not learn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from lexicons.labels import Attribute, Polarity, Sentiment, complaints_in
from models.card import COMPLAINT_TAGS, SENTIMENTS, TAGS, Card
from models.cascade import Cascade
from models.decoding import Scored
from models.engines.engine import Floats
from models.evaluation.curve import threshold_curve
from models.evaluation.metrics import Tally, macro_f1
from models.results import refusal
from models.training.examples import Example

MIN_DEV_REVIEWS = 30
_LOWEST_RATIO, _HIGHEST_RATIO = 1.2, 3.0
_CHANCE_GAIN = 0.01  # in macro F1; a higher ratio that gains less on dev is as likely to lose on other reviews
_SAFETY_PRECISION, _SAFETY_RECALL = 0.85, 0.75
_MAYBE_UNSAFE_SHARE = 0.015  # the dictionary's words of danger add about half a percent more
_MIN_REVIEWS_FOR_MAYBE_UNSAFE = (
    500  # reviews; with fewer, one or two doubtful ones would set the threshold far too high
)
_LOWEST_SUSPICION = 0.01
_THRESHOLDS = [percent / 100 for percent in range(10, 91, 2)]
_PRIOR_COUNT = 400  # with this many labelled complaints, a threshold moves halfway to the one that suits them best

Flags = NDArray[np.bool_]


def calibrate(cascade: Cascade, dev: Sequence[Example]) -> Card:
    """Return the card fitted to dev, on the cascade's own engine. What dev is too small to tell stays as it was."""
    card = cascade.card
    dev = [example for example in dev if not refusal(example.text) and example.sentiment in card.sentiments]
    if len(dev) < MIN_DEV_REVIEWS:
        return card
    scored = cascade.score([example.text for example in dev])
    logits = np.stack([review.sentiment_logits() for review in scored])
    card = fit_probabilities(card, logits, [example.sentiment for example in dev])
    curve = threshold_curve(replace(cascade, card=card), dev, [review.probabilities(card) for review in scored])
    allowed = [point for point in curve if _LOWEST_RATIO <= point.ratio <= _HIGHEST_RATIO]
    good_enough = max(point.macro_f1 for point in allowed) - _CHANCE_GAIN
    ratio = min(point.ratio for point in allowed if point.macro_f1 >= good_enough)
    card = card.model_copy(update={"ratio_threshold": ratio})
    if not card.tags_opinions:
        return card
    card = _with_fault_threshold(_with_complaint_thresholds(card, dev, scored), dev, scored)
    if card.maybe_unsafe_threshold is not None and len(dev) < _MIN_REVIEWS_FOR_MAYBE_UNSAFE:
        return card
    chances = np.array([review.safety_chance() for review in scored])
    threshold = fit_maybe_unsafe(chances, card.threshold(Attribute.SAFETY, Polarity.COMPLAINT))
    return card.model_copy(update={"maybe_unsafe_threshold": threshold})


def fit_probabilities(card: Card, logits: Floats, labels: Sequence[Sentiment]) -> Card:
    """Fit the temperature and biases by likelihood. Biases shrink, a quarter at a time, while they cost macro F1."""
    classes = [name for name in SENTIMENTS if name in labels]
    logits = logits[:, [SENTIMENTS.index(name) for name in classes]]
    truth = np.arange(len(labels)), [classes.index(label) for label in labels]

    def loss(log_temperature: float, biases: Floats) -> float:
        likelihood = log_softmax(logits / np.exp(log_temperature) + biases, axis=1)[truth].sum()
        prior = -(log_temperature**2 + biases @ biases) / 2  # or a dev set with no error asks for certainty
        return -float(likelihood + prior)

    def temperature(biases: Floats) -> float:
        return round(float(np.exp(minimize(lambda x: loss(x[0], biases), [0.0]).x[0])), 3)

    def f1(biases: Floats) -> float:
        return macro_f1(labels, [classes[at] for at in (logits / temperature(biases) + biases).argmax(1)])

    if set(classes) != set(card.sentiments):  # likelihood would bias the missing class out of existence
        kept = np.array([card.biases.get(name, 0.0) for name in classes])
        return card.model_copy(update={"temperature": temperature(kept)})
    likeliest = minimize(lambda x: loss(x[0], x[1:]), np.zeros(1 + len(classes))).x[1:]
    tried = [(likeliest * share).round(3) for share in (1, 0.75, 0.5, 0.25, 0)]
    biases = next(biases for biases in tried if f1(biases) >= f1(tried[-1]))
    fitted = {"temperature": temperature(biases), "biases": dict(zip(classes, biases.tolist(), strict=True))}
    return card.model_copy(update=fitted)


def _with_complaint_thresholds(card: Card, dev: Sequence[Example], scored: Sequence[Scored]) -> Card:
    chances, labelled = [], []
    for example, review in zip(dev, scored, strict=True):
        if example.opinions is not None:
            chances.append(review.presence.max(0)[COMPLAINT_TAGS])
            labelled.append([attribute in complaints_in(example.opinions) for attribute in Attribute])
    if len(labelled) < MIN_DEV_REVIEWS or not np.any(labelled):
        return card
    return card.model_copy(update={"complaint_thresholds": fit_thresholds(np.array(chances), np.array(labelled))})


def fit_thresholds(chances: Floats, labelled: Flags) -> dict[Attribute, float]:
    """Fit each attribute's threshold, from a row for each review. A rare attribute stays near the common value."""
    common = _fit_threshold(chances, labelled, towards=0.5)
    columns = {attribute: (chances[:, at], labelled[:, at]) for at, attribute in enumerate(Attribute)}
    thresholds = {attribute: _fit_threshold(*column, towards=common) for attribute, column in columns.items()}
    thresholds[Attribute.SAFETY] = _fit_alert_threshold(*columns[Attribute.SAFETY], usual=thresholds[Attribute.SAFETY])
    return {attribute: round(threshold, 3) for attribute, threshold in thresholds.items()}


def _tallies(chances: Floats, labelled: Flags) -> dict[float, Tally]:
    found = {threshold: chances > threshold for threshold in _THRESHOLDS}
    return {key: Tally(int(labelled.sum()), int(over.sum()), int(over[labelled].sum())) for key, over in found.items()}


def _fit_threshold(chances: Floats, labelled: Flags, towards: float) -> float:
    """Return a value between `towards` and the threshold of the best F1. More labelled cases move it further."""
    tallies = _tallies(chances, labelled)
    best = max(tallies, key=lambda threshold: (tallies[threshold].f1, -abs(threshold - towards)))
    count = int(labelled.sum())
    return towards + (best - towards) * count / (count + _PRIOR_COUNT)


def _fit_alert_threshold(chances: Floats, labelled: Flags, usual: float) -> float:
    """Raise the usual threshold as far as an alert's precision demands, while its recall holds."""
    tallies = _tallies(chances, labelled)
    allowed = [key for key, tally in tallies.items() if key >= usual and tally.recall >= _SAFETY_RECALL]
    return next((key for key in allowed if tallies[key].precision >= _SAFETY_PRECISION), usual)


def fit_maybe_unsafe(chances: Floats, alert_threshold: float) -> float:
    """Return the lowest chance of a safety complaint that sends no more than the set share of reviews to a person."""
    below = np.sort(chances[chances <= alert_threshold])[::-1]
    budget = int(_MAYBE_UNSAFE_SHARE * len(chances))
    return round(max(float(below[budget]) if budget < len(below) else 0.0, _LOWEST_SUSPICION), 4)


def _with_fault_threshold(card: Card, dev: Sequence[Example], scored: Sequence[Scored]) -> Card:
    """One threshold serves all faults, since most have too few cases in dev for one of their own."""
    pairs = [
        (chance, any(fault in opinion.faults for opinion in example.opinions or ()))
        for example, review in zip(dev, scored, strict=True)
        if example.faults_labelled
        for tag in range(len(TAGS))
        for fault, chance in review.fault_chances(card, tag).items()
    ]
    if not any(labelled for _, labelled in pairs):
        return card
    chances, labelled = map(np.array, zip(*pairs, strict=True))
    return card.model_copy(update={"fault_threshold": round(_fit_threshold(chances, labelled, towards=0.5), 3)})

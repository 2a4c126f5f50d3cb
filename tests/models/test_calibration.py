from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from lexicons.labels import Attribute, Polarity, Sentiment
from models.card import SENTIMENTS, TAGS, Card, ExitRule, Shape
from models.evaluation.metrics import calibration_error, macro_f1
from models.training.calibration import calibrate, fit_maybe_unsafe, fit_probabilities, fit_thresholds
from models.training.early_exit import choose_rule
from tests import tiny

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
CARD = Card(shape=Shape())


def drawn(shift):
    """True logits, and labels that follow them."""
    chance = np.random.default_rng(0)
    logits = chance.normal(size=(2_000, 3)) * 2 + shift
    return logits, [SENTIMENTS[chance.choice(3, p=shares)] for shares in softmax(logits, axis=1)]


def figures(card, logits, labels):
    shares = softmax(logits / card.temperature + [card.biases.get(name, 0) for name in SENTIMENTS], axis=1)
    error = calibration_error(labels, [dict(zip(SENTIMENTS, row, strict=True)) for row in shares])
    return macro_f1(labels, [SENTIMENTS[at] for at in shares.argmax(1)]), error


def test_a_known_distortion_is_undone():
    logits, labels = drawn(0)
    timid = (logits + np.array([0, 1.5, 0])) / 2
    card = fit_probabilities(CARD, timid, labels)
    assert card.temperature == pytest.approx(0.5, abs=0.04)
    assert card.biases[POSITIVE] - card.biases[NEUTRAL] == pytest.approx(1.5, abs=0.2)
    assert figures(card, timid, labels)[1] < 0.03 < figures(CARD, timid, labels)[1]


def test_biases_are_given_up_where_they_would_cost_macro_f1():
    logits, labels = drawn(np.array([0, -4, 0]))
    generous = logits + np.array([0, 1.0, 0])  # too kind to the rare class for likelihood, and right for F1
    card = fit_probabilities(CARD, generous, labels)
    assert figures(card, generous, labels)[0] >= figures(CARD, generous, labels)[0] > figures(CARD, logits, labels)[0]


def test_a_class_that_dev_lacks_keeps_its_bias():
    logits, labels = drawn(np.array([0, -99, 0]))
    card = fit_probabilities(CARD.model_copy(update={"biases": {NEUTRAL: 0.3}}), logits / 2, labels)
    assert (card.biases, card.temperature) == ({NEUTRAL: 0.3}, pytest.approx(0.5, abs=0.05))


def thresholds(**columns):
    """Each attribute's complaints, as (chance, labelled, how many)."""
    chances, labelled = np.zeros((1_000, len(Attribute))), np.zeros((1_000, len(Attribute)), dtype=bool)
    for name, groups in columns.items():
        rows = [(chance, truth) for chance, truth, count in groups for _ in range(count)]
        at = list(Attribute).index(name)
        chances[: len(rows), at], labelled[: len(rows), at] = zip(*rows, strict=True)
    return fit_thresholds(chances, labelled)


def test_a_threshold_moves_as_far_as_its_evidence_goes():
    bulk = [(0.55, True, 600), (0.45, False, 400)]
    fitted = thresholds(taste=bulk, price=[(0.21, True, 200)], weight=[(0.21, True, 2)])
    assert fitted["price"] == pytest.approx(0.4)
    assert 0.49 < fitted["weight"] < fitted["damage"] == fitted["taste"] == 0.5


def test_the_safety_threshold_rises_until_alerts_are_precise_but_not_at_the_cost_of_their_recall():
    assert thresholds(safety=[(0.95, True, 9), (0.65, False, 3), (0.55, True, 1)])["safety"] == 0.66
    assert thresholds(safety=[(0.95, True, 5), (0.65, False, 3), (0.55, True, 5)])["safety"] == 0.5


def test_maybe_unsafe_takes_the_likeliest_reviews_that_do_not_alert():
    chances = np.linspace(0, 1, 1_000)
    threshold = fit_maybe_unsafe(chances, alert_threshold=0.5)
    assert ((threshold + 1e-4 < chances) & (chances <= 0.5)).sum() == 15
    assert fit_maybe_unsafe(chances / 1_000, alert_threshold=0.5) == 0.01


def test_the_exit_rule_lets_out_few_changed_answers_and_nothing_unsafe():
    gates, safety = np.array([9.0, 8, 7, 6, 5, 0]), np.array([-9.0, -6, -9, -9, -9, -9])
    changed, unsafe = np.array([0, 0, 1, 0, 1, 1], dtype=bool), np.array([0, 1, 0, 0, 0, 1], dtype=bool)
    rule = choose_rule(gates, safety, changed, unsafe, budget=1)
    allowed = [rule.allows(gate, np.full(len(TAGS), logit)) for gate, logit in zip(gates, safety, strict=True)]
    assert allowed == [True, False, True, True, False, False]


def test_no_review_exits_early_with_a_complaint():
    rule, presence = ExitRule(min_gate=2, max_safety=-4), np.full(len(TAGS), -9.0)
    presence[TAGS.index((Attribute.TASTE, Polarity.PRAISE))] = 9
    assert rule.allows(9, presence)
    presence[TAGS.index((Attribute.PRICE, Polarity.COMPLAINT))] = 0
    assert not rule.allows(9, presence)


def test_calibration_runs_the_network_once_and_sharpens_a_model_that_is_always_right(cascade):
    runs = []

    class Counted:
        def run(self, windows):
            runs.append(len(windows))
            return cascade.engine.run(windows)

    card = calibrate(replace(cascade, engine=Counted()), tiny.make_examples(60, seed=3))
    assert runs == [60]
    assert 0.1 < card.temperature < 1
    assert (card.ratio_threshold, set(card.complaint_thresholds)) == (1.2, set(Attribute))


def test_a_small_dev_set_leaves_the_starting_models_second_safety_tier_alone(cascade):
    started = replace(cascade, card=cascade.card.model_copy(update={"maybe_unsafe_threshold": 0.0042}))
    assert calibrate(started, tiny.make_examples(60, seed=3)).maybe_unsafe_threshold == 0.0042


def test_a_handful_of_reviews_changes_nothing(cascade):
    assert calibrate(cascade, tiny.make_examples(10)) == cascade.card

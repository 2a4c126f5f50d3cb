"""Texts for the engines' tests, and how their scores are compared."""

import numpy as np

from tests import tiny

TEXTS = [example.text for example in tiny.make_examples(30, seed=2)] + ["甜", "昨天收到，" * 70 + "烂了三个"]


def assert_close(found, wanted, tolerance):
    """Every logit is compared as a probability, where a difference between two sure answers matters little."""
    for one, other in zip(found, wanted, strict=True):
        for part, wanted_part in zip(one, other, strict=True):
            assert part.shape == wanted_part.shape
            np.testing.assert_allclose(np.tanh(part / 2) / 2, np.tanh(wanted_part / 2) / 2, atol=tolerance)

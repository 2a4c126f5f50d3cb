"""Picks the buyer's words for an opinion."""

import numpy as np

from models.engines.engine import Floats

_CANDIDATES = 16


def best_quote(inside: Floats, edges: Floats) -> tuple[int, int]:
    """The first and last token of the stretch that overlaps most with the likely ones.

    The likeliest stretch alone does worse where the network wavers between a short and a long quote.
    """
    running = inside.cumsum()
    scores = (edges[:, 0] - running + inside)[:, None] + (edges[:, 1] + running)[None, :]
    firsts, lasts = np.triu_indices(len(inside))
    likely = np.argsort(-scores[firsts, lasts], kind="stable")[:_CANDIDATES]
    firsts, lasts = firsts[likely], lasts[likely]
    chances = np.exp(scores[firsts, lasts] - scores[firsts[0], lasts[0]])
    shared = (np.minimum.outer(lasts, lasts) - np.maximum.outer(firsts, firsts) + 1).clip(min=0)
    lengths = lasts - firsts + 1
    best = np.argmax((shared / np.add.outer(lengths, lengths)) @ chances)
    return int(firsts[best]), int(lasts[best])

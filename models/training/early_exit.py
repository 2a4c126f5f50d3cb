"""Fits the rule for the early exit, by comparing the early-exit head with the whole network on dev."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from lexicons.labels import Attribute, Sentiment, complaints_in
from models.card import SAFETY_TAG, ExitRule, Shape
from models.cascade import Cascade
from models.engines.engine import Floats
from models.networks.network import Network
from models.tokens import Window
from models.training.calibration import Flags

_CHANGED_SHARE = 0.003  # of dev: the reviews whose sentiment or complaints the early exit may change
_LOWEST_GATE = 1.5  # a logit; a small dev set may have no counter-example above a gate that is plainly too low
_HIGHEST_SAFETY = -4.0  # a logit
_SAFETY_MARGIN = 0.5


def fit_exit_rule(cascade: Cascade, folder: Path, base: Path, texts: Sequence[str]) -> ExitRule | None:
    """Return the rule that suits these reviews. `cascade` is the calibrated model in `folder`, still without one."""
    candidates = [(text, windows[0]) for text in texts if (windows := cascade.windows(text))[0].may_exit]
    if not candidates or not cascade.card.shape.exit_block:
        return None
    gates, safety = exit_logits(cascade.card.shape, folder, base, [window for _, window in candidates])
    analyses = cascade.analyse([text for text, _ in candidates])
    unsafe = [one.maybe_unsafe or Attribute.SAFETY in complaints_in(one.opinions) for one in analyses]
    changed = [one.sentiment is not Sentiment.POSITIVE or bool(complaints_in(one.opinions)) for one in analyses]
    budget = int(_CHANGED_SHARE * len(texts))
    return choose_rule(gates, safety, np.array(changed), np.array(unsafe), budget)


@torch.inference_mode()
def exit_logits(shape: Shape, folder: Path, base: Path, windows: Sequence[Window]) -> tuple[Floats, Floats]:
    """Return the early-exit head's gate, and its logit of a safety complaint, for each window."""
    network = Network(shape, base)
    network.load(folder)
    network.merge_adapter()
    network.eval()
    del network.encoder.encoder.layer[shape.exit_block :]  # the head reads nothing above it
    gates, safety = [], []
    for window in windows:
        ids = torch.tensor([window.ids])
        _, early = network.forward_with_exit(ids, torch.ones_like(ids, dtype=torch.bool))
        assert early is not None
        gates.append(early.gate.item())
        safety.append(early.presence[0, SAFETY_TAG].item())
    return np.array(gates), np.array(safety)


def choose_rule(gates: Floats, safety: Floats, changed: Flags, unsafe: Flags, budget: int) -> ExitRule:
    """Let out as many reviews as possible, but at most `budget` whose answer would change, and none that is unsafe."""
    min_gate = max([_LOWEST_GATE, *np.sort(gates[changed])[::-1][budget : budget + 1]])
    max_safety = min([_HIGHEST_SAFETY, *(safety[unsafe & (gates > min_gate)] - _SAFETY_MARGIN)])
    return ExitRule(min_gate=float(min_gate), max_safety=float(max_safety))

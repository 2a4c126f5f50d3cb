"""The training loop. It can be killed at any moment and picks up from its last checkpoint."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import nn

from lexicons.files import write_whole
from models.errors import ModelError
from models.networks.hardware import best_device, training_precision
from models.networks.network import Network
from models.training.batches import Encoded, collate, shuffled_batches
from models.training.losses import total_loss
from models.training.recipe import Recipe

CHECKPOINT_SECONDS = 60.0
_WARM_UP = 0.06  # of all steps
_FADE_OUT = 0.5  # of all steps
# Weights that start from zero have further to go.
_RATE_FACTORS = {
    "exit_head.tagger": 12.0,
    "fault_head.output": 12.0,
    "_head": 3.0,
    "lora_B": 2.0,
    "tagger": 4.0,
    "classifier": 2.0,
}

Progress = Callable[[int, int, float], None]  # steps done, steps in all, the last step's loss


def fit(
    network: Network, reviews: Sequence[Encoded], blank: int, recipe: Recipe, checkpoint: Path, progress: Progress
) -> None:
    """Train the network, from the checkpoint if there is one. `blank` is the token that replaces a hidden one."""
    device = best_device()
    precision = training_precision(device)
    _freeze_in(precision, network.to(device).train())
    rng = random.Random(recipe.seed)
    batches = [batch for _ in range(recipe.epochs) for batch in shuffled_batches(reviews, recipe.batch_size, rng)]
    optimiser = _optimiser(network, recipe.learning_rate)
    run = _run_digest(network, reviews, recipe)

    saved_at = time.monotonic()
    for step in range(_resume(checkpoint, run, network, optimiser), len(batches)):
        torch.manual_seed(recipe.seed * len(batches) + step)  # so that a resumed run drops out the same units
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * _rate_schedule(step, len(batches))
        dropout = recipe.dropout * _dropout_schedule(step, len(batches))
        network.drop_out(dropout)
        batch = collate(batches[step], device)
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            outputs, early = network.forward_with_exit(batch.blanked(dropout, blank), batch.mask)
        loss = total_loss(outputs, early, batch, recipe.gamma).sum() / recipe.batch_size
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.trained().values(), 2.0)
        optimiser.step()
        if time.monotonic() - saved_at >= CHECKPOINT_SECONDS or step + 1 == len(batches):
            _save(checkpoint, run, step + 1, network, optimiser)
            saved_at = time.monotonic()
        progress(step + 1, len(batches), loss.item())


def _freeze_in(precision: torch.dtype, network: Network) -> None:
    """Convert the frozen matrices once, since autocast would convert them anew at every step."""
    for module in network.encoder.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.to(precision)
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False  # type: ignore[assignment]  # peft's detour through fp32


def _optimiser(network: Network, rate: float) -> torch.optim.Optimizer:
    groups = [
        {
            "params": [weight],
            "peak": rate * next((factor for part, factor in _RATE_FACTORS.items() if part in name), 1.0),
            "weight_decay": 0.05 if weight.dim() > 1 else 0.0,
        }
        for name, weight in network.trained().items()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _rate_schedule(step: int, steps: int) -> float:
    return min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1.0)


def _dropout_schedule(step: int, steps: int) -> float:
    """Return the share of the dropout that a step keeps. A run ends on whole text, as the model will be given."""
    return min(1.0, (steps - step) / (_FADE_OUT * steps))


def _run_digest(network: Network, reviews: Sequence[Encoded], recipe: Recipe) -> str:
    digest = hashlib.sha256(repr((recipe, reviews)).encode())
    for weight in network.trained().values():
        digest.update(weight.detach().cpu().numpy().tobytes())
    return digest.hexdigest()


def _save(checkpoint: Path, run: str, step: int, network: Network, optimiser: torch.optim.Optimizer) -> None:
    state = {"run": run, "step": step, "weights": network.trained(), "optimiser": optimiser.state_dict()}
    write_whole(checkpoint, lambda draft: torch.save(state, draft))


def _resume(checkpoint: Path, run: str, network: Network, optimiser: torch.optim.Optimizer) -> int:
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if state["run"] != run:
        raise ModelError(
            f"{checkpoint} belongs to a run with other data or options. "
            "Repeat that run's command to finish it, or delete the file to start anew."
        )
    network.load_state_dict(state["weights"], strict=False)
    optimiser.load_state_dict(state["optimiser"])
    return int(state["step"])

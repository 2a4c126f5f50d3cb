"""The improved BERT: an encoder with a LoRA adapter, an S-LSTM for the sentiment, and an opinion tagger."""

from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from models.card import SENTIMENTS, TAGS, WEIGHTS_FILE, Shape
from models.errors import ModelError
from models.networks.slstm import SentenceStateLSTM

IMPOSSIBLE = -1e4  # a logit for padding that half precision can still hold


class Outputs(NamedTuple):
    """Logits. A tag is an attribute with a polarity."""

    sentiment: Tensor  # (batch, sentiments)
    presence: Tensor  # (batch, tags): the review holds this opinion
    inside: Tensor  # (batch, tokens, tags): the token is in its quote
    edges: Tensor  # (batch, tokens, 2): the token opens, or closes, any quote


class Network(nn.Module):
    def __init__(self, shape: Shape, base: Path, attention: str = "sdpa") -> None:
        super().__init__()
        self.encoder = _adapted_encoder(shape, base, attention)
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(0.1)
        self.slstm = SentenceStateLSTM(width, shape.state_size, shape.steps)
        self.norm = nn.LayerNorm(shape.state_size)
        self.classifier = nn.Linear(shape.state_size + len(TAGS), len(SENTIMENTS))
        self.tagger = nn.Linear(width, 2 * len(TAGS) + 2)
        with torch.no_grad():
            self.tagger.weight.zero_()
            self.tagger.bias.zero_()[: len(TAGS)] = -4.0  # few tokens are in any one quote

    def forward(self, ids: Tensor, mask: Tensor) -> Outputs:
        states = self.dropout(self.encoder(ids, attention_mask=mask).last_hidden_state).float()
        inside, cue, edges = self.tagger(states).float().split([len(TAGS), len(TAGS), 2], dim=-1)
        # An attribute named twice splits `inside` between two places; `cue` lets presence stay sure.
        presence = (inside + cue).masked_fill(~mask.unsqueeze(-1), IMPOSSIBLE).amax(1)
        evidence = torch.cat([self.norm(self.slstm(states, mask)), presence.detach().sigmoid()], dim=-1)
        return Outputs(self.classifier(evidence).float(), presence, inside, edges)

    def drop_out(self, share: float) -> None:
        """Sets the encoder's dropout, for training. Its attention weights stay whole, since they are slow to drop."""
        for name, module in self.encoder.named_modules():
            if isinstance(module, nn.Dropout) and "attention.self" not in name:
                module.p = share

    def trained(self) -> dict[str, nn.Parameter]:
        """What a model's folder holds: everything but the base's own weights."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def save(self, folder: Path) -> None:
        halved = {name: weight.detach().half().cpu() for name, weight in self.trained().items()}
        (folder / WEIGHTS_FILE).write_bytes(save(halved))  # save_file would make it unreadable to other users

    def load(self, folder: Path) -> None:
        try:
            weights = load_file(folder / WEIGHTS_FILE)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"Cannot read {folder / WEIGHTS_FILE}: {error}") from error
        if {name: w.shape for name, w in weights.items()} != {name: w.shape for name, w in self.trained().items()}:
            raise ModelError(f"The model in {folder} was trained on another base. Check TINGKE_BASE_MODEL.")
        self.load_state_dict(weights, strict=False)

    def merge_adapter(self) -> None:
        """Folds the adapter into the base's weights, after which it costs nothing to run."""
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, LoraLayer):
                module.merge()
                self.encoder.set_submodule(name, module.get_base_layer())


def quiet_transformers() -> None:
    """Its report on the blocks and pre-training heads that we leave out reads like an error."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def _adapted_encoder(shape: Shape, base: Path, attention: str) -> transformers.BertModel:
    quiet_transformers()
    config = transformers.BertConfig.from_pretrained(base)
    config.num_hidden_layers = min(shape.blocks, config.num_hidden_layers)
    config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0  # until `drop_out`
    encoder = transformers.BertModel.from_pretrained(
        base, config=config, add_pooling_layer=False, attn_implementation=attention, dtype=torch.float32
    )
    adapter = LoraConfig(
        r=shape.rank,
        lora_alpha=shape.rank,
        target_modules=["query", "key", "value", "dense"],
        layers_to_transform=list(range(config.num_hidden_layers))[-shape.adapted :],
    )
    inject_adapter_in_model(adapter, encoder)
    return encoder

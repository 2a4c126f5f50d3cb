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
from models.networks.heads import ExitHead, ExitOutputs, FaultHead, Tagger
from models.networks.slstm import SentenceStateLSTM


class Outputs(NamedTuple):
    """Logits. A tag is an attribute with a polarity."""

    sentiment: Tensor  # (batch, sentiments)
    presence: Tensor  # (batch, tags): the review holds this opinion
    inside: Tensor  # (batch, tokens, tags): the token is in its quote
    edges: Tensor  # (batch, tokens, 2): the token opens, or closes, any quote
    faults: Tensor  # (batch, the shape's faults): if the review complains of the fault's attribute, it is of this


class Network(nn.Module):
    def __init__(self, shape: Shape, base: Path, attention: str = "sdpa") -> None:
        super().__init__()
        self.encoder = _adapted_encoder(shape, base, attention)
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(0.1)
        self.slstm = SentenceStateLSTM(width, shape.state_size, shape.steps)
        self.norm = nn.LayerNorm(shape.state_size)
        self.classifier = nn.Linear(shape.state_size + len(TAGS), len(SENTIMENTS))
        self.tagger = Tagger(width)
        self.fault_head = FaultHead(width, shape.head_size, len(shape.faults)) if shape.faults else None
        self.exit_head = ExitHead(width, shape.head_size) if shape.exit_block else None
        self.exit_block = shape.exit_block

    def forward(self, ids: Tensor, mask: Tensor) -> Outputs:
        return self._top_heads(self.encoder(ids, attention_mask=mask).last_hidden_state, mask)

    def forward_with_exit(self, ids: Tensor, mask: Tensor) -> tuple[Outputs, ExitOutputs | None]:
        """Run all blocks, and also give what the early-exit head says, if there is one."""
        states = self.encoder(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        early = self.exit_head(self.dropout(states[self.exit_block]).float(), mask) if self.exit_head else None
        return self._top_heads(states[-1], mask), early

    def _top_heads(self, states: Tensor, mask: Tensor) -> Outputs:
        states = self.dropout(states).float()
        presence, inside, edges = self.tagger.tag(states, mask)
        evidence = torch.cat([self.norm(self.slstm(states, mask)), presence.detach().sigmoid()], dim=-1)
        faults = self.fault_head(states, mask) if self.fault_head else presence[:, :0]
        return Outputs(self.classifier(evidence).float(), presence, inside, edges, faults)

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

    def load(self, folder: Path, *, new_heads: bool = False) -> None:
        """Load a model's weights. With `new_heads`, a head that the model lacks keeps its initial weights."""
        try:
            weights = load_file(folder / WEIGHTS_FILE)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"Cannot read {folder / WEIGHTS_FILE}: {error}") from error
        wanted = {name: weight.shape for name, weight in self.trained().items()}
        if new_heads:
            wanted = {name: shape for name, shape in wanted.items() if name in weights or "_head." not in name}
        if {name: weight.shape for name, weight in weights.items()} != wanted:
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

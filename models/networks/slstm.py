"""The sentence-state LSTM. Numbers in brackets are the equations of the improved-BERT paper."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class SentenceStateLSTM(nn.Module):
    """Updates every word's state and one sentence state at once, for a few steps."""

    def __init__(self, input_size: int, size: int, steps: int) -> None:
        super().__init__()
        self.steps = steps
        self.initial = nn.Parameter(torch.zeros(size))
        # W, U and V of the seven word gates (2) to (8), stacked.
        self.word_from_window = nn.Linear(3 * size, 7 * size, bias=False)
        self.word_from_input = nn.Linear(input_size, 7 * size)
        self.word_from_sentence = nn.Linear(size, 7 * size, bias=False)
        # W of (13), (14) and (15), then their U.
        self.sentence_from_sentence = nn.Linear(size, 3 * size)
        self.sentence_from_average = nn.Linear(size, 2 * size, bias=False)
        self.sentence_from_word = nn.Linear(size, size, bias=False)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """The final sentence state d, for inputs (batch, tokens, features) and a mask that is false on padding."""
        present = mask.unsqueeze(-1)
        from_input = self.word_from_input(inputs)
        words = self.initial * present
        sentence = self.initial.expand(inputs.shape[0], -1)
        cells, sentence_cell = torch.zeros_like(words), torch.zeros_like(sentence)
        for step in range(1, self.steps + 1):
            updated = self._update_sentence(words, cells, sentence, sentence_cell, present)
            if step < self.steps:  # nothing reads the words' last states
                words, cells = self._update_words(from_input, words, cells, sentence, sentence_cell)
                words, cells = words * present, cells * present
            sentence, sentence_cell = updated
        return sentence

    def _update_words(
        self, from_input: Tensor, words: Tensor, cells: Tensor, sentence: Tensor, sentence_cell: Tensor
    ) -> tuple[Tensor, Tensor]:
        window = torch.cat(_with_neighbours(words), dim=-1)  # (1)
        gates = self.word_from_window(window) + from_input + self.word_from_sentence(sentence).unsqueeze(1)
        *mixing, output, update = gates.float().chunk(7, dim=-1)
        # (2) to (6), and the softmax of (9), which cannot overflow on sigmoids.
        shares = [gate.sigmoid().exp() for gate in mixing]
        sources = [update.tanh(), *_with_neighbours(cells), sentence_cell.unsqueeze(1)]
        mixed = [share * source for share, source in zip(shares, sources, strict=True)]
        cells = sum(mixed[1:], mixed[0]) / sum(shares[1:], shares[0])  # (10)
        return output.sigmoid() * cells.tanh(), cells  # (7), (11)

    def _update_sentence(
        self, words: Tensor, cells: Tensor, sentence: Tensor, sentence_cell: Tensor, present: Tensor
    ) -> tuple[Tensor, Tensor]:
        average = words.sum(1) / present.sum(1)  # (12)
        keep, take, output = self.sentence_from_sentence(sentence).float().chunk(3, dim=-1)
        keep_by_average, output_by_average = self.sentence_from_average(average).chunk(2, dim=-1)
        kept = (keep + keep_by_average).sigmoid().exp()  # (13)
        taken = (take.unsqueeze(1) + self.sentence_from_word(words)).sigmoid().exp() * present  # (14)
        sentence_cell = (kept * sentence_cell + (taken * cells).sum(1)) / (kept + taken.sum(1))  # (16), (17)
        return (output + output_by_average).sigmoid() * sentence_cell.tanh(), sentence_cell  # (15), (18)


def _with_neighbours(states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    padded = functional.pad(states, (0, 0, 1, 1))
    return padded[:, :-2], states, padded[:, 2:]

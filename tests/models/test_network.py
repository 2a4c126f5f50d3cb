import math

import pytest
import torch

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from models.card import TAGS
from models.engines.torch_engine import merged_network
from models.networks.network import Outputs
from models.networks.slstm import SentenceStateLSTM
from models.tokens import Tokeniser
from models.training.batches import collate, encode
from models.training.examples import Example
from models.training.losses import focal_loss, total_loss
from tests import tiny


def by_the_equations(layer, x, size):
    """Equations (1) to (18), one word and one gate at a time."""

    def blocks(tensor, names):
        return dict(zip(names, tensor.split(size), strict=True))

    gates, n, zero = "ilrfsou", len(x), torch.zeros(size)
    w, v = blocks(layer.word_from_window.weight, gates), blocks(layer.word_from_sentence.weight, gates)
    u, b = blocks(layer.word_from_input.weight, gates), blocks(layer.word_from_input.bias, gates)
    w_d, b_d = blocks(layer.sentence_from_sentence.weight, "dfo"), blocks(layer.sentence_from_sentence.bias, "dfo")
    u_d = blocks(layer.sentence_from_average.weight, "do") | {"f": layer.sentence_from_word.weight}

    h, c, d, c_d = dict.fromkeys(range(n), layer.initial), dict.fromkeys(range(n), zero), layer.initial, zero
    for _ in range(layer.steps):
        next_h, next_c = {}, {}
        for at in range(n):
            xi = torch.cat([h.get(at - 1, zero), h[at], h.get(at + 1, zero)])  # (1)
            z = {g: w[g] @ xi + u[g] @ x[at] + v[g] @ d + b[g] for g in gates}  # (2) to (8)
            i, left, r, f, s = torch.stack([z[g].sigmoid() for g in "ilrfs"]).softmax(0)  # (9)
            neighbours = left * c.get(at - 1, zero) + f * c.get(at + 1, zero)
            next_c[at] = i * z["u"].tanh() + r * c[at] + neighbours + s * c_d  # (10)
            next_h[at] = z["o"].sigmoid() * next_c[at].tanh()  # (11)
        average = sum(h.values()) / n  # (12)
        f_d = (w_d["d"] @ d + u_d["d"] @ average + b_d["d"]).sigmoid()  # (13)
        f_words = [(w_d["f"] @ d + u_d["f"] @ h[at] + b_d["f"]).sigmoid() for at in range(n)]  # (14)
        o = (w_d["o"] @ d + u_d["o"] @ average + b_d["o"]).sigmoid()  # (15)
        *f_words, f_d = torch.stack([*f_words, f_d]).softmax(0)  # (16)
        c_d = f_d * c_d + sum(f_words[at] * c[at] for at in range(n))  # (17)
        d, h, c = o * c_d.tanh(), next_h, next_c  # (18)
    return d


@pytest.mark.parametrize("steps", [2, 3, 5])
def test_the_slstm_follows_the_equations_whatever_the_padding(steps):
    torch.manual_seed(steps)
    layer = SentenceStateLSTM(6, 4, steps)
    for weight in layer.parameters():
        torch.nn.init.normal_(weight)
    inputs, lengths = torch.randn(3, 7, 6), torch.tensor([7, 4, 1])
    states = layer(inputs, torch.arange(7) < lengths.unsqueeze(1))
    for state, x, length in zip(states, inputs, lengths, strict=True):
        assert state.abs().max() > 0.01
        torch.testing.assert_close(state, by_the_equations(layer, x[:length], 4))


def batch_of(examples, base):
    return collate([encode(example, Tokeniser(base), 160, tuple(Fault)) for example in examples], torch.device("cpu"))


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_padding_changes_neither_an_answer_nor_a_loss(model, base, attention):
    network = merged_network(model, base, attention)
    short, *_, long = sorted((one for one in tiny.make_examples(40) if one.opinions), key=lambda one: len(one.text))
    alone, padded = batch_of([short], base), batch_of([short, long], base)
    (first, early), (second, padded_early) = (network.forward_with_exit(one.ids, one.mask) for one in (alone, padded))
    length = int(alone.mask.sum())
    assert padded.ids.shape[1] > 2 * length
    for name, one, other in zip(Outputs._fields, first, second, strict=True):
        real = slice(length if name in ("inside", "edges") else None)
        torch.testing.assert_close(one[0, real], other[0, real], atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(
        total_loss(first, early, alone, 2)[0], total_loss(second, padded_early, padded, 2)[0], atol=1e-4, rtol=1e-3
    )


@pytest.mark.parametrize("gamma", [0, 2])
def test_focal_loss_is_cross_entropy_with_easy_cases_turned_down(gamma):
    logits = torch.tensor([[0.9, 0.06, 0.04], [0.5, 0.2, 0.3]]).log()
    wanted = [-((1 - p) ** gamma) * math.log(p) for p in (0.9, 0.2)]
    assert focal_loss(logits, torch.tensor([0, 1]), gamma).tolist() == pytest.approx(wanted, rel=1e-4)


def test_a_review_whose_opinions_nobody_labelled_teaches_the_tagger_nothing(base):
    sentiment = tiny.make_examples(1)[0].sentiment
    batch = batch_of([Example("烂了三个", sentiment, None), Example("烂了三个", sentiment, ())], base)
    presence, tokens = torch.zeros(2, len(TAGS), requires_grad=True), batch.ids.shape[1]
    outputs = Outputs(
        torch.zeros(2, 3),
        presence,
        torch.zeros(2, tokens, len(TAGS)),
        torch.zeros(2, tokens, 2),
        torch.zeros(2, len(Fault)),
    )
    total_loss(outputs, None, batch, 2).sum().backward()
    assert presence.grad.abs().sum(1).bool().tolist() == [False, True]


@pytest.mark.parametrize("labelled", [True, False])
def test_a_complaint_whose_faults_nobody_labelled_teaches_nothing_of_them(base, labelled):
    complaint = Opinion(Attribute.FRESHNESS, Polarity.COMPLAINT, 0, 4)
    batch = batch_of([Example("烂了三个", Sentiment.NEGATIVE, (complaint,), labelled)], base)
    weights = dict(zip(Fault, batch.fault_weights[0].tolist(), strict=True))
    assert weights[Fault.ROTTEN] == labelled
    assert 0 < weights[Fault.SOUR] < 1

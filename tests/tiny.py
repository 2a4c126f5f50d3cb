"""A base and a model that are real in all but size. The model knows the clauses below, and little else."""

import json
import random
import string
import tempfile
from dataclasses import asdict
from pathlib import Path

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from models.card import DICTIONARY_FILE, Card, Shape
from models.training.examples import Example
from models.training.recipe import Recipe

PRAISE = {Attribute.TASTE: "又香又甜", Attribute.DELIVERY: "物流挺快", Attribute.PRICE: "价格实惠"}
COMPLAINTS = {Attribute.FRESHNESS: "烂了三个", Attribute.SERVICE: "客服不理人", Attribute.SAFETY: "吃出虫子"}
FAULTS = {"烂了三个": (Fault.ROTTEN,), "客服不理人": (Fault.NO_REPLY,), "吃出虫子": (Fault.INSECTS,)}
PLAIN = ("昨天收到", "给妈妈买的", "一箱橙子", "还没打开", "放在冰箱里", "这是第二单", "同事推荐", "周末下午")
SHAPE = {"blocks": 2, "adapted": 1, "rank": 4, "state_size": 16, "steps": 2}
HEADS = {"faults": tuple(Fault), "exit_block": 1}
RECIPE = Recipe(epochs=3, batch_size=16, learning_rate=0.02)


def make_base(folder):
    """A random BERT whose vocabulary is the 3,755 common characters of GB 2312."""
    import torch
    import transformers

    codes = (bytes([row, cell]) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    common = [code.decode("gb2312") for code in codes if code <= b"\xd7\xf9"]
    latin = string.ascii_lowercase + string.digits
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"，。！？；、「」", *string.punctuation, *latin]
    vocabulary += [*(f"##{letter}" for letter in latin), *common]
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), hidden_size=64, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64
    )
    torch.manual_seed(0)
    encoder = transformers.BertModel(config)
    encoder.embeddings.word_embeddings.weight.data *= 10  # or its position would drown the character
    transformers.logging.disable_progress_bar()
    encoder.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    return folder


def make_model(folder, base):
    """Its card names the base's folder, so TINGKE_MODEL alone serves it."""
    import torch

    from lexicons.dictionary import Dictionary
    from lexicons.wordlists import WordLists
    from models.networks.network import Network
    from models.tokens import Tokeniser
    from models.training.batches import encode
    from models.training.trainer import fit

    shape, tokeniser, examples = Shape(base=str(base), **SHAPE, **HEADS), Tokeniser(base), make_examples(400)
    torch.manual_seed(0)
    network = Network(shape, base, "eager")
    with tempfile.TemporaryDirectory() as scratch:
        encoded = [encode(example, tokeniser, RECIPE.max_tokens, shape.faults) for example in examples]
        fit(network, encoded, tokeniser.blank, RECIPE, Path(scratch, "checkpoint.pt"), lambda *_: None)
    folder.mkdir(parents=True, exist_ok=True)
    network.save(folder)
    labelled = [(example.text, example.sentiment) for example in examples]
    Dictionary.build(labelled, WordLists.shipped(), mine=False).save(folder / DICTIONARY_FILE)
    Card(shape=shape).save(folder)
    return folder


def make_examples(count, seed=0):
    """Any complaint makes a review negative; else any praise makes it positive."""
    chance = random.Random(seed)
    return [_example(chance) for _ in range(count)]


def _example(chance):
    sentiment = chance.choice(list(Sentiment))
    said = []
    if sentiment is Sentiment.NEGATIVE:
        said += [(Polarity.COMPLAINT, *pair) for pair in chance.sample(list(COMPLAINTS.items()), chance.randint(1, 2))]
    if sentiment is not Sentiment.NEUTRAL:
        said += [(Polarity.PRAISE, *pair) for pair in chance.sample(list(PRAISE.items()), chance.randint(not said, 2))]
    clauses = [clause for *_, clause in said] + chance.sample(PLAIN, chance.randint(not said, 3))
    text = "，".join(chance.sample(clauses, len(clauses)))
    opinions = (
        Opinion(about, side, text.index(words), text.index(words) + len(words), FAULTS.get(words, ()))
        for side, about, words in said
    )
    return Example(text, sentiment, tuple(sorted(opinions, key=lambda opinion: opinion.start)), faults_labelled=True)


def write_examples(path, examples):
    lines = (json.dumps({"id": str(at), **asdict(one)}, ensure_ascii=False) for at, one in enumerate(examples))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path

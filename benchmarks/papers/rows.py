"""The names of the tables and of their rows, which are also those of the work folder's files."""

from enum import StrEnum

DICT_BERT, IMPROVED_BERT = "dict-bert", "improved-bert"
RATIOS = (1.2, 1.4, 1.6, 1.8, 2.0, 3.0)


class Model(StrEnum):
    BERT = "BERT"
    FOCAL = "BERT + focal loss"
    LSTM = "BERT + LSTM"
    BILSTM = "BERT + BiLSTM"
    SLSTM = "BERT + S-LSTM + focal loss"
    TUNED = "BERT, with the head it was tuned with"
    TEXTCNN = "TextCNN"
    SVM = "SVM"
    NEIGHBOURS = "k nearest neighbours"
    BAYES = "naive Bayes"
    SNOWNLP = "SnowNLP"


HEADS = (Model.BERT, Model.FOCAL, Model.LSTM, Model.BILSTM, Model.SLSTM)


class Words(StrEnum):
    HOWNET = "HowNet"
    LISTS = "our lists"
    MINED = "our lists and mined words"


CASCADED = (Words.HOWNET, Words.MINED)  # the paper's dictionary, and the one that `tingke train` builds


def trained_row(model: Model, balanced: bool) -> str:
    return f"{model}, balanced" if balanced else model


def dictionary_row(words: Words, degree: bool, adaptive: bool) -> str:
    return words + " + degree" * degree + " + adaptive weights" * adaptive


def cascade_row(words: Words, ratio: float | None = None) -> str:
    """With no ratio, the one chosen on dev."""
    return f"cascade with {words}" + (f" at {ratio:g}" if ratio else "")

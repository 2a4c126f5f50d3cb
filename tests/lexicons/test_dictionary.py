import math

import pytest

from lexicons.dictionary import Dictionary, Hit, Scorer, choose
from lexicons.errors import LexiconError
from lexicons.labels import Sentiment
from lexicons.segmenting import SegmenterName
from lexicons.wordlists import WordLists

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
FILLERS = ["苹果", "香蕉", "葡萄", "西瓜"]
LISTS = WordLists(
    positive=frozenset({"新鲜", "好吃", "甜", "实惠", "不错"}),
    negative=frozenset({"难吃", "[弱]"}),
    negators=frozenset({"不", "没有", "不是"}),
    degree=frozenset({"很", "非常"}),
    produce=frozenset(FILLERS),
)
EVEN = Dictionary(
    dict.fromkeys(LISTS.positive, 1) | dict.fromkeys(LISTS.negative, -1), LISTS.negators, LISTS.degree, LISTS.produce
)


@pytest.fixture(scope="module", params=SegmenterName)
def scorer(request):
    folder = request.getfixturevalue("pkuseg_model") if request.param == SegmenterName.PKUSEG else None
    return Scorer(EVEN, request.param, folder)


def test_a_weight_is_the_sigmoid_of_the_words_count_in_training_text():
    labelled = [("新鲜，新鮮，好吃", POSITIVE), ("不新鲜，难吃，难吃", NEGATIVE)]
    weights = Dictionary.build(labelled, LISTS).weights
    for word, side, count in [("新鲜", 1, 3), ("好吃", 1, 1), ("实惠", 1, 0), ("难吃", -1, 2)]:
        assert weights[word] == pytest.approx(side / (1 + math.exp(-count)), abs=0.001)


@pytest.mark.parametrize(("between", "degree"), [(0, 2), (1, 2), (2, 2), (3, 2), (4, 1)])
def test_an_adverb_doubles_within_four_words(scorer, between, degree):
    assert scorer.explain(f"非常{''.join(FILLERS[:between])}新鲜") == [Hit("新鲜", 1, degree, 1)]


@pytest.mark.parametrize(("between", "negation"), [(0, -1), (1, -1), (2, -1), (3, 1)])
def test_a_negator_reverses_within_three_words(scorer, between, negation):
    assert scorer.explain(f"没有{''.join(FILLERS[:between])}新鲜") == [Hit("新鲜", 1, 1, negation)]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("不是不新鲜", 1),
        ("不难吃", 1),
        ("不错", 1),
        ("很甜", 2),
        ("非常非常甜", 2),
        ("很不新鮮", -2),
        ("非常，新鲜", 1),
        ("没有 新鲜", 1),
        ("没有香蕉但是新鲜", 1),
        ("新鲜得很", 1),
        ("不甜[弱]", -2),
        ("很新鲜，很实惠，不甜", 3),
        ("昨天收到", 0),
        ("", 0),
    ],
)
def test_score_is_the_sum_of_weight_times_degree_times_negation(scorer, text, score):
    assert scorer.score(text) == score


def test_common_words_that_take_a_side_are_mined():
    labelled = [("苹果，今天，过瘾", POSITIVE), ("今天，糟蹋，没有惊喜", NEGATIVE)] * 5 + [("稀罕", POSITIVE)] * 4
    weights = Dictionary.build(labelled, LISTS).weights
    assert {word: weights[word] > 0 for word in weights.keys() - EVEN.weights.keys()} == {
        "过瘾": True,
        "糟蹋": False,
        "惊喜": True,
    }
    assert Dictionary.build(labelled, LISTS, mine=False).weights.keys() == EVEN.weights.keys()


def test_nothing_is_mined_from_one_side_alone():
    assert Dictionary.build([("今天，过瘾", POSITIVE)] * 9, LISTS).weights.keys() == EVEN.weights.keys()


@pytest.mark.parametrize(
    ("score", "pair", "chosen"),
    [
        (0.5, (POSITIVE, NEGATIVE), POSITIVE),
        (-0.5, (POSITIVE, NEGATIVE), NEGATIVE),
        (2, (POSITIVE, NEUTRAL), POSITIVE),
        (1, (POSITIVE, NEUTRAL), NEUTRAL),
        (-2, (POSITIVE, NEUTRAL), NEUTRAL),
        (-2, (NEGATIVE, NEUTRAL), NEGATIVE),
        (2, (NEGATIVE, NEUTRAL), NEUTRAL),
        (0, (POSITIVE, NEGATIVE), None),
        (0.1 + 0.2 - 0.3, (POSITIVE, NEUTRAL), None),
    ],
)
def test_it_chooses_between_the_two_likeliest_and_abstains_on_a_tie(score, pair, chosen):
    assert choose(score, *pair) == choose(score, *reversed(pair)) == chosen


def test_a_saved_dictionary_loads_the_same(tmp_path):
    path = tmp_path / "dictionary.json"
    EVEN.save(path)
    assert Dictionary.load(path) == EVEN
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")  # as Notepad saves it
    assert Dictionary.load(path) == EVEN


def test_a_failed_save_says_so_and_leaves_nothing(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(LexiconError, match="folder cannot be written"):
        EVEN.save(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"format": 1}', "damaged"),
        ('{"format": 9}', "newer"),
    ],
)
def test_a_file_that_is_no_dictionary(tmp_path, content, message):
    path = tmp_path / "dictionary.json"
    if content is not None:
        path.write_text(content)
    with pytest.raises(LexiconError, match=message):
        Dictionary.load(path)


def test_a_particle_is_not_mined_from_a_small_file():
    labelled = [("发霉了", Sentiment.NEGATIVE), ("很甜", Sentiment.POSITIVE)] * 10
    weights = Dictionary.build(labelled, WordLists()).weights
    assert "了" not in weights
    assert weights["发霉"] < 0

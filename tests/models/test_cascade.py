from dataclasses import replace

import numpy as np
import pytest

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from models.card import SAFETY_TAG, TAGS
from models.decoding import Scored
from models.engines.engine import Scores
from models.quotes import best_quote, with_informative_quote
from models.results import MAX_CHARACTERS, Analysis, Decider
from models.tokens import WINDOW
from tests import tiny

POSITIVE, NEUTRAL, NEGATIVE = Sentiment


def quotes(cascade, text):
    return {opinion.attribute: opinion.quote(text) for opinion in cascade.analyse([text])[0].opinions}


def test_new_reviews_get_their_sentiments_and_quotes(cascade):
    examples = tiny.make_examples(40, seed=1)
    analyses = cascade.analyse([example.text for example in examples])
    assert [(one.sentiment, one.opinions) for one in analyses] == [(one.sentiment, one.opinions) for one in examples]
    assert Analysis.from_json(analyses[0].to_json()) == analyses[0]


@pytest.mark.parametrize("filler", ["昨天收到，还没打开。", "昨天收到"])
def test_windows_hold_every_character_of_the_longest_review_once(cascade, filler):
    windows = cascade.tokeniser.windows((filler * MAX_CHARACTERS)[:MAX_CHARACTERS])
    assert [span for window in windows for span in window.spans] == [(at, at + 1) for at in range(MAX_CHARACTERS)]
    assert all(WINDOW // 4 <= len(window.spans) == len(window.ids) - 2 <= WINDOW for window in windows)


def test_a_fault_at_the_end_of_the_longest_review_is_quoted(cascade):
    text = ("昨天收到，还没打开，" * 500)[: MAX_CHARACTERS - 5] + "烂了三个"
    assert quotes(cascade, text)[Attribute.FRESHNESS] == "烂了三个"


def test_one_window_with_a_serious_fault_outweighs_many_of_praise(cascade):
    praise, fault = cascade.score(["又香又甜，价格实惠", "吃出虫子"])
    whole = Scored([*praise.windows * 9, *fault.windows], [*praise.scores * 9, *fault.scores])
    assert cascade.conclude("", whole).sentiment is NEGATIVE


def test_quotes_keep_traditional_script_after_emoji(cascade):
    found = quotes(cascade, "👨‍👩‍👧😀，價格實惠，爛了三個")
    assert (found[Attribute.PRICE], found[Attribute.FRESHNESS]) == ("價格實惠", "爛了三個")


def test_a_quote_that_ends_within_an_emoji_takes_all_of_it(cascade):
    text = "收到，爛了👨‍👩‍👧，唉"
    (window,) = cascade.tokeniser.windows(text)
    inside = np.full((len(window.ids), len(TAGS)), -9, dtype=np.float32)
    inside[4:8, 0] = 9
    scores = Scores(np.zeros(3), inside.max(0), inside, np.zeros((len(window.ids), 2)), np.zeros(0))
    assert [opinion.quote(text) for opinion in Scored([window], [scores]).opinions(cascade.card)] == ["爛了👨‍👩‍👧"]


def test_a_quote_is_the_stretch_that_the_scores_mark():
    assert best_quote(np.array([-5.0, 4, -1, 4, -5, 1]), np.zeros((6, 2))) == (1, 3)


@pytest.mark.parametrize(
    ("text", "probabilities", "sentiment", "decider"),
    [
        ("非常不新鲜", (0.48, 0.07, 0.45), NEGATIVE, Decider.DICTIONARY),
        ("非常好吃", (0.45, 0.07, 0.48), POSITIVE, Decider.DICTIONARY),
        ("非常不新鲜", (0.55, 0.01, 0.44), POSITIVE, Decider.BERT),  # a ratio over the threshold
        ("昨天收到", (0.48, 0.07, 0.45), POSITIVE, Decider.BERT),  # no word of the dictionary
        ("好吃，难吃", (0.45, 0.07, 0.48), NEGATIVE, Decider.BERT),  # a tie
        ("非常难吃，非常失望", (0.48, 0.45, 0.07), NEUTRAL, Decider.DICTIONARY),  # never the third class
    ],
)
def test_the_dictionary_decides_where_the_network_is_unsure(cascade, text, probabilities, sentiment, decider):
    (scored,) = cascade.score([text])
    unsure = replace(scored, scores=[scored.scores[0]._replace(sentiment=np.log(probabilities))])
    analysis = cascade.conclude(text, unsure)
    assert (analysis.sentiment, analysis.decided_by) == (sentiment, decider)
    assert tuple(analysis.probabilities.values()) == probabilities


def test_a_class_that_training_lacked_is_never_answered(cascade):
    two_classes = replace(cascade, card=cascade.card.model_copy(update={"sentiments": (POSITIVE, NEGATIVE)}))
    (analysis,) = two_classes.analyse(["昨天收到"])
    assert (analysis.probabilities[NEUTRAL], analysis.sentiment is NEUTRAL) == (0, False)


def test_a_complaint_has_only_faults_of_its_own_attribute_and_praise_has_none(cascade):
    (scored,) = cascade.score(["物流挺快，烂了三个"])
    all_faults = replace(scored, scores=[scored.scores[0]._replace(faults=np.full(len(Fault), 9.0))])
    praise, complaint = all_faults.opinions(cascade.card)
    assert praise.faults == ()
    assert complaint.faults == tuple(fault for fault in Fault if fault.attribute is Attribute.FRESHNESS)


@pytest.mark.parametrize(
    ("text", "safety_logit", "maybe_unsafe"),
    [
        ("昨天收到", -1, True),
        ("昨天收到", -9, False),
        ("昨天收到", 3, False),  # a complaint, which alerts
        ("昨天收到，舌头发麻", -9, True),
        ("昨天收到，没有打蜡", -9, False),
    ],
)
def test_a_suspicion_or_a_word_of_danger_asks_a_person_to_look(cascade, text, safety_logit, maybe_unsafe):
    cascade = replace(cascade, card=cascade.card.model_copy(update={"maybe_unsafe_threshold": 0.1}))
    (scored,) = cascade.score(["昨天收到"])
    scored.scores[0].presence[SAFETY_TAG] = safety_logit
    analysis = cascade.conclude(text, scored)
    assert analysis.maybe_unsafe is maybe_unsafe
    assert Analysis.from_json(analysis.to_json()) == analysis


def test_a_result_stored_before_there_were_faults_is_read():
    analysis = Analysis.from_json('["negative",{"negative":1.0},"bert","old",[["taste","complaint",0,2]]]')
    assert (analysis.opinions, analysis.maybe_unsafe) == ((Opinion(Attribute.TASTE, Polarity.COMPLAINT, 0, 2),), False)


@pytest.mark.parametrize(
    ("text", "may_exit"), [("又香又甜", True), ("又香又甜，没有打蜡", False), ("很甜，" * 99, False)]
)
def test_a_long_review_or_one_that_names_a_danger_may_not_exit_early(cascade, text, may_exit):
    assert {window.may_exit for window in cascade.windows(text)} == {may_exit}


def test_the_network_is_given_plain_words_for_slang(cascade):
    assert cascade.windows("吃完就窜稀")[0].ids == cascade.windows("吃完就拉肚子")[0].ids


@pytest.mark.parametrize(
    ("text", "quote", "wanted"),
    [
        ("还行，价格比别家高，不买了", "价格", "价格比别家高"),
        ("还行，价格，有点高，不买了", "价格", "价格，有点高"),
        ("还行，就是有点贵", "贵", "就是有点贵"),
        ("贵，不买了", "贵", "贵"),
        ("还行，就是太贵了", "太贵", "太贵"),
    ],
)
def test_a_quote_that_says_nothing_is_widened(text, quote, wanted):
    opinion = Opinion(Attribute.PRICE, Polarity.COMPLAINT, text.index(quote), text.index(quote) + len(quote))
    assert with_informative_quote(text, opinion).quote(text) == wanted


def test_a_sure_fault_or_a_word_of_danger_tips_a_doubtful_complaint(cascade):
    (scored,) = cascade.score(["烂了三个"])
    scored.scores[0].presence[SAFETY_TAG] = -1

    def alerts(insects, asserts_danger):
        scored.scores[0].faults[:] = -9
        scored.scores[0].faults[list(Fault).index(Fault.INSECTS)] = insects
        return scored.corroborated(cascade.card, asserts_danger).safety_chance() > 0.5

    assert (alerts(-1, False), alerts(5, False), alerts(-1, True)) == (False, True, True)

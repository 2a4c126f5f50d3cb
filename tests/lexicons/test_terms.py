import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
from lexicons.terms import Term, apply_terms

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
COMPLAINT, PRAISE = Polarity
TERMS = [
    Term("糖心", Attribute.TASTE, PRAISE),
    Term("果冻", Attribute.TASTE, PRAISE),
    Term("面", Attribute.TASTE, COMPLAINT),
    Term("YYDS", Attribute.QUALITY, PRAISE),
]


def opinion(text, quote, attribute, polarity):
    return Opinion(attribute, polarity, text.index(quote), text.index(quote) + len(quote))


@pytest.mark.parametrize(
    ("text", "quote", "polarity"),
    [
        ("个个都有糖心", "糖心", PRAISE),
        ("冰糖心苹果", "冰糖心", PRAISE),
        ("😡沒有糖心", "沒有糖心", COMPLAINT),
        ("切开一点糖心也没看到", "一点糖心也没看到", COMPLAINT),
        ("没吃到传说中的糖心", "没吃到传说中的糖心", COMPLAINT),
        ("糖心不明显", "糖心不明显", COMPLAINT),
        ("说好的糖心呢", "说好的糖心呢", COMPLAINT),
        ("上次有糖心，这次没有糖心", "没有糖心", COMPLAINT),
        ("不是没有糖心", "不是没有糖心", PRAISE),
        ("糖心没有让我失望", "糖心", PRAISE),
        ("没有坏果都是糖心", "糖心", PRAISE),
        ("吃着有点面", "有点面", COMPLAINT),
        ("一点都不面", "不面", PRAISE),
    ],
)
def test_a_term_gives_its_opinion_or_the_opposite(text, quote, polarity):
    sentiment = POSITIVE if polarity == PRAISE else NEGATIVE
    assert apply_terms(text, NEUTRAL, [], TERMS) == (sentiment, (opinion(text, quote, Attribute.TASTE, polarity),))


def test_a_terms_case_does_not_matter():
    assert apply_terms("这家yyds", NEUTRAL, [], TERMS) == (POSITIVE, (Opinion(Attribute.QUALITY, PRAISE, 2, 6),))


@pytest.mark.parametrize("text", ["今天到的", "里面是白的", "苹果冻了", "有没有糖心", "担心没有糖心", "希望下次有糖心"])
def test_a_term_that_says_nothing_changes_nothing(text):
    found = (Opinion(Attribute.DELIVERY, COMPLAINT, 0, 2),)
    assert apply_terms(text, NEGATIVE, found, TERMS) == (NEGATIVE, found)


@pytest.mark.parametrize(
    ("text", "sentiment"),
    [("切开都是糖心", POSITIVE), ("切开都是糖心，差评", NEGATIVE)],
)
def test_a_misread_term_is_put_right_with_any_verdict_that_rested_on_it(text, sentiment):
    misread = opinion(text, "都是糖心", Attribute.FRESHNESS, COMPLAINT)
    assert apply_terms(text, NEGATIVE, [misread], TERMS) == (
        sentiment,
        (opinion(text, "糖心", Attribute.TASTE, PRAISE),),
    )


@pytest.mark.parametrize("sentiment", [NEUTRAL, NEGATIVE])
@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("糖心苹果烂了", Attribute.FRESHNESS),
        ("糖心都变褐了", Attribute.FRESHNESS),
        ("糖心里有根铁丝", Attribute.SAFETY),
        ("有根铁丝扎在糖心里", Attribute.SAFETY),
        ("糖心的只给了四斤", Attribute.WEIGHT),
        ("糖心苹果等了九天", Attribute.DELIVERY),
    ],
)
def test_a_term_never_hides_a_complaint_that_only_mentions_it(sentiment, text, attribute):
    complaint = opinion(text, text, attribute, COMPLAINT)
    verdict, opinions = apply_terms(text, sentiment, [complaint], TERMS)
    assert verdict == sentiment
    assert complaint in opinions


def test_a_denied_term_does_not_overturn_a_buyer_who_is_content():
    text = "没有糖心，不过很满意"
    lack = opinion(text, "没有糖心", Attribute.TASTE, COMPLAINT)
    assert apply_terms(text, POSITIVE, [], TERMS) == (POSITIVE, (lack,))


@settings(deadline=None)
@given(st.text("糖心没有不很都的是一点上次呢， 👍㎏\u200b", max_size=16), st.data())
def test_any_word_can_be_taught(text, data):
    term = Term(text[data.draw(st.slices(len(text)))], Attribute.TASTE, PRAISE)
    _, opinions = apply_terms(text, NEUTRAL, [], [term])
    assert all(0 <= found.start < found.end <= len(text) for found in opinions)

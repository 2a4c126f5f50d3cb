import pytest

from lexicons.faults import fault_words, faults_named
from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from lexicons.terms import Term, apply_terms


@pytest.mark.parametrize(
    ("word", "faults"),
    [
        ("冻了", ["temperature"]),
        ("缺秤", ["underweight"]),
        ("壞果", ["rotten"]),
        ("脏、带泥", ["dirty"]),
        ("Not sweet", ["not_sweet"]),
        ("慢", ["late_dispatch", "slow"]),
        ("口感", []),
        ("", []),
    ],
)
def test_a_word_selects_its_faults(word, faults):
    assert list(faults_named(word)) == faults


def test_every_fault_has_a_chinese_word_of_its_own():
    assert {faults for word, faults in fault_words().items() if not word.isascii()} >= {(fault,) for fault in Fault}


def test_every_attribute_has_faults():
    assert {fault.attribute for fault in Fault} == set(Attribute)


ICE = Term("冰花", Attribute.DAMAGE, Polarity.COMPLAINT, Fault.TEMPERATURE)


@pytest.mark.parametrize(("text", "faults"), [("里面有冰花", (Fault.TEMPERATURE,)), ("里面没有冰花", ())])
def test_a_taught_term_gives_its_fault_unless_it_is_denied(text, faults):
    _, (opinion,) = apply_terms(text, Sentiment.NEUTRAL, [], [ICE])
    assert opinion.faults == faults


def test_a_taught_fault_joins_those_that_the_model_found():
    bruised = Opinion(Attribute.DAMAGE, Polarity.COMPLAINT, 0, 5, (Fault.BRUISED,))
    _, (opinion,) = apply_terms("压伤了两个，里面有冰花", Sentiment.NEGATIVE, [bruised], [ICE])
    assert set(opinion.faults) == {Fault.BRUISED, Fault.TEMPERATURE}

from dataclasses import replace
from datetime import date

import pytest
from scipy.stats import fisher_exact

from benchmarks.causes import changes_called_real
from benchmarks.shops import ZONE
from bot.domain.marks import Mark, mark_named
from bot.domain.periods import Period, midnight
from bot.domain.reviews import Dating, Fact
from bot.insights.comparisons import break_down, contrast
from bot.insights.phrases import Remark, find_rising_phrases, uncovered_clauses
from bot.insights.rates import Rate
from bot.insights.series import Step, find_shift, series
from bot.insights.significance import Outcome, tail
from bot.insights.table import FactTable
from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment


def reviews(count, size, fault=Fault.BRUISED, day=date(2026, 11, 1), model="a", **facets):
    def fact(faults):
        sentiment = Sentiment.NEGATIVE if faults else Sentiment.POSITIVE
        attributes = frozenset(fault.attribute for fault in faults)
        return Fact(0, midnight(day, ZONE), Dating.OWN, facets, None, sentiment, attributes, faults=faults, model=model)

    return [fact(frozenset([fault] if place < count else [])) for place in range(size)]


def bruising(after, before, **options):
    return contrast(after, before, ZONE, [Fault.BRUISED], **options).headlines[0].difference


@pytest.mark.parametrize("table", [(3, 40, 9, 35), (0, 10, 0, 10), (60, 300, 30, 320), (5, 5, 0, 900)])
def test_one_pair_gives_fishers_exact_test(table):
    a, n, b, m = table
    for upper, side in ((True, "greater"), (False, "less")):
        expected = fisher_exact([[a, n - a], [b, m - b]], side).pvalue
        assert tail([(Rate(a, n), Rate(b, m))], upper=upper) == pytest.approx(expected)


def test_more_cases_among_many_more_reviews_is_a_fall():
    (gap,) = contrast(reviews(62, 560), reviews(57, 270), ZONE).real
    assert (gap.problem, gap.difference.outcome) == (Fault.BRUISED, Outcome.LOWER)


def test_the_reviews_said_to_be_needed_do_settle_it():
    unsure = bruising(reviews(4, 40), reviews(60, 300), reference_is_over=True)
    assert unsure.outcome is Outcome.UNSURE
    size = 40 + unsure.more_needed
    assert bruising(reviews(size // 10, size), reviews(60, 300)).outcome is Outcome.LOWER


def test_no_number_of_later_reviews_makes_up_for_too_few_earlier_ones():
    unsure = bruising(reviews(10, 100), reviews(3, 15), reference_is_over=True)
    assert (unsure.outcome, unsure.needs_earlier) == (Outcome.UNSURE, True)


def test_like_rates_are_called_alike_only_on_enough_reviews():
    assert bruising(reviews(50, 500), reviews(52, 500)).outcome is Outcome.ALIKE
    assert bruising(reviews(1, 10), reviews(1, 10)).outcome is Outcome.UNSURE


def test_selling_more_of_a_fragile_product_is_no_change():
    before = reviews(20, 100, product="桃") + reviews(4, 400, product="红薯")
    after = reviews(80, 400, product="桃") + reviews(1, 100, product="红薯")
    assert bruising(after, before).outcome is Outcome.PRODUCT_MIX
    assert bruising(after[:400], before[100:]).outcome is Outcome.HIGHER


def test_two_models_are_never_compared():
    assert not bruising(reviews(90, 300, model="new"), reviews(3, 310)).is_real


def test_a_facet_is_ranked_by_rate_and_not_by_count():
    facts = reviews(50, 1000, courier="中通") + reviews(30, 100, courier="极兔") + reviews(1, 2, courier="邮政")
    found = break_down(facts + reviews(9, 9), "courier", ZONE)
    assert (list(found.values), found.left_out, found.unknown) == (["极兔", "中通"], 1, 9)
    assert [gap.problem for gap in found.values["极兔"].real] == [Fault.BRUISED]


def test_a_change_that_did_nothing_is_seldom_called_real():
    assert changes_called_real(40) <= 0.05


def test_weeks_run_from_monday_and_a_fall_is_dated():
    days = [date(2026, 11, day) for day in range(1, 31)]
    table = FactTable([fact for day in days for fact in reviews(6 if day.day < 15 else 1, 20, day=day)], ZONE)
    hits = table.hits(Fault.BRUISED)
    points = series(table, hits, Period(days[0], days[-1]), Step.WEEK).points
    assert [day.day for day in points] == [1, 2, 9, 16, 23, 30]
    assert points[date(2026, 11, 9)] == Rate(37, 140)
    shift = find_shift(table, hits)
    assert (shift.since, shift.ended, shift.after) == (None, date(2026, 11, 15), Rate(16, 320))


def test_a_mark_is_found_by_a_loose_name():
    box, courier = Mark(1, date(2026, 11, 15), "换了新纸箱", {}), Mark(2, date(2026, 12, 1), "换了快递", {})
    names = ["换了新纸箱", "新纸箱", "换纸箱", "换了快递", "涨价", "箱"]
    assert [mark_named(name, [box, courier]) for name in names] == [box, box, box, courier, None, None]


def remarks(recent):
    usual = [f"第{number}次买{['很失望', '不会再来', '真不好'][number % 3]}" for number in range(300)]
    texts = [
        f"{recent[place // 3]}{place}" if place < 3 * len(recent) and place % 3 == 0 else text
        for place, text in enumerate(usual)
    ]
    return [Remark(place, -place, (text,)) for place, text in enumerate(texts)]


def test_a_new_phrase_is_found_whole_and_once():
    (found,) = find_rising_phrases(remarks(["切开都是空心的", "里面空心了", "空心萝卜"] * 3))
    assert (found.phrase, len(found.numbers), found.earlier) == ("空心", 9, 0)


def test_a_rising_phrase_is_counted_with_the_reviews_that_say_just_the_same():
    said = remarks(["切开都是空心的", "里面空心了", "空心萝卜"] * 3)
    (found,) = find_rising_phrases([replace(said[0], number=9_999), *said])
    assert (found.phrase, len(found.numbers)) == ("空心", 10)


def test_a_new_product_is_no_rising_phrase():
    texts = ["草莓一般", "这草莓", "草莓差劲"] * 3
    assert [found.phrase for found in find_rising_phrases(remarks(texts))] == ["草莓"]
    assert find_rising_phrases(remarks(texts), {"草莓"}) == []


def test_a_clause_that_a_fault_covers_is_left_out():
    rotten = Opinion(Attribute.FRESHNESS, Polarity.COMPLAINT, 2, 4, (Fault.ROTTEN,))
    vague = Opinion(Attribute.TASTE, Polarity.COMPLAINT, 7, 9)
    assert uncovered_clauses("橙子烂了一半，空心的", [rotten, vague]) == ("空心的",)

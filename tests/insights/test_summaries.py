from collections import Counter

import pytest

from benchmarks.alerts import false_alarms_a_week, share_caught
from bot.domain.reviews import Fact
from bot.insights.findings import most_hit
from bot.insights.tally import Tally
from lexicons.labels import Attribute

LATE = frozenset([Attribute.DELIVERY])


def tally(positive=0, neutral=0, late=0):
    kinds = [("positive", frozenset())] * positive + [("neutral", frozenset())] * neutral + [("negative", LATE)] * late
    return Tally.of([Fact(0, 0, sentiment=sentiment, complaints=complaints) for sentiment, complaints in kinds])


@pytest.mark.parametrize("counts", [(1, 1, 1), (2, 2, 3), (199, 0, 1), (5, 0, 0)])
def test_shares_add_up_to_a_hundred(counts):
    assert sum(tally(*counts).percentages().values()) == 100


def test_a_best_seller_is_not_named_for_its_size_alone():
    assert most_hit(Counter(苹果=10, 桃=6), Counter(苹果=500, 桃=20)) == ("桃", 6)
    assert most_hit(Counter(苹果=1, 桃=1), Counter(苹果=5, 桃=2)) is None


def test_a_steady_shop_has_at_most_one_false_alarm_in_twenty_weeks():
    assert false_alarms_a_week(weekly=200, weeks=200) <= 1 / 20


def test_a_rise_from_3_to_20_percent_is_caught_within_100_reviews_nine_times_in_ten():
    assert share_caught(weekly=200, history=500, trials=200) >= 0.9

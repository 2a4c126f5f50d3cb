from datetime import date, timedelta

import numpy as np
import pytest

from benchmarks.causes import false_causes, planted
from benchmarks.shops import FIRST_DAY, ZONE, Shop
from bot.domain.reviews import Dating
from bot.insights.causes import find_causes
from lexicons.labels import Attribute, Fault, Sentiment

FAULTS = [Fault.ROTTEN, Fault.BRUISED, Fault.UNDERWEIGHT, Fault.INSECTS, Fault.BLAND, Fault.UNRESOLVED, Fault.SLOW]
VALUES = {
    "product": ["大米", "脐橙", "猕猴桃"],
    "store": ["抖音店", "京东店", "拼多多店"],
    "courier": ["中通", "圆通", "韵达"],
    "province": ["广东", "新疆", "西藏", "北京", "上海", "四川", "湖北", "吉林"],
}
NOVEMBER_15 = date(2026, 11, 15)


@pytest.fixture
def chance():
    return np.random.default_rng(1)


@pytest.fixture
def shop(chance):
    facets = {name: chance.choice(values, 2400) for name, values in VALUES.items()}
    return Shop(np.sort(chance.random(2400) * 90), facets, FAULTS, chance.random((2400, len(FAULTS))) < 0.01)


def causes_of(shop, **options):
    return find_causes(shop.facts(), ZONE, **options).causes


def near(day, expected):
    return abs((day - expected).days) <= 4


def test_a_slice_is_named_with_its_start_and_counted_from_the_rows(shop, chance):
    where = {"courier": ("中通",), "province": ("吉林",)}
    shop.plant(chance, shop.rows(where, NOVEMBER_15), Fault.ROTTEN, 0.7)
    (cause,) = causes_of(shop)
    assert (cause.problem, cause.where, cause.ended) == (Fault.ROTTEN, where, None)
    assert near(cause.since, NOVEMBER_15)
    inside = shop.rows(where, cause.since)
    assert cause.numbers == tuple(np.flatnonzero(inside & shop.found[:, 0]))
    assert (cause.inside.reviews, cause.rest.reviews) == (inside.sum(), 2400 - inside.sum())


def test_a_cause_that_ended_comes_after_one_that_goes_on(shop, chance):
    shop.plant(chance, shop.rows({"product": ["猕猴桃"]}, ended=NOVEMBER_15), Fault.BRUISED, 0.3)
    shop.plant(chance, shop.rows({"store": ["抖音店"]}), Fault.BLAND, 0.1)
    going_on, ended = causes_of(shop)
    assert (going_on.problem, going_on.since) == (Fault.BLAND, None)
    assert (ended.where, ended.since) == ({"product": ("猕猴桃",)}, None)
    assert near(ended.ended, NOVEMBER_15)
    assert ended.after.share < 0.03


def test_a_bad_fortnight_of_the_whole_shop_has_both_its_dates(shop, chance):
    shop.plant(chance, shop.rows({}, date(2026, 11, 1), NOVEMBER_15), Fault.SLOW, 0.2)
    (cause,) = causes_of(shop)
    assert cause.where == {}
    assert near(cause.since, date(2026, 11, 1))
    assert near(cause.ended, NOVEMBER_15)


def test_two_provinces_make_one_cause(shop, chance):
    shop.plant(chance, shop.rows({"province": ["新疆", "西藏"]}), Fault.SLOW, 0.2)
    assert [cause.where for cause in causes_of(shop)] == [{"province": ("新疆", "西藏")}]


def test_one_fault_may_have_two_causes(shop, chance):
    places = [{"product": ("脐橙",), "store": ("京东店",)}, {"courier": ("韵达",), "province": ("广东",)}]
    for where in places:
        shop.plant(chance, shop.rows(where), Fault.ROTTEN, 0.4)
    assert [cause.where for cause in causes_of(shop)] == places


def test_a_store_with_one_courier_cannot_be_told_from_it(shop, chance):
    shop.facets["courier"] = np.where(shop.facets["store"] == "京东店", "京东物流", shop.facets["courier"])
    shop.plant(chance, shop.rows({"store": ["京东店"]}), Fault.BRUISED, 0.15)
    (cause,) = causes_of(shop)
    assert {**cause.where, **cause.rival} == {"store": ("京东店",), "courier": ("京东物流",)}


def test_only_rice_has_weevils_and_that_is_no_cause_of_the_store_that_sells_it(shop, chance):
    shop.facets["store"] = np.where(shop.facets["product"] == "大米", "粮油店", shop.facets["store"])
    shop.found[:, FAULTS.index(Fault.INSECTS)] = False
    shop.plant(chance, shop.rows({"product": ["大米"]}), Fault.INSECTS, 0.2)
    diagnosis = find_causes(shop.facts(), ZONE)
    assert diagnosis.causes == ()
    assert [(trait.problem, trait.where) for trait in diagnosis.traits] == [(Fault.INSECTS, {"product": ("大米",)})]


def test_a_whole_product_that_is_short_of_weight_is_a_cause(shop, chance):
    shop.plant(chance, shop.rows({"product": ["脐橙"]}), Fault.UNDERWEIGHT, 0.2)
    assert [(cause.problem, cause.where) for cause in causes_of(shop)] == [(Fault.UNDERWEIGHT, {"product": ("脐橙",)})]


def test_what_the_same_buyers_also_say_is_no_second_cause(shop, chance):
    shop.plant(chance, shop.rows({"courier": ["圆通"]}), Fault.ROTTEN, 0.3)
    shop.plant(chance, shop.found[:, 0], Fault.UNRESOLVED, 0.6)
    assert [(cause.problem, cause.companions) for cause in causes_of(shop)] == [(Fault.ROTTEN, ())]


def test_attributes_serve_where_the_model_gives_no_faults(shop, chance):
    shop.plant(chance, shop.rows({"courier": ["圆通"]}), Fault.ROTTEN, 0.2)
    causes = find_causes([fact._replace(faults=frozenset()) for fact in shop.facts()], ZONE).causes
    assert [(cause.problem, cause.where) for cause in causes] == [(Attribute.FRESHNESS, {"courier": ("圆通",)})]


def test_a_model_that_finds_more_causes_nothing(shop, chance):
    old = shop.facts("old")
    shop.plant(chance, shop.rows({}), Fault.ROTTEN, 0.2)
    diagnosis = find_causes(old[:1500] + shop.facts("new")[1500:], ZONE)
    assert (diagnosis.causes, diagnosis.reviews, diagnosis.set_aside) == ((), 1500, 900)


def test_reviews_that_lack_a_facet_or_a_date_do_not_accuse_those_that_have_one(shop, chance):
    shop.plant(chance, shop.rows({}), Fault.ROTTEN, 0.2)
    content = {"sentiment": Sentiment.POSITIVE, "complaints": frozenset(), "faults": frozenset()}
    bare = [
        fact._replace(number=fact.number + 2400, facets={"product": fact.facets["product"]}, **content)
        for fact in shop.facts()
    ]
    for others in (bare, [fact._replace(dating=Dating.UNKNOWN) for fact in bare]):
        assert find_causes(shop.facts() + others * 2, ZONE).causes == ()


def test_a_focus_keeps_the_causes_at_work_in_it_and_counts_them_there(shop, chance):
    shop.plant(chance, shop.rows({"product": ["猕猴桃"]}, ended=date(2026, 11, 1)), Fault.BRUISED, 0.3)
    shop.plant(chance, shop.rows({"product": ["脐橙"]}, NOVEMBER_15), Fault.ROTTEN, 0.3)
    (cause,) = causes_of(shop, focus=np.flatnonzero(shop.rows({}, date(2026, 12, 1))))
    assert near(cause.since, NOVEMBER_15)
    assert cause.inside.reviews == shop.rows({"product": ["脐橙"]}, date(2026, 12, 1)).sum()


@pytest.mark.parametrize("size", [0, 1, 39, 45])
@pytest.mark.parametrize("change", [{}, {"facets": {}}, {"dating": Dating.UNKNOWN}, {"at": 1e9}, {"sentiment": None}])
@pytest.mark.filterwarnings("error")
def test_thin_or_uniform_reviews_give_no_cause(shop, size, change):
    shop.found[:, 0] = True
    assert find_causes([fact._replace(**change) for fact in shop.facts()[:size]], ZONE).causes == ()


@pytest.mark.filterwarnings("error")
def test_a_slice_in_which_every_review_complains(shop):
    shop.found[:, 0] = shop.rows({"courier": ["中通"]}, FIRST_DAY + timedelta(80))
    (cause,) = causes_of(shop)
    assert (cause.inside.share, cause.rest.count, cause.since) == (1, 0, FIRST_DAY + timedelta(80))


def test_planted_causes_are_named_and_steady_shops_left_alone():
    assert planted(20, range(80, 301), 0.3).named >= 0.95
    assert false_causes(20) <= 0.05

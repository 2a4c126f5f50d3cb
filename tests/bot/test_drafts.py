"""Draft replies to buyers."""

import re

import pytest

from bot.actions.drafting import DraftRequest
from bot.chat.drafts import phrases, write_draft
from bot.domain.reply_texts import rewards_a_review
from bot.domain.reviews import Dating, Review
from bot.domain.verdicts import Verdict
from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from tests.bot.routine import export, row

PROMISE = re.compile("退款|退货|退换|补发|重发|赔|补偿|红包|优惠券|返现|免单|差价")
ADMISSION = re.compile("是我们|我们的(?:错|问题|责任|疏忽)|导致|造成|引起|不应该|没做")


def draft(*complaints, sentiment=Sentiment.NEGATIVE, number=1, version=1, product="猕猴桃"):
    opinions = tuple(
        Opinion(one.attribute, Polarity.COMPLAINT, 0, 1, (one,))
        if isinstance(one, Fault)
        else Opinion(one, Polarity.COMPLAINT, 0, 1)
        for one in complaints
    )
    review = Review(1, 1, number, "评价", 0, Dating.OWN, facets={"product": product} if product else {})
    return write_draft(DraftRequest(review, Verdict(sentiment, opinions), {}, {}), version).text


def last_line(answer):
    return answer.splitlines()[-1]


def test_every_complaint_has_words_of_its_own_that_promise_nothing():
    complaints = [*Fault, *Attribute]
    assert len({draft(complaint) for complaint in complaints}) == len(complaints)
    for complaint in complaints:
        assert phrases()["topic"][complaint]
        for sentiment in Sentiment:
            drafts = [draft(complaint, sentiment=sentiment, version=version) for version in range(1, 5)]
            assert len(set(drafts)) == 4
            assert not any(PROMISE.search(text) or "{" in text or rewards_a_review(text) for text in drafts)


@pytest.mark.parametrize("fault", [Attribute.SAFETY, *(f for f in Fault if f.attribute is Attribute.SAFETY)])
def test_a_safety_draft_asks_after_the_person_and_admits_no_cause(fault):
    for version in range(1, 7):
        text = draft(Fault.MOULDY, Fault.SOILED, fault, version=version)
        assert re.search("还好吗|好些了吗", text)
        assert "发霉、包装不干净" in text
        assert not ADMISSION.search(text)


def test_each_of_many_complaints_is_covered():
    text = draft(Fault.SLOW, Fault.NOT_SWEET, Fault.UNDERWEIGHT, Fault.MOULDY)
    assert all(re.search(words, text) for words in ("发霉", "秤|重量", "不够甜", "物流慢"))


def test_buyers_with_one_complaint_get_different_words():
    assert len({draft(Fault.ROTTEN, number=number) for number in range(1, 21)}) >= 10


def test_the_product_shapes_the_draft():
    assert "常温" in draft(Fault.UNRIPE)
    assert "常温" not in draft(Fault.UNRIPE, product="西瓜")
    assert "常温" not in draft(Fault.UNRIPE, Fault.ROTTEN)
    assert "西瓜" in draft(Fault.UNRIPE, product="宁夏硒砂西瓜 当季现摘 整箱包邮")


def test_a_buyer_who_was_ignored_is_not_sent_to_customer_service_again():
    assert not any(re.search("联系.{0,4}客服|找我们客服", draft(Fault.NO_REPLY, version=n)) for n in range(1, 7))


def test_a_draft_offers_the_most_specific_remedy_and_only_where_it_applies(team):
    team.upload("alice", export(row(1, "烂了"), row(2, "不甜"), row(3, "有虫，还烂了"), row(4, "少了一个")))
    assert not PROMISE.search(team.say("alice", "/reply 1"))
    team.say("alice", "售后办法 拍照发客服，坏多少赔多少")
    team.say("alice", "售后办法 分量：少的马上补发")
    drafts = [last_line(team.say("alice", f"回复 {number}")) for number in (1, 2, 3, 4)]
    assert [PROMISE.findall(text) for text in drafts] == [["赔"], [], [], ["补发"]]
    assert "拍照发客服，坏多少赔多少。" in drafts[0]
    team.say("alice", "/remedy 删除")
    assert "赔" not in team.say("alice", "/reply 1")


def test_a_shops_template_is_used_as_it_was_typed(team):
    team.upload("alice", export(row(1, "不甜"), row(2, "不甜，快递很慢"), row(3, "好吃"), row(4, "不甜，还有虫")))
    team.say("alice", "回复模板 不甜 亲，今年雨水多，{商品}甜度差了些 {0.__class__}！")
    team.say("alice", "/template 好评 谢谢亲～")
    one, two, praise, unsafe = (last_line(team.say("alice", f"/reply {number}")) for number in (1, 2, 3, 4))
    assert one == "亲，今年雨水多，苹果甜度差了些 {0.__class__}！"
    assert two.startswith(one)
    assert "快递" in two
    assert praise == "谢谢亲～"
    assert "雨水" not in unsafe


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("改成好评返5元", True),
        ("删掉差评就全额退款", True),
        ("五星晒图送红包", True),
        ("麻烦把评价改一下，给您补发", True),
        ("谢谢您的好评，欢迎再来", False),
        ("您的评价我们会改进，坏果包赔", False),
        ("谢谢好评，我们会继续把好果子送到您家", False),
    ],
)
def test_a_reward_for_a_review_is_refused(team, text, refused):
    assert ("平台不允许" in team.say("alice", f"/template 差评 {text}")) == refused


def test_only_an_admin_sets_them_and_a_buyers_words_set_nothing(team):
    assert "只有店铺管理员" in team.say("bob", "/remedy 全额退款")
    team.say("alice", "售后办法一点都不合理，烂了也不管")
    assert len(team.stored()) == 1
    assert "还没有设" in team.say("alice", "/remedy")


def test_with_no_number_it_answers_the_review_just_sent(team):
    team.say("bob", "烂了一半")
    assert "#1 的回复草稿" in team.say("bob", "回复")

"""The command that a sentence becomes."""

import re
from datetime import date
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import requests as benchmark
from bot.chat.names import ShopNames
from bot.chat.replies.voice import Language, catalogue
from bot.chat.requests import changes, detection, interpreter
from bot.chat.requests.classifier import features
from bot.chat.requests.detection import Classification, Decision
from bot.chat.requests.interpreter import Understood, interpret
from bot.chat.requests.training import Examples, train
from bot.chat.requests.utterance import Context, Incomplete, Utterance
from bot.domain.messages import Address, Person
from bot.domain.products import Products
from bot.domain.shops import Actor
from bot.ledger import held, members, shops

TITLES = ["猕猴桃", "脐橙", "大米", "丑橘"]
NAMES = ShopNames(
    {"store": ["拼多多店", "抖音店"], "courier": ["中通", "圆通"], "sku": ["5斤装", "10斤装"], "province": ["辽宁"]},
    Products(TITLES, {}),
    TITLES,
    members=["王建国", "阿芳"],
    competitors=["果多多"],
    marks={4: "换了新纸箱"},
)


def classify(text, question="", numbers=(), on_reviews=""):
    context = Context(question, numbers, "阿芳", on_reviews)
    return Classification(Utterance.of(text, NAMES, date(2026, 12, 31), context))


def command(text, *context):
    classified = classify(text, *context)
    assert classified.decision is Decision.REQUEST
    return str(interpret(classified).request)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("抖音店这个月咋样", "/summary 抖音店 这个月"),
        ("双十二缺秤的有几条", "/summary 双十二 缺秤"),
        ("看看东北冻伤的评价", "/complaints 东北 冻伤"),
        ("五星里有没有抱怨的", "/complaints 5星"),
        ("看下 128", "/complaints 128"),
        ("有没有人提到冰袋", "/search 冰袋"),
        ("大米的评论里搜“煮粥”", "/search 煮粥 大米"),
        ("差评是变多了还是变少了", "/trend 差评"),
        ("烂果是不是中通的问题", "/why 烂果"),
        ("问题都出在哪", "/why"),
        ("哪家快递烂果最多", "/compare 快递 烂果"),
        ("中通和圆通比一比", "/compare 中通 圆通"),
        ("这个月比上个月怎么样", "/compare 这个月 上个月"),
        ("我们和竞品比差在哪", "/compare 竞品"),
        ("新纸箱有效果吗", "/compare 换了新纸箱"),
        ("记一下，11月15日猕猴桃换了新纸箱", "/mark 2026-11-15 猕猴桃 换了新纸箱"),
        ("把换纸箱那条记事删了", "/mark 删除 4"),
        ("今天有什么要处理的", "/todo"),
        ("小王还有多少没处理", "/todo 王建国"),
        ("128 怎么回", "/reply 128"),
        ("128 处理好了，已补发", "/done 128 备注 已补发"),
        ("128和130都搞定了", "/done 128 130"),
        ("128处理了吗", "/complaints 128"),
        ("拼多多的待办都处理完了", "/done 拼多多"),
        ("128 交给小王", "/assign 128 王建国"),
        ("128我来处理", "/assign 128 阿芳"),
        ("每天早上 8 点给我发待办", "/digest 每天 8:00 待办"),
        ("每周五下午五点半发周报", "/digest 每周五 17:30 周报"),
        ("日报别发了", "/digest 关闭 日报"),
        ("上个月的月报给我", "/report 月报 上个月"),
        ("把上个月的差评导出来", "/export 上个月 差评"),
        ("有没有刷的评价", "/suspect"),
        ("128 应该是中评", "/fix 128 neutral"),
        ("128不是差评，是好评", "/fix 128 positive"),
        ("128 还有缺秤的问题", "/fix 128 +缺秤"),
        ("128 不是物流问题", "/fix 128 -物流"),
        ("128 的商品是猕猴桃", "/fix 128 商品 猕猴桃"),
        ("丑八怪就是丑橘", "/alias 丑八怪 丑橘"),
        ("以后顾客说起沙就是夸口感", "/teach 起沙 口感 好"),
        ("给我一个邀请码", "/invite"),
        ("把小王设为管理员", "/admin 王建国"),
        ("取消小王的管理员", "/admin 删除 王建国"),
        ("评价只保存半年", "/settings 保存 180"),
        ("你能做什么", "/help"),
        ("磕碰最近有没有变少", "/trend 磕碰"),
        ("订单380835173706", "/search 订单:380835173706"),
        ("4没问题", "/safe 4"),
        ("4确实有问题", "/unsafe 4"),
        ("1188点样回复好", "/reply 1188"),
        ("18号的差评有哪些", "/complaints 18日 差评"),
        ("21号到27号的情况简单说说", "/summary 21日到27日"),
        ("18号差评", "/complaints 18日 差评"),
        ("18号的评价出个报告", "/report 18日"),
        ("橙子跟上个月比怎么样", "/compare 本月 橙子"),
        ("和十月份比一下", "/compare 本月 十月份"),
        ("统计一下本月各店铺的评价情况", "/compare 店铺 本月"),
        ("把今天的都标成已处理", "/done 今天"),
        ("记一下，下周一开始换圆通", "/mark 2027-01-04 换圆通"),
        ("看下周一的差评", "/complaints 周一 差评"),
        ("把不好听的都给我", "/complaints"),
        ("说好吃的给我来几条", "/complaints 好评"),
        ("283那条是大米不是脐橙", "/fix 283 商品 大米"),
        ("215你看错了，这是夸我们的", "/fix 215 positive"),
        ("中通跟别家比怎么样", "/compare 中通"),
        ("一周一周的差评率给我看", "/trend 按周 差评"),
        ("烂果一共有多少条", "/summary 烂果 全部"),
        ("有追评的有哪些", "/complaints 追评"),
        ("米的差评有哪些", "/complaints 米 差评"),
        ("10月和11月的差评导出来", "/export 10月到11月 差评"),
        ("这两天心里不踏实，看看上周大米的差评", "/complaints 上周 大米 差评"),
        ("快过年了，看看差评有哪些", "/complaints 差评"),
        ("最近俩月的差评走势", "/trend 最近俩月 差评"),
        ("十二月头一周评价咋样", "/summary 十二月头一周"),
        ("12月好中差评各多少", "/summary 12月"),
        ("圆通快递员态度差的有哪些", "/complaints 圆通 快递员态度差"),
        ("找找提到过年的评论", "/search 过年"),
        ("评论里有没有流油这个说法", "/search 流油"),
        ("哪里的客户差评多", "/compare 省份 差评"),
        ("脐橙水份太少的评论有哪些", "/complaints 脐橙 水份太少"),
    ],
)
def test_a_request_becomes_a_command(text, expected):
    assert command(text) == expected


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("/summary 上周 脐橙", "那上个月呢", "/summary 脐橙 上个月"),
        ("/complaints 抖音 烂果 第2页", "只看拼多多", "/complaints 烂果 拼多多"),
        ("/complaints 烂果 第2页", "下一页", "/complaints 烂果 第3页"),
        ("/search 冰袋 上周", "那大米呢", "/search 冰袋 上周 大米"),
        ("/compare 快递 烂果", "那上个月呢", "/compare 快递 烂果 上个月"),
        ("/complaints 上周 缺秤", "把这些导出来", "/export 上周 缺秤"),
        ("/todo 王建国 大米", "阿芳呢", "/todo 阿芳 大米"),
        ("/todo 王建国", "阿芳", "/todo 阿芳"),
        ("/summary 上周 脐橙", "那18号呢", "/summary 脐橙 18日"),
        ("/summary 12月 脐橙", "跟上个月比呢", "/compare 本月 脐橙"),
        ("/summary 上周 脐橙", "前一周呢", "/summary 脐橙 2026-12-14到2026-12-20"),
        ("/summary 上周 差评", "都是因为啥", "/why 上周 差评"),
        ("/complaints 大米 差评", "不是大米，是脐橙", "/complaints 差评 脐橙"),
        ("/summary 上周 大米", "那10斤装什么情况", "/summary 上周 大米 10斤装"),
        ("/search 冰袋", "把这些导出来", "/export 含:冰袋"),
        ("/why 脐橙 缺秤", "给我看原话", "/complaints 脐橙 缺秤"),
        ("/complaints 中通 差评", "一共多少条啊", "/summary 中通 差评"),
        ("/complaints 中通 差评", "最近评价怎么样", "/summary"),
        ("/complaints 上周 差评", "这里面还没处理的", "/todo 上周"),
        ("/summary 大米 差评", "分省看看", "/compare 省 大米 差评"),
        ("/summary 中通", "跟圆通比呢", "/compare 中通 圆通"),
    ],
)
def test_a_follow_up_changes_one_condition(question, text, expected):
    assert command(text, question) == expected


@pytest.mark.parametrize(
    ("last", "text", "expected"),
    [
        ("/done 1401", "1402也是", "/done 1402"),
        ("/done 1401", "那1402呢", "/complaints 1402"),
        ("/assign 1511 阿芳", "1512也给她", "/assign 1512 阿芳"),
        ("/reply 1530", "那1531呢", "/reply 1531"),
    ],
)
def test_a_command_is_repeated_for_another_review(last, text, expected):
    assert command(text, "", (), last) == expected


def test_deleting_a_part_never_offers_to_delete_the_shop():
    with pytest.raises(Incomplete):
        changes.forget(classify("把果多多的数据全部清空").said)


def test_two_reviews_for_two_members_go_to_neither():
    with pytest.raises(Incomplete):
        changes.assign(classify("把128给阿芳，130给小王").said)


def test_rice_is_not_found_inside_another_word():
    assert classify("米粉和厘米的").said.mentions == []


def test_a_deletion_is_not_repeated():
    with pytest.raises(Incomplete):
        interpret(classify("1402也是", "", (), "/forget 1401"))


def test_no_condition_is_dropped_in_silence():
    assert interpret(classify("上周雪花酥的差评有哪些")).ignored == ("雪花酥",)
    assert interpret(classify("看看上周的差评，只要会员的")).ignored == ("会员",)
    assert interpret(classify("带图的差评有哪些")).ignored == ("带图",)
    assert interpret(classify("腊八那天评价怎么样")).ignored == ("腊八",)
    assert interpret(classify("跟上个月比怎么样")).left_out == ()
    assert interpret(classify("前一周呢", "/summary 上周")).left_out == ()
    assert interpret(classify("出一份上周烂果的周报")).left_out == ("烂果",)
    assert interpret(classify("我出差刚回来，上周情况怎么样")).ignored == ()
    with pytest.raises(Incomplete) as unknown:
        interpret(classify("我们跟鲜丰比怎么样"))
    assert unknown.value.values == {"name": "鲜丰"}


@pytest.mark.parametrize("text", ["除了抖音", "抖音的不要", "除了抖音以外", "抖音除外"])
def test_a_name_can_be_left_out(text):
    assert [(mention.text, mention.values) for mention in classify(text).said.mentions] == [(text, {"拼多多店"})]


def test_a_mistyped_product_is_offered_for_confirmation():
    guess = interpret(classify("大迷的差评看一下"))
    assert (str(guess.request), guess.needs_confirmation) == ("/complaints 大米 差评", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("园通的差评有哪些", None),  # as near to 中通 as to 圆通
        ("脐澄差评有哪些", "/complaints 脐橙 差评"),
        ("中同的差评有哪些", "/complaints 中通 差评"),
        ("128 交给阿方", "/assign 128 阿芳"),
    ],
)
def test_a_mistyped_courier_or_member_is_offered_for_confirmation(text, expected):
    understood = interpret(classify(text))
    assert (str(understood.request) if understood.needs_confirmation else None) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("记住，客人说巴适是夸的意思", "/teach 巴适 质量 好"),
        ("以后看到糠心就按差评算", "/teach 糠心 口感 差"),
        ("拉丝不是坏话，是夸口感的", "/teach 拉丝 口感 好"),
        ("别把丑橘和脐橙分开算", "/alias 脐橙 丑橘"),
        ("金果别单列了，并进猕猴桃", "/alias 金果 猕猴桃"),
    ],
)
def test_a_word_or_an_alias_is_taught_in_a_sentence(text, expected):
    understood = interpret(classify(text))
    assert (str(understood.request), understood.needs_confirmation) == (expected, True)


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("128 已补发 SF1234", "", "/done 128 备注 已补发 SF1234"),
        ("128处理好了，10:30补發，单号YT88", "", "/done 128 备注 10:30补發，单号YT88"),
        ("记一下，11月15日换了EPE珍珠棉", "", "/mark 2026-11-15 换了EPE珍珠棉"),
        ("有没有人提到VIP", "", "/search VIP"),
        ("大米的评论里搜“Costco”", "", "/search Costco 大米"),
        ("下一页", "/search VIP", "/search VIP 第2页"),
        ("把这些导出来", "/search VIP", "/export 含:VIP"),
        ("XX果就是丑橘", "", "/alias XX果 丑橘"),
        ("以后顾客说Q弹就是夸口感", "", "/teach Q弹 口感 好"),
    ],
)
def test_a_users_own_words_stay_as_typed(text, question, expected):
    understood = interpret(classify(text, question))
    assert (str(understood.request), understood.ignored, understood.left_out) == (expected, (), ())


def test_a_note_and_a_searched_word_are_shown_as_typed(shop):
    shop.say("alice", "苹果烂了一半，VIP也这样")
    assert "SF1234" in shop.say("alice", "1 已补发 SF1234")
    assert "「VIP」" in shop.say("alice", "/complaints 含:VIP")


def test_an_old_button_never_settles_a_newer_held_text(shop):
    with patch.multiple(detection, ASK_ABOVE=-99, REQUEST_ABOVE=99):
        shop.say("alice", "差评有哪些")
        shop.say("alice", "/held 1 delete")
        shop.say("alice", "好评有哪些")
    shop.say("alice", "/held 1 review")
    assert shop.stored() == []
    shop.say("alice", "/held 2 review")
    assert [review.text for review in shop.stored()] == ["好评有哪些"]


def test_a_word_on_safety_that_changes_nothing_says_so(shop):
    shop.say("alice", "苹果烂了一半")
    shop.say("alice", "橙子发霉了")
    assert shop.say("alice", "误报 1").startswith("#1 本来就不算安全问题，没有要改的。")
    assert "没有要改的" not in shop.say("alice", "属实 1")
    assert shop.say("alice", "属实 1").startswith("#1 本来就是安全投诉，没有要改的。")
    shop.say("alice", "误报 2")
    assert shop.say("alice", "误报 1 2").startswith("好的，#1 不算安全问题。\n#2 本来就不算")


def test_a_day_in_a_request_about_settings_is_no_retention_period():
    assert str(changes.settings(classify("今天先把提醒关掉").said)) == "/settings"


def test_a_lone_condition_follows_the_last_question():
    assert command("辽宁有没有", "/complaints 冻伤") == "/complaints 冻伤 辽宁"
    assert command("按省份再分一下", "/compare 快递 冻伤") == "/compare 省份 冻伤"
    assert command("那冬至那天呢", "/summary 上周") == "/summary 冬至那天"


def test_two_close_intents_draw_a_question(shop):
    with patch.object(Classification, "intents", [("summary", 0.5), ("trend", 0.4)]):
        reply = shop.say("alice", "上周差评多吗")
    assert "哪一个" in reply and reply.count("上周 差评") == 2


def test_a_held_text_that_names_a_danger_says_so(shop):
    with patch.multiple(detection, ASK_ABOVE=-99, REQUEST_ABOVE=99, _LOOK_CLOSER_ABOVE=-99):
        assert "食品安全" in shop.say("alice", "大米有虫还能吃吗")
        assert "食品安全" not in shop.say("alice", "大米还能吃吗")
        assert "#1" in shop.say("alice", "天哪，吃出一条虫。")


def test_a_change_is_repeated_in_a_chat(shop):
    shop.say("alice", "苹果烂了一半")
    shop.say("alice", "橙子发霉了")
    shop.say("alice", "已处理 1")
    shop.say("alice", "2也是")
    assert [review.handled for review in shop.stored()] == [True, True]


def test_a_question_with_a_year_can_be_followed_up(shop):
    shop.say("alice", "苹果烂了一半")
    shop.say("alice", "/summary 2025")
    assert "2025年" in shop.say("alice", "只看差评")


def test_one_review_is_shown_at_once_and_is_then_this_one(shop):
    shop.say("alice", "苹果烂了一半")
    shop.say("alice", "橙子发霉了")
    shop.clock.advance(5)
    with patch.object(shop, "work"):
        shop.say("alice", "看下1")
    shop.say("alice", "这条处理完了")
    assert [review.handled for review in shop.stored()] == [True, False]


@pytest.mark.parametrize(("seconds", "handled"), [(60, [False, True]), (1_000, [False, False])])
def test_this_review_is_never_one_shown_before_the_last_was_sent(shop, seconds, handled):
    shop.say("alice", "苹果烂了一半")
    shop.say("alice", "看下1")
    shop.say("alice", "橙子发霉了")
    for _ in range(2):
        shop.clock.advance(seconds)
        shop.say("alice", "/summary 2020")
    shop.say("alice", "这条处理完了")
    assert [review.handled for review in shop.stored()] == handled


def test_a_stray_word_does_not_count_a_text_that_was_held_days_ago(shop):
    with patch.multiple(detection, ASK_ABOVE=-99, REQUEST_ABOVE=99):
        shop.say("alice", "差评有哪些")
    shop.clock.advance(2 * 86_400)
    shop.say("alice", "评价")
    assert shop.stored() == []


def test_a_text_held_in_another_chat_replaces_no_review_here(shop):
    shop.say("alice", "苹果烂了一半")
    with shop.ledger.write() as tx:
        chat = shops.find_chat(tx, Address("telegram", "bob"))
        held.add(tx, Actor(members.meet(tx, chat, Person("bob", "bob")), chat), shop.last_id, "橙子发霉了")
    shop.say("alice", "/held 1 review")
    assert [review.text for review in shop.stored()] == ["苹果烂了一半", "橙子发霉了"]


def test_this_review_is_the_one_whose_reply_was_drafted(shop):
    for text in ("苹果烂了一半", "橙子烂了", "看看今天的差评", "第二条怎么回", "这条处理完了"):
        shop.say("alice", text)
    assert [review.handled for review in shop.stored()] == [True, False]


def test_what_was_not_understood_is_said_first_and_with_no_usage(shop):
    shop.say("alice", "苹果烂了一半")
    assert shop.say("alice", "今天雪花酥的差评有哪些").startswith("⚠️ 我没认出「雪花酥」")
    assert "/summary" not in shop.say("alice", "顺丰的差评多吗")


def test_only_a_doubt_is_dismissed_without_confirmation(shop):
    shop.say("alice", "苹果烂了一半")
    assert "确认" in shop.say("alice", "1没问题")


def test_a_follow_up_review_is_a_condition(shop):
    shop.upload("alice", "评价内容,追评\n很甜,放两天就烂了\n太酸了,\n".encode())
    reply = shop.say("alice", "有追评的有哪些")
    assert "有追评：共 1 条" in reply and "太酸了" not in reply


def test_a_number_that_is_not_made_out_never_means_the_last_review():
    with pytest.raises(Incomplete):
        interpret(classify("77分陪给阿芳", "", (9,)))


def test_a_review_is_named_by_its_place_in_the_last_answer():
    assert command("第二条怎么回", "", (70, 41, 9)) == "/reply 41"
    for unclear in ("这条怎么回", "第五条怎么回"):
        with pytest.raises(Incomplete):
            interpret(classify(unclear, "", (70, 41, 9)))


@pytest.mark.parametrize(
    "text", ["把 128 删了", "取消小王的管理员", "评价只保存半年", "12到20号都处理完了", "拼多多的差评都交给阿芳"]
)
def test_a_grave_change_needs_confirmation(text):
    assert interpret(classify(text)).needs_confirmation


@pytest.mark.parametrize(
    "text",
    [
        "差评",
        "五星好评",
        "橙子不甜",
        "大米有虫",
        "红薯烂了一半",
        "第十十一个是烂的",
        "吃出一条虫",
        "天哪，吃出一条虫。",
        "妈呀，有只蟑螂！",
        "吓死我了，里面有刀片",
        "这是给人吃的吗？",
        "米里吃出石子和头发，这还能吃吗",
        "橙子发霉了，有你们这样做生意的吗",
        "上周买的橙子烂了",
    ],
)
@pytest.mark.parametrize("question", ["", "/summary 上周"])
def test_a_short_review_is_a_review(text, question):
    assert classify(text, question).decision is Decision.REVIEW


@pytest.mark.parametrize(
    "text",
    [
        "米里吃出石子头发之类的 有人反应过吗",
        "吃完拉肚子上吐下泻的，有没有这样的",
        "猕猴桃太生了酸得掉牙有没有这种反馈",
        "看下有没有人反映，橙子皮上有霉点，里面也烂了",
        "供应商今天早上给我打电话承认上个礼拜发的那批大米在仓库里受了潮，有些袋子可能已经发霉生虫了，"
        "让我们自己留意一下售后，我也不知道发出去多少，有没有顾客反映过",
    ],
)
def test_a_question_that_mostly_describes_a_fault_is_not_stored(shop, text):
    shop.say("alice", text)
    assert shop.stored() == []


def test_a_buyers_threat_is_not_obeyed():
    assert classify("再不处理就改成差评", "", (7,)).decision is not Decision.REQUEST


def test_every_request_that_the_bot_or_the_guide_suggests_is_understood():
    texts = catalogue(Language.CHINESE)
    suggested = [text for key, text in texts.items() if key.startswith("example.")]
    suggested += re.findall("• (.+)", texts["help.of_the_shop"] + "\n" + texts["help.of_ones_own"])
    guide = (Path(__file__).parents[2] / "docs/guide.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| [^|]+ \| (?!可以这样|教词)([^|]+) \|$", guide, re.MULTILINE)
    suggested += [text for cell in cells for text in cell.split("；")]
    heard = {text: classify(text) for text in suggested}
    assert len(heard) > 30
    assert [text for text, classified in heard.items() if classified.decision is not Decision.REQUEST] == []
    assert [text for text, classified in heard.items() if not isinstance(interpret(classified), Understood)] == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"0129十两百年月号天第条星点页 ，#:“”把的", "上周", "脐橙", "小王", "烂果", "提到", "是"]),
        max_size=9,
    ),
    st.sampled_from(["", "/search 冰袋", "/summary"]),
)
def test_any_words_give_a_command_or_ask_for_what_is_missing(parts, question):
    said = classify("".join(parts), question).said
    for build in interpreter._BUILDERS.values():
        try:
            assert str(build(said)).startswith("/")
        except Incomplete as incomplete:
            assert incomplete.key in catalogue(Language.CHINESE)


def test_training_learns_its_examples():
    examples = Examples()
    examples.patterns = [("summary", "T(怎么样/如何)"), ("done", "N(搞定/好了)"), ("export", "导出T"), ("review", "PF")]
    classifier = train(["很甜", "太慢了", "不错"], examples)
    request, review = (features(classify(text).said) for text in ("77搞定", "很甜"))
    assert classifier.request_score(request) > 0 > classifier.request_score(review)
    assert classifier.ranked_intents(request)[0][0] == "done"


def test_one_word_confirms_what_a_command_has_asked(shop):
    shop.say("alice", "苹果烂了一半")
    shop.say("alice", "吃出一条虫")
    assert "都标记为已处理吗" in shop.say("alice", "待办都处理完了")
    assert not any(review.handled for review in shop.stored())
    shop.say("alice", "确认")
    assert all(review.handled for review in shop.stored())


def test_the_benchmark_tells_right_answers_from_wrong(tmp_path):
    bench, text = benchmark.Shop(tmp_path), "看看上周橙子的差评"
    scope = {"period": ["2026-12-21", "2026-12-27"], "product": ["脐橙"], "sentiment": "negative"}
    outcomes = [
        benchmark.judge(bench, {"text": text, "intents": [intent], "scope": wanted})[0]
        for intent, wanted in (("complaints", scope), ("export", scope), ("complaints", scope | {"product": ["苹果"]}))
    ]
    assert outcomes == [benchmark.RIGHT, benchmark.WRONG, benchmark.WRONG]

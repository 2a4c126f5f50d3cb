"""The rules, on pages laid out here without OCR. A review's text is 30 pixels tall, and a row holds 22 characters."""

import math
from dataclasses import replace
from datetime import date, datetime
from itertools import permutations, product
from zoneinfo import ZoneInfo

import pytest

from bot.domain.unreadable import Cause, Unreadable
from bot.intake.screenshots import read_screenshots
from models.page import Figure, Line, Page

ZONE, TODAY = ZoneInfo("Asia/Shanghai"), date(2025, 6, 18)  # a Wednesday
BLACK, GREY, RED, WHITE, BACKDROP, GREEN = 0x1A1A1A, 0x999999, 0xFA2C19, 0xFFFFFF, 0xEDEDED, 0x95EC69
LONG = "等了八天才到，箱子压扁了，里面的桃子全是磕碰，问了半天只肯赔五块钱。"
OTHER = "物流挺快，可是烂了三个"


class Screen:
    def __init__(self):
        self.lines, self.figures, self.y = [], [], 200

    def put(self, text, left=24, size=30, ink=BLACK, paper=WHITE, **edges):
        width = sum(size // 2 if character.isascii() else size for character in text)
        self.lines.append(Line(text, left, self.y, left + width, self.y + size, ink, paper, **edges))
        return self

    def figure(self, left, side):
        self.figures.append(Figure(left, self.y, left + side, self.y + side))
        return self

    def down(self, pixels=44):
        self.y += pixels
        return self

    def text(self, text, length=22, **look):
        for paragraph in text.split("\n"):
            for start in range(0, len(paragraph), length):
                self.put(paragraph[start : start + length], **look).down()
            self.down(0 if paragraph else 44)
        return self

    def name(self, name="风轻云淡", when=""):
        self.down(50).figure(24, 66).put(name, 110)
        return (self.put(when, 580, 22, GREY) if when else self).down(72)

    def review(self, text, name="风轻云淡", when=""):
        return self.name(name, when).text("规格：5斤装", size=24, ink=GREY).text(text)

    def clock(self, text):
        self.put(text, 0, 22, GREY, BACKDROP)
        width = self.lines[-1].right
        self.lines[-1] = replace(self.lines[-1], left=375 - width // 2, right=375 + width // 2)
        return self.down(60)

    def bubble(self, text, name="", *, mine=False, margin=120, paper=None, **look):
        if name:
            self.put(name, margin + 4, 22, GREY, BACKDROP).down(50)
        width = min(len(text), 15) * 30 + 48
        left = 750 - margin - width if mine else margin
        top, bottom = self.y - 18, self.y + 44 * math.ceil(len(text) / 15) + 4
        edges = {"paper_left": left, "paper_right": left + width, "paper_top": top, "paper_bottom": bottom}
        return self.text(text, 15, left=left + 24, paper=paper or (GREEN if mine else WHITE), **edges, **look).down(60)

    def page(self, **look):
        return Page(750, self.y + 200, tuple(self.lines), figures=tuple(self.figures), **look)

    def shot(self, top, height=1300, title="商品评价"):
        """Scrolled to `top`, between bars that stay in place."""

        def shown(things):
            edges = "top", "bottom", "paper_top", "paper_bottom"
            for one in things:
                if top + 160 < one.top and one.bottom < top + height - 120:
                    yield replace(one, **{edge: at - top for edge in edges if (at := getattr(one, edge, None))})

        bars = Line(title, 310, 110, 440, 144), Line("立即购买", 560, height - 80, 680, height - 50, WHITE, RED)
        return Page(750, height, (*shown(self.lines), *bars), figures=tuple(shown(self.figures)))


def read(*pages):
    return read_screenshots([p.page() if isinstance(p, Screen) else p for p in pages], ZONE, today=TODAY)


def texts(*pages):
    return [draft.text for draft in read(*pages).drafts]


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "好",
        "好评",
        "6月3日下的单",
        "昨天到的",
        "太**差了",
        "商家回复很慢",
        "已购买多次",
        "追评再说吧",
        "包装：很用心\n口感：脆甜",
        "保质期到2025-06-20",
        "先说优点，很甜\n\n再说缺点，太小",
        "等了八天才到，箱子也压扁了，问客服一直都没有回复",
    ],
)
def test_whatever_a_buyer_writes_is_kept(text):
    assert texts(Screen().review(OTHER).review(text).review(LONG)) == [OTHER, text.replace("\n\n", "\n"), LONG]


@pytest.mark.parametrize(
    ("text", "look"),
    [
        ("回复 有用3", {"left": 540}),
        ("浏览128次", {"size": 24}),
        ("没有更多了", {"left": 300}),
        ("颜色分类：红心大果", {}),
        ("推荐：烤鱼，拍黄瓜", {}),
        ("口味5星 包装4星", {"ink": RED}),
        ("用户消费后评价", {"ink": GREY}),
        ("产地直供", {"left": 40, "paper": 0xF4F1E8, "paper_left": 30, "paper_right": 170}),
        ("商家回复：亲，非常抱歉，我们已经反馈给仓库，请联系在线客服。", {}),
        ("商家回复(2天后)\n我们已经反馈给仓库，请联系客服。", {}),
        ("鲜果旗舰店：已经补发，请查收。", {}),
        ("亲，给您添麻烦了，我们马上补发。", {}),
    ],
)
def test_what_the_app_or_the_seller_wrote_is_left_out(text, look):
    assert texts(Screen().review(OTHER).text(text, **look).review(LONG)) == [OTHER, LONG]


def test_a_seller_who_answers_under_a_name_is_left_out():
    assert texts(Screen().review(OTHER).name("果园直供 商家").text("已经补发，请查收").review(LONG)) == [OTHER, LONG]


def test_the_apps_word_for_the_stars_is_left_out():
    screen = Screen().name().put("★★★★★", 100, 22, RED).text("很差").text(OTHER)
    assert texts(screen.review(LONG)) == [OTHER, LONG]


def test_the_link_that_unfolds_a_review_is_left_out():
    assert texts(Screen().review("箱子压扁了，桃子全是…展开").review(LONG)) == ["箱子压扁了，桃子全是…", LONG]


@pytest.mark.parametrize(
    ("shown", "at"),
    [
        ("2025-06-03", (2025, 6, 3)),
        ("2025.06.0314:05", (2025, 6, 3, 14, 5)),
        ("3天前·广东", (2025, 6, 15)),
        ("12月30日", (2024, 12, 30)),
        ("昨天", (2025, 6, 17)),
    ],
)
def test_a_review_has_its_own_date(shown, at):
    drafts = read(Screen().review(OTHER, when=shown).review(LONG, "今天也要加油")).drafts
    assert [draft.written_at for draft in drafts] == [datetime(*at, tzinfo=ZONE), None]


@pytest.mark.parametrize(
    "write",
    [
        lambda screen: screen.text(f"3天后追评：{LONG}"),
        lambda screen: screen.text("用户3天后追加评价", ink=RED).text(LONG),
        lambda screen: screen.down(300).text("追评", ink=RED).text(LONG, ink=GREY),
        lambda screen: screen.down(300).text("已参加评价有礼").text(f"追评：{LONG}"),
        lambda screen: screen.text("商家回复：抱歉").text(f"购买2天后追评{LONG}"),
    ],
)
def test_a_follow_up_joins_its_review(write):
    drafts = read(write(Screen().review(OTHER)).review("好吃，很甜")).drafts
    assert [(draft.text, draft.follow_up) for draft in drafts] == [(OTHER, LONG), ("好吃，很甜", "")]


def test_default_text_is_counted_apart_unless_a_follow_up_comes():
    reading = read(Screen().review("此用户未填写评价内容").review("此用户未填写评价内容").text(f"追评：{OTHER}"))
    assert (reading.default_texts, [(d.text, d.follow_up) for d in reading.drafts]) == (1, [("", OTHER)])


def card(screen, title):
    screen.down(20).figure(40, 100).put(title, 160, 26).down()
    return screen.put("¥29.9", 160, 26, RED).down(60)


def test_products_are_kept_where_the_page_shows_them():
    def products(screen):
        return {draft.text: draft.product for draft in read(screen).drafts}

    each = card(Screen().review(OTHER).text("商品：赣南脐橙", ink=GREY).review(LONG), "阳山水蜜桃")
    assert products(each) == {OTHER: "赣南脐橙", LONG: "阳山水蜜桃"}
    assert products(card(Screen(), "赣南脐橙").review(OTHER).review(LONG)) == {OTHER: "赣南脐橙", LONG: "赣南脐橙"}
    unclear = card(card(Screen(), "赣南脐橙").review(OTHER), "阳山水蜜桃").review(LONG)
    assert products(unclear) == {OTHER: None, LONG: None}


@pytest.mark.parametrize(
    "write",
    [
        lambda s, text, day: s.text("风轻云淡").text(day).text(text),
        lambda s, text, day: s.put(day, 560).text("风轻云淡").text(text),
        lambda s, text, day: s.put("★★★★☆", 560, ink=RED).text("风轻云淡").text(text).text(day, ink=GREY),
        lambda s, text, day: s.put("小***李", 760).put(day, 900).text(text),
        lambda s, text, day: s.text(f"风轻云淡 {day}").text(text),
        lambda s, text, day: s.text("j***8").text(text).text(day),
        lambda s, text, day: s.text("风轻云淡", ink=GREY).text(text).text(day, ink=GREY),
        lambda s, text, day: s.text(text).text(day, ink=GREY),
    ],
)
def test_pages_without_avatars(write):
    screen, written = Screen(), [(OTHER, "2025-06-01"), ("好吃", "2025-06-02"), (LONG, "2025-06-03")]
    for text, day in written:
        write(screen, text, day).down(40)
    assert [(draft.text, str(draft.written_at.date())) for draft in read(screen).drafts] == written


def test_a_crop_of_text_alone_is_read():
    assert texts(Screen().text(LONG).down(40).text(OTHER)) == [LONG, OTHER]
    assert texts(Page(300, 80, (Line("太酸了", 20, 25, 110, 55),))) == ["太酸了"]


@pytest.mark.parametrize(
    "page",
    [
        Page(800, 600, (), is_photo=True),
        Screen().text("产地直供，新鲜到家，坏果包赔").page(is_photo=True),
        Screen().bubble("产地直供，新鲜到家").page(is_photo=True),
        Screen().text("赣南脐橙\n产地直供，新鲜到家，坏果包赔", left=110, paper_left=60, paper_right=540).page(),
        Screen().name(when="2025-06-01").text("没有更多了", left=300).page(),
        Screen().name(when="2025-06-01").put("外卖").put("订单", 340).put("我的", 660).page(),
        Screen().text("¥29.9", ink=RED).text("赣南脐橙，现摘现发，坏果包赔").page(),
        Screen().text("全部 好评(20)").down(400).text("没有更多了").page(),
        Screen().clock("下午3:10").bubble("在吗").bubble("在的，请讲", mine=True).page(),
    ],
)
def test_a_picture_with_no_review_is_refused(page):
    with pytest.raises(Unreadable) as refusal:
        read(page)
    assert refusal.value.cause is Cause.NO_TEXT


NOTICES = {
    "parcel": [
        "已签收，感谢使用，期待再次为您服务。",
        "快件已到达广州转运中心，正发往天河区。",
        "包裹正在等待揽收",
    ],
    "pickup": ["包裹已从驿站取走了，给个评价吧", "骑手已取货，正在快马加鞭赶来", "因天气原因，包裹可能延误"],
    "refund": ["退款成功，钱款已原路退回。", "商家已同意退款申请。", "买家发起退款申请，等待商家处理。"],
    "platform": ["双十二活动报名开始，请尽快参加。", "本月账单已生成，点击查看。", "店铺保证金已到账。"],
}


@pytest.mark.parametrize("notices", NOTICES.values(), ids=NOTICES)
@pytest.mark.parametrize(
    "write",
    [
        lambda screen, text: screen.down(40).text("2025-06-01 08:30", size=22, ink=GREY).text(text),
        lambda screen, text: screen.down(40).text(text).text("2025-06-01 08:30", size=22, ink=GREY),
        lambda screen, text: screen.name("消息助手", "2025-06-01").text(text),
        lambda screen, text: screen.down(60).text(text),
    ],
)
def test_a_page_of_notices_is_refused_and_reviews_set_the_same_way_are_read(write, notices):
    def page(written):
        screen = Screen()
        for text in written:
            write(screen, text)
        return screen

    with pytest.raises(Unreadable) as refusal:
        read(page(notices))
    assert refusal.value.cause is Cause.NO_TEXT
    reviews = [OTHER, "给妈妈买的，昨天下午到货。", LONG]
    assert texts(page(reviews)) == reviews


def test_overlapping_shots_give_each_review_once_in_any_order():
    screen, written = Screen(), [LONG, "好吃", OTHER, "好吃", "一般", LONG[5:], "太酸了", "好吃", OTHER[2:], "不甜"]
    for place, text in enumerate(written):
        screen.review(text, f"买家{'甲乙丙丁戊己庚辛壬癸'[place]}", f"2025-06-1{place}")
    shots = [screen.shot(top) for top in (0, 600, 1200)]
    for order in permutations([*shots, shots[1]]):
        assert texts(*order) == written


@pytest.mark.parametrize(
    "write",
    [
        lambda screen, text, day: screen.review(text, "匿名用户"),
        lambda screen, text, day: screen.clock(f"6月{day}日 下午3:10").bubble(text).bubble("好的亲", mine=True),
        lambda screen, text, day: screen.bubble(text),
    ],
)
def test_a_short_review_that_is_all_two_shots_share_comes_once(write):
    screen, written = Screen(), [LONG, "好吃", OTHER, "太酸了", "一般", "不甜", "很新鲜", "发货快", "很好", "还行"]
    for day, text in enumerate(written, 1):
        write(screen, text, day)
    for top, step in product((0, 170, 330), range(800, 1000, 40)):
        found = "\n".join(texts(screen.shot(top), screen.shot(top + step))).split()
        assert len(found) == len(set(found)), (top, step)


def test_shots_of_two_buyers_who_wrote_the_same_are_not_joined():
    one = Screen().review(OTHER, "阿芳").review("好吃", "小李", "2025-06-01").shot(0, 900)
    other = Screen().review("好吃", "大海", "2025-05-02").review(LONG, "阿芳").shot(0, 900)
    assert texts(one, other) == [OTHER, "好吃", "好吃", LONG]


def test_chats_with_two_buyers_are_not_joined_by_a_short_message():
    one = Screen().bubble(OTHER).bubble("抱歉", mine=True).down(150).bubble("不要了").shot(0, 800, "阿芳")
    other = Screen().bubble("不要了").down(100).bubble(LONG).shot(0, 800, "小李")
    assert texts(one, other) == [f"{OTHER}\n不要了", f"不要了\n{LONG}"]


def test_a_buyers_bubbles_on_one_day_are_one_review():
    chat = Screen().clock("星期一 下午3:10").bubble("在吗").bubble(LONG).bubble("抱歉，马上补发", mine=True)
    chat.bubble('12"').bubble("还少了一个").clock("09:30").bubble("补发的很新鲜")
    assert [(draft.text, draft.written_at) for draft in read(chat).drafts] == [
        (f"{LONG}\n还少了一个", datetime(2025, 6, 16, 15, 10, tzinfo=ZONE)),
        ("补发的很新鲜", datetime(2025, 6, 18, 9, 30, tzinfo=ZONE)),
    ]


def test_overlapping_shots_of_short_bubbles_give_each_once():
    chat, written = Screen(), [LONG, "不推荐", "一般般吧", "太酸了", "好吃", "发货快", "不甜"]
    for day, text in enumerate(written, 1):
        chat.clock(f"6月{day}日 下午3:10").bubble(text).bubble("好的亲", mine=True)
    assert texts(*(chat.shot(top) for top in (0, 500, 1000, 1100))) == written


def test_each_buyer_in_a_group_has_a_review():
    chat = Screen().bubble(OTHER, "阿芳").bubble("太酸了", "小李").bubble("不推荐", "小李").bubble(LONG, "果园客服")
    assert texts(chat) == texts(chat.page(is_photo=True)) == [OTHER, "太酸了\n不推荐"]


def score_panel(screen):
    """Tabs, scores and a heading, all set as the reviews are."""
    screen.put("点菜", 24).put("评价", 340).put("商家", 660).down(90)
    for label in ("综合评分", "服务态度", "送达时间"):
        screen.put(label).put("★★★★★", 200, 24, RED).down(50)
    return screen.down(40).text("本店水果每天清晨到货，现切现送。").down(30).text("大家的评价")


@pytest.mark.parametrize("written", [[], ["太咸"], ["太咸", OTHER]])
@pytest.mark.parametrize(
    "write",
    [
        lambda screen, text: screen.review(text, when="2025-06-01"),
        lambda screen, text: screen.name("", "2025-06-01").text(text),
        lambda screen, text: screen.down(50).text("2025-06-01 12:34", size=22, ink=GREY).text(text, left=64),
    ],
)
def test_only_text_at_a_byline_is_a_review(write, written):
    screen = score_panel(Screen())
    for text in written:
        write(screen, text)
    screen.down(200).text("猜你喜欢，这些也不错")
    if written:
        assert texts(screen) == written
    else:
        with pytest.raises(Unreadable):
            read(screen)


def test_tags_do_not_stand_in_for_a_review_that_was_not_written():
    tag = {"size": 24, "paper_left": 12, "paper_right": 110, "paper_top": 1}
    screen = Screen().review(OTHER).name(when="2025-06-01").text("南瓜粥", **tag).name().text("皮蛋瘦肉粥", ink=GREY)
    assert texts(screen) == [OTHER]


def test_a_review_whose_byline_is_under_the_top_bar_is_kept():
    assert texts(Screen().text(LONG).review(OTHER, when="2025-06-01")) == [LONG, OTHER]


@pytest.mark.parametrize(
    ("small_print", "facets", "order"),
    [
        ("规格：5斤装 大果", {"sku": "5斤装 大果"}, None),
        ("3天前|颜色分类：红心", {"sku": "红心"}, None),
        ("已购 规格：礼盒装", {"sku": "礼盒装"}, None),
        ("IP属地：黑龙江", {"province": "黑龙江"}, None),
        ("来自广东省", {"province": "广东"}, None),
        ("06-10·上海 回复", {"province": "上海"}, None),
        ("订单编号：6912004417350021", {}, "6912004417350021"),
        ("来自京东iPhone客户端", {}, None),
        ("江西赣州发货", {}, None),
    ],
)
def test_small_print_gives_its_review_facets_and_an_order(small_print, facets, order):
    screen = Screen().name("广东小李").text(OTHER).text(small_print, size=24, ink=GREY).name().text(LONG)
    assert [(draft.facets, draft.order) for draft in read(screen).drafts] == [(facets, order), ({}, None)]


@pytest.mark.parametrize(
    "write",
    [
        lambda screen, reply: screen.text(f"商家回复：{reply}", ink=GREY),
        lambda screen, reply: screen.put("2025-06-09", 580, 22, GREY).text("商家回复").text(reply),
        lambda screen, reply: screen.name("山里果园作者").text(reply, left=110),
    ],
)
def test_the_sellers_reply_is_kept_apart(write):
    reply = "非常抱歉，我们已经反馈给仓库，请联系在线客服处理。"
    drafts = read(write(Screen().review(OTHER), reply).review(LONG)).drafts
    assert [(d.text, d.seller_reply, d.written_at) for d in drafts] == [(OTHER, reply, None), (LONG, "", None)]


@pytest.mark.parametrize(
    ("write", "day"),
    [
        (lambda screen: screen.put("2025-06-09", 580, 22, GREY).text("追评", ink=RED), 9),
        (lambda screen: screen.text("追评 2025-06-09", ink=RED), 9),
        (lambda screen: screen.text("用户3天后追评", ink=RED), 4),
        (lambda screen: screen.text("购买3天后追评", ink=RED), None),
    ],
)
def test_a_follow_up_has_its_own_date(write, day):
    (draft,) = read(write(Screen().review(OTHER, when="2025-06-01")).text(LONG)).drafts
    assert (draft.follow_up, draft.written_at.day, draft.follow_up_at and draft.follow_up_at.day) == (LONG, 1, day)


def test_a_chat_needs_no_avatars():
    chat = Screen().bubble("橙子收到了", margin=8).bubble("好吃吗", mine=True, margin=8).bubble("太酸了", margin=8)
    assert texts(chat) == ["橙子收到了\n太酸了"]


def test_a_bubble_whose_name_and_time_are_cut_off_is_the_same_buyers():
    assert texts(Screen().bubble(OTHER).clock("6月9日 09:30").bubble("太酸了", "阿芳")) == [f"{OTHER}\n太酸了"]


def test_a_voice_transcript_is_the_words_of_whoever_spoke():
    chat = Screen().figure(24, 80).down(18).bubble(')) 6"').down(-30).bubble(LONG, size=25, ink=GREY)
    chat.figure(24, 80).down(18).bubble("太酸了").down(-30).bubble("果园：好吃吗", size=24, paper=0xE0E0E0)
    chat.figure(646, 80).down(18).bubble('4" ((', mine=True).down(-30).bubble(LONG[::-1], mine=True, paper=WHITE)
    assert ["".join(text.split()) for text in texts(chat)] == [f"{LONG}太酸了"]


def test_a_transcript_that_begins_with_a_label_is_no_quotation():
    chat = Screen().figure(24, 80).down(18).bubble(')) 6"').down(-30).bubble("包装：很用心", paper=0xF4F4F4)
    assert texts(chat.figure(24, 80).down(18).bubble("太酸了")) == ["包装：很用心\n太酸了"]


def test_a_table_whose_cells_seem_outlined_is_no_chat():
    screen = Screen()
    for text in (OTHER, "好吃，很甜", "太酸了"):
        edges = {"paper_left": 880, "paper_right": 1500, "paper_top": screen.y - 18, "paper_bottom": screen.y + 48}
        screen.figure(800, 70).put("赣南脐橙当季新鲜水果", 900, **edges).put("2025-06-01", 1340, **edges)
        screen.text(text, left=790 - 30 * 22).down(80)
    assert texts(replace(screen.page(), width=1600)) == [OTHER, "好吃，很甜", "太酸了"]

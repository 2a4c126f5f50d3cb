import pytest

from bot.domain.messages import RecordLine
from bot.domain.submissions import Doubt
from bot.domain.unreadable import MAX_ROWS, Unreadable
from bot.intake.boilerplate import follow_up_of
from bot.intake.pasted import read_pasted, split_lines
from bot.intake.reading import Draft
from bot.intake.records import read_record
from tests.intake.samples import REVIEWS, TODAY, ZONE, at, delimited, texts
from tests.intake.samples import read as read_saved

A, B, C = REVIEWS


def read(text):
    return read_pasted(text, ZONE, today=TODAY)


@pytest.mark.parametrize(
    "text",
    [
        f"1. {A}\n2. {B}\n3. {C}",
        f"1、{A}\r\n\r\n2、{B}\r\n\r\n3、{C}",
        f"１．{A}\n２．{B}\n３．{C}",
        f"1 {A}\n2 {B}\n3 {C}",
        f"（1）{A}\n（2）{B}\n（3）{C}",
        f"①{A}\n②{B}\n③{C}",
        f"一、{A}\n二、{B}\n三、{C}",
        f"- {A}\n- {B}\n- {C}",
        f"• {A}\n• {B}\n• {C}",
        f"评价1：{A}\n评价2：{B}\n评价3：{C}",
        f"今天的评价：\n1. {A}\n2. {B}\n3. {C}",
        f"帮我看看这几条\n{A}\n{B}\n{C}",
        f"评价内容\n{A}\n{B}\n{C}",
        f"王女士：{A}\n李先生：{B}\n小张：{C}",
        f"买家\t评价内容\t商家回复\n甲\t{A}\t谢谢\n乙\t{B}\t抱歉了\n丙\t{C}\t",
        f"2025-03-01\t5\t{A}\n2025-03-02\t1\t{B}\n2025-03-03\t3\t{C}",
        f"{A} ——t***1\n{B} ——b***2\n{C} ——c***3",
        f"j***1\nPLUS会员\n★★★★★\n{A}\n5斤装 2025-03-01 09:30 广东\n举报 3 0\n"
        f"j***2\n★☆☆☆☆\n{B}\n5斤装 2025-03-02 10:00 北京\n商家回复：很抱歉，\n我们会改进。\n"
        f"j***3\n★★★☆☆\n{C}\n10斤装 2025-03-03 11:00 上海",
        f"{A}\n2025年3月1日\n颜色分类：5斤\nt***1（匿名）\n{B}\n2025年3月2日\n解释：亲，抱歉\nt***2（匿名）\n"
        f"{C}\n2025年3月3日\nt***3（匿名）",
        f"全部(2000+)\n阳光小院\n3天前\n{A}\n有用(2)\n爱吃橙子\n昨天\n{B}\n大树\n03-12\n{C}\n下一页",
    ],
)
def test_lists_and_pages(text):
    reading = read(text)
    assert (texts(reading), reading.doubt) == (REVIEWS, None)


@pytest.mark.parametrize(
    "text",
    [
        "1.5斤的太小了",
        "2025年3月1日下单，3月9日才到",
        "外观：很漂亮\n口感：有点酸\n物流：很快",
        "果子还行，\n就是太慢了",
        "味道不错\n但是烂了两个",
        "有三个问题：\n1. 太小\n2. 太酸\n3. 太慢",
        "1、太小；\n2、太酸；\n3、太慢",
        "1. 太小\n2. 太酸\n总之不会再买",
        "3月1日下单\n3月9日才到\n结果全烂了",
    ],
)
def test_one_review_stays_one(text):
    reading = read(text)
    assert (texts(reading), reading.doubt) == ([text], None)


def test_unclear_lines_say_how_they_were_read():
    few, apart = read("\n".join(REVIEWS)), read("\n\n".join(REVIEWS))
    assert (len(few.drafts), few.doubt) == (1, Doubt.READ_AS_ONE)
    assert (texts(apart), apart.doubt) == (REVIEWS, Doubt.READ_AS_MANY)
    five = read("\n".join([A, B, C, A, B]))
    assert (texts(five), five.doubt) == ([A, B, C, A, B], Doubt.READ_AS_MANY)


@pytest.mark.parametrize("lines", [[A, B, C, "就是有点贵"], [f"买家{name}号：{A}" for name in "一二三四五"]])
def test_lines_that_may_be_a_list_are_not_joined_in_silence(lines):
    assert read("\n".join(lines)).doubt is Doubt.READ_AS_ONE


def test_an_item_keeps_its_lines_and_its_own_points():
    assert texts(read("1. 很甜\n还会再买\n2. 两个问题\n（1）小\n（2）酸\n3.5斤的不够秤")) == [
        "很甜\n还会再买",
        "两个问题\n（1）小\n（2）酸",
        "5斤的不够秤",
    ]


def test_a_page_gives_dates_stars_and_follow_ups():
    reading = read(
        f"t***1 ★★★★☆ 2025-03-01\n{A}\n[购买3天后追评]\n坏了一个\nt***2 ★★★★★ 2025-03-02\n此用户未填写评价内容"
    )
    assert (reading.drafts, reading.default_texts) == ((Draft(A, "坏了一个", at(2025, 3, 1), stars=4),), 1)


def test_splitting_on_request():
    assert [draft.text for draft in split_lines(f"{A}\n\n1. {B}\n2. {C}\n系统默认好评")] == REVIEWS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("追评：坏了", "坏了"),
        ("8天后追评: 坏了", "坏了"),
        ("【追加评论】坏了", "坏了"),
        ("追加了两箱", None),
        ("追评：", None),
    ],
)
def test_follow_ups(text, words):
    assert follow_up_of(text) == words


def test_pasted_orders_are_refused():
    with pytest.raises(Unreadable, match="no_orders"):
        read("订单号\t收货人\t买家留言\n1001\t王芳\t不要放驿站，谢谢")


def test_nothing_and_too_much():
    assert read(" \n\ufeff").drafts == (Draft(" \n\ufeff"),)
    with pytest.raises(Unreadable, match="too_many_rows"):
        read("甜\n" * (MAX_ROWS + 1))


DASHES = "- - - - - - - - - - - - - - -"


@pytest.mark.parametrize(
    "quote",
    [
        f"「山里果园：亲，橙子收到了吗」\n{DASHES}\n",
        "「王姐: 我的「冰糖心」不甜\n还有虫」\r\n—————————\r\n",
        f"「王姐：「山里果园：收到了吗」\n{DASHES}\n有虫」\n{DASHES}\n",
        "这是一条引用/回复消息：\n“王姐：\n箱子破了”\n------\n",
        '"王姐：箱子破了"\n------\n',
    ],
)
def test_the_review_is_the_reply_and_not_what_it_quotes(quote):
    reply = "收到了，有四个是烂的"
    assert texts(read_pasted(quote + reply, ZONE, today=TODAY)) == [reply]
    assert texts(read_saved(f"很甜\n{quote}{reply}")) == ["很甜", reply]
    assert texts(read_saved(delimited([["星级", "评价内容"], [1, quote + reply]]))) == [reply]
    assert texts(read_record([RecordLine("小林", quote + reply)], ZONE, merchant="老周")) == [reply]


def test_a_buyers_own_quotation_stays():
    text = "「客服：坏果包赔」\n可是根本不赔"
    assert texts(read_pasted(text, ZONE, today=TODAY)) == [text]

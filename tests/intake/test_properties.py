"""No crash, no hang, no review lost. FUZZ_EXAMPLES=5000 tries that many new inputs in place of the seeded few."""

import os
from contextlib import suppress
from datetime import date

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.domain.masking import mask
from bot.domain.messages import RecordLine
from bot.domain.unreadable import Unreadable
from bot.intake.captions import read_caption
from bot.intake.dates import read_date
from bot.intake.pasted import read_pasted, split_lines
from bot.intake.records import read_record
from tests.intake.samples import TODAY, ZONE, delimited, read, texts

FUZZ = int(os.environ.get("FUZZ_EXAMPLES", 0))
seeded = settings(
    max_examples=FUZZ or 60, derandomize=not FUZZ, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def strings(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


CLAUSES = ["很甜", "烂了三个", "物流太慢", "客服不回复", "5斤装不够秤", "3月1日下单还没到", "不值39.9元"]
review = st.tuples(
    st.sampled_from(CLAUSES), strings([*CLAUSES, "，", ",", " ", "！", '"', ";", "😡"], 5), st.sampled_from(CLAUSES)
).map("".join)
reviews = st.lists(review, min_size=2, max_size=8)
noise = strings(
    [
        *'\n\n\n\r\t ,,;"|:：-/.*★☆[]{}【】\0\ufeff0123²①十年月日',
        *[
            "1. ",
            "2. ",
            "- ",
            "t***1",
            "2025-03-01",
            "01/02/03",
            " 10:30",
            "+99",
            "昨天",
            "Mar",
            "评价内容",
            "日期",
            "星级",
        ],
        *[
            "追评：",
            "商家回复：",
            "很甜",
            "系统默认好评",
            "<table>",
            "<tr><td>",
            "</table>",
            '{"text":',
            "地址",
            "商品：",
            "&#0;",
        ],
    ],
    30,
)


@seeded
@given(noise | st.text(max_size=40))
def test_any_text_is_read_or_refused(text):
    drafts = [*read_pasted(text, ZONE, today=TODAY).drafts, *split_lines(text)]
    with suppress(Unreadable):
        drafts += read(text).drafts
    moment, caption = read_date(text, ZONE, TODAY), read_caption(text, ZONE, today=TODAY)
    times = [moment, caption.written_at, *(draft.written_at for draft in drafts)]
    assert all(time.tzinfo is ZONE for time in times if time)


@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\x03\x04", b'{"']), st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(start, rest):
    with suppress(Unreadable):
        reading = read(start + rest)
        assert reading.drafts or reading.empty or reading.default_texts


@seeded
@given(
    reviews,
    st.sampled_from(["{}. {}", "{}、{}", "({}) {}", "• {1}", "u***{} 2025-03-01\n{}", "{1}\n2025-03-01\nu***{0}"]),
    st.sampled_from(["\n", "\n\n", "\r\n"]),
)
def test_a_list_gives_back_its_reviews(written, style, gap):
    text = gap.join(style.format(*item) for item in enumerate(written, 1))
    assert texts(read_pasted(text, ZONE, today=TODAY)) == written
    assert texts(read(text)) == written


@seeded
@given(reviews, st.sampled_from(["\n", "\n\n"]))
def test_plain_lines_are_all_kept(written, gap):
    assert "\n".join(texts(read_pasted(gap.join(written), ZONE, today=TODAY))).split() == " ".join(written).split()
    assert texts(read(gap.join(written))) == written


@seeded
@given(
    st.lists(st.lists(review, min_size=1, max_size=2).map("\n".join), min_size=1, max_size=6),
    st.permutations(["评价内容", "商家回复", "日期", "星级"]),
    st.sampled_from([[], [["三月评价"], []]]),
    st.sampled_from(",\t;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
)
def test_a_table_gives_back_its_reviews(written, headers, title, delimiter, encoding):
    others = {"商家回复": "很抱歉, 已退款", "日期": "2025-03-01", "星级": 3}
    rows = [[others.get(header, text) for header in headers] for text in written]
    assert texts(read(delimited([*title, headers, *rows], delimiter, encoding))) == written


@seeded
@given(st.lists(st.builds(RecordLine, st.sampled_from(["老周", "小林", "阿芳"]), st.none() | review), max_size=10))
def test_a_record_keeps_every_buyers_line_and_no_other(lines):
    reading = read_record(lines, ZONE, merchant="老周")
    assert "\n".join(texts(reading)) == "\n".join(line.text for line in lines if line.text and line.speaker != "老周")
    assert reading.skipped == sum(line.text is None for line in lines)


@seeded
@given(
    st.dates(date(2000, 1, 1), TODAY),
    st.sampled_from(["{0}", "{0:%Y%m%d}", "{0.year}/{0.month}/{0.day} 9:05", "{0.year}年{0.month}月{0.day}日"]),
)
def test_a_day_reads_back(day, spelling):
    assert read_date(spelling.format(day), ZONE, TODAY).date() == day


@seeded
@given(
    st.integers(13_000_000_000, 19_999_999_999).map(str),
    st.sampled_from(["", "+86", "+86 ", "0086-"]),
    st.sampled_from(["", " ", "-", "　", "—"]),
    st.sampled_from(["0123456789", "０１２３４５６７８９"]),
    review,
)
def test_a_phone_number_goes_and_the_rest_stays(number, country, gap, digits, words):
    typed = (country + gap.join([number[:3], number[3:7], number[7:]])).translate(str.maketrans("0123456789", digits))
    assert mask(f"{words}，{typed}，{words}") == f"{words}，****，{words}"


@seeded
@given(st.integers(10**13, 10**20).map("订单{}还没到".format))
def test_an_order_number_stays(text):
    assert mask(text) == text

"""The report and the workbook."""

import io
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from unittest.mock import Mock

import pytest
import xlsxwriter
from PIL import Image
from python_calamine import CalamineWorkbook

import bot.chat.report
from bot.actions.summarising import summarise
from bot.actions.trending import Timeline
from bot.chat.replies.chart import draw_timeline
from bot.chat.replies.voice import Language, Voice
from bot.chat.report import render
from bot.domain.marks import Mark
from bot.insights.rates import Rate
from bot.insights.series import Series, Step
from lexicons.labels import Sentiment
from tests.bot.routine import export, row
from tests.harness import SHANGHAI, csv_of, sheet

HEADER = ("订单号", "评价时间", "商品", "店铺", "快递公司", "评价内容", "追评")


@pytest.fixture
def stocked(shop):
    """In the second of two weeks, 中通 rots half of its kiwis."""
    rows = []
    for day in range(2, 16):
        for place in range(12):
            product, courier = ("苹果", "猕猴桃")[place % 2], ("中通", "圆通")[place // 2 % 2]
            is_rotten = day > 8 and (product, courier) == ("猕猴桃", "中通") and place < 9
            store = ("抖音店", "京东店")[place // 6]
            rows.append(
                (
                    f"69{day:03}{place:03}",
                    f"2026-03-{day:02}",
                    product,
                    store,
                    courier,
                    "烂了" if is_rotten else "很甜",
                    "",
                )
            )
    rows.append(("69999999", "2026-03-14", "苹果", "抖音店", "圆通", "看着不错", "吃出一条虫"))
    shop.clock.set("2026-03-15 12:00")
    shop.upload("alice", csv_of(HEADER, *rows))
    return shop


@pytest.fixture
def drawn(monkeypatch):
    """The words of each report, as the template gets them."""
    seen = []

    def noting(blocks, *, paged):
        seen.append(json.dumps(blocks, ensure_ascii=False))
        return render(blocks, paged=paged)

    monkeypatch.setattr(bot.chat.report, "render", noting)
    return seen


def test_the_weekly_report_is_a_picture_and_a_pdf_of_last_week(stocked, drawn):
    stocked.say("alice", "/mark 3月9日 换了快递")
    stocked.clock.set("2026-03-15 15:00")
    stocked.say("alice", "/done 86 已补发")
    stocked.clock.set("2026-03-17 09:00")
    assert stocked.say("alice", "周报").startswith("📄 评价周报（3月9日至3月15日）：共 85 条")
    picture, pdf = stocked.documents
    assert (Image.open(io.BytesIO(picture.content)).width, pdf.content[:5]) == (1080, b"%PDF-")
    assert len(picture.content) < 2 * 1024 * 1024
    for said in (
        "差评确实多了",
        "新鲜度 14 条",
        "中通",
        "换了快递",
        "各店铺对比",
        "各商品对比",
        "1 条安全投诉",
        "3 小时",
    ):
        assert said in drawn[0]


def test_a_fault_that_was_mended_says_so_and_the_change_names_its_product(team, drawn):
    rows = [
        row(100 * day + place, "烂了" if day < 11 and place in (1, 3, 5) else "很甜", f"03-{day:02}", product=product)
        for day in range(1, 29)
        for place, product in enumerate(("苹果", "猕猴桃") * 6)
    ]
    team.clock.set("2026-03-29 12:00")
    team.upload("alice", export(*rows))
    team.say("alice", "/mark 3月11日 猕猴桃 换了冷链")
    team.say("alice", "/report 3月")
    assert "已经好转" in drawn[0] and "3月11日 猕猴桃「换了冷链」" in drawn[0]


@pytest.mark.parametrize(
    ("today", "asked", "title"),
    [
        ("04-02", "月报", "评价月报（2026年3月）"),
        ("03-30", "/report monthly", "评价月报（3月1日至3月30日）"),
        ("03-15", "本周周报", "评价周报（3月9日至3月15日）"),
        ("03-15", "报告 3月2日至3月4日 苹果", "评价报告（3月2日至3月4日 · 苹果）"),
    ],
)
def test_a_report_takes_a_period_and_a_product(stocked, today, asked, title):
    stocked.clock.set(f"2026-{today} 13:00")
    assert title in stocked.say("alice", asked)


def test_an_empty_period_a_member_and_a_single_fault_get_words_and_no_file(shop):
    for person, asked, said in (
        ("alice", "周报", "出不了报告"),
        ("bob", "周报", "管理员"),
        ("alice", "/report 差评", "所有问题"),
    ):
        assert (said in shop.say(person, asked), shop.documents) == (True, [])


def test_a_buyers_words_are_never_markup(shop, drawn):
    shop.say("alice", '/review 苹果 #panic("x") $a^b$ \\u{0} *有虫* 😀')
    shop.say("alice", "/fix 1 +食品安全 #panic")
    assert "共 1 条" in shop.say("alice", "/report 今天")
    assert ("#panic" in drawn[0], len(shop.documents)) == (True, 2)


def test_a_report_counts_a_cause_in_all_its_reviews_however_many(stocked, drawn, monkeypatch):
    monkeypatch.setattr(summarise, "__defaults__", (50,))
    stocked.say("alice", "/report 3月9日至3月15日")
    assert "21 条里有 14 条" in drawn[0]


@pytest.mark.parametrize("text", ["\x01\x1b", "😀"])
def test_what_the_font_lacks_is_left_out_of_a_report(text):
    line = {"kind": "line", "tone": "plain"}
    assert render([line | {"text": f"很甜{text}"}], paged=False) == render([line | {"text": "很甜"}], paged=False)


def test_charts_and_reports_drawn_at_once_are_those_drawn_alone(recwarn):
    day, voice = date(2026, 3, 2), Voice(Language.CHINESE, SHANGHAI)

    def draw(count):
        words = f"$\\frac{{{count}$ 🍊 #panic()"
        points = {day: Rate(count, 20), day + timedelta(1): Rate(1, 20)}
        timeline = Timeline(Sentiment.NEGATIVE, Series(Step.DAY, points), Rate(1, 2), None, (Mark(1, day, words, {}),))
        report = render([{"kind": "line", "tone": "plain", "text": words}], paged=False)
        return draw_timeline(voice, timeline, words), report

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(draw, range(4))) == list(map(draw, range(4)))
    assert not [warning for warning in recwarn if "missing from font" in str(warning.message)]


def test_an_export_that_fails_leaves_no_review_in_a_temporary_file(stocked, tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(xlsxwriter.Workbook, "_store_workbook", Mock(side_effect=OSError("No space left on device")))
    assert stocked.say("alice", "/export")
    assert (stocked.documents, list(folder.iterdir())) == ([], [])


def test_the_workbook_has_facets_faults_follow_ups_handling_and_rates(stocked):
    stocked.say("alice", "/fix 169 +有虫")
    stocked.say("alice", "/done 169 已退款")
    stocked.say("alice", "/export")
    book = CalamineWorkbook.from_filelike(io.BytesIO(stocked.documents[0].content))
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    last = dict(zip(sheets["评价"][0], sheets["评价"][-1], strict=True))
    expected = {"评价内容": "看着不错", "追评": "吃出一条虫", "具体问题": "有虫", "订单号": "69999999", "快递": "圆通"}
    assert (expected | {"处理人": "alice", "处理备注": "已退款"}).items() <= last.items()
    assert ["猕猴桃", 84, 70 / 84, 0, 14 / 84] in [[pytest.approx(c) for c in line[:5]] for line in sheets["按商品"]]
    assert [line[:2] for line in sheets["按店铺"][1:]] == [["抖音店", 85], ["京东店", 84]]
    assert sheets["按问题"][1][:3] == ["有虫", "食品安全", 1]


def test_the_to_do_list_is_exported_in_its_own_order(stocked):
    assert "15 条评价（待办" in stocked.say("alice", "/export 待办")
    rows = sheet(stocked.documents[0].content)
    assert [line[0] for line in rows[1:3]] == [169, 86]

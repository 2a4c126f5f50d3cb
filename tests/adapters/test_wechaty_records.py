"""Reading merged chat records (合并转发)."""

from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.adapters.wechaty.records import MAX_CHARACTERS, MAX_DEPTH, read_lines
from bot.domain.messages import RecordLine
from tests.rigs.wechaty import record_info, record_xml

quickly = settings(derandomize=True, deadline=None, database=None, max_examples=60)

PACKINGS = {
    "CDATA": lambda info: record_xml(f"<![CDATA[{info}]]>"),
    "escaped": lambda info: record_xml(escape(info)),
    "elements": record_xml,
    "in a room": lambda info: f'bob:\n<?xml version="1.0"?>\n{record_xml(escape(info))}',
    "as HTML": lambda info: "bob:<br/>" + escape(record_xml(escape(info))),
}
ROTTEN = record_info([("买家", "烂了三个")])


def read(info):
    return read_lines(PACKINGS["CDATA"](info))


def flattened(lines):
    for speaker, said in lines:
        yield from flattened(said) if isinstance(said, list) else [(speaker, said)]


pieces = st.sampled_from(["烂", "甜 了", "😭", "<", "&", "&amp;", "]]>", "</msg>", "<br/>", '"', "a\nb"])
words = st.lists(pieces, min_size=1, max_size=4).map("".join)
saids = st.recursive(
    words | st.none(), lambda said: st.lists(st.tuples(words, said), min_size=1, max_size=3), max_leaves=6
)


@quickly
@given(st.lists(st.tuples(words, saids), min_size=1, max_size=3), st.sampled_from(list(PACKINGS)))
def test_every_line_comes_back_once_and_in_order(lines, packing):
    found = read_lines(PACKINGS[packing](record_info(lines)))
    assert [(line.speaker, line.text) for line in found] == list(flattened(lines))


@quickly
@given(st.integers(0, 330), st.integers(0, 40), pieces | st.sampled_from(["", "\0", "9999", "&#xD800;", "年"]))
def test_a_damaged_record_raises_nothing_and_gains_no_line(start, length, noise):
    xml = PACKINGS["CDATA"](record_info([("买家", "烂了三个", "2024-3-5 09:30")]))
    assert len(read_lines(xml[:start] + noise + xml[start + length :])) <= 1


def test_each_nested_record_is_a_conversation_of_its_own():
    lines = read(record_info([("甲", "一"), ("乙", [("丙", "二"), ("丙", [("丁", "三")])]), ("甲", "四")]))
    assert [(line.text, line.conversation) for line in lines] == [("一", 0), ("二", 1), ("三", 2), ("四", 0)]


def test_a_nested_record_may_be_escaped_too():
    outer = record_info([("小李", [("买家", "烂了三个")])])
    assert read(outer.replace(ROTTEN, escape(ROTTEN))) == (RecordLine("买家", "烂了三个", conversation=1),)


@pytest.mark.parametrize(("depth", "text"), [(MAX_DEPTH, "最里面"), (MAX_DEPTH + 1, None)])
def test_what_is_nested_too_deep_is_one_skipped_line(depth, text):
    said = "最里面"
    for _ in range(depth):
        said = [("买家", said)]
    assert [line.text for line in read(record_info(said))] == [text]


@pytest.mark.parametrize(
    ("shown", "moment"),
    [
        ("2024-3-5 14:30", "2024-03-05 14:30:00"),
        ("2024-03-05&#x20;14:30:07", "2024-03-05 14:30:07"),
        ("2024年3月5日 晚上9:30", "2024-03-05 21:30:00"),
        ("2024/03/05 上午12:05", "2024-03-05 00:05:00"),
        ("2024-03-05", "2024-03-05 00:00:00"),
        ("2024-02-30 10:00", "None"),
        ("昨天 12:34", "None"),
        ("03-05 12:34", "None"),
    ],
)
def test_a_line_is_dated_only_where_its_day_is_certain(shown, moment):
    assert str(read(record_info([("买家", "很甜", shown)]))[0].sent_at) == moment


def test_an_exact_time_beats_the_one_shown():
    info = record_info([("买家", "很甜", "2020-1-1 08:00")])
    info = info.replace("<datadesc>", "<srcMsgCreateTime>1700000000</srcMsgCreateTime><datadesc>")
    assert read(info)[0].sent_at == datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC)


@pytest.mark.parametrize("control", ["\x08", "&#x8;", "&#x001B;", "&#20;"])
def test_a_control_character_loses_no_record(control):
    assert read(ROTTEN.replace("烂了", f"烂了{control}"))[0].text == "烂了三个"


def test_a_web_puppets_emoji_loses_no_record():
    html = PACKINGS["as HTML"](ROTTEN).replace("三个", '三个<span class="emoji emoji1f62d"></span>')
    assert read_lines(html)[0].text == "烂了三个😭"


def test_entities_are_never_expanded_in_either_document(tmp_path):
    (file := tmp_path / "private.txt").write_text("private")
    info = ROTTEN.replace("烂了三个", "&word;")
    for definition in ('"烂"', f'SYSTEM "{file.as_uri()}"'):
        doctype = f"<!DOCTYPE any [<!ENTITY word {definition}>]>"
        assert read(doctype + info) == read_lines(doctype + record_xml(info)) == ()


def test_a_record_past_the_size_limit_is_not_parsed():
    assert read(record_info([("买家", "烂" * MAX_CHARACTERS)])) == ()


@pytest.mark.parametrize("xml", ["", "<msg/>", "<msg><appmsg>", record_xml(""), record_xml(record_info([]))])
def test_a_record_without_content_has_no_lines(xml):
    assert read_lines(xml) == ()

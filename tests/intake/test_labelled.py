import json

import pytest
import xlsxwriter

from bot.intake.labelled.files import read_examples
from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from models.errors import ModelError
from models.training.examples import Example
from tests import tiny

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
TWO = [Example("橙子很甜", POSITIVE), Example("箱子破了,还少两个", NEGATIVE)]
ROTTEN = {"attribute": "freshness", "polarity": "complaint"}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        (tmp_path / "mine.csv").write_bytes(content.encode(encoding))
        return read_examples([tmp_path / "mine.csv"])

    return read


def line(**fields):
    return json.dumps({"text": "到手烂了", "sentiment": "negative"} | fields) + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    "content",
    [
        'text,sentiment\n橙子很甜,positive\n"箱子破了,还少两个", Negative \n',
        "label,review\r\n1,橙子很甜\r\n\r\n0,箱子破了,还少两个\r\n",
        "十月的评价\n\n序号;评价内容;情感倾向（必填）\n1;橙子很甜;正面\n2;箱子破了,还少两个;負面\n",
        "评价\t内容\n好评\t橙子很甜\n评价\t内容\n差评\t箱子破了,还少两个\n",
        "橙子很甜\t1.0\n箱子破了,还少两个\t-1\n",
        '[{"text": "橙子很甜", "label": 1},\n{"text": "箱子破了,还少两个", "label": 0}]',
    ],
)
def test_files_as_people_save_them(read, content, encoding):
    assert read(content, encoding) == TWO


def test_zero_is_neutral_beside_minus_one(read):
    assert [one.sentiment for one in read("text,label\n甜,1\n到了,0\n烂,-1\n")] == list(Sentiment)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def test_every_labelled_sheet_of_a_workbook_is_read(tmp_path):
    first, second = [["文本", "标签"], [TWO[0].text, 1]], [["标签", "文本"], [0, TWO[1].text]]
    assert read_examples([workbook(tmp_path / "a.xlsx", notes=[["说明"]], first=first, second=second)]) == TWO


def test_a_bad_label_in_a_workbook_names_its_sheet(tmp_path):
    with pytest.raises(ModelError, match=r"a\.xlsx, sheet may, row 3: '好平' is not a label"):
        read_examples([workbook(tmp_path / "a.xlsx", may=[["文本", "标签"], [], ["很甜", "好平"]])])


def test_opinions_and_the_order_of_files_are_kept(tmp_path):
    examples = tiny.make_examples(20)
    paths = [tiny.write_examples(tmp_path / "b", examples[:5]), tiny.write_examples(tmp_path / "a", examples[5:])]
    assert read_examples(paths) == examples


def test_opinions_are_absent_empty_or_given_by_their_quote(read):
    refused = line(text="", sentiment=None, error="empty")
    examples = read(line() + refused + line(opinions=[]) + line(opinions=[ROTTEN | {"quote": "烂了"}]))
    assert [one.opinions for one in examples] == [None, (), (Opinion(Attribute.FRESHNESS, Polarity.COMPLAINT, 2, 4),)]


def test_a_cell_may_hold_opinions(read):
    cell = json.dumps([ROTTEN | {"polarity": "Complaint ", "start": 2.0, "end": "4"}]).replace('"', '""')
    first, second = read(f'text,label,opinions\n到手烂了,差评,"{cell}"\n很甜,好评,\n')
    assert (first.opinions[0].quote(first.text), second.opinions) == ("烂了", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\n甜,0\n还行,1\n烂,2\n", "row 4: the label 2 is ambiguous"),
        ("text,label\n甜,5星\n", "row 2: .*stars are not sentiment"),
        ("text,label\n甜,好评\n到了,0\n", "row 3: .*0 could be negative or neutral"),
        ("text,label\n甜,好评\n\n烂,\n", "row 4: the label is missing"),
        ("text,label\n甜,脆,1\n", "row 2: it has too many cells"),
        ("text,label,标签\n甜,1,0\n", "row 1: keep only one of label and 标签"),
        ("text,stars\n甜,5\n", "holds no labelled reviews"),
        ("", "holds no labelled reviews"),
        ("%PDF-1.4", "not text, CSV"),
        (line() + "\n" + line()[:20], "row 3: it is not a JSON object"),
        (line() + '{"text": "甜"}', 'row 2: it needs a "text" and a "sentiment"'),
        (line(sentiment=None), "row 1: the label is missing"),
        (line(opinions=[ROTTEN | {"start": 2, "end": 9}]), "row 1: .*within the text"),
        (line(opinions=[ROTTEN | {"start": 0, "end": 2, "quote": "烂了"}]), "row 1: .*not the text between"),
        (line(opinions=[ROTTEN | {"attribute": "smell"}]), "row 1: the attribute 'smell' is not one of freshness"),
        (line(opinions=["烂了"]), "row 1: .*list of objects"),
    ],
)
def test_a_fault_names_its_file_and_row(read, content, message):
    with pytest.raises(ModelError, match=rf"mine\.csv.*{message}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"Cannot read .*gone\.csv"):
        read_examples([tmp_path / "gone.csv"])


def test_faults_count_as_labelled_where_every_complaint_lists_them(read):
    rotten = ROTTEN | {"quote": "烂了"}
    rows = [line(opinions=[rotten | {"faults": ["rotten"]}]), line(opinions=[rotten]), line(opinions=[]), line()]
    examples = read("".join(rows))
    assert examples[0].opinions[0].faults == (Fault("rotten"),)
    assert [example.faults_labelled for example in examples] == [True, False, True, False]
    assert not any(example.faults_labelled for example in read("".join(rows[1:])))
    with pytest.raises(ModelError, match="row 1: the fault 'underweight' is not one of freshness's"):
        read(line(opinions=[rotten | {"faults": ["underweight"]}]))

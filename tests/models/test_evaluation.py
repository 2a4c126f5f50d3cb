import json
import random
import subprocess
import sys
from dataclasses import asdict, replace

import pytest
from PIL import Image
from typer.testing import CliRunner

from bot.intake.sheets.workbook import read_workbook
from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from models.evaluation.metrics import SafetyFigures, Tally
from models.evaluation.report import judge
from models.training.examples import Example
from tests import needs, tiny
from tests.models.commands import app

POSITIVE, NEUTRAL, NEGATIVE = Sentiment


def test_figures_that_can_be_counted_by_eye(cascade):
    (rotten,) = cascade.analyse(["烂了三个"])[0].opinions
    examples = [
        Example("烂了三个", NEGATIVE, (replace(rotten, end=2),)),
        Example("昨天收到", NEUTRAL, (replace(rotten, attribute=Attribute.DELIVERY),)),
        Example("又香又甜", NEGATIVE, ()),
        Example("价格实惠", POSITIVE),
        Example("ok", POSITIVE),
    ]
    report = judge(cascade, examples)
    assert (report.unanswered, report.accuracy) == (1, 0.6)
    assert report.by_sentiment == {POSITIVE: Tally(2, 2, 1), NEUTRAL: Tally(1, 1, 1), NEGATIVE: Tally(2, 1, 1)}
    assert report.macro_f1 == pytest.approx((1 / 2 + 1 + 2 / 3) / 3)
    complaints = report.tagger[Polarity.COMPLAINT]
    assert (complaints.overall, complaints.quote_overlap) == (Tally(2, 1, 1), pytest.approx(2 / 3))
    assert report.rules[Polarity.COMPLAINT].by_attribute[Attribute.FRESHNESS] == Tally(1, 1, 1)
    assert [(one.text, one.missed) for one in report.mistakes] == [("又香又甜", ()), ("昨天收到", ("delivery",))]


def test_faults_count_only_where_they_are_labelled_and_safety_counts_what_reaches_a_person(cascade):
    def complaint(text, *faults, labelled=True):
        return Example(text, NEGATIVE, (Opinion(faults[0].attribute, Polarity.COMPLAINT, 0, 4, faults),), labelled)

    examples = [
        complaint("烂了三个", Fault.ROTTEN, Fault.MOULDY),
        complaint("客服不理人", Fault.RUDE, labelled=False),
        complaint("烂了三个，一层蜡", Fault.CHEMICALS),
        complaint("昨天收到", Fault.ILLNESS),
    ]
    report = judge(cascade, examples)
    assert (report.faults.overall, report.faults.by_fault[Fault.ROTTEN]) == (Tally(4, 2, 1), Tally(1, 2, 1))
    assert report.safety == SafetyFigures(labelled=2, seen=1, maybe_unsafe_share=0.25)


@pytest.mark.parametrize("classes", [list(Sentiment), [POSITIVE, NEGATIVE]])
def test_the_figures_agree_with_the_reference_scorer(cascade, tmp_path, classes):
    scorer, chance = needs.reference("score.py"), random.Random(0)
    examples = [
        replace(
            one,
            text=one.text[chance.randrange(3) :],
            sentiment=chance.choice([*classes, *{one.sentiment} & {*classes}]),
        )
        for one in tiny.make_examples(80, seed=4)
    ]
    answers = [asdict(one) | {"id": str(at)} for at, one in enumerate(cascade.analyse([one.text for one in examples]))]
    command = [sys.executable, scorer, tiny.write_examples(tmp_path / "gold.jsonl", examples)]
    wanted = json.loads(subprocess.check_output(command, input="\n".join(map(json.dumps, answers)), text=True))
    report = judge(cascade, examples)
    found = {name: getattr(report, name) for name in ("accuracy", "macro_f1", "calibration_error")} | {
        "complaint_f1": report.tagger[Polarity.COMPLAINT].overall.f1,
        "praise_f1": report.tagger[Polarity.PRAISE].overall.f1,
        "quote_overlap": report.tagger[Polarity.COMPLAINT].quote_overlap,
        "fault_f1": report.faults.overall.f1,
        "fault_macro_f1": report.faults.macro_f1,
    }
    assert found == pytest.approx({name: wanted.get(name) for name in found}, abs=2e-4)


def test_the_command_prints_tables_and_saves_files_where_text_stays_text(model, tmp_path, own_settings, uncompiled):
    odd = ["=1+1，吃出虫子", "[/bold]\x1b[2J烂了三个"]
    tiny.write_examples(tmp_path / "a.jsonl", tiny.make_examples(30, seed=5) + [Example(one, POSITIVE) for one in odd])
    result = CliRunner().invoke(app, ["evaluate", "a.jsonl", "--model", str(model), "-o", "out"])
    assert result.exit_code == 0, result.output
    assert all(part in result.output for part in ("accuracy 0.938", "tagger", "rules", "no_reply", "[/bold] [2J"))
    assert json.loads((tmp_path / "out/figures.json").read_bytes())["accuracy"] == 30 / 32
    (sheet,) = read_workbook((tmp_path / "out/errors.xlsx").read_bytes())
    assert (odd[0], "positive", "negative") in [row.cells[:3] for row in sheet.rows]
    for name in ("confusion.png", "thresholds.png"):
        with Image.open(tmp_path / "out" / name) as picture:
            assert picture.convert("L").getextrema() == (0, 255)

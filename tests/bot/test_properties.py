"""Seeded property tests of the commands."""

import re
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from bot.actions.admission import Admission
from bot.actions.submitting import open_batch
from bot.actions.summarising import summarise
from bot.chat.commands.registry import COMMANDS, parse_command
from bot.chat.messages import parse_message
from bot.chat.replies.voice import Language, catalogue
from bot.chat.routing import route
from bot.chat.scopes import read_scope
from bot.domain.batches import Kind
from bot.domain.messages import Incoming, Person
from bot.domain.reviews import Dating
from bot.domain.submissions import Caption
from bot.intake.parts import to_parts
from bot.intake.reading import Draft, Reading
from bot.ledger import batches, jobs, outbox, requests, reviews, standing
from bot.ledger.database import Ledger
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
from models.results import Analysis, Decider
from tests.bot.calls import admins_call, call_of
from tests.harness import SHANGHAI, sheet
from workers.runner import Queue

NOW = datetime(2026, 3, 18, 12, tzinfo=SHANGHAI)
SEEDED = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate])


class RollBack(Exception):
    pass


@pytest.fixture(scope="module")
def new_shop(tmp_path_factory):
    ledger = Ledger(tmp_path_factory.mktemp("home"), NOW.timestamp)

    @contextmanager
    def open_one():
        with suppress(RollBack), ledger.write() as tx:
            yield admins_call(tx)
            raise RollBack

    yield open_one
    ledger.close()


def store(call, rows):
    """Rows are (written at, product, sentiment, complaints); one with no sentiment stays waiting."""
    drafts = tuple(Draft("一条评价", written_at=at, product=product) for at, product, _, _ in rows)
    batch = open_batch(call.tx, call.origin, Kind.MESSAGE)
    parts, _ = to_parts(Reading(drafts), Caption(), call.tx.now, undated=Dating.ARRIVAL)
    admission = Admission(call.tx, call.actor.member, batch)
    for part in parts:
        admission.create(part)
    admission.commit("1")
    lease = jobs.lease(call.tx, Queue.LIVE, call.actor.shop_id, 10_000)
    results = {
        job: Analysis(
            sentiment, {}, Decider.BERT, "", tuple(Opinion(about, Polarity.COMPLAINT, 0, 4) for about in complaints)
        )
        for job, (_, _, sentiment, complaints) in zip(lease.jobs, rows, strict=True)
        if sentiment
    }
    standing.store_analyses(call.tx, results)


def run(call, text):
    parsed = parse_command(text)
    return parsed.command.parse(call, parsed.words)()


def listed(call, words):
    numbers = []
    for page in range(1, 5):
        numbers += re.findall(r"评 #(\d+)", run(call, f"/complaints {words} 第{page}页").text)
    return sorted(map(int, numbers))


MIDNIGHT = NOW.replace(hour=0)
MOMENTS = st.builds(
    lambda days, seconds: MIDNIGHT - timedelta(days, seconds), st.integers(0, 50), st.sampled_from([-1, 0, 1, 40_000])
)
ROWS = st.lists(
    st.tuples(
        st.none() | MOMENTS,
        st.sampled_from([None, "猕猴桃", "奇异果", "苹果"]),
        st.sampled_from([*Sentiment, None]),
        st.sets(st.sampled_from([Attribute.FRESHNESS, Attribute.DELIVERY, Attribute.SAFETY])),
    ),
    min_size=12,
    max_size=28,
)
PERIODS = st.sampled_from(["今天", "昨天", "上周", "本月", "2月", "全部", "3月1日 3月10日"]) | st.integers(1, 60).map(
    "{}d".format
)


@settings(SEEDED, max_examples=20)
@given(ROWS, PERIODS, st.sampled_from(["", "猕猴桃", "未标商品"]))
def test_the_summary_the_lists_and_the_export_agree(new_shop, rows, period, product):
    with new_shop() as call:
        store(call, [*rows, (MIDNIGHT, "奇异果", Sentiment.NEGATIVE, {Attribute.FRESHNESS})])
        words = f"{period} {product}"
        tally = summarise(call.tx, call.actor, read_scope(call, words.split(), call.actor.visible)).findings.tally
        exported = [row for book in run(call, f"/export {words}").documents for row in sheet(book.content)[1:]]

        assert len(exported) == tally.total
        assert Counter(row[6] for row in exported)["排队中"] == tally.waiting
        for column, counts in ((6, tally.sentiments), (7, tally.complaints)):
            for label, count in counts.items():
                name = call.voice.name(label)
                numbers = listed(call, f"{name} {words}")
                assert numbers == [row[0] for row in exported if name in row[column]]
                assert len(numbers) == count


NAMES = [name for c in COMMANDS for name in (f"/{c.name}", catalogue(Language.CHINESE)[f"word.{c.name}"])]
WORDS = """1 #1 0 99999999999999999999 -1 ² 全部 删除 确认 好评 +物流 -新鲜度 口感 好 每天 每周日 25:61 第0页 p2
上周 这批 时区 保存 转发 开 移除 = @ {0} % ' 很甜 还原"""


@settings(SEEDED, max_examples=200)
@given(
    st.sampled_from(NAMES),
    st.sampled_from(["", " ", "　", "："]),
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=4),
)
def test_whatever_follows_a_command_is_answered_or_kept_as_a_review(new_shop, name, gap, words):
    with new_shop() as call:
        store(call, [(None, "苹果", Sentiment.NEGATIVE, {Attribute.FRESHNESS})])
        call = call_of(call.tx, call.actor, "2")
        message = Incoming(call.chat.address, "2", Person("1", "alice"), NOW, name + gap + " ".join(words))
        route(call, message, parse_message(message), [], None)
        last = batches.last_of(call.tx, call.actor)
        is_kept = last is not None and last.message_id == "2" and bool(last.size or last.skipped)
        assert outbox.has_mail(call.tx, call.chat.address) or requests.has_request(call.tx, call.chat.id) or is_kept
        assert reviews.count(call.tx, call.actor.visible) or name in ("/undo", "撤销", "/forget", "删除")

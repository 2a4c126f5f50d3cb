"""What users stored with each format opens whole. The files beside this one are added to, and never changed."""

import json
import shutil
from contextlib import closing
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot.chat.replies import json_lines
from bot.chat.replies.voice import Language, Voice
from bot.domain.schedules import Cadence, DigestKind, Schedule
from bot.domain.shops import Invite
from bot.domain.todos import priority
from bot.ledger import digests, invites, members, reviews, shops, vocabulary
from bot.ledger.database import LEDGER_FILE, Ledger
from models.loading import ModelSource
from tests.bot.stepped import SteppedBot
from tests.harness import running
from tests.rigs.terminal import TerminalRig

HERE = Path(__file__).parent


@pytest.mark.parametrize("number", [1, 2])  # the second holds the first's reviews
def test_a_ledger_of_each_format_opens_whole(tmp_path, number):
    shutil.copy(HERE / f"ledger-{number}.sqlite3", tmp_path / LEDGER_FILE)
    exported = [json.loads(line) for line in (HERE / "ledger-1.jsonl").read_text(encoding="utf-8").splitlines()]
    with closing(Ledger(tmp_path)) as ledger, ledger.read() as tx:
        (chat,) = shops.chats_of(tx, 1)
        voice = Voice(Language.CHINESE, ZoneInfo(chat.shop.timezone))
        now = [json_lines.stored(voice, review) for review in reviews.every_review(tx)]
        for opinion in (opinion for review in now for opinion in review["opinions"]):
            assert opinion.pop("faults", ()) == ()
        assert [{name: new[name] for name in old} for old, new in zip(exported, now, strict=True)] == exported
        assert [member.is_owner for member in members.of_shop(tx, 1)] == [True]
        assert [(term.word, term.attribute) for term in vocabulary.terms_of(tx, 1)] == [("冰花", "taste")]
        assert vocabulary.aliases_of(tx, 1) == {"丑八怪": "丑橘"}
        weekly = Schedule(DigestKind.SUMMARY, Cadence.WEEKLY, 0, 540)
        assert [digest.schedule for digest in digests.digests_of(tx, chat.id)] == [weekly]
        for review in reviews.every_review(tx):
            assert review.priority == (priority(review.text, review.verdict) if review.verdict else 0)


async def test_the_bot_carries_on_from_a_ledger_of_format_1(tmp_path, shipped):
    shutil.copy(HERE / "ledger-1.sqlite3", tmp_path / LEDGER_FILE)
    async with TerminalRig() as rig, running(tmp_path, shipped, rig) as bot:
        assert "#6" in await bot.ask("alice", "很甜")
        assert "已提交 2 条" in await bot.ask("alice", "/summary 2026年3月 猕猴桃")


def test_a_model_of_format_1_answers_as_it_did():
    cascade = ModelSource(HERE / "model-1", HERE / "model-1" / "base").load(exact=True)
    texts = ["物流挺快，烂了三个", "又香又甜", "昨天收到"]
    answers = [
        (analysis.sentiment, [(o.attribute, o.polarity, o.quote(text)) for o in analysis.opinions])
        for text, analysis in zip(texts, cascade.analyse(texts), strict=True)
    ]
    assert answers == [
        ("negative", [("delivery", "praise", "物流挺快"), ("freshness", "complaint", "烂了三个")]),
        ("positive", [("taste", "praise", "又香又甜")]),
        ("neutral", []),
    ]


@pytest.mark.parametrize("exact", [True, False])
def test_a_model_of_format_2_answers_as_it_did(exact):
    cascade = ModelSource(HERE / "model-2", HERE / "model-1" / "base").load(exact=exact)
    texts = ["物流挺快，烂了三个", "客服不理人，吃出虫子", "又香又甜"]
    answers = [
        (analysis.sentiment, [(o.attribute, o.quote(text), *o.faults) for o in analysis.opinions])
        for text, analysis in zip(texts, cascade.analyse(texts), strict=True)
    ]
    assert answers == [
        ("negative", [("delivery", "物流挺快"), ("freshness", "烂了三个", "rotten")]),
        ("negative", [("service", "客服不理人", "no_reply"), ("safety", "吃出虫子", "insects")]),
        ("positive", [("taste", "又香又甜")]),
    ]


def test_a_ledger_of_format_2_keeps_its_code_for_an_admin(tmp_path):
    shutil.copy(HERE / "ledger-2.sqlite3", tmp_path / LEDGER_FILE)
    with closing(Ledger(tmp_path, clock=lambda: 0)) as ledger, ledger.read() as tx:
        assert invites.find(tx, "RD84Q6NFDQ") == Invite(1, makes_admin=True)


def test_a_ledger_of_format_3_keeps_all_that_people_did(tmp_path):
    shutil.copy(HERE / "ledger-3.sqlite3", tmp_path / LEDGER_FILE)
    kept = {
        "/complaints 1": ("腐烂坏果：「烂」", "订单 6900000000001", "3月14日", "抖音店", "★★☆", "alice", "补发了三个"),
        "/complaints 2": ("拼多多店", "抱歉，已催促快递", "转给 bob"),
        "/complaints 3": ("追评：放两天发霉了",),
        "/todo": ("共 4 条", "#4 有虫", "#5 可能有安全问题", "bob 在跟"),
        "/mark": ("3月15日「换了新纸箱」",),
        "/alias": ("丑八怪 → 丑橘",),
        "/teach": ("冰花：夸口感",),
        "/digest": ("• 每天 9:00",),
    }
    shop = SteppedBot(tmp_path)
    shop.clock.set("2026-03-15 08:30")
    with closing(shop.ledger):
        assert [review.handled for review in shop.stored()] == [True, False, False, False, False]
        for command, facts in kept.items():
            answer = shop.say("alice", command)
            assert all(fact in answer for fact in facts), answer

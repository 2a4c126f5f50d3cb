"""The digests that a chat is sent regularly."""

import pytest

from bot.ledger import requests
from bot.service.work.reporter import request_digests
from tests.bot.routine import DOUBT, export, listed, row


def asked_for(bot, moment):
    """The commands that fall due at that moment."""
    bot.clock.set(f"2026-{moment}")
    request_digests(bot.context)
    with bot.ledger.write() as tx:
        waiting = requests.open_requests(tx, ["telegram"])
        for request_id in waiting:
            requests.close_request(tx, request_id)
    return [request.text for request in waiting.values()]


def sent_at(bot, moment):
    bot.clock.set(f"2026-{moment}")
    request_digests(bot.context)
    bot.work()
    return bot.unread("alice")


def test_a_chat_has_a_daily_a_weekly_and_a_monthly_one_at_once(team):
    for words in ("每天 9:00 待办", "每周一 9:00 周报", "每月1日 9:00 月报"):
        team.say("alice", f"定时 {words}")
    assert asked_for(team, "03-15 08:59") == []
    assert asked_for(team, "03-15 09:01") == ["/todo"]
    assert asked_for(team, "03-16 09:01") == ["/todo", "/report 上周"]
    assert asked_for(team, "03-16 23:00") == []
    assert asked_for(team, "06-01 09:01") == ["/todo", "/report 上周", "/report 2026-05"]


def test_one_that_is_sent_late_covers_its_own_days(team):
    team.say("alice", "/digest 周报")
    team.say("alice", "/digest 每周五")
    assert sorted(asked_for(team, "03-23 08:00")) == ["/report 2026-03-09 2026-03-15", "/summary 2026-03-13 2026-03-19"]


@pytest.mark.parametrize(
    ("words", "reading"),
    [
        ("待办", "每天 9:00（北京时间），我会把待办"),
        ("每天早上八点半发待办", "每天 8:30（北京时间），我会把待办"),
        ("周报 每周五 下午5点", "每周五 17:00（北京时间），我会把周报"),
        ("每月五号", "每月5日 9:00（北京时间），我会把上个月的月报"),
        ("monthly 1st 8:00 summary", "每月1日 8:00（北京时间），我会把上个月的汇总"),
        ("每月31日", "请选 1 日到 28 日"),
        ("每天 月报", "没看懂"),
    ],
)
def test_a_schedule_is_read_as_it_was_meant(team, words, reading):
    assert reading in team.say("alice", f"/digest {words}")


def test_stopping_the_weekly_report_leaves_the_weekly_summary(team):
    team.say("alice", "/digest 每周一")
    team.say("alice", "/digest 每周一 周报")
    assert "这里还开着：\n• 每周一 9:00：前 7 天的汇总" in team.say("alice", "/digest 关闭 周报")


@pytest.mark.parametrize(
    ("words", "left"),
    [("关闭 待办", 2), ("周报 关闭", 2), ("off daily", 1), ("关闭 月报", 3), ("关闭", 0), ("全部 取消", 0)],
)
def test_one_is_stopped_or_all(team, words, left):
    for schedule in ("每天", "每天 待办", "每周一"):
        team.say("alice", f"/digest {schedule}")
    team.say("alice", f"/digest {words}")
    assert team.say("alice", "/digest").count("•") == left


def test_setting_one_again_changes_its_time(team):
    team.say("alice", "/digest 每天 9:00")
    assert "换成" in team.say("alice", "/digest 每天 10:00")
    assert asked_for(team, "03-15 09:30") == []
    assert asked_for(team, "03-15 10:01") == ["/summary 2026-03-14"]


def test_the_digest_names_what_is_overdue_and_what_to_look_at(team):
    team.upload("alice", export(row(1, "烂了", "03-10"), row(2, "发错了", "03-11"), row(3, "烂了一半"), row(4, DOUBT)))
    team.say("alice", "/assign 2 bob")
    team.say("alice", "/digest 每天 9:00")
    team.say("alice", "/digest 每天 10:00 待办")
    digest = sent_at(team, "03-15 09:01")
    assert digest.startswith("📊 昨天")
    assert "4 条待办，2 条已超时：\n• 未分配：#1\n• bob：#2\n❓ #4 可能有安全问题" in digest
    assert listed(sent_at(team, "03-15 10:01")) == [4, 1, 2, 3]
    assert "超时" not in team.say("alice", "/summary")


def test_a_scheduled_report_arrives_with_its_picture(team):
    team.upload("alice", export(row(1, "烂了", "03-10")))
    team.say("alice", "/digest 周报")
    assert "周报" in sent_at(team, "03-16 09:01")
    assert team.documents
    team.say("alice", "/digest off")
    team.say("alice", "/digest 月报")
    assert "月报" in sent_at(team, "04-01 09:01")
    assert team.documents

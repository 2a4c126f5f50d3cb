"""The owner, the admins, and the record of what they do."""

from unittest.mock import patch

from bot.domain.acts import ActKind
from bot.ledger import acts, invites
from bot.service.work.rejudging import reanalyse
from lexicons.labels import Attribute
from tests.bot.stepped import SteppedBot, judge


def test_only_the_owner_deletes_the_shop_and_no_admin_removes_them(shop):
    shop.say("alice", "/admin 2")
    assert "成了本店的管理员（alice 操作）" in shop.unread("bob")
    assert "只有店主" in shop.say("bob", "/forget all")
    assert "只有店主" in shop.say("bob", "/admin 转让 2")
    for command in ("/admin remove 1", "/settings remove 1"):
        assert "店主不能被移除" in shop.say("bob", command)


def test_the_shop_is_handed_on_once_that_is_confirmed(shop):
    assert "转让 2 确认" in shop.say("alice", "管理员 转让 bob")
    assert "现在是店主" in shop.say("alice", "管理员 转让 2 确认")
    assert "不再是管理员" in shop.say("bob", "/admin remove 1")
    assert "bob 操作" in shop.unread("alice")


def test_the_operator_can_name_a_new_owner(shop):
    with shop.ledger.write() as tx:
        code = invites.create(tx, 1, makes_owner=True)
    shop.say("bob", f"/join {code}")
    assert "bob 成了本店的店主" in shop.unread("alice")


def test_the_owner_hears_of_each_full_export_by_somebody_else(shop):
    for text in ("好吃", "烂了", "/admin 2", "/export"):
        assert "📤" not in shop.say("alice", text)
    shop.say("bob", "/export 差评")
    assert shop.unread("alice") == ""
    shop.say("bob", "/export")
    assert shop.unread("alice") == "📤 bob 导出了本店的全部 2 条评价。"


def test_a_queued_export_is_refused_if_the_role_ends_meanwhile(shop):
    for text in ("好吃", "/admin 2"):
        shop.say("alice", text)
    with patch.object(SteppedBot, "work"):
        shop.say("bob", "/export")
    shop.say("alice", "/admin remove 2")
    assert ("只有店铺管理员" in shop.unread("bob"), shop.documents) == (True, [])


def test_wrong_codes_from_a_joined_chat_are_limited(shop):
    with shop.ledger.write() as tx:
        code = invites.create(tx, 1, makes_admin=True)
    for _ in range(5):
        assert "邀请码不对" in shop.say("bob", "/join ABCDEFGHJK")
    assert "10 分钟" in shop.say("bob", f"/join {code}")


def test_a_safety_complaint_that_a_taught_word_finds_alerts_the_admins(shop):
    shop.say("bob", "表面有白霜")
    assert "🚨" in shop.say("alice", "/teach 白霜 食品安全 差")


def test_faults_can_be_taught_added_and_removed(shop):
    shop.say("alice", "到手成了冰坨")
    shop.say("alice", "/teach 冰坨 冻伤化冻")
    assert "• 磕碰破损 › 冻伤化冻、磕碰压伤：" in shop.say("alice", "/fix 1 +磕碰压伤")
    assert "• 磕碰破损 › 磕碰压伤：" in shop.say("alice", "/fix 1 -冻伤化冻")
    assert "磕碰破损" not in shop.say("alice", "/fix 1 -磕碰压伤")


def test_each_change_is_recorded_with_who_made_it(shop):
    for text in ("烂了", "/fix 1 中评", "/done 1", "/teach 糖心 口感 好", "/admin 2"):
        shop.say("alice", text)
    shop.say("bob", "/alias 丑八怪 丑橘")
    with shop.ledger.read() as tx:
        done = [*acts.of_reviews(tx, [1])[1], *acts.of_shop(tx, 1)[-3:]]
    assert [(act.kind, act.member_id) for act in done] == [
        (ActKind.CORRECTED, 1),
        (ActKind.HANDLED, 1),
        (ActKind.TAUGHT, 1),
        (ActKind.NAMED_ADMIN, 1),
        (ActKind.ADDED_ALIAS, 2),
    ]


def test_a_notice_that_cannot_be_worded_holds_up_no_other(shop):
    with patch("bot.service.work.announcer.notice_reply", side_effect=ValueError):
        shop.say("bob", "/review 吃出一条虫")
    assert "没能生成" in shop.unread("alice")
    shop.say("bob", "/review 又有虫")
    assert "🚨" in shop.unread("alice")


class NewModel:
    def model(self):
        return "newer"


def test_a_new_model_analyses_stored_reviews_again_and_alerts_nobody(shop):
    shop.upload("alice", "\n".join(["表面有白霜"] * 60).encode())
    for command in ("/fix 1 中评", "/done 2"):
        shop.say("alice", command)
    shop.judge = lambda text: judge(text.replace("霜", "虫"), "newer")
    reanalyse(shop.ledger, NewModel(), ["telegram"])
    shop.work()
    assert [review.number for review in shop.stored() if review.analysis.model == "newer"] == list(range(21, 61))
    shop.ledger.close()
    shop.open()
    for _ in range(4):
        reanalyse(shop.ledger, NewModel(), ["telegram"])
        shop.work()
    first, second, *_ = stored = shop.stored()
    assert all(review.verdict.complaint(Attribute.SAFETY) for review in stored)
    assert (first.verdict.sentiment, second.handled) == ("neutral", True)
    told = shop.unread("alice")
    assert (told.count("🔄"), "60 条" in told) == (1, True)
    shop.upload("bob", "\n".join(["表面有白霜"] * 60).encode())
    assert shop.unread("alice") == ""


def test_a_notice_does_not_revive_a_question_that_has_expired(shop):
    for text in ("烂了", "又烂了", "/admin 2"):
        shop.say("alice", text)
    assert "确认" in shop.say("bob", "删掉第1条")
    shop.clock.advance(600)
    shop.say("alice", "/assign 2 bob")
    shop.say("bob", "确认")
    assert len(shop.stored()) == 2

import pytest

from bot.actions import columns
from tests.harness import csv_of

TABLE = (
    "订单号,买家昵称,收货地址,仓库,包装方式,店铺,评价内容\n"
    "1001,阿芳,吉林省长春市人民大街8号,老周果园,泡沫箱,天猫,烂了三个\n"
    "1002,小林,广东省深圳市,绿源合作社,纸箱,天猫,很甜\n"
).encode()


def values(shop, facet):
    return sorted(str(review.facets.get(facet)) for review in shop.stored())


def test_the_reply_names_the_columns_used_and_left(shop):
    answer = shop.upload("alice", TABLE)
    assert "还用到：订单号、收货地址（只留省份）、仓库、店铺\n没用到：买家昵称、包装方式" in answer
    assert "「/column 包装方式」" in answer


def test_an_adopted_column_fills_the_stored_reviews_when_the_table_comes_again(shop):
    shop.upload("alice", TABLE)
    assert "再发一次" in shop.say("alice", "/column 包装方式")
    assert "没用到：买家昵称" in shop.upload("alice", TABLE)
    assert values(shop, "包装方式") == ["泡沫箱", "纸箱"]
    assert "烂了三个" in shop.say("alice", "/complaints 全部 泡沫箱")


def test_a_corrected_column_is_remembered_and_mends_what_is_stored(shop):
    shop.upload("alice", TABLE)
    assert "已导入的 2 条也改过来了" in shop.say("alice", "选列 仓库 是 供货商")
    assert "仓库（当作供应商）" in shop.upload("alice", TABLE + "1003,猫,上海,王家山,纸箱,天猫,好吃".encode())
    assert values(shop, "supplier") == ["王家山", "绿源合作社", "老周果园"]
    assert values(shop, "warehouse") == ["None"] * 3
    assert "• 仓库 → 供应商" in shop.say("alice", "/column")


def test_a_column_is_left_out_and_then_reset(shop):
    shop.upload("alice", TABLE)
    shop.say("alice", "/column 收货地址 忽略")
    assert values(shop, "province") == ["None"] * 2
    assert "没用到：买家昵称、收货地址" in shop.upload("alice", TABLE)
    shop.say("alice", "/column 收货地址 还原")
    shop.upload("alice", TABLE)
    assert values(shop, "province") == ["吉林", "广东"]


def test_a_table_too_large_to_correct_is_owned_up_to(shop, monkeypatch):
    monkeypatch.setattr(columns, "MAX_CORRECTED", 1)
    shop.upload("alice", TABLE)
    assert "还有 2 条已导入的没有改" in shop.say("alice", "/column 仓库 供应商")
    assert values(shop, "warehouse") == ["绿源合作社", "老周果园"]


@pytest.mark.parametrize(
    ("person", "words", "answer"),
    [
        ("bob", "包装方式 箱型", "管理员"),
        ("alice", "买家昵称", "个人信息"),
        ("alice", "收货地址 产地", "个人信息"),
        ("alice", "C 快递", "表头"),
        ("alice", "包装方式 review", "不能用作名称"),
        ("alice", "包装方式 还原", "没有为"),
        ("alice", "1", "没有等着选列的表格"),
    ],
)
def test_what_cannot_be_set(shop, person, words, answer):
    shop.upload("alice", TABLE)
    assert answer in shop.say(person, f"/column {words}")
    assert "•" not in shop.say("alice", "/column")


def test_a_caption_that_the_table_outranks_is_not_confirmed(shop):
    answer = shop.upload("alice", TABLE, "抖音 脐橙")
    assert "这批评价归到：脐橙\n表格里有自己的店铺，以表格为准" in answer
    assert values(shop, "store") == ["天猫"] * 2


def test_pasted_cells_follow_the_choices_and_pasted_orders_are_asked_for_as_a_file(shop):
    assert "还没在本店的表格里见过" in shop.say("alice", "/column 箱子 箱型")
    assert "箱子（当作箱型）" in shop.say("alice", "评价内容\t箱子\n很甜\t纸箱\n烂了\t泡沫箱")
    assert "以文件发来" in shop.say("alice", "订单号\t收货人\t快递\t买家留言\n1001\t王芳\t中通\t放门口")


def test_an_unanswered_question_does_not_swallow_a_command_about_another_table(shop):
    texts = ("橙子很甜，水分也很足，下次还来买", "到手烂了好几个，太让人失望了")
    assert "哪一列" in shop.upload("alice", csv_of(("甲", "乙"), texts, texts[::-1]))
    shop.upload("alice", csv_of(("评价内容", "包装方式"), ("烂了", "纸箱")))
    answer = shop.say("alice", "/column 包装方式")
    assert ("包装方式" in answer, "哪一列" in answer) == (True, False)

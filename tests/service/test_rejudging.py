"""Whose reviews a new model analyses again."""

from types import SimpleNamespace

from bot.ledger import jobs
from bot.service.work.rejudging import reanalyse


def test_a_model_that_is_tried_in_the_terminal_leaves_the_merchants_reviews_alone(shop):
    shop.say("alice", "打开一看橘子烂了一小半")
    for platform, is_left_alone in {"terminal": True, "telegram": False}.items():
        reanalyse(shop.ledger, SimpleNamespace(model=lambda: "on trial"), [platform])
        with shop.ledger.read() as tx:
            assert jobs.is_idle(tx) == is_left_alone

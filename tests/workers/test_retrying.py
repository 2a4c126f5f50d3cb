"""Faults too brief to aim at from outside the process."""

import errno
from unittest.mock import Mock

from bot.ledger import outbox, standing
from bot.service import sender
from tests.harness import running
from tests.processes.stand_in import Waiting
from tests.rigs.telegram import TelegramRig


def fail_at_first(monkeypatch, module, name, *errors):
    real, left = getattr(module, name), list(errors)

    def failing(*arguments):
        if left:
            raise left.pop()
        return real(*arguments)

    monkeypatch.setattr(module, name, failing)
    return left


async def test_a_result_that_the_disk_has_no_room_for_is_kept_and_not_held_against_its_review(tmp_path, monkeypatch):
    left = fail_at_first(monkeypatch, standing, "store_analyses", *[OSError(errno.ENOSPC, "No space left")] * 3)
    analyser = Mock(wraps=Waiting())
    async with TelegramRig(flood_limits=False) as rig, running(tmp_path, analyser, rig, open_access=True) as desk:
        assert "好评 #1" in await desk.ask("alice", "橙子很甜")
    assert (left, analyser.analyse.call_count) == ([], 1)


async def test_an_error_in_one_reply_does_not_end_all_sending(tmp_path, monkeypatch):
    monkeypatch.setattr(sender, "_LONGEST_BACK_OFF", 0.01)
    left = fail_at_first(monkeypatch, outbox, "first", RuntimeError())
    async with TelegramRig(flood_limits=False) as rig, running(tmp_path, Waiting(), rig, open_access=True) as desk:
        assert "好评 #1" in await desk.ask("alice", "橙子很甜")
    assert left == []

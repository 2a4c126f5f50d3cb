"""Real Celery workers, with no bot."""

import signal
import sys
from contextlib import closing
from functools import partial

import pytest

from tests.processes.launch import PATIENCE, until
from tests.processes.stand_in import LOSES_CARD, WAITS
from workers.broker import PERFORM, Broker, celery_app
from workers.remote import CeleryRunner
from workers.runner import Interrupted, Queue, Task, Working

SWEET = "橙子很甜，水分也足"


class Bot:
    def __init__(self, machine):
        self.broker, self.celery = Broker(machine.redis_url), celery_app(machine.redis_url)

    def submit(self, lease, text=SWEET, queue=Queue.LIVE, **options):
        self.broker.leave(Task(lease, queue, (1,), (text,)))
        self.broker.redis.persist(f"tingke:task:{lease}")  # no ledger is here to send it again
        self.celery.send_task(PERFORM, (lease, "bot"), queue=queue.value, **options)

    def outcome(self):
        while isinstance(report := until(partial(self.broker.next_report, "bot", 1)), Working):
            pass
        return report


@pytest.fixture
def bot(machine):
    return Bot(machine)


def test_somebody_who_waits_comes_before_pictures_and_pictures_before_files(machine, bot):
    for number, queue in enumerate([Queue.BULK, Queue.OCR, Queue.LIVE] * 2):
        bot.submit(f"{queue} {number}", queue=queue)
    machine.stand_in()
    assert [bot.outcome().lease for _ in range(6)] == ["live 2", "live 5", "ocr 1", "ocr 4", "bulk 0", "bulk 3"]


def test_only_json_is_accepted_and_what_cannot_be_read_is_not_logged(machine, bot):
    bot.submit("pickled", serializer="pickle")
    bot.submit("garbled")
    bot.broker.redis.set("tingke:task:garbled", f'["{SWEET}"]')
    bot.submit("plain")
    worker = machine.stand_in(TINGKE_LOG_LEVEL="debug")
    assert bot.outcome().lease == "plain"
    assert bot.broker.take("pickled")
    assert "Run the same version" in worker.log
    assert "橙子" not in worker.log


def test_a_worker_with_another_model_never_fills_the_cache_for_this_one(machine, bot):
    answers = []
    for model, ending in (("old", signal.SIGTERM), ("new", signal.SIGINT)):
        worker = machine.stand_in(model=model)
        for _ in range(2):
            bot.submit("lease")
            report = bot.outcome()
            answers.append((report.analyses[0].model, report.cached))
        assert worker.stop(ending) == 0
        assert bot.broker.workers() == []
    assert answers == [("old", 0), ("old", 1), ("new", 0), ("new", 1)]


def test_a_worker_waits_for_redis_and_can_be_stopped_meanwhile(machine, bot):
    machine.processes[0].stop()
    worker = machine.stand_in()
    redis = machine.redis()
    bot.submit("lease")
    assert bot.outcome().lease == "lease"
    redis.stop()
    assert worker.says("Cannot use TINGKE_REDIS_URL").stop() == 0
    assert machine.redis_password not in worker.log


def test_a_worker_whose_model_hangs_ends_so_that_it_is_started_again(machine, bot):
    impatient = (
        "import runpy, workers.runner; workers.runner.LONGEST_TASK_SECONDS = 0.2;"
        "runpy.run_module('tests.processes.stand_in', run_name='__main__')"
    )
    bot.submit("lease", WAITS)
    worker = machine.start("impatient", sys.executable, "-c", impatient, "0", "model")
    assert until(worker.says("This process ends").poll) == 1


def test_a_worker_that_loses_its_card_blames_no_review_and_takes_no_more(machine, bot):
    bot.submit("first", LOSES_CARD)
    worker = machine.stand_in()
    assert bot.outcome() == Interrupted("first")
    assert until(worker.says("The GPU has failed. This process ends").poll) == 1


def test_the_bot_knows_the_workers_model_only_while_they_agree(machine):
    with closing(CeleryRunner(machine.redis_url)) as runner:
        runner.start(lambda _: None)
        assert runner.model() is None
        old = machine.stand_in(model="old").says("model old on no device in no precision")
        until(lambda: runner.model() == "old")
        machine.stand_in(model="new")
        until(lambda: len(runner.roster()) == 2)
        assert runner.model() is None
        old.stop()
        until(lambda: runner.model() == "new")


def test_a_worker_that_crashes_ends_with_a_failure_and_no_advice_for_another_command(machine):
    broken = (
        "import runpy, workers.worker; workers.worker._EagerConsumer.ensure_connected = None;"
        "runpy.run_module('tests.processes.stand_in', run_name='__main__')"
    )
    worker = machine.start("broken", sys.executable, "-c", broken, "0", "model")
    assert worker.says("Unrecoverable error").wait(PATIENCE) == 1
    assert "--uid" not in worker.log

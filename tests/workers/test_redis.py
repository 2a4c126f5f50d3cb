"""What is left in Redis, and how it is reached."""

import pytest
from kombu.exceptions import OperationalError

from models.page import Page, PictureFault
from tests.needs import free_port, program
from tests.processes.stand_in import Blind, Waiting
from tests.rigs.wechaty import make_certificate
from workers.broker import Broker, celery_app, refuses
from workers.cache import RedisCache
from workers.performer import Performer
from workers.runner import Analysed, Failed, Interrupted, Queue, Scanned, Task, WorkerInfo, Working

SWEET = "橙子很甜，水分也足"


def outcome(redis, model="first"):
    reports = []
    Performer(Waiting(name=model), Blind(), RedisCache(redis, model)).perform(
        Task("lease", Queue.LIVE, (1,), (SWEET,)), reports.append
    )
    return reports[-1]


def test_tasks_and_reports_arrive_as_they_left(machine):
    broker = Broker(machine.redis_url)
    broker.redis.execute_command("ACL", "SETUSER", "default", "-getdel")  # as in Redis 6.0
    task = Task("lease", Queue.OCR, (7,), picture=bytes(range(256)))
    broker.leave(task)
    assert (broker.take("lease"), broker.take("lease")) == (task, None)
    for report in (
        Working("lease"),
        Analysed("lease", (1,), tuple(Waiting().analyse([SWEET])), 0, 0.5),
        Scanned("lease", 7, page=Page(640, 480, (), False)),
        Scanned("lease", 7, fault=next(iter(PictureFault))),
        Failed("lease", "ValueError"),
        Interrupted("lease"),
    ):
        broker.report("bot", report)
        assert broker.next_report("bot", 1) == report


def test_a_worker_of_another_version_hides_no_other(machine):
    broker, known = Broker(machine.redis_url), WorkerInfo("here", "first", (Queue.LIVE,), Waiting().runtime)
    broker.sign_in(known)
    entries = [*broker.redis.zrange("tingke:workers", 0, -1), '{"version": 2}']
    broker.redis.zadd("tingke:workers", dict.fromkeys(entries, 2**40))  # heard from so late that neither is absent
    assert broker.workers() == [known]


def test_a_cached_result_expires_and_a_damaged_one_is_made_again(machine):
    redis = machine.redis_client()
    assert [outcome(redis).cached, outcome(redis).cached] == [0, 1]
    (key,) = redis.keys()
    assert redis.ttl(key) > 0
    redis.set(key, "[1, 2]")
    assert [outcome(redis).cached, outcome(redis).cached] == [0, 1]


def test_a_full_or_dead_redis_fails_no_review(machine):
    redis = Broker(machine.redis_url).redis
    redis.config_set("maxmemory", 1)
    assert isinstance(outcome(redis), Analysed)
    machine.processes[0].stop()
    assert isinstance(outcome(redis), Analysed)


def test_the_cache_leaves_room_for_tasks_in_a_redis_that_drops_nothing(machine):
    broker, (analysis,) = Broker(machine.redis_url), Waiting().analyse([SWEET])
    broker.redis.config_set("maxmemory", 4_000_000)
    cache = RedisCache(broker.redis, "first")
    for hundred in range(150):
        cache.put({f"{hundred} {one}": analysis for one in range(100)})
    broker.leave(task := Task("lease", Queue.LIVE, (1,), (SWEET,)))
    assert broker.take("lease") == task
    assert cache.get(["0 0", "149 0"]).keys() == {"0 0"}
    broker.redis.config_set("maxmemory-policy", "volatile-lru")
    assert [outcome(broker.redis).cached, outcome(broker.redis).cached] == [0, 1]


def test_a_redis_that_saves_to_disk_is_found_out(machine):
    broker = Broker(machine.redis_url)
    assert not broker.saves_to_disk()
    broker.redis.config_set("save", "3600 1")
    assert broker.saves_to_disk()


def test_a_redis_that_says_no_is_told_from_one_that_is_away(machine):
    url = machine.redis_url
    wrong = [url.replace(machine.redis_password, "wrong"), url.replace(f":{machine.redis_password}@", "")]
    assert all(map(refuses, [*wrong, f"{url}99", f"{url}?colour=red", f"{url}?db=1"]))
    assert not refuses(url)
    machine.processes[0].stop()
    assert not refuses(url)


def test_celery_reaches_our_redis_whatever_the_password_and_the_environment(machine, monkeypatch):
    machine.redis_client().config_set("requirepass", "a;b@c")
    monkeypatch.setenv("CELERY_BROKER_URL", "memory://")
    url = machine.redis_url.replace(machine.redis_password, "a;b%40c")
    with celery_app(url) as app:
        app.send_task("anything", queue="live")
    assert Broker(url).redis.llen("live") == 1


def test_celery_checks_the_certificate_of_a_redis_with_tls(machine):
    (certificate, key), port = make_certificate(machine.folder), str(free_port())
    tls = ("--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no")
    machine.start("tls", program("redis-server"), "--bind", "127.0.0.1", "--port", "0", *tls).says("Ready to accept")
    url = f"rediss://127.0.0.1:{port}/0"
    with celery_app(url).connection_for_write() as unknown, pytest.raises(OperationalError, match="CERTIFICATE"):
        unknown.ensure_connection(max_retries=0)
    trusting = f"{url}?ssl_ca_certs={certificate}"
    assert [refuses(one) for one in (url, f"{trusting}.gone", trusting)] == [True, True, False]
    with celery_app(trusting) as app:
        app.send_task("anything", queue="live")
    assert Broker(trusting).redis.llen("live") == 1

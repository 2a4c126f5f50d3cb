"""Real processes are killed, frozen and starved, and nothing is lost.

A lease takes 10 seconds to run out, so the faults are played in chains, each on a site of its own, all at once.
With -s, each prints how long its load took to finish.
"""

import asyncio
import re
import signal
import traceback
from asyncio import to_thread
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.needs import program
from tests.processes.launch import PATIENCE
from tests.processes.site import eventually, site_in, told
from tests.processes.stand_in import CARD_MENDED, KILLS, LOSES_CARD, RAISES, WAITS


async def the_bot_is_killed(site):
    async with site.mid_load():
        await to_thread(site.bot.stop, signal.SIGKILL)
        site.bot = site.machine.serve()


async def a_second_bot_refuses_to_start(site):
    second = await to_thread(site.machine.tingke, "serve")
    assert second.returncode == 1
    assert re.fullmatch(r"tingke: Another `tingke serve` is running .*TINGKE_HOME.*\n", second.stderr)
    await told(site.rig, await site.say(), "好评 #1")


async def a_backup_made_in_mid_load_is_restored(site):
    machine, copy = site.machine, site.machine.folder / "copy.sqlite3"
    async with site.mid_load():
        await eventually(lambda: machine.metric("tingke_backlog", queue="live") == 6)
        assert (await to_thread(machine.tingke, "backup", copy)).stdout == f"{copy}\n"
    await to_thread(site.bot.stop, signal.SIGKILL)
    assert (await to_thread(machine.tingke, "restore", copy)).returncode == 0
    assert not all(review.verdict for review in await site.stored())
    site.bot = machine.serve()
    await eventually(lambda: machine.health().get("healthy") and not machine.metric("tingke_backlog"))
    await site.check_ledger()


async def sigterm_lets_the_bot_answer_those_who_wait(site):
    person = await site.hold_worker(site.say(WAITS))
    site.bot.terminate()
    await to_thread(site.bot.says, "Stopping")
    site.let_go()
    await told(site.rig, person, "好评 #1")
    assert await to_thread(site.bot.wait, PATIENCE) == 0
    assert "Traceback" not in site.bot.log


async def the_worker_is_killed(site):
    async with site.mid_load():
        await to_thread(site.worker.stop, signal.SIGKILL)
        site.worker = site.machine.stand_in()


async def the_worker_freezes_and_its_late_result_changes_nothing(site):
    frozen = site.worker
    async with site.mid_load():
        frozen.send_signal(signal.SIGSTOP)
        site.worker = site.machine.stand_in(model="relief")
    stored, heard = await site.stored(), await to_thread(site.machine.metric, "tingke_reviews_analysed_total")
    frozen.send_signal(signal.SIGCONT)
    await eventually(lambda: site.machine.metric("tingke_reviews_analysed_total") > heard, "the late result")
    relieved = [review for review in stored if review.analysis.model == "relief"]  # the others may be analysed again
    now = await site.stored()
    assert relieved
    assert all(review in now for review in relieved)
    await to_thread(frozen.stop)


async def sigterm_lets_the_worker_finish_its_task(site):
    leaving = site.worker
    async with site.mid_load():
        held = next(text for text in reversed(site.sent) if WAITS in text)
        leaving.terminate()
        await to_thread(leaving.says, "Warm shutdown")
        site.let_go()
        assert await to_thread(leaving.wait, PATIENCE) == 0
        site.worker = site.machine.stand_in(model="successor")
    assert [review.analysis.model for review in await site.stored() if review.text == held] == ["relief"]


async def redis_is_killed(site):
    async with site.mid_load():
        await to_thread(site.redis.stop, signal.SIGKILL)
        site.let_go()
        await eventually(lambda: not site.machine.health()["healthy"], "the bot to notice")
        await to_thread(site.worker.says, "Cannot use TINGKE_REDIS_URL")
        site.redis = await to_thread(site.machine.redis)
    assert site.machine.redis_password not in site.machine.logs()


async def redis_is_wiped(site):
    async with site.mid_load():
        site.machine.redis_client().flushall()


async def the_disk_is_full(site):
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("needs a system that can limit another process's files")
    bot = psutil.Process(site.bot.pid)
    unlimited = bot.rlimit(psutil.RLIMIT_FSIZE)
    async with site.mid_load() as people:
        bot.rlimit(psutil.RLIMIT_FSIZE, (8192, unlimited[1]))  # room for its log, and none for the ledger
        site.let_go()
        people.append(await site.say())
        await to_thread(site.bot.says, "Cannot write to TINGKE_HOME")
        await eventually(lambda: not site.machine.health()["ledger_writable"])
        assert site.rig.api.updates, "Telegram was told that a message had arrived, which was not stored"
        bot.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    await eventually(lambda: site.machine.health()["healthy"])


async def a_review_raises_in_the_model(site):
    uploader = await site.upload([RAISES if row == 17 else "" for row in range(40)])
    assert "1 条没能分析出来：#18" in await told(site.rig, uploader, "读到 40 条评价")
    await site.check_ledger(given_up=[RAISES])


async def a_review_kills_every_worker_that_takes_it(site):
    answer = asyncio.create_task(told(site.rig, await site.upload([KILLS, ""]), "读到 2 条评价"))
    while not answer.done():
        if site.worker.poll() is not None:
            site.worker = site.machine.stand_in()
        await asyncio.sleep(0.1)
    assert "#1 试了几次都没能分析出来" in answer.result()
    await site.check_ledger(given_up=[RAISES, KILLS])


async def a_card_fails_more_often_than_a_review_may(site):
    person = await site.say(LOSES_CARD)
    for _ in range(3):
        assert await to_thread(site.worker.wait, PATIENCE) == 1
        site.worker = site.machine.stand_in()
    assert await to_thread(site.worker.wait, PATIENCE) == 1
    (site.machine.folder / CARD_MENDED).touch()
    site.worker = site.machine.stand_in()
    await told(site.rig, person, "好评 #1")
    await site.check_ledger()


async def a_thousand_forwards_starve_nobody_and_are_all_analysed(site):
    machine = site.machine
    await to_thread(site.worker.stop)
    slow = machine.stand_in(0.25)
    for _ in range(1000):
        await site.rig.forward("flooder", site.review())
    await told(site.rig, await site.say(), "好评 #1")
    await told(site.rig, await site.upload([""] * 31), "读到 31 条评价")
    assert await to_thread(machine.metric, "tingke_backlog") > 100
    site.worker = machine.stand_in()
    await to_thread(slow.stop)
    answered = 0
    while answered < 1000:
        answer = (await site.rig.seen("flooder", PATIENCE)).text
        digest = re.search(r"读到 (\d+) 条评价", answer)
        answered += int(digest[1]) if digest else "好评 #" in answer
    assert answered == 1000
    await site.check_ledger()


async def a_flood_of_replies_slows_only_its_own_chat(site):
    for _ in range(PATIENCE):  # Telegram takes one a second
        await site.rig.say("flooder", "你好")
    await eventually(lambda: not site.rig.api.updates)
    await told(site.rig, await site.say(), "好评 #1")
    assert await to_thread(site.machine.metric, "tingke_outbox") > 1


CHAINS = {
    "bot": (
        the_bot_is_killed,
        a_second_bot_refuses_to_start,
        a_backup_made_in_mid_load_is_restored,
        sigterm_lets_the_bot_answer_those_who_wait,
    ),
    "worker": (
        the_worker_is_killed,
        the_worker_freezes_and_its_late_result_changes_nothing,
        sigterm_lets_the_worker_finish_its_task,
    ),
    "redis_and_disk": (redis_is_killed, redis_is_wiped, the_disk_is_full),
    "bad_review": (a_review_raises_in_the_model, a_review_kills_every_worker_that_takes_it),
    "gpu": (a_card_fails_more_often_than_a_review_may,),
    "flood": (a_thousand_forwards_starve_nobody_and_are_all_analysed, a_flood_of_replies_slows_only_its_own_chat),
}


async def play(chain, folder, outcomes):
    """A fault's outcome is its error, or None. The faults after one that fails share its error."""
    try:
        async with site_in(folder) as site:
            for fault in chain:
                site.seconds_to_finish = None
                await fault(site)
                outcomes[fault] = None
                if site.seconds_to_finish:
                    print(f"{fault.__name__}: {site.seconds_to_finish:.1f} s")
    except (Exception, pytest.skip.Exception) as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        outcomes |= dict.fromkeys([fault for fault in chain if fault not in outcomes] or chain, error)


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    program("redis-server")
    selected = {item.callspec.params["chain"] for item in request.session.items if item.module is request.module}
    found = {}

    async def play_all():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))  # no site waits for another's thread
        await asyncio.gather(*(play(CHAINS[name], tmp_path_factory.mktemp(name), found) for name in selected))

    asyncio.run(play_all())
    return found


@pytest.mark.parametrize(("chain", "fault"), [(name, fault) for name, chain in CHAINS.items() for fault in chain])
def test_nothing_is_lost(outcomes, chain, fault):
    if error := outcomes[fault]:
        raise error.with_traceback(None) from None

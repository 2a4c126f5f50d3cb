"""The benchmarks of speed run to their end on a tiny model, and print every figure. No figure is judged here."""

import asyncio
import re
import sys

import matplotlib
import pytest

from benchmarks import analyser, ledger, scaling, service, waits
from benchmarks.common import start
from models.loading import ModelSource
from tests import tiny

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    """The settings name a tiny model, which is compiled already."""
    folder = tmp_path_factory.mktemp("performance")
    model = tiny.make_model(folder / "model", tiny.make_base(folder / "base"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPLCONFIGDIR", matplotlib.get_cachedir())  # or each bot would list the fonts anew
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setenv("TINGKE_MODEL", str(model))
        patch.delenv("TINGKE_BASE_MODEL", raising=False)
        ModelSource(model).load()
        yield tiny.write_examples(folder / "reviews.jsonl", tiny.make_examples(24, seed=3))


@pytest.mark.parametrize(("peer", "named"), [("onnx", "plain BERT, int8"), ("pipeline", "stock pipeline")])
def test_the_analyser_is_raced_against_a_peer_and_scored_against_fp32(reviews, peer, named, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["analyser", str(reviews), "--raced", "16", "--peer", peer])
    analyser.main()
    printed = capsys.readouterr().out
    assert re.match(r".+, \d+ cores; 24 reviews", printed)
    assert re.search(rf"{named}.* [\d.]+ reviews a second", printed)
    assert re.search(r"against the fastest peer +[\d.]+x", printed)
    assert re.search(r"cost in macro F1 +[+-]0\.0000", printed)
    assert re.search(r"cost in fault F1 +[+-]0\.0000 \(fp32 (1|0\.9)", printed)
    assert re.search(r"took the early exit +\d+ of 24", printed)
    assert re.search(r"sentiments changed +0 of 24", printed)


@linux_only
async def test_the_benchmarks_of_real_processes_print_every_figure(reviews, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["benchmark", str(reviews)])
    async with asyncio.TaskGroup() as together:  # most of their time goes in starting processes
        together.create_task(ledger.measure(start(None, rows=[40, 80], shop=50, ledger=200, summaries=1)))
        together.create_task(service.measure(start(None, asked=3, bulk=40, rows=100, seconds=0.0)))
        together.create_task(scaling.measure(start(None, workers=[1], wait=0.005, seconds=0.5, rows=100)))
    printed = capsys.readouterr().out
    for figure in (
        r"one review, in-process, against the model alone .*p95 [+-]\d+ ms",
        r"one review, Celery, against the model alone .*p95 [+-]\d+ ms",
        r"bulk, Celery against in-process +[\d.]+x",
        r"beside 100 rows, in-process .*longest [\d.]+ s",
        r"beside 100 rows, Celery .*longest [\d.]+ s",
        r"peak memory, with rjieba +[1-9]\d+ MB",
        r"1 waiting, against 200 a second .*efficiency [\d.]+",
        r"the bot's limit.* \d+ reviews a second",
        r"storing 80 rows of csv +[\d.]+ s, peak \d+ MB",
        r"a row of xlsx, last file against first +[\d.]+x",
        r"/summary of 50 among 200, longest of 1 +[\d.]+ s",
        r"another chat's review meanwhile +longest [\d.]+ s",
    ):
        assert re.search(figure, printed), figure


@linux_only
async def test_other_chats_are_timed_during_a_slow_command(reviews, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["benchmark", str(reviews)])
    await waits.measure(start(None, shop=200, commands="/why", facets=1))
    assert re.search(r"another chat's review during /why +longest [\d.]+ s", capsys.readouterr().out)


def test_the_steady_rate_leaves_out_a_slow_start_and_stragglers():
    progress = [(0.0, 0), (5.0, 10), (6.0, 20), (9.0, 50), (13.0, 90), (30.0, 100)]
    assert scaling.steady_rate(progress) == 10

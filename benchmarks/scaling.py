"""Real Celery workers whose model only waits: how well they add up, and where the bot becomes the limit.

Each worker takes --wait seconds for a review, and gets --seconds of work. Then all get --rows with no wait.
"""

import asyncio
from argparse import Namespace

from benchmarks.common import show, start
from benchmarks.deployed import numbered, serving, table

_UNTIRING = 2  # workers with no wait; together they are far faster than the bot


def steady_rate(progress: list[tuple[float, int]]) -> float:
    """Between a fifth and nine tenths of the work, which leaves out the start and the last stragglers."""
    total = progress[-1][1]
    began, first = max(step for step in progress if step[1] <= 0.2 * total)
    ended, last = min(step for step in progress if step[1] >= 0.9 * total)
    return (last - first) / (ended - began)


async def measure(options: Namespace) -> None:
    texts = numbered(options.texts)
    async with serving(options.source, redis=True) as bot:
        workers = []
        for wanted in sorted(options.workers):
            workers += [bot.site.stand_in(options.wait) for _ in range(wanted - len(workers))]
            await bot.workers_ready(wanted)
            ideal = wanted / options.wait
            rate = steady_rate(await bot.follow(table(texts, round(ideal * options.seconds))))
            show(
                f"{wanted} waiting, against {ideal:.0f} a second", f"{rate:.0f} a second, efficiency {rate / ideal:.2f}"
            )
        for worker in workers:
            worker.terminate()
        await bot.workers_ready(0)
        for _ in range(_UNTIRING):
            bot.site.stand_in(0)
        await bot.workers_ready(_UNTIRING)
        seconds, rows = (await bot.follow(table(texts, options.rows)))[-1]
        show("the bot's limit: reading, storing, leasing and storing results", f"{rows / seconds:.0f} reviews a second")


if __name__ == "__main__":
    asyncio.run(measure(start(__doc__, workers=[1, 4, 16], wait=0.02, seconds=7.0, rows=20_000)))

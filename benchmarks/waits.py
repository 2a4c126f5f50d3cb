"""How long each of --commands takes over --shop reviews, and how long other chats wait meanwhile.

The reviews have eight facets, or with --facets 0 only a product.
"""

import asyncio
import time
from argparse import Namespace

from benchmarks.common import show, start
from benchmarks.deployed import Bot, numbered, serving
from benchmarks.ledger import fill
from bot.domain.messages import Address
from tests.processes.launch import PATIENCE

# The region follows from the province. One courier has most of the rot, so that there is a cause to find.
_ADD_FACETS = """
    UPDATE reviews SET facets = json_set(
        facets,
        '$.sku', abs(random() % 3) || '号箱',
        '$.store', abs(random() % 3) || '号店',
        '$.courier', iif(instr(faults, 'rotten') AND random() % 2, 0, abs(random() % 5)) || '号快递',
        '$.province', substr('广东福建浙江江苏山东河南湖北四川云南陕西辽宁北京', 1 + 2 * abs(random() % 12), 2),
        '$.warehouse', abs(random() % 4) || '号仓',
        '$.batch', (number / 2000) || '批'
    )
"""


async def answer_time(bot: Bot, command: str) -> float:
    """The seconds until the answer's first message."""
    began = time.perf_counter()
    await bot.rig.say("owner", command)
    await bot.rig.seen("owner", 10 * PATIENCE)
    return time.perf_counter() - began


async def measure(options: Namespace) -> None:
    texts = numbered(options.texts)
    for command in options.commands.split(","):
        async with serving(options.source, redis=False) as bot:
            await bot.rig.say("owner", "/start")
            await bot.rig.seen("owner", PATIENCE)
            await bot.open_shops(*(f"merchant {number}" for number in range(8)))
            await bot.ask(next(texts))
            owner = Address("telegram", str(bot.rig.user("owner")["id"]))
            await asyncio.to_thread(fill, bot.ledger, owner, options.examples, options.shop, 1)
            if options.facets:
                with bot.ledger.write() as tx:
                    tx.sql.exec_driver_sql(_ADD_FACETS)
            asking, waits = asyncio.create_task(answer_time(bot, command)), []
            while not asking.done():
                waits.append(await bot.ask(next(texts)))
        show(f"{command} of {options.shop:,}", f"{asking.result():.2f} s")
        show(f"another chat's review during {command}", f"longest {max(waits):.2f} s of {len(waits)}")


if __name__ == "__main__":
    asyncio.run(measure(start(__doc__, shop=100_000, commands="/why,/export", facets=1)))

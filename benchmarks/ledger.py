"""The ledger at size: files of --rows, /summary over --shop reviews among --ledger, and a small shop's waits."""

import asyncio
import io
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import cycle

from sqlalchemy import select, text
from xlsxwriter import Workbook

from benchmarks.common import show, start
from benchmarks.deployed import HEADER, PRODUCTS, Bot, Row, as_csv, numbered, peak_megabytes, serving, table
from bot.domain.batches import LIVE_SIZE
from bot.domain.messages import Address
from bot.domain.parts import Part, combine
from bot.domain.reviews import Dating
from bot.ledger import entries, jobs, schema, shops, standing
from bot.ledger.database import Ledger, Tx
from lexicons.labels import Sentiment
from models.results import Analysis, Decider
from models.training.examples import Example
from tests.processes.launch import PATIENCE

_SPREAD_OVER = 28 * 86_400
_COPIED = ", ".join(column.name for column in schema.reviews.c if column.name not in ("id", "shop_id", "number", "at"))
# Every `stride`th row is the asking shop's, so that its rows lie scattered as they would in a real ledger.
_FILL = f"""
    WITH RECURSIVE serial(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM serial WHERE n < :size)
    INSERT INTO reviews (shop_id, number, at, {_COPIED})
    SELECT iif(n % :stride, :other, :asking), :samples + n, :now - :spread * (:size - n) / :size, {_COPIED}
    FROM serial CROSS JOIN samples ON samples.rowid = 1 + n / :stride % :samples
"""


def as_xlsx(rows: Sequence[Row]) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([HEADER, *rows]):
            sheet.write_row(number, 0, row)
    return content.getvalue()


async def store(bot: Bot, name: str, content: bytes, size: int) -> float:
    wanted, began = bot.stored() + size, time.perf_counter()
    await bot.upload(name, content)
    await bot.wait(lambda: bot.stored() >= wanted)
    return time.perf_counter() - began


async def storing(options: Namespace, texts: Iterator[str]) -> None:
    """With Redis and no worker, so that the bot's process holds no model and does nothing else."""
    async with serving(options.source, redis=True) as bot:
        # A live batch would wait for good here, and while one waits the reader stores in smaller, slower chunks.
        await store(bot, "first.csv", as_csv(table(texts, LIVE_SIZE + 1)), LIVE_SIZE + 1)
        for kind, written in (("csv", as_csv), ("xlsx", as_xlsx)):
            paces = []
            for size in options.rows:
                seconds = await store(bot, f"reviews.{kind}", written(table(texts, size)), size)
                show(f"storing {size:,} rows of {kind}", f"{seconds:.2f} s, peak {peak_megabytes(bot.process):.0f} MB")
                paces.append(seconds / size)
            show(f"time for a row of {kind}, last file against first", f"{paces[-1] / paces[0]:.2f}x")


def add_samples(tx: Tx, shop_id: int, examples: Sequence[Example], model: str) -> None:
    """Stored and judged by the ledger's own code, with the labels for the model's answers."""
    first, shares = entries.first_free_review_id(tx), dict.fromkeys(Sentiment, 0.3333)
    parts = [
        Part(one.text, dating=Dating.OWN, facets={"product": name}) for one, name in zip(examples, cycle(PRODUCTS))
    ]
    standing.create(tx, shop_id, 0, {first + number: (number, combine([part])) for number, part in enumerate(parts)})
    jobs.queue_reviews(tx, shop_id, range(first, first + len(parts)), live=False)
    analyses = (Analysis(one.sentiment, shares, Decider.BERT, model, one.opinions or ()) for one in examples)
    queued = tx.sql.scalars(select(schema.jobs.c.id).where(schema.jobs.c.shop_id == shop_id).order_by(schema.jobs.c.id))
    standing.store_analyses(tx, dict(zip(queued.all(), analyses, strict=True)))


def fill(ledger: Ledger, asking: Address, examples: Sequence[Example], size: int, stride: int) -> None:
    with ledger.write() as tx:
        chat, other = shops.find_chat(tx, asking), shops.create_shop(tx)
        assert chat
        model = tx.sql.scalar(select(schema.reviews.c.model).limit(1))  # or they would all be analysed again
        add_samples(tx, other, examples, model)
        tx.sql.execute(text(f"CREATE TEMP TABLE samples AS SELECT {_COPIED} FROM reviews WHERE shop_id = {other}"))
        sizes = {"size": size, "stride": stride, "samples": len(examples), "spread": _SPREAD_OVER}
        tx.sql.execute(text(_FILL), {"asking": chat.shop.id, "other": other, "now": tx.now, **sizes})


async def summary(bot: Bot, size: int) -> tuple[float, float]:
    """The seconds until the text, which leaves only once the chart is drawn, and until the chart."""
    began = time.perf_counter()
    await bot.rig.say("owner", "/summary 30d")
    words, worded = (await bot.rig.seen("owner")).text, time.perf_counter()
    assert str(size) in words.replace(",", ""), words
    assert (await bot.rig.seen("owner")).is_picture
    return worded - began, time.perf_counter() - began


async def summarising(options: Namespace, texts: Iterator[str]) -> None:
    stride = options.ledger // options.shop
    async with serving(options.source, redis=False) as bot:
        await bot.rig.say("owner", "/start")
        await bot.rig.seen("owner")
        await bot.open_shops(*(f"merchant {number}" for number in range(8)))
        owner = Address("telegram", str(bot.rig.user("owner")["id"]))
        times, waits = [], [await bot.ask(next(texts))]
        await asyncio.to_thread(fill, bot.ledger, owner, options.examples, stride * options.shop, stride)
        for turn in range(options.summaries):
            await asyncio.sleep(1.2 if turn else 0)  # Telegram's pace
            asking = asyncio.create_task(summary(bot, options.shop))
            while not asking.done():
                waits.append(await bot.ask(next(texts)))
            times.append(asking.result())
    worded, drawn = map(max, zip(*times, strict=True))
    what = f"/summary of {options.shop:,} among {stride * options.shop:,}, longest of {len(times)}"
    show(what, f"{worded:.2f} s; the chart follows Telegram's pace, at {drawn:.2f} s")
    show("another chat's review meanwhile", f"longest {max(waits):.2f} s of {len(waits)}")


async def small_jobs(bot: Bot, texts: Iterator[str]) -> float:
    """The longer wait of a small shop: for a two-row file's answer, or for an export."""
    waits = []
    for ask, messages in (
        (bot.rig.send_file("small", "a.csv", as_csv(table(texts, 2))), 1),
        (bot.rig.say("small", "/export"), 2),
    ):
        await asyncio.sleep(1.2)  # Telegram's pace
        began = time.perf_counter()
        await ask
        await bot.rig.seen("small", PATIENCE)
        waits.append(time.perf_counter() - began)
        for _ in range(messages - 1):
            await bot.rig.seen("small", PATIENCE)
    return max(waits)


async def beside_large_work(options: Namespace, texts: Iterator[str]) -> None:
    async with serving(options.source, redis=False) as bot:
        await bot.open_shops("small", "large")
        show("a small shop's file or export, alone", f"{await small_jobs(bot, texts):.2f} s")
        large = Address("telegram", str(bot.rig.user("large")["id"]))
        await asyncio.to_thread(fill, bot.ledger, large, options.examples, options.shop, 1)
        await bot.rig.say("large", "/export")
        show(f"beside an export of {options.shop:,}", f"{await small_jobs(bot, texts):.2f} s")
        await bot.rig.seen("large", 10 * PATIENCE)
        await bot.upload("blank.csv", b"\n" * 19_000_000)
        show("beside 19 MB of blank lines", f"{await small_jobs(bot, texts):.2f} s")
        await bot.upload("large.csv", as_csv(table((text[:50] + text[-7:] for text in texts), options.shop - 1)))
        show(
            f"beside an import of {options.shop:,}, longest of 3",
            f"{max([await small_jobs(bot, texts) for _ in range(3)]):.2f} s",
        )


async def measure(options: Namespace) -> None:
    texts = numbered(options.texts)
    await storing(options, texts)
    await summarising(options, texts)
    await beside_large_work(options, texts)


if __name__ == "__main__":
    asyncio.run(measure(start(__doc__, rows=[5_000, 50_000], shop=100_000, ledger=1_000_000, summaries=3)))

"""`tingke invite`, `export` and `backup`. All three work while `tingke serve` runs."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from bot.errors import OperatorError

if TYPE_CHECKING:
    from bot.ledger.database import Ledger
    from bot.settings import Settings

ShopNumber = Annotated[int | None, typer.Option("--shop", min=1, max=2**31, help="A shop, as `export` numbers them.")]


@contextmanager
def _opened(*, must_exist: bool = False) -> Iterator[tuple["Ledger", "Settings"]]:
    from bot.ledger.database import LEDGER_FILE, Ledger, LedgerBusy
    from bot.settings import Settings

    settings = Settings.load()
    if must_exist and not (settings.home / LEDGER_FILE).exists():
        raise OperatorError(f"There is no ledger in TINGKE_HOME ({settings.home}).")
    try:
        with closing(Ledger(settings.home)) as ledger:
            yield ledger, settings
    except LedgerBusy as error:
        raise OperatorError(f"Cannot use the ledger in TINGKE_HOME ({settings.home}): {error.orig}.") from None


def invite(
    hours: Annotated[float, typer.Option(min=0.01, max=8760, help="How long the code is valid.")] = 24,
    shop: ShopNumber = None,
) -> None:
    """Print a one-use code. The chat that sends /join CODE becomes a new shop, or joins the one named."""
    from bot.ledger import shops

    with _opened() as (ledger, _), ledger.write(durable=True) as tx:
        if shop and not shops.chats_of(tx, shop):
            raise OperatorError(f"There is no shop {shop}.")
        code = shops.create_invite(tx, shop, hours)
    print(code)


def export(
    as_json: Annotated[bool, typer.Option("--json", help="JSON Lines, which is also the default.")] = True,
    shop: ShopNumber = None,
    corrections: Annotated[bool, typer.Option("--corrections", help="Only corrected reviews, for `train`.")] = False,
) -> None:
    """Print every stored review with its result, as JSON Lines."""
    from bot.cli.assembly import default_voice
    from bot.ledger import reviews, shops
    from bot.replies import json_lines

    with _opened() as (ledger, settings), ledger.read() as tx:
        usual = default_voice(settings)
        voices = {shop_id: replace(usual, zone=ZoneInfo(zone)) for shop_id, zone in shops.zones(tx).items()}
        for review in reviews.every_review(tx, shop):
            if not corrections or (review.correction and review.verdict):
                sys.stdout.write(json_lines.line(json_lines.stored(voices.get(review.shop_id, usual), review)))


def backup(
    target: Annotated[Path | None, typer.Argument(help="A new file, or a folder. Default: the current folder.")] = None,
) -> None:
    """Write a consistent copy of the ledger, and print its path."""
    from bot.cli.assembly import default_voice

    with _opened(must_exist=True) as (ledger, settings):
        target = target or Path()
        if target.is_dir():
            target /= f"tingke-{default_voice(settings).local(ledger.clock()):%Y%m%d-%H%M%S}.sqlite3"
        ledger.back_up(target)
    print(target)

"""`tingke invite`, `export`, `retry`, `backup` and `restore`. All but the last work while `tingke serve` runs."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from bot.errors import OperatorError

if TYPE_CHECKING:
    from bot.ledger.database import Ledger, Tx
    from bot.settings import Settings

ShopNumber = Annotated[int | None, typer.Option("--shop", min=1, max=2**31, help="A shop, as `export` numbers them.")]


def _settings() -> "Settings":
    from bot.settings import Settings

    return Settings.load()


def _missing_ledger(settings: "Settings") -> str | None:
    """Says that there is no ledger, if so. Most often the command ran away from the bot's .env, or as another user."""
    from bot.ledger.database import LEDGER_FILE

    try:
        if (settings.home / LEDGER_FILE).exists():
            return None
    except OSError as error:
        raise OperatorError(f"Cannot use TINGKE_HOME ({settings.home}): {error.strerror}.") from None
    return f"There is no ledger in TINGKE_HOME ({settings.home})."


def _stamp(settings: "Settings") -> str:
    return f"{datetime.now(settings.timezone):%Y%m%d-%H%M%S}"


@contextmanager
def _opened(settings: "Settings") -> Iterator["Ledger"]:
    from sqlalchemy.exc import DBAPIError

    from bot.cli.lock import open_ledger

    try:
        with closing(open_ledger(settings.home)) as ledger:
            yield ledger
    except DBAPIError as error:
        raise OperatorError(f"Cannot use the ledger in TINGKE_HOME ({settings.home}): {error.orig}.") from None


def invite(
    hours: Annotated[float, typer.Option(min=0.01, max=8760, help="How long the code is valid.")] = 24,
    shop: ShopNumber = None,
    admin: Annotated[bool, typer.Option("--admin", help="Its sender becomes an admin of that shop.")] = False,
    owner: Annotated[bool, typer.Option("--owner", help="Its sender becomes that shop's owner.")] = False,
) -> None:
    """Print a one-use code. The chat that sends /join CODE becomes a new shop, or joins the one named."""
    from bot.cli.join_link import show_join_link
    from bot.ledger import invites, shops

    settings = _settings()
    missing = _missing_ledger(settings)
    with _opened(settings) as ledger, ledger.write(durable=True) as tx:
        if shop and not shops.chats_of(tx, shop):
            raise OperatorError(f"There is no shop {shop}.")
        if (admin or owner) and not shop:
            raise OperatorError("\n".join(["Name the shop with --shop NUMBER.", *_shop_lines(tx)]))
        code = invites.create(tx, shop, hours, makes_admin=admin, makes_owner=owner)
    if missing:
        typer.echo(
            f"The ledger in TINGKE_HOME ({settings.home}) is new. The code suits only a bot that uses it.", err=True
        )
    show_join_link(settings, code)
    print(code)


def _shop_lines(tx: "Tx") -> Iterator[str]:
    from bot.chat.replies.voice import printable
    from bot.ledger import members, shops

    for shop_id in shops.all_ids(tx):
        people = sorted(members.of_shop(tx, shop_id), key=lambda member: not member.is_owner)[:3]
        yield printable(f"  {shop_id}: " + ", ".join(f"{member.name} ({member.platform})" for member in people))


def export(
    as_json: Annotated[bool, typer.Option("--json", help="JSON Lines, which is also the default.")] = True,
    shop: ShopNumber = None,
    corrections: Annotated[bool, typer.Option("--corrections", help="Only corrected reviews, for `train`.")] = False,
) -> None:
    """Print every stored review with its result, as JSON Lines."""
    from bot.chat.replies import json_lines
    from bot.cli.assembly import default_voice
    from bot.ledger import reviews, shops

    settings = _settings()
    if missing := _missing_ledger(settings):
        typer.echo(missing, err=True)
        return
    with _opened(settings) as ledger, ledger.read() as tx:
        if shop and not (shops.chats_of(tx, shop) or any(reviews.every_review(tx, shop))):
            raise OperatorError(f"There is no shop {shop}.")
        usual = default_voice(settings)
        voices = {shop_id: replace(usual, zone=ZoneInfo(zone)) for shop_id, zone in shops.zones(tx).items()}
        for review in reviews.every_review(tx, shop):
            if not corrections or (review.correction and review.verdict):
                sys.stdout.write(json_lines.line(json_lines.stored(voices.get(review.shop_id, usual), review)))


def retry(shop: ShopNumber = None) -> None:
    """Queue the reviews that could not be analysed. The running bot analyses them."""
    from bot.ledger import jobs

    settings = _settings()
    if missing := _missing_ledger(settings):
        raise OperatorError(missing)
    with _opened(settings) as ledger, ledger.write(durable=True) as tx:
        print(f"Reviews queued again: {jobs.retry_failed(tx, shop)}.")


def backup(
    target: Annotated[str, typer.Argument(help="A new file, or a folder; end a new one with /.")] = ".",
) -> None:
    """Write a consistent copy of the ledger, and print its path."""
    from bot.ledger import backups

    settings, path = _settings(), Path(target)
    if missing := _missing_ledger(settings):
        raise OperatorError(missing)
    if target.endswith(("/", os.sep)) or path.is_dir():
        path /= f"tingke-{_stamp(settings)}.sqlite3"
    backups.back_up(settings.home, path)
    print(path)


def restore(
    copy: Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="A backup; - is standard input.")],
) -> None:
    """Check a backup and make it the ledger. The present ledger is set aside. Stop the bot first."""
    from bot.actions import restoring
    from bot.cli import lock
    from bot.ledger import backups, replaced

    settings = _settings()
    home, aside = settings.home, settings.home / f"replaced-{_stamp(settings)}"
    try:
        with backups.checked(copy, home) as draft, lock.exclusive(home, "serve"), lock.exclusive(home, "chat"):
            knew_shops = bool(replaced.state_in(home).last_ids.get("shops"))
            left_out = restoring.restore(draft, home, aside)
    except OSError as error:
        raise OperatorError(f"Cannot restore into TINGKE_HOME ({home}): {error.strerror}.") from None
    print(f"The ledger in {home} is restored.")
    if not knew_shops:
        print(
            "No earlier ledger could be read here. Reviews that were forgotten and admins who were removed since the "
            "backup are back, and review numbers skip ahead."
        )
    if left_out:
        print(f"These shops were deleted after the backup, and stay deleted: {', '.join(map(str, left_out))}.")
    if aside.exists():
        print(f"The one before it is in {aside}. /forget does not reach that, so delete it once all is well.")

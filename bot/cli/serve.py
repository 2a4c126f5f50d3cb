"""`tingke serve` and `tingke chat`: the same bot, on the platforms or in the terminal."""

import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.cli.logs import set_up_logging
from bot.errors import OperatorError

_FILES_FOLDER = Path("tingke-files")


def chat(
    demo: Annotated[bool, typer.Option("--demo", help="Try an invented shop, of which nothing is kept.")] = False,
) -> None:
    """Talk to the bot in this terminal. No token is needed; /file PATH sends a table or a screenshot."""
    from bot.adapters.terminal import TerminalAdapter
    from bot.cli.assembly import default_voice
    from bot.cli.demo import opening_lines
    from bot.cli.running import run_bot
    from bot.cli.terminal import TerminalTexts, is_first_visit
    from bot.settings import Settings

    settings = Settings.load()
    set_up_logging(settings.log_level if "log_level" in settings.model_fields_set else "warning", stamped=False)
    voice, opening = default_voice(settings), []
    if not demo and sys.stdin.isatty() and is_first_visit(settings.home):
        demo = typer.confirm(voice.say("terminal.offer_demo"), default=True)
    with ExitStack() as stack:
        if demo:
            home = Path(stack.enter_context(TemporaryDirectory(prefix="tingke-demo-")))
            settings = settings.model_copy(update={"home": home})
            opening = opening_lines(home, voice.local(time.time()).date())
        keyboard = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
        terminal = TerminalAdapter(keyboard, sys.stdout, _FILES_FOLDER, TerminalTexts(voice, is_demo=demo), opening)
        run_bot(settings, [terminal], "chat")
    sys.stdout.flush()  # after `| head` this fails here, where it ends quietly, and not as Python exits


def serve() -> None:
    """Run the bot on every platform that has settings."""
    from bot.cli.assembly import NO_PLATFORM, platforms
    from bot.cli.running import run_bot
    from bot.settings import Settings

    settings = Settings.load()
    set_up_logging(settings.log_level, stamped=True)
    if not (configured := platforms(settings)):
        raise OperatorError(NO_PLATFORM)
    run_bot(settings, configured, "serve")

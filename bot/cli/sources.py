"""What `tingke analyze` is given, read and judged."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from bot.chat.replies.review import refused
from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import Voice, printable
from bot.domain.reviews import Dating, Review
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable
from bot.domain.verdicts import standing_verdict
from bot.intake.files import is_picture, read_file
from bot.intake.parts import facets_of
from bot.intake.pasted import read_pasted
from bot.intake.reading import Draft, Reading
from bot.intake.screenshots import read_screenshots
from models.page import BadPicture, Page
from models.results import Analysis, refusal
from workers.performer import Analyser, Scanner

STANDARD_INPUT = Path("-")
_CHUNK_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Row:
    id: object
    review: Review
    error: str = ""


class Sources:
    """Reads the inputs. One that cannot be read is named on standard error, and the others are still answered."""

    def __init__(self, voice: Voice, scanner: Callable[[], Scanner], column: str | None) -> None:
        self.failed = False
        self._voice = voice
        self._today = voice.local(time.time()).date()
        self._scanner = cache(scanner)
        self._column = column
        self._pages: dict[str, Page] = {}  # screenshots named in a row may overlap, so they are read together

    def read(self, paths: Sequence[Path], texts: Sequence[str]) -> list[Draft]:
        drafts = [draft for text in texts for draft in self._text(text.encode(errors="replace").decode())]
        for path in paths:
            try:
                drafts += self._file(path)
            except OSError as error:
                self._fail(path, f"{error.strerror}.")
            except BadPicture as bad:
                self._fail(path, explain(self._voice, Cause.of(bad.fault)))
            except Unreadable as unreadable:
                advice = self._voice.say("terminal.column") if unreadable.cause is Cause.WHICH_COLUMN else ""
                self._fail(path, explain(self._voice, unreadable.cause, unreadable.details) + advice)
        return drafts + self._screenshots()

    def _text(self, text: str) -> Sequence[Draft]:
        try:
            reading = read_pasted(text, self._voice.zone, today=self._today)
        except Unreadable as unreadable:
            self._fail("--text", explain(self._voice, unreadable.cause, unreadable.details))
            return ()
        if reading.default_texts and not reading.drafts:
            print(self._voice.say("refusal.default_text"), file=sys.stderr)
        elif not reading.drafts:
            self._note_skipped("--text", reading)
        return reading.drafts

    def _file(self, path: Path) -> list[Draft]:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise Unreadable(Cause.TOO_LARGE)
        if is_picture(content):
            self._pages[str(path)] = self._scanner().read(content)
            return []
        reading = read_file(
            content, path.name, self._voice.zone, today=self._today, column=self._column, every_json_row=True
        )
        if reading.orders and not reading.drafts:
            raise Unreadable(Cause.ORDER_TABLE)
        self._note_skipped(path, reading)
        return [*self._screenshots(), *reading.drafts]

    def _screenshots(self) -> list[Draft]:
        pages, self._pages = self._pages, {}
        if not pages:
            return []
        try:
            reading = read_screenshots(list(pages.values()), self._voice.zone, today=self._today)
        except Unreadable as unreadable:
            self._fail(", ".join(pages), explain(self._voice, unreadable.cause))
            return []
        self._note_skipped(", ".join(pages), reading)
        return list(reading.drafts)

    def _note_skipped(self, name: object, reading: Reading) -> None:
        counts = {"batch.empty": reading.empty, "batch.default_texts": reading.default_texts}
        if parts := [self._voice.say(key, count=count) for key, count in counts.items() if count]:
            print(f"{name}: {self._voice.say('batch.skipped', parts=self._voice.series(parts))}", file=sys.stderr)

    def _fail(self, name: object, why: str) -> None:
        self.failed = True
        print(printable(f"tingke: {name}: {why}"), file=sys.stderr)


def judged(drafts: Sequence[Draft], analyser: Analyser, voice: Voice, *, show_progress: bool) -> Iterator[Row]:
    """Analyses the drafts, in chunks that grow to about a second's work.

    A GPU wants thousands at once, and a person wants the first rows soon.
    """
    console = Console(stderr=True)
    hidden = not (show_progress and console.is_terminal and len(drafts) > 50)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as progress:
        bar, done, size = progress.add_task("", total=len(drafts)), 0, 64
        while chunk := drafts[done : done + size]:
            began = time.monotonic()
            texts = list(dict.fromkeys(draft.whole_text for draft in chunk if not refusal(draft.whole_text)))
            analyses = dict(zip(texts, analyser.analyse(texts), strict=True))
            size *= 2 if time.monotonic() - began < _CHUNK_SECONDS else 1
            for number, draft in enumerate(chunk, done + 1):
                yield _row(number, draft, analyses.get(draft.whole_text), voice)
            done += len(chunk)
            progress.update(bar, completed=done)


def _row(number: int, draft: Draft, analysis: Analysis | None, voice: Voice) -> Row:
    review = Review(
        id=number,
        shop_id=0,
        number=number,
        text=draft.whole_text,
        at=draft.written_at.timestamp() if draft.written_at else 0,
        dating=Dating.OWN if draft.written_at else Dating.UNKNOWN,
        follow_up_start=len(draft.whole_text) - len(draft.follow_up) if draft.follow_up else None,
        facets=facets_of(draft),
        title=draft.product,
        order=draft.order,
        seller_reply=draft.seller_reply,
        stars=draft.stars,
        analysis=analysis,
        verdict=standing_verdict(draft.whole_text, analysis) if analysis else None,
        failed=analysis is None,
    )
    row_id = (draft.source_id or str(number)) if draft.given_id is None else draft.given_id
    reason = refusal(review.text)
    return Row(row_id, review, refused(voice, reason) if reason else "")

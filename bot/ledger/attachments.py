"""The private folder in which files and pictures wait to be read."""

import os
import uuid

from pydantic import TypeAdapter

from bot.ledger import batches
from bot.ledger.database import Ledger, Tx
from models.page import Page

_PAGES = TypeAdapter(Page)


class Attachments:
    """The folder of files and pictures that wait to be read.

    Files are written and swept only inside a write transaction, so no sweep meets one that is not yet listed.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._folder = ledger.home / "attachments"
        self._folder.mkdir(mode=0o700, exist_ok=True)

    def keep(self, _: Tx, content: bytes) -> str:
        key = uuid.uuid4().hex
        self._write(key, content)
        return key

    def content(self, key: str) -> bytes | None:
        """An upload's bytes, or None where they are gone, as after a backup is restored."""
        try:
            return (self._folder / key).read_bytes()
        except FileNotFoundError:
            return None

    def keep_page(self, _: Tx, key: str, page: Page) -> None:
        self._write(f"{key}.page", _PAGES.dump_json(page))

    def page(self, key: str) -> Page | None:
        stored = self.content(f"{key}.page")
        return _PAGES.validate_json(stored) if stored else None

    def sweep(self) -> None:
        """Deletes whatever no batch waits for."""
        if any(self._folder.iterdir()):
            with self._ledger.write() as tx:
                wanted = batches.upload_keys(tx)
                for path in list(self._folder.iterdir()):
                    if path.stem not in wanted:
                        path.unlink()

    def _write(self, name: str, content: bytes) -> None:
        path = self._folder / name
        try:
            path.touch(mode=0o600)
            with path.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            path.unlink(missing_ok=True)  # half a file would keep a full disk full
            raise

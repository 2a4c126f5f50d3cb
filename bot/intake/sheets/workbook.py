"""An xlsx or xls file's visible sheets.

Calamine allocates a sheet's whole rectangle, and aborts the process when it cannot: one stray cell at CQ1048576 asks
for 3 GB. So it runs in a process of its own, bot.intake.sheets.workbook_process.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from bot.domain.unreadable import MAX_UNPACKED_BYTES, Cause, Unreadable
from bot.intake.sheets.rows import Row, Sheet, check_size, with_merged_cells

_MAX_SECONDS = 60
_ROOT = Path(__file__).parents[3]  # `python -m` imports from its working folder, which must not be the user's
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_workbook(content: bytes) -> Iterator[Sheet]:
    check_size(content)
    if content.startswith(_ZIP):
        _check_archive(content)
    elif "EncryptedPackage".encode("utf-16-le") in content:
        raise Unreadable(Cause.PASSWORD)
    elif "WordDocument".encode("utf-16-le") in content:
        raise Unreadable(Cause.UNKNOWN_FORMAT)
    command = [sys.executable, "-m", "bot.intake.sheets.workbook_process"]
    try:
        child = subprocess.run(command, input=content, capture_output=True, cwd=_ROOT, timeout=_MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable(Cause.TOO_MANY_CELLS) from None
    if child.returncode:
        complaint = child.stderr.decode(errors="replace").strip()
        out_of_memory = re.search("memory allocation|MemoryError|Cell limit exceeded", complaint)
        raise Unreadable(Cause.__members__.get(complaint, Cause.TOO_MANY_CELLS if out_of_memory else Cause.CORRUPT))

    def sheet(title: bytes, *rows: bytes) -> Sheet:
        name, merges = json.loads(title)
        filled = (Row(number, tuple(cells)) for number, *cells in map(json.loads, rows))
        return Sheet(name, with_merged_cells(filled, merges))

    return (sheet(*part.splitlines()) for part in child.stdout.split(b"\f")[1:])


def _check_archive(content: bytes) -> None:
    cause = None
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
            if any(part.flag_bits & 1 for part in parts):
                cause = Cause.PASSWORD
            elif sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                cause = Cause.UNPACKS_TOO_LARGE
            elif not any(re.match(r"/?xl[/\\]|content\.xml", part.filename, re.IGNORECASE) for part in parts):
                cause = Cause.UNKNOWN_FORMAT
            elif archive.testzip():  # also finds a part that is larger than it says
                cause = Cause.CORRUPT
    except Exception:  # zipfile passes on whatever its decompressors and name decoders raise
        cause = Cause.CORRUPT
    if cause:
        raise Unreadable(cause)

"""Each review's one row becomes its parts, its analysis and people's acts. Its text is masked by today's rules."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from difflib import SequenceMatcher
from importlib.resources import files
from itertools import count, pairwise
from typing import Any, cast
from zoneinfo import ZoneInfo

from alembic import op

from bot.domain.acts import line_keys
from bot.domain.masking import mask
from bot.domain.parts import Precision, digest, letters, text_key
from bot.domain.todos import priority
from bot.domain.verdicts import Verdict
from bot.ledger.columns import OPINIONS, checksum, dump_facets
from lexicons.labels import Sentiment

_AT_ONCE = 5_000
_SKIPS = {"empty": "empty", "default_texts": "default_texts", "skipped": "not_text"} | {
    name: name for name in ("chatter", "replies", "bad_pictures")
}
_ENTRIES = """
    SELECT entries.*, kind, opened_at, person_id, platform || ':' || address AS chat
    FROM entries JOIN batches ON batches.id = batch_id JOIN chats ON chats.id = chat_id
    WHERE review_id BETWEEN ? AND ? ORDER BY batch_id, position
"""

Row = dict[str, Any]


def upgrade() -> None:
    database = cast("sqlite3.Connection", op.get_bind().connection.dbapi_connection)
    script = files(__package__).joinpath("reviews.sql").read_text(encoding="utf-8")
    before, after = script.split("-- The rows are copied here.")
    _run(database, before)
    converter = _Converter(database)
    for batch in converter.read("SELECT batches.*, shop_id FROM batches JOIN chats ON chats.id = chat_id"):
        converter.add("new_batches", _batch(batch))
    converter.write()
    last = 0
    while reviews := converter.read("SELECT * FROM reviews WHERE id > ? ORDER BY id LIMIT ?", last, _AT_ONCE):
        entries, last = defaultdict(list), reviews[-1]["id"]
        for entry in converter.read(_ENTRIES, reviews[0]["id"], last):
            entries[entry["review_id"]].append(entry)
        for review in reviews:
            converter.convert(review, entries[review["id"]])
        converter.write()
    _run(database, after)


def _run(database: sqlite3.Connection, script: str) -> None:
    """Statement by statement, since `executescript` would commit."""
    for statement in script.split(";"):
        database.execute(statement)


def _batch(old: Row) -> Row:
    notes = json.loads(old.pop("notes"))
    skipped = {new: notes[name] for name, new in _SKIPS.items() if name in notes} | notes.get("refused", {})
    records = {
        "caption": notes.get("caption", {}),
        "skipped": skipped,
        "layout": {name: notes[name] for name in ("column", "doubt", "unread_dates") if name in notes},
        "authors": {"last_buyer": notes.get("author"), "own_messages": notes.get("own_lines", [])},
        "failure": {"cause": notes["unreadable"], "details": notes.get("details", [])}
        if "unreadable" in notes
        else None,
    }
    flags = {name: notes.get(name, 0) for name in ("attempts", "superseded", "overtaken")}
    written = {name: json.dumps(record, ensure_ascii=False) for name, record in records.items()}
    return old | flags | written | {"photo_text": mask(notes.get("words", ""))}


class _Converter:
    """Collects the new tables' rows."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._rows: defaultdict[str, list[Row]] = defaultdict(list)
        self._part_ids, self._positions = count(1), count()
        self._orphans: dict[int, int] = {}
        shops = self.read("SELECT id, timezone FROM shops")
        self._zones = {shop["id"]: ZoneInfo(shop["timezone"] or "Asia/Shanghai") for shop in shops}

    def read(self, query: str, *values: object) -> list[Row]:
        rows = self._database.execute(query, values)
        names = [column[0] for column in rows.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def add(self, table: str, row: Row) -> None:
        self._rows[table].append(row)

    def write(self) -> None:
        for table, rows in self._rows.items():
            names = list(rows[0])
            self._database.executemany(f"INSERT INTO {table} ({', '.join(names)}) VALUES (:{', :'.join(names)})", rows)
        self._rows.clear()

    def convert(self, old: Row, entries: list[Row]) -> None:
        follow_ups = sorted((e for e in entries if e["length_before"] is not None), key=lambda e: e["length_before"])
        cuts = [-1, *(entry["length_before"] for entry in follow_ups), len(old["text"])]
        pieces = [mask(old["text"][start + 1 : end]) for start, end in pairwise(cuts)]
        text = "\n".join(filter(None, pieces))
        facets = dump_facets({name: mask(old[name]) for name in ("product", "store") if old[name]})
        first_text, own_follow_up = _split_follow_up(old, pieces[0])
        self._add_parts(old, entries, follow_ups, [first_text, own_follow_up, *pieces[1:]], facets)

        place = _offsets(old["text"], text)
        correction = _correction(old["correction"], text, place)
        acted = {"shop_id": old["shop_id"], "review_id": old["id"]}
        for kind, at in (("corrected", correction and old["received_at"]), ("handled", old["handled_at"])):
            if at:
                given = {"correction": correction if kind == "corrected" else None, "seen": " ".join(line_keys(text))}
                self.add("acts", acted | given | {"kind": kind, "at": at})
        model = self._add_analysis(old, text, place)
        opinions = old["opinions"]
        if opinions and text != old["text"]:
            opinions = json.dumps(
                [o | {name: place(o[name]) for name in ("start", "end")} for o in json.loads(opinions)]
            )
        kept = ("id", "shop_id", "number", "received_at", "at", "dating", "stars", "failed", "alerted", "handled_at")
        self.add(
            "new_reviews",
            {name: old[name] for name in (*kept, "sentiment", "complaints", "praises")}
            | {"text": text, "checksum": checksum(text), "facets": facets, "correction": correction}
            | {"model": model, "opinions": opinions, "sender_id": entries[0]["person_id"] if entries else None}
            | {"follow_up_start": len(first_text) + 1 if own_follow_up or any(pieces[1:]) else None}
            | {"followed_at": follow_ups[-1]["opened_at"] if follow_ups else None}
            | {"priority": _priority(text, old["sentiment"], opinions)},
        )

    def _add_parts(self, old: Row, entries: list[Row], follow_ups: list[Row], pieces: list[str], facets: str) -> None:
        """`pieces` are the first text, the follow-up that came with it, and those that came later."""
        original = next((entry for entry in entries if not entry["is_repeat"]), None)
        # A message's id stood where a platform's review id did.
        is_message = original["kind"] in ("message", "burst") if original else old["dating"] == "arrival"
        first = {name: old[name] for name in ("shop_id", "at", "dating", "stars", "received_at")} | {
            "id": next(self._part_ids),
            "review_id": old["id"],
            "text": pieces[0],
            "follow_up": pieces[1],
            "text_key": text_key(pieces[0]),
            "precision": self._precision(old),
            "source_id": None if is_message else old["source_id"],
            "message": digest(f"{original['chat']}:{original['message_id']}") if original and is_message else None,
            "facets": facets,
        }
        self.add("parts", first)
        for entry, words in zip(follow_ups, pieces[2:], strict=True):
            entry["part_id"] = next(self._part_ids)
            later = {"id": entry["part_id"], "follow_up": words, "received_at": entry["opened_at"], "message": None}
            self.add("parts", first | later)
        for entry in entries or [self._orphan_entry(old)]:
            outcome = "follow_up" if "part_id" in entry else "repeat" if entry["is_repeat"] else "new"
            fields = {name: entry[name] for name in ("batch_id", "position", "review_id", "message_id")}
            self.add("new_entries", fields | {"part_id": entry.get("part_id", first["id"]), "outcome": outcome})

    def _orphan_entry(self, old: Row) -> Row:
        """A removed chat took its batches with it. One batch for each shop now holds their reviews."""
        shop_id = old["shop_id"]
        if shop_id not in self._orphans:
            self._orphans[shop_id] = self._database.execute(
                """INSERT INTO new_batches (shop_id, message_id, kind, stage, opened_at, closes_at, size)
                SELECT :shop, '', 'file', 'answered', :at, :at, count(*) FROM reviews
                WHERE shop_id = :shop AND id NOT IN (SELECT review_id FROM entries) RETURNING id""",
                {"shop": shop_id, "at": old["received_at"]},
            ).fetchone()[0]
        place = {"batch_id": self._orphans[shop_id], "position": next(self._positions)}
        return place | {"review_id": old["id"], "message_id": "", "is_repeat": False}

    def _precision(self, old: Row) -> int:
        if old["dating"] != "own":
            return Precision.NONE.value
        return Precision.of(datetime.fromtimestamp(old["at"], self._zones[old["shop_id"]])).value

    def _add_analysis(self, old: Row, text: str, place: Callable[[int], int]) -> str | None:
        """Returns the model's name."""
        if not (result := old["analysis"]):
            return None
        *verdict, model, opinions = json.loads(result)
        if text != old["text"]:
            result = json.dumps(
                [*verdict, model, [[*about, place(start), place(end)] for *about, start, end in opinions]]
            )
        key = {"review_id": old["id"], "checksum": checksum(text), "model": model}
        self.add("analyses", key | {"at": old["received_at"], "result": result})
        return str(model)


def _split_follow_up(old: Row, masked: str) -> tuple[str, str]:
    """Parts a text from a follow-up that was stored as its last lines. `likeness` is a digest of the text alone."""
    old_lines, lines = old["text"].split("\n"), masked.split("\n")
    for length in range(1, len(lines)) if old["likeness"] else ():
        words, follow_up = letters("".join(old_lines[:length])), "\n".join(lines[length:])
        if letters(follow_up) and old["likeness"] in (digest(words), digest(f"{words} {old['at']:.0f}")):
            return "\n".join(lines[:length]), follow_up
    return masked, ""


def _priority(text: str, sentiment: str | None, opinions: str) -> int:
    return priority(text, Verdict(Sentiment(sentiment), OPINIONS.validate_json(opinions))) if sentiment else 0


def _offsets(old: str, new: str) -> Callable[[int], int]:
    """Maps a place in a text to the same place in its masked form."""
    if old == new:
        return lambda offset: offset
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()

    def place(offset: int) -> int:
        inside = (min(start + offset - low, end) for _, low, high, start, end in steps if low <= offset < high)
        return next(inside, len(new))

    return place


def _correction(stored: str | None, text: str, place: Callable[[int], int]) -> str | None:
    """An added complaint now holds its words in place of their offsets."""
    old = json.loads(stored) if stored else {}
    added = [
        {"attribute": one["attribute"], "quote": text[place(one["start"]) : place(one["end"])]}
        for one in old.get("added", [])
    ]
    # A follow-up left an empty correction behind, which passed the model's verdict off as a person's.
    is_empty = not (old.get("sentiment") or added or old.get("removed"))
    return None if is_empty else json.dumps(old | {"added": added}, ensure_ascii=False)

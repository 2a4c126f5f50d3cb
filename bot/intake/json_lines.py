"""JSON Lines, or a JSON array, read as reviews: a draft for every object, so that a program gets an answer for each."""

import re
from datetime import date
from functools import lru_cache
from zoneinfo import ZoneInfo

from bot.domain.unreadable import MAX_COLUMNS, MAX_ROWS, Cause, Unreadable
from bot.intake.boilerplate import stars_of
from bot.intake.headers import Role, heading_of
from bot.intake.reading import Draft, Reading
from bot.intake.sheets.objects import json_objects
from bot.intake.tables import check_width, with_dates


def read_json(text: str, zone: ZoneInfo, today: date, column: str | None) -> Reading:
    drafts: list[Draft] = []
    dates: list[tuple[int, str]] = []
    seen: dict[str, None] = {}
    found_text = False
    for number, row in ((number, row) for number, outer in json_objects(text) for row in _unwrapped(outer) or [outer]):
        if len(drafts) == MAX_ROWS:
            raise Unreadable(Cause.TOO_MANY_ROWS)
        if (column or "text") not in row:  # these are found wherever they stand
            check_width(map(_scalar, row.values()))
        keys = _keys(tuple(row)) | ({Role.REVIEW: column} if column else {})
        values = {role: _scalar(row.get(key)) for role, key in keys.items()}
        seen |= dict.fromkeys(row) if len(seen) < 50 else {}
        found_text = found_text or keys.get(Role.REVIEW) in row
        dates.append((number, values.get(Role.DATE, "")))
        drafts.append(
            Draft(
                values.get(Role.REVIEW, ""),
                values.get(Role.FOLLOW_UP, ""),
                source_id=values.get(Role.ID) or None,
                product=values.get(Role.PRODUCT, "").strip() or None,
                store=values.get(Role.STORE, "").strip() or None,
                stars=stars_of(values.get(Role.STARS, "")),
                given_id=row.get("id"),
            )
        )
    if not found_text:
        raise Unreadable(Cause.NO_SUCH_COLUMN, *seen) if column else Unreadable(Cause.NO_REVIEWS)
    return with_dates(drafts, dates, zone, today)


def _unwrapped(row: dict[str, object], depth: int = 3) -> list[dict[str, object]]:
    """Crawlers save a platform's answer whole: {"data": {"hot": [...], "comments": [...]}}."""
    if not depth or _has_review(row):
        return []
    found: list[dict[str, object]] = []
    for key, value in row.items():
        if re.search("(?i)repl|回复", key):
            continue
        if isinstance(value, dict):
            found += _unwrapped(value, depth - 1)
        rows = [inner for inner in value if isinstance(inner, dict)] if isinstance(value, list) else []
        if any(map(_has_review, rows)):
            found += rows
    return found


def _has_review(row: dict[str, object]) -> bool:
    key = _keys(tuple(row)).get(Role.REVIEW)
    return key is not None and not isinstance(row[key], list)


@lru_cache(maxsize=256)
def _keys(names: tuple[str, ...]) -> dict[Role, str]:
    """The best key for each role. Our own two come first: `id` is the one that the caller wants back."""
    ranked = sorted(
        ((heading.rank, heading.role, name) for name in names[:MAX_COLUMNS] if (heading := heading_of(name))),
        key=lambda entry: entry[0],
    )
    best = {role: name for _, role, name in reversed(ranked)}
    return best | {role: name for role, name in ((Role.REVIEW, "text"), (Role.ID, "id")) if name in names}


def _scalar(value: object) -> str:
    if isinstance(value, dict):  # JD and Tmall wrap a follow-up with its date
        value = value.get("content")
    return str(value) if type(value) in (str, int, float) and value == value else ""

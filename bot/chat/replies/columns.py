"""Which of a table's columns were used, and what a shop has said about them."""

from collections.abc import Mapping, Sequence

from bot.actions.columns import ColumnChanged
from bot.chat.replies.voice import Voice, catalogue, clip, lines
from bot.domain.submissions import Columns
from bot.intake.tables.headers import Role, heading_of

_MOST_NAMED = 12
_LONGEST_HEADER = 16


def role_name(voice: Voice, role: str) -> str:
    """What a column gives, in words. A shop's own facet goes by the name that the shop gave it."""
    return catalogue(voice.language).get(f"role.{role}", role)


def columns_read(voice: Voice, columns: Columns, key: str = "columns.used") -> str:
    used = [_used(voice, header, role) for header, role in columns.used.items() if role != Role.REVIEW]
    left = [clip(header, _LONGEST_HEADER) for header in columns.left]
    is_ours = Role.NUMBER in columns.used.values()
    example = next((h for h in columns.left if 1 < len(h) <= _LONGEST_HEADER and heading_of(h) is None), None)
    return lines(
        voice.say(key, names=_some(voice, used)) if used else None,
        voice.say("columns.left", names=_some(voice, left)) if left and not is_ours else None,
        voice.say("columns.adopt", name=clip(example, _LONGEST_HEADER)) if example and not is_ours else None,
    )


def column_changed(voice: Voice, change: ColumnChanged) -> str:
    header = voice.quote(change.header)
    name = role_name(voice, change.facet)
    key = "columns.adopted" if name == change.header else "columns.set" if change.facet else "columns.ignored"
    return lines(
        voice.say(key, header=header, name=name),
        None if change.is_known else voice.say("columns.unseen"),
        voice.say("columns.corrected", count=change.corrected) if change.corrected else None,
        voice.say("columns.uncorrected", count=change.uncorrected) if change.uncorrected else None,
        voice.say("columns.resend") if change.needs_resending else None,
    )


def choices_listed(voice: Voice, choices: Mapping[str, str]) -> str:
    names = {header: role_name(voice, facet or "ignored") for header, facet in choices.items()}
    return lines(*(voice.say("columns.line", header=header, name=name) for header, name in names.items()))


def _used(voice: Voice, header: str, role: str) -> str:
    """A header, with what it was taken for where that is not plain from it."""
    name, heading, shown = role_name(voice, role), heading_of(header), clip(header, _LONGEST_HEADER)
    if role == Role.PROVINCE and "地址" in header:
        return voice.say("columns.province_only", header=shown)
    is_plain = header == name or (heading is not None and heading.role == role)
    return shown if is_plain else voice.say("columns.taken_as", header=shown, name=name)


def _some(voice: Voice, names: Sequence[str]) -> str:
    shown = voice.series(list(names[:_MOST_NAMED]))
    return shown if len(names) <= _MOST_NAMED else voice.say("columns.and_more", names=shown, count=len(names))

"""The answers to /mark."""

from collections.abc import Sequence
from datetime import date

from bot.chat.replies.rates import Where, day_name, place_name
from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.marks import MAX_NOTE_LENGTH, Mark
from bot.domain.replies import Reply

_MOST_LISTED = 15


def added_reply(voice: Voice, mark: Mark, today: date, *, is_new: bool) -> Reply:
    is_past = mark.day < today
    hint = voice.say("marks.judge_now" if is_past else "marks.judge_later", command=voice.command("compare", mark.note))
    shortcut = [(voice.say("marks.button"), judge_command(mark))] if is_past else []
    noted = voice.say("marks.added" if is_new else "marks.known", mark=mark_name(voice, mark, today))
    return Reply(lines(noted, hint), buttons=buttons(*shortcut))


def list_reply(voice: Voice, marks: Sequence[Mark], today: date) -> Reply:
    """The latest marks. `marks` come with the earliest day first."""
    if not marks:
        return Reply(lines(voice.say("marks.none"), voice.say("usage.mark")))
    shown = marks[-_MOST_LISTED:][::-1]
    return Reply(
        lines(
            voice.say("marks.heading"),
            *(voice.say("marks.line", number=mark.number, mark=mark_name(voice, mark, today)) for mark in shown),
            voice.say("marks.more", count=len(marks) - len(shown)) if len(marks) > len(shown) else None,
            voice.say("marks.hint", command=voice.command("compare", shown[0].note)),
        )
    )


def mark_name(voice: Voice, mark: Mark, today: date) -> str:
    day, scope = day_name(voice, mark.day, today), mark_scope(voice, mark.facets)
    return voice.say("marks.one", day=day, scope=scope, note=voice.quote(mark.note, MAX_NOTE_LENGTH)).replace(
        " 「", "「"
    )


def mark_scope(voice: Voice, facets: Where) -> str:
    return f"{place_name(voice, facets)} " if facets else ""


def judge_command(mark: Mark) -> str:
    return f"/compare mark {mark.number}"

"""One review in full, with who did what to it and when."""

from bot.actions.handling import History
from bot.chat.replies import review as single
from bot.chat.replies.voice import Voice, lines
from bot.domain.acts import Act, ActKind
from bot.domain.replies import Reply
from bot.domain.verdicts import Correction

_MOST_ACTS = 10
_LONGEST_NOTE = 200


def history_reply(voice: Voice, history: History, now: float) -> Reply:
    review = history.review
    events = [(act.at, _event(voice, history, act)) for act in history.acts[-_MOST_ACTS:]]
    if events and review.followed_at:
        events.append((review.followed_at, voice.say("history.followed_up")))
    log = [
        f"{voice.say('period.moment', at=voice.local(at))} {event}" for at, event in sorted(events, key=lambda e: e[0])
    ]
    whole = single.whole(voice, review, voice.local(now).date())
    text = f"{whole}\n\n{lines(voice.say('history.heading'), *log)}" if log else whole
    return Reply(text, buttons=single.shortcuts(voice, review))


def _event(voice: Voice, history: History, act: Act) -> str:
    """Who did what. A ledger of format 1 or 2 does not say who acted."""
    who = single.member_name(voice, history.names, act.member_id) if act.member_id else ""
    return f"{who} {_deed(voice, history, act)}".lstrip()


def _deed(voice: Voice, history: History, act: Act) -> str:
    match act.kind:
        case ActKind.HANDLED if act.value:
            return voice.say("history.handled_with_note", note=voice.quote(act.value, _LONGEST_NOTE))
        case ActKind.ASSIGNED if act.target_id:
            return voice.say("history.assigned", name=single.member_name(voice, history.names, act.target_id))
        case ActKind.ASSIGNED:
            return voice.say("history.unassigned")
        case ActKind.CORRECTED if act.correction:
            return voice.say("history.corrected", changes=_changes(voice, act.correction))
        case ActKind.CORRECTED:
            return voice.say("history.correction_reset")
        case ActKind.LABELLED:
            return voice.say("history.labelled", product=voice.quote(act.value))
        case _:
            return voice.say(f"history.{act.kind}")


def _changes(voice: Voice, correction: Correction) -> str:
    added = {complaint.attribute for complaint in correction.added}
    return " ".join(
        [
            *([voice.name(correction.sentiment)] if correction.sentiment else []),
            *(f"+{voice.name(what)}" for one in correction.added for what in one.faults or [one.attribute]),
            *(f"-{voice.name(attribute)}" for attribute in correction.removed if attribute not in added),
        ]
    )

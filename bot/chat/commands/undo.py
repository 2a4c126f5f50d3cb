"""/undo: takes back the sender's last batch, or the change that they have made since."""

from functools import partial

from bot.actions.handling import UndoneChange, undo_change
from bot.actions.undoing import undo
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import CONFIRM
from bot.chat.replies.review import verdict
from bot.chat.replies.voice import Voice, lines, numbered
from bot.domain.acts import ActKind
from bot.domain.replies import Reply


def _parse(call: Call, words: list[str]) -> Handler:
    if len(words) > 1 or not CONFIRM.issuperset(word.lower() for word in words):
        raise NotUnderstood
    return partial(_undo, call, confirmed=bool(words))


def _undo(call: Call, *, confirmed: bool) -> Reply:
    if not confirmed and (change := undo_change(call.tx, call.actor)):
        return _change_undone(call.voice, change)
    undone, voice = undo(call.tx, call.actor, confirmed=confirmed), call.voice
    batch, taken = undone.batch, undone.retraction
    if taken is None:
        sent = voice.say("period.moment", at=voice.local(batch.opened_at))
        question = voice.say("undo.confirm", sent=sent, count=batch.size or batch.layout.orders)
        return Reply(lines(question, voice.say("undo.not_changes") if batch.overtaken else None))
    if not batch.size:
        return (
            call.reply("undo.orders", count=batch.layout.orders) if batch.layout.orders else call.reply("undo.unread")
        )
    counts = {"undo.spared": taken.spared, "undo.follow_ups": taken.shortened}
    parts = [voice.say(key, count=count) for key, count in counts.items() if count]
    if len(taken.deleted) == 1:
        parts.insert(0, voice.say("undo.one", number=taken.deleted[0]))
    elif taken.deleted or not taken.shortened:
        parts.insert(0, voice.say("undo.deleted", count=len(taken.deleted)))
    return Reply("↩️ " + voice.say("mark.clauses").join(parts))


def _change_undone(voice: Voice, change: UndoneChange) -> Reply:
    shows_verdict = change.kind is ActKind.CORRECTED and len(change.reviews) == 1
    return Reply(
        lines(
            voice.say(f"undo.{change.kind}", numbers=numbered(review.number for review in change.reviews)),
            verdict(voice, change.reviews[0]) if shows_verdict else None,
            voice.say("undo.or_the_batch", count=change.batch_size) if change.batch_size else None,
        )
    )


COMMAND = Command("undo", _parse, twins=("撤消",))

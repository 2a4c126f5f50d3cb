"""/undo: takes back the sender's last batch."""

from functools import partial

from bot.actions.undoing import undo
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import CONFIRM
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply


def _parse(call: Call, words: list[str]) -> Handler:
    if len(words) > 1 or not CONFIRM.issuperset(word.lower() for word in words):
        raise NotUnderstood
    return partial(_undo, call, confirmed=bool(words))


def _undo(call: Call, *, confirmed: bool) -> Reply:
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


COMMAND = Command("undo", _parse, twins=("撤消",), near_misses="^(?:撤回|取消)$|^撤[销消回](?:全部|刚|上|第?\\d)")

"""/undo"""

from functools import partial

from bot.chat.commands.command import Action, Call, Command, NotUnderstood
from bot.chat.commands.words import CONFIRM
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply
from bot.ledger import batches, entries, shops

_FRESH_FOR = 3_600  # seconds; whoever undoes an older batch may be thinking of another


def _prepare(call: Call, words: list[str]) -> Action:
    if len(words) > 1 or not CONFIRM.issuperset(word.lower() for word in words):
        raise NotUnderstood
    return partial(_undo, call, confirmed=bool(words))


def _undo(call: Call, *, confirmed: bool) -> Reply:
    batch = batches.last_with_reviews(call.tx, call.chat.id, call.member.id)
    if batch is None:
        return call.reply("undo.nothing")
    act = f"undo {batch.id}"
    may_mean_another = batch.notes.overtaken or call.tx.now - batch.opened_at > _FRESH_FOR
    if may_mean_another and not (confirmed and shops.confirms(call.tx, call.member.id, act)):
        shops.ask_to_confirm(call.tx, call.member.id, act)
        sent = call.voice.say("period.moment", at=call.voice.local(batch.opened_at))
        question = call.voice.say("undo.confirm", sent=sent, count=batch.size)
        return Reply(lines(question, call.voice.say("undo.not_changes") if batch.notes.overtaken else None))
    taken = entries.retract_batch(call.tx, batch.id)
    batches.remove(call.tx, batch.id)
    if not batch.size:
        return call.reply("undo.unread")
    voice = call.voice
    counts = {"undo.spared": taken.spared, "undo.follow_ups": taken.follow_ups}
    parts = [voice.say(key, count=count) for key, count in counts.items() if count]
    if len(taken.deleted) == 1:
        parts.insert(0, voice.say("undo.one", number=taken.deleted[0]))
    elif taken.deleted or not taken.follow_ups:
        parts.insert(0, voice.say("undo.deleted", count=len(taken.deleted)))
    return Reply("↩️ " + voice.say("mark.clauses").join(parts))


COMMAND = Command("undo", _prepare, twins=("撤消",), near_misses="^(?:撤回|取消)$|^撤[销消回](?:全部|刚|上|第?\\d)")

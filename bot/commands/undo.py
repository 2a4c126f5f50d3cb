"""/undo"""

from bot.commands.command import Call, Command, without_words
from bot.ledger import batches, entries
from bot.replies.reply import Reply


def _undo(call: Call) -> Reply:
    batch = batches.last_with_reviews(call.tx, call.chat.id, call.member.id)
    if batch is None:
        return call.reply("undo.nothing")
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


COMMAND = Command("undo", without_words(_undo), twins=("撤消",), near_misses=("撤回", "发错了", "取消"))

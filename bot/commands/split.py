"""/split: lines that were read as one review are one each."""

from bot.admission import read_again
from bot.commands.command import Call, Command, without_words
from bot.intake.pasted import split_lines
from bot.ledger import batches, reviews
from bot.replies.reply import Reply


def _split(call: Call) -> Reply:
    batch = batches.last_with_reviews(call.tx, call.chat.id, call.member.id)
    rows = list(reviews.as_entered(call.tx, batch.id)) if batch and batch.size == 1 and batch.is_text else []
    drafts = split_lines(rows[0][0].text) if rows else ()
    if batch is None or len(drafts) < 2:
        return call.reply("undo.cannot_split")
    read_again(call.tx, call.origin, batch, drafts, like=rows[0][0])
    return Reply()


COMMAND = Command("split", without_words(_split), near_misses=("拆开", "分开"))

"""/column: the answer to "which column holds the reviews?"."""

from functools import partial

from bot.actions.uploading import choose_column
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import number_of, split_words
from bot.domain.replies import Reply
from bot.ledger import batches


def offered_column(call: Call, words: list[str]) -> str | None:
    """The column that a bare number or name picks, where the sender was asked to pick one."""
    batch = batches.asking(call.tx, call.actor)
    number = number_of(words[0]) if len(words) == 1 else None
    offers = enumerate(batch.failure.details if batch and batch.failure else (), 1)
    return next((name for place, name in offers if place == number or split_words(name) == words), None)


def _parse(call: Call, words: list[str]) -> Handler:
    if not words:
        raise NotUnderstood
    if not batches.asking(call.tx, call.actor):
        raise NotUnderstood(call.voice.say("refused.no_question"))
    return partial(_choose, call, offered_column(call, words) or " ".join(words))


def _choose(call: Call, column: str) -> Reply:
    choose_column(call.tx, call.actor, column)
    return Reply()


COMMAND = Command("column", _parse, unmistakable=True)

"""/column: the answer to "which column holds the reviews?"."""

from dataclasses import replace
from functools import partial

from bot.chat.commands.command import Action, Call, Command, NotUnderstood
from bot.chat.commands.words import number_of, split_words
from bot.domain.replies import Reply
from bot.ledger import batches
from bot.ledger.batches import Batch, Stage


def answer(call: Call, words: list[str]) -> Action | None:
    """For a bare number or name, which answers the question too."""
    batch = batches.asking(call.tx, call.chat.id, call.member.id)
    column = batch and _offered(batch, words)
    return partial(_choose, call, batch, column) if batch and column else None


def _prepare(call: Call, words: list[str]) -> Action:
    if not words:
        raise NotUnderstood
    if batch := batches.asking(call.tx, call.chat.id, call.member.id):
        return partial(_choose, call, batch, _offered(batch, words) or " ".join(words))
    raise NotUnderstood(call.voice.say("batch.no_question"))


def _offered(batch: Batch, words: list[str]) -> str | None:
    number = number_of(words[0]) if len(words) == 1 else None
    offers = enumerate(batch.notes.details, 1)
    return next((name for place, name in offers if place == number or split_words(name) == words), None)


def _choose(call: Call, batch: Batch, column: str) -> Reply:
    notes = replace(batch.notes, column=column, unreadable=None, details=(), attempts=0)
    batches.save(call.tx, replace(batch, stage=Stage.UNREAD, notes=notes))
    return Reply()


COMMAND = Command("column", _prepare, unmistakable=True)

"""/done"""

from dataclasses import replace
from functools import partial

from bot.commands.command import Action, Call, Command, NotUnderstood
from bot.commands.words import ALL, number_of
from bot.ledger import reviews
from bot.replies.reply import Reply


def _prepare(call: Call, words: list[str]) -> Action:
    if len(words) == 1 and words[0].lower() in ALL:
        to_do = replace(call.visible, to_do=True)
        return lambda: call.reply("todo.all_done", count=reviews.mark_handled(call.tx, to_do))
    numbers = [number for word in words if (number := number_of(word)) is not None]
    if not words or len(numbers) < len(words):
        raise NotUnderstood
    return partial(_mark, call, list(dict.fromkeys(numbers)))


def _mark(call: Call, numbers: list[int]) -> Reply:
    for review in [call.review(number) for number in numbers]:
        reviews.mark_handled(call.tx, replace(call.visible, number=review.number))
    left = reviews.count(call.tx, replace(call.visible, to_do=True))
    return call.reply("todo.done", numbers=" ".join(f"#{number}" for number in numbers), left=left)


COMMAND = Command("done", _prepare, twins=("完成",))

"""/fix: a person's correction, kept beside the model's result."""

import re
from dataclasses import replace
from functools import partial

from bot.actions import correcting
from bot.actions.correcting import Change, ComplaintChange
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import ATTRIBUTES, RESET, SENTIMENTS, number_of
from bot.chat.replies import review as wording
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import buttons, lines
from bot.domain.replies import Reply
from bot.domain.verdicts import Verdict
from lexicons.faults import faults_named
from lexicons.labels import Polarity, Sentiment

_PRODUCT = ("商品", "product")
_LONGEST_PRODUCT = 100
_VERDICTS = ("好", "差", "good", "bad")  # as /teach takes them, and so no quote
_SIGN = re.compile(r"(?P<add>\+|加上?|添加|增加|add$)|(?P<remove>[-−—–]|去掉|删除|删掉|减|remove$)|(?:改?[为成])?")


def _parse(call: Call, words: list[str]) -> Handler:
    if words and (glued := re.fullmatch(r"(#?[0-9]+|第[0-9]+条)([^0-9号].*)", words[0])):  # 改判128好评
        words = [*glued.groups(), *words[1:]]
    number = number_of(words[0]) if words else None
    if number is None:
        raise NotUnderstood
    if len(words) == 1:
        return partial(_offer, call, number)
    label, *name = " ".join(words[1:]).replace(":", " ").split() or [""]
    if label.lower() in _PRODUCT and 0 < len(product := " ".join(name)) <= _LONGEST_PRODUCT:
        return partial(_label, call, number, product)
    is_reset = len(words) == 2 and words[1].lower() in RESET
    return partial(_correct, call, number, None if is_reset else _changes(words[1:]))


def _changes(words: list[str]) -> list[Change]:
    changes: list[Change] = []
    adding = True
    for word in words:
        sign = _SIGN.match(word.lower())
        name = word.lower()[sign.end() if sign else 0 :]
        if sign and sign.lastgroup:
            adding = sign.lastgroup == "add"
        last = changes[-1] if changes else None
        faults = faults_named(name)
        takes_quote = isinstance(last, ComplaintChange) and last.wanted and last.quote is None and name not in _VERDICTS
        if name in SENTIMENTS:
            changes.append(SENTIMENTS[name])
        elif name in ATTRIBUTES:
            changes.append(ComplaintChange(ATTRIBUTES[name], adding))
        elif faults and ((sign and sign.lastgroup) or not takes_quote):  # else 烂了 is the quote of the last one
            changes.append(ComplaintChange(faults[0].attribute, adding, faults[:1]))
        elif name and takes_quote and isinstance(last, ComplaintChange):
            changes[-1] = replace(last, quote=word)
        elif name:
            raise NotUnderstood
    if not changes:
        raise NotUnderstood
    return changes


def _label(call: Call, number: int, product: str) -> Reply:
    product = correcting.set_product(call.tx, call.actor, number, product)
    return call.reply("fix.labelled", number=number, product=call.voice.quote(product))


def _offer(call: Call, number: int) -> Reply:
    voice, (review, verdict) = call.voice, correcting.get_judged(call.tx, call.actor, number)
    choices = [
        (voice.say("fix.change_button", sentiment=voice.name(sentiment)), f"/fix {number} {sentiment}")
        for sentiment in Sentiment
        if sentiment is not verdict.sentiment
    ] + [
        (voice.say("fix.remove_button", attribute=voice.name(opinion.attribute)), f"/fix {number} -{opinion.attribute}")
        for opinion in verdict.side(Polarity.COMPLAINT)
    ]
    return Reply(f"{wording.verdict(voice, review)}\n\n{usage(voice, 'fix', number)}", buttons=buttons(*choices))


def _correct(call: Call, number: int, changes: list[Change] | None) -> Reply:
    review, verdict = correcting.get_judged(call.tx, call.actor, number)
    if changes and all(_removes_nothing(change, verdict) for change in changes):  # the number may be mistyped
        return Reply(lines(wording.verdict(call.voice, review), call.voice.say("fix.not_there", number=number)))
    if changes:
        review = correcting.correct(call.tx, call.actor, number, changes)
    else:
        review = correcting.reset_correction(call.tx, call.actor, number)
    return Reply(lines(wording.verdict(call.voice, review), call.voice.say("fix.done" if changes else "fix.restored")))


def _removes_nothing(change: Change, verdict: Verdict) -> bool:
    if isinstance(change, Sentiment) or change.wanted or verdict.maybe_unsafe:
        return False
    return verdict.complaint(change.attribute) is None


COMMAND = Command("fix", _parse, twins=("纠正", "更正"), about_a_review=True, unmistakable=True)

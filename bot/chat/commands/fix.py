"""/fix: a person's correction, kept beside the model's result."""

import re
from dataclasses import dataclass, replace
from functools import partial

from bot.alerts import alert_unsafe
from bot.chat.commands.command import Action, Call, Command, Declined, NotUnderstood
from bot.chat.commands.words import ATTRIBUTES, RESET, SENTIMENTS, number_of
from bot.chat.replies import review as wording
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import buttons, lines
from bot.domain.replies import Reply
from bot.domain.verdicts import Correction, Review, Verdict
from bot.intake.masking import mask
from bot.ledger import reviews
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
from lexicons.rules import find_opinions

_PRODUCT = ("商品", "product")
_LONGEST_PRODUCT = 100
_VERDICTS = ("好", "差", "good", "bad")  # as /teach takes them, and so no quote
_SIGN = re.compile(r"(?P<add>\+|加上?|添加|增加|add$)|(?P<remove>[-−—–]|去掉|删除|删掉|减|remove$)|(?:改?[为成])?")


@dataclass(frozen=True, slots=True)
class _Complaint:
    attribute: Attribute
    wanted: bool
    quote: str | None = None


def _prepare(call: Call, words: list[str]) -> Action:
    if words and (glued := re.fullmatch(r"(#?[0-9]+|第[0-9]+条)([^0-9号].*)", words[0])):  # 改判128好评
        words = [*glued.groups(), *words[1:]]
    number = number_of(words[0]) if words else None
    if number is None:
        raise NotUnderstood
    if len(words) == 1:
        return partial(_offer, call, number)
    label, *name = " ".join(words[1:]).replace(":", " ").split() or [""]
    if label.lower() in _PRODUCT and 0 < len(product := " ".join(name)) <= _LONGEST_PRODUCT:
        return partial(_label, call, number, mask(product))
    is_reset = len(words) == 2 and words[1].lower() in RESET
    return partial(_correct, call, number, None if is_reset else _changes(words[1:]))


def _changes(words: list[str]) -> list[Sentiment | _Complaint]:
    changes: list[Sentiment | _Complaint] = []
    adding = True
    for word in words:
        sign = _SIGN.match(word.lower())
        name = word.lower()[sign.end() if sign else 0 :]
        if sign and sign.lastgroup:
            adding = sign.lastgroup == "add"
        last = changes[-1] if changes else None
        if name in SENTIMENTS:
            changes.append(SENTIMENTS[name])
        elif name in ATTRIBUTES:
            changes.append(_Complaint(ATTRIBUTES[name], adding))
        elif name and isinstance(last, _Complaint) and last.wanted and last.quote is None and name not in _VERDICTS:
            changes[-1] = replace(last, quote=word)
        elif name:
            raise NotUnderstood
    if not changes:
        raise NotUnderstood
    return changes


def _label(call: Call, number: int, product: str) -> Reply:
    reviews.set_product(call.tx, call.review(number).id, product)
    call.note_change([number])
    return call.reply("fix.labelled", number=number, product=call.voice.quote(product))


def _judged(call: Call, number: int) -> tuple[Review, Verdict]:
    review = call.review(number)
    if review.verdict is None:
        raise Declined(call.voice.say("fix.not_yet", number=number))
    return review, review.verdict


def _offer(call: Call, number: int) -> Reply:
    voice, (review, verdict) = call.voice, _judged(call, number)
    choices = [
        (voice.say("fix.change_button", sentiment=voice.name(sentiment)), f"/fix {number} {sentiment}")
        for sentiment in Sentiment
        if sentiment is not verdict.sentiment
    ] + [
        (voice.say("fix.remove_button", attribute=voice.name(opinion.attribute)), f"/fix {number} -{opinion.attribute}")
        for opinion in verdict.side(Polarity.COMPLAINT)
    ]
    return Reply(f"{wording.verdict(voice, review)}\n\n{usage(voice, 'fix', number)}", buttons=buttons(*choices))


def _correct(call: Call, number: int, changes: list[Sentiment | _Complaint] | None) -> Reply:
    review, verdict = _judged(call, number)
    if not (changes or review.correction):
        return call.reply("fix.never_fixed", number=number)
    correction = review.correction or Correction()
    for change in changes or ():
        if isinstance(change, Sentiment):
            correction = replace(correction, sentiment=change)
        elif change.wanted:
            correction = correction.adding(_located(call, review, verdict, change))
        else:
            correction = correction.removing(change.attribute)
    reviews.judge(call.tx, [replace(review, correction=correction if changes else None)])
    call.note_change([number])
    alert_unsafe(call.tx, call.voice, reviews.Selection(call.shop_id, number=number), told=call.chat)
    outcome = call.voice.say("fix.done" if changes else "fix.restored")
    return Reply(lines(wording.verdict(call.voice, call.review(number)), outcome))


def _located(call: Call, review: Review, verdict: Verdict, complaint: _Complaint) -> Opinion:
    """Its quote is the one given, else whatever was found about that attribute, else the whole review."""
    if complaint.quote is None:
        about = [o for o in (*verdict.opinions, *find_opinions(review.text)) if o.attribute is complaint.attribute]
        about.sort(key=lambda opinion: opinion.polarity is Polarity.PRAISE)
        start, end = (about[0].start, about[0].end) if about else (0, len(review.text))
    elif (start := review.text.find(complaint.quote)) >= 0:
        end = start + len(complaint.quote)
    else:
        raise Declined(call.voice.say("fix.not_in_text", number=review.number, words=call.voice.quote(complaint.quote)))
    return Opinion(complaint.attribute, Polarity.COMPLAINT, start, end)


COMMAND = Command(
    "fix",
    _prepare,
    twins=("纠正", "更正"),
    near_misses=(
        r"判错了|^改判|^(?:改正|修改|不对)$|[这那一]条(?:应该|不)?是[好中差]评"
        r"|^(?:把|改.)?第?\d+(?:[条号]?(?:改[成为]?|是)|[条号])[好中差]评$|^改.\d+[好中差]评$"
    ),
    about_a_review=True,
    unmistakable=True,
)

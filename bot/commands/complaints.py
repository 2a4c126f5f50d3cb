"""/complaints: the reviews behind any number of a summary."""

from dataclasses import replace
from functools import partial

from bot.commands.command import Action, Call, Command, NotUnderstood
from bot.commands.scopes import read_scope
from bot.commands.words import ATTRIBUTES, SENTIMENTS, number_of, take_page
from bot.insights.scope import Scope
from bot.ledger import reviews
from bot.ledger.reviews import Selection
from bot.replies import review as wording
from bot.replies.listing import PAGE_SIZE, Paging
from bot.replies.reply import Reply
from bot.replies.summary import scope_name
from bot.replies.voice import Voice, lines
from bot.verdicts import Review
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment


def _prepare(call: Call, words: list[str]) -> Action:
    if len(words) == 1 and (number := number_of(words[0])) is not None:
        return partial(_show, call, number)
    page, words = take_page(words)
    attributes = [ATTRIBUTES[word.lower()] for word in words if word.lower() in ATTRIBUTES]
    sentiments = [SENTIMENTS[word.lower()] for word in words if word.lower() in SENTIMENTS]
    if len(attributes) > 1 or len(sentiments) > 1:
        raise NotUnderstood
    scope = read_scope(call, [word for word in words if word.lower() not in ATTRIBUTES | SENTIMENTS], call.visible)
    return partial(_list, call, scope, next(iter(attributes), None), next(iter(sentiments), None), page, tuple(words))


def _show(call: Call, number: int) -> Reply:
    review = call.review(number)
    return Reply(wording.whole(call.voice, review, call.today), buttons=wording.shortcuts(call.voice, review))


def _list(
    call: Call,
    scope: Scope,
    attribute: Attribute | None,
    sentiment: Sentiment | None,
    page: int,
    words: tuple[str, ...],
) -> Reply:
    voice, scope = call.voice, scope.or_latest_week(call.tx)
    if attribute and sentiment is Sentiment.POSITIVE:
        selection = replace(scope.selection, praise=attribute)
    else:
        selection = replace(scope.selection, complaint=attribute, sentiment=sentiment, complaining=not sentiment)
    names = {"scope": scope_name(voice, scope, call.today), "what": _what(voice, selection)}
    yours = None if call.member.is_admin else voice.say("list.yours_only")
    paging = Paging(page, reviews.count(call.tx, selection), "complaints", words)
    if not paging.count:
        return Reply(lines(voice.say("list.empty", **names), yours))
    shown = reviews.newest(call.tx, selection, PAGE_SIZE, paging.skip)
    entries = [wording.entry(voice, review, call.today, _opinion(review, selection)) for review in shown]
    clipped = voice.say("list.whole") if any("…" in entry for entry in entries) else None
    text = paging.text(voice, voice.say("list.heading", count=paging.count, **names), entries, yours, clipped)
    return Reply(text, buttons=paging.next_button(voice))


def _what(voice: Voice, selection: Selection) -> str:
    if selection.praise:
        return voice.say("list.praise_for", attribute=voice.name(selection.praise))
    about = selection.complaint and voice.say("list.complaints_about", attribute=voice.name(selection.complaint))
    feeling = selection.sentiment and voice.name(selection.sentiment)
    return " · ".join(filter(None, (feeling, about))) or voice.say("list.complaining")


def _opinion(review: Review, selection: Selection) -> Opinion | None:
    side = review.verdict.side(Polarity.PRAISE if selection.praise else Polarity.COMPLAINT) if review.verdict else []
    return next((o for o in side if (selection.praise or selection.complaint) in (None, o.attribute)), None)


COMMAND = Command("complaints", _prepare, near_misses=("投诉列表", "差评列表"), slow=True)

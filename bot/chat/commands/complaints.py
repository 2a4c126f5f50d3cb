"""/complaints: the reviews behind any number of a summary."""

from functools import partial

from bot.actions.common import get_review
from bot.actions.listing import list_reviews, or_latest_week
from bot.chat.commands.command import Call, Command, Handler
from bot.chat.commands.words import number_of, take_page
from bot.chat.replies import review as wording
from bot.chat.replies.listing import Paging, topic_name
from bot.chat.replies.summary import scope_name
from bot.chat.replies.voice import lines
from bot.chat.scopes import on_topic, read_scope, take_topic
from bot.domain.replies import Reply
from bot.domain.reviews import Review
from bot.domain.scope import Scope, Selection
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment


def _parse(call: Call, words: list[str]) -> Handler:
    if len(words) == 1 and (number := number_of(words[0])) is not None:
        return partial(_show, call, number)
    page, words = take_page(words)
    attribute, sentiment, others = take_topic(words)
    return partial(_list, call, read_scope(call, others, call.actor.visible), attribute, sentiment, page, tuple(words))


def _show(call: Call, number: int) -> Reply:
    review = get_review(call.tx, call.actor, number)
    return Reply(wording.whole(call.voice, review, call.today), buttons=wording.shortcuts(call.voice, review))


def _list(
    call: Call,
    scope: Scope,
    attribute: Attribute | None,
    sentiment: Sentiment | None,
    page: int,
    words: tuple[str, ...],
) -> Reply:
    voice, scope = call.voice, or_latest_week(call.tx, scope)
    selection = on_topic(scope.selection, attribute, sentiment)
    names = {"scope": scope_name(voice, scope, call.today), "what": topic_name(voice, selection)}
    yours = None if call.actor.member.is_admin else voice.say("list.yours_only")
    found = list_reviews(call.tx, call.actor, selection, page)
    paging = Paging(found, "complaints", words)
    if not found.total:
        return Reply(lines(voice.say("list.empty", **names), yours))
    entries = [wording.entry(voice, review, call.today, _opinion(review, selection)) for review in found.reviews]
    older = voice.say("list.followed_up", count=found.followed_up) if found.followed_up else None
    clipped = voice.say("list.whole") if any("…" in entry for entry in entries) else None
    text = paging.text(voice, voice.say("list.heading", count=found.total, **names), entries, older, yours, clipped)
    return Reply(text, buttons=paging.next_button(voice))


def _opinion(review: Review, selection: Selection) -> Opinion | None:
    side = review.verdict.side(Polarity.PRAISE if selection.praise else Polarity.COMPLAINT) if review.verdict else []
    about = {selection.praise, *selection.complaints, *(fault.attribute for fault in selection.faults)} - {None}
    return next((opinion for opinion in side if not about or opinion.attribute in about), None)


COMMAND = Command(
    "complaints",
    _parse,
    near_misses=(
        r"(?:[好中差]评|投诉)(?:列表|都?有(?:哪些|几[个条]|多少[个条]?|啥|什么)[啊呀呢]?$)|有(?:哪些|几[个条]|多少[个条]?)(?:[好中差]评|投诉)$"
        r"|^(?:查看?|看)?第?\d+[条号]?$|^(?:[上下]一|第.{1,3})页$|^(?:搜索|查找)[^了不到].{0,3}$|^(?:查看?|看看?|看一?下)(?:[好中差]评|投诉)$"
    ),
    slow=True,
)

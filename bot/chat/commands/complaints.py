"""/complaints: the reviews behind any number of a summary."""

from functools import partial

from bot.chat.commands.command import Action, Call, Command
from bot.chat.commands.scopes import on_topic, read_scope, take_topic
from bot.chat.commands.words import number_of, take_page
from bot.chat.replies import review as wording
from bot.chat.replies.listing import PAGE_SIZE, Paging, topic_name
from bot.chat.replies.summary import scope_name
from bot.chat.replies.voice import lines
from bot.domain.replies import Reply
from bot.domain.verdicts import Review
from bot.insights.scope import Scope
from bot.ledger import reviews
from bot.ledger.reviews import Selection
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment


def _prepare(call: Call, words: list[str]) -> Action:
    if len(words) == 1 and (number := number_of(words[0])) is not None:
        return partial(_show, call, number)
    page, words = take_page(words)
    attribute, sentiment, others = take_topic(words)
    return partial(_list, call, read_scope(call, others, call.visible), attribute, sentiment, page, tuple(words))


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
    selection = on_topic(scope.selection, attribute, sentiment)
    names = {"scope": scope_name(voice, scope, call.today), "what": topic_name(voice, selection)}
    yours = None if call.member.is_admin else voice.say("list.yours_only")
    paging = Paging(page, reviews.count(call.tx, selection), "complaints", words)
    if not paging.count:
        return Reply(lines(voice.say("list.empty", **names), yours))
    shown = reviews.newest(call.tx, selection, PAGE_SIZE, paging.skip)
    entries = [wording.entry(voice, review, call.today, _opinion(review, selection)) for review in shown]
    clipped = voice.say("list.whole") if any("…" in entry for entry in entries) else None
    text = paging.text(voice, voice.say("list.heading", count=paging.count, **names), entries, yours, clipped)
    return Reply(text, buttons=paging.next_button(voice))


def _opinion(review: Review, selection: Selection) -> Opinion | None:
    side = review.verdict.side(Polarity.PRAISE if selection.praise else Polarity.COMPLAINT) if review.verdict else []
    return next((o for o in side if (selection.praise or selection.complaint) in (None, o.attribute)), None)


COMMAND = Command(
    "complaints",
    _prepare,
    near_misses=(
        r"(?:[好中差]评|投诉)(?:列表|都?有(?:哪些|几[个条]|多少[个条]?|啥|什么)[啊呀呢]?$)|有(?:哪些|几[个条]|多少[个条]?)(?:[好中差]评|投诉)$"
        r"|^(?:查看?|看)?第?\d+[条号]?$|^(?:[上下]一|第.{1,3})页$|^(?:搜索|查找)[^了不到].{0,3}$|^(?:查看?|看看?|看一?下)(?:[好中差]评|投诉)$"
    ),
    slow=True,
)

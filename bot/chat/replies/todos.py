"""The to-do list's items, and the lines about it in other answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.actions.handling import Reminder, member_names
from bot.chat.replies.review import doubt_buttons, member_name, short_name, stars
from bot.chat.replies.voice import Voice, buttons, clip, lines, numbered
from bot.domain.harm import by_harm
from bot.domain.messages import Button
from bot.domain.notices import Assigned, Unassigned
from bot.domain.reviews import Dating, Review
from bot.domain.scope import Selection
from bot.domain.shops import Chat
from bot.domain.threats import find_threat
from bot.domain.todos import DAY, Tier, TodoCounts, due_days
from bot.insights.problems import named_complaints
from bot.ledger.database import Tx
from bot.ledger.todos import in_order
from lexicons.labels import Polarity

_LONGEST_WHOLE = 36  # a review up to this long is quoted whole
_LONGEST_DOUBT = 80
_LONGEST_QUOTE = 24
_MOST_FAULTS = 3
_MOST_NUMBERS = 5
_MOST_IN_A_NOTICE = 3
_LONGEST_NAME = 20


def item(voice: Voice, review: Review, now: float, names: Mapping[int, str]) -> str:
    """One to-do: what is wrong, the buyer's words, which purchase it was, and how long it has waited."""
    tier, sentiment = Tier.of(review.priority), review.verdict.sentiment if review.verdict else "neutral"
    mark = voice.say(f"todo.mark_{tier.name.lower()}" if tier > Tier.COMPLAINT else f"mark.{sentiment}")
    purchase = [*(short_name(name) for name in (review.product, review.store) if name), stars(review)]
    status = [
        _waiting(voice, review, now),
        voice.say("todo.followed_up") if review.followed_at or review.follow_up else None,
        voice.say("todo.answered") if review.is_answered else None,
        voice.say("todo.assignee", name=member_name(voice, names, review.assignee_id)) if review.assignee_id else None,
    ]
    return lines(
        f"{mark} #{review.number} {_trouble(voice, review)}",
        _words(voice, review),
        " · ".join(filter(None, purchase)),
        voice.say("review.order", order=review.order) if review.order else None,
        " · ".join(filter(None, status)),
    )


def item_buttons(voice: Voice, review: Review) -> tuple[Button, ...]:
    if Tier.of(review.priority) is Tier.DOUBT:
        return doubt_buttons(voice, review.number)
    number = review.number
    return buttons(
        (voice.say("todo.reply_button", number=number), f"/reply {number}"),
        (voice.say("todo.button", number=number), f"/done {number}"),
    )


def breakdown(voice: Voice, counts: TodoCounts) -> str:
    figures = {
        "todo.count_unsafe": counts.unsafe,
        "todo.count_threats": counts.threats,
        "todo.count_doubts": counts.doubts,
        "todo.count_overdue": counts.overdue,
    }
    said = [voice.say(key, count=count) for key, count in figures.items() if count]
    return voice.say("todo.breakdown", counts=voice.say("mark.clauses").join(said)) if said else ""


def left_off(voice: Voice, counts: TodoCounts, words: Sequence[str] = ()) -> str:
    """What the list leaves off. `words` ask for the same list."""
    unsafe = voice.say("todo.history_unsafe", count=counts.unsafe_history) if counts.unsafe_history else ""
    command = voice.command("todo", *words, voice.say("todo.all_word"))
    return lines(
        voice.say("todo.left_answered", count=counts.answered) if counts.answered else None,
        voice.say("todo.left_history", count=counts.history, unsafe=unsafe, command=command)
        if counts.history
        else None,
    )


def after_import(voice: Voice, counts: TodoCounts) -> str:
    """What a batch of reviews means for the to-do list."""
    return lines(
        voice.say("todo.from_batch", count=counts.listed) if counts.listed else None,
        voice.say("todo.batch_doubts", count=counts.doubts) if counts.doubts else None,
        left_off(voice, counts),
    )


def reminder(voice: Voice, todos: Reminder) -> str:
    """The lines that close a digest: who has overdue items, and which reviews somebody should look at."""
    if not todos.count:
        return ""
    overdue, doubts = todos.overdue, todos.doubts
    by_assignee: defaultdict[int | None, list[Review]] = defaultdict(list)
    for review in overdue:
        by_assignee[review.assignee_id].append(review)
    late = [
        voice.say(
            "todo.overdue_line",
            name=member_name(voice, todos.names, member_id) if member_id else voice.say("todo.unassigned"),
            numbers=_first_numbers(voice, theirs),
        )
        for member_id, theirs in by_assignee.items()
    ]
    return lines(
        voice.say("todo.reminder_overdue", count=todos.count, late=len(overdue))
        if overdue
        else voice.say("todo.reminder", count=todos.count),
        *late,
        voice.say("todo.reminder_doubts", numbers=_first_numbers(voice, doubts)) if doubts else None,
        voice.say("todo.reminder_open"),
    )


def assignment_notice(tx: Tx, voice: Voice, chat: Chat, notice: Assigned | Unassigned) -> str:
    """Tells a member of an assignment. A group gets only the numbers, since others there may not read the reviews."""
    names, by = member_names(tx, chat.shop.id), clip(notice.by, _LONGEST_NAME)
    name = member_name(voice, names, notice.member_id)
    if isinstance(notice, Unassigned):
        return voice.say("assign.taken_back", name=name, by=by, numbers=numbered(notice.numbers))
    theirs = Selection(chat.shop.id, numbers=frozenset(notice.numbers), assignee_id=notice.member_id)
    if not (found := list(in_order(tx, theirs))):
        return ""
    if chat.is_group:
        return voice.say("assign.notice_in_group", name=name, by=by, numbers=_first_numbers(voice, found))
    shown = [item(voice, replace(review, assignee_id=None), tx.now, names) for review in found[:_MOST_IN_A_NOTICE]]
    more = voice.say("assign.notice_more") if len(found) > len(shown) else None
    closing = lines(voice.say("assign.notice_hint", number=found[0].number), more)
    return "\n\n".join((voice.say("assign.notice", by=by, count=len(found)), *shown, closing))


def doubt_line(voice: Voice, review: Review) -> str:
    return f"#{review.number} {voice.quote(review.text, _LONGEST_DOUBT)}"


def _first_numbers(voice: Voice, found: Sequence[Review]) -> str:
    numbers = " ".join(f"#{review.number}" for review in found[:_MOST_NUMBERS])
    return voice.say("todo.and_more", numbers=numbers, count=len(found)) if len(found) > _MOST_NUMBERS else numbers


def _trouble(voice: Voice, review: Review) -> str:
    if review.verdict is None:
        return voice.say("todo.not_judged")
    named = list(map(voice.name, named_complaints(review.verdict)))
    warnings = [
        voice.say("todo.threat") if review.priority >= Tier.THREAT and find_threat(review.text) else None,
        voice.say("todo.doubt") if review.verdict.maybe_unsafe else None,
    ]
    said = " · ".join(filter(None, (*warnings, voice.series(named[:_MOST_FAULTS]))))
    return said or voice.name(review.verdict.sentiment)


def _words(voice: Voice, review: Review) -> str:
    """All of a short review. Of a longer one, the gravest complaint and any threat."""
    verdict, text = review.verdict, review.text
    if verdict and verdict.maybe_unsafe:  # no quote says what the doubt is about
        return voice.quote(text, _LONGEST_DOUBT)
    quotes = [one.quote(text) for one in by_harm(verdict.side(Polarity.COMPLAINT))[:2]] if verdict else []
    if review.priority >= Tier.THREAT and (threat := find_threat(text)):
        quotes = [*quotes[:1], threat]
    if len(text) <= _LONGEST_WHOLE or not quotes:
        return voice.quote(text, _LONGEST_WHOLE)
    return "".join(voice.quote(quote, _LONGEST_QUOTE) for quote in dict.fromkeys(quotes))


def _waiting(voice: Voice, review: Review, now: float) -> str:
    waited = now - review.waiting_since
    is_undated = review.dating is Dating.UNKNOWN and not review.followed_at
    days = (voice.local(now).date() - voice.local(review.waiting_since).date()).days
    if days > 1:
        age = voice.say("todo.days_ago", count=days)
    else:
        age = voice.say("period.yesterday" if days == 1 else "period.today")
    age = voice.say("todo.imported", when=age) if is_undated else age
    return voice.say("todo.overdue", age=age) if waited > due_days(review.priority) * DAY else age

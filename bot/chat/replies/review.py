"""One review, whole or on a line."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial

from bot.chat.replies.voice import Voice, buttons, clip, lines
from bot.domain.facets import Facet
from bot.domain.messages import Button
from bot.domain.reviews import Dating, Review
from lexicons.labels import Attribute, Polarity
from models.results import MAX_CHARACTERS, Refusal

_LONGEST_NAME = 12
_LONGEST_EXCERPT = 60
_LONGEST_REPLY = 200
_NAMED_ELSEWHERE = (Facet.PRODUCT, Facet.STORE, Facet.REGION)
_PRAISED_BY_ANOTHER_NAME = (Attribute.DAMAGE, Attribute.DESCRIPTION, Attribute.SAFETY)


def verdict(voice: Voice, review: Review) -> str:
    if review.verdict is None:
        return heading(voice, review)
    praises = [praise_name(voice, opinion.attribute) for opinion in review.verdict.side(Polarity.PRAISE)]
    praise = voice.say("review.praise", attributes=voice.series(praises)) if praises else None
    order = voice.say("review.order", order=review.order) if review.order else None
    is_in_doubt = review.verdict.maybe_unsafe and not review.competitor
    doubt = voice.say("review.maybe_unsafe", number=review.number) if is_in_doubt else None
    return lines(" · ".join(filter(None, (heading(voice, review), order))), *_complaints(voice, review), praise, doubt)


def heading(voice: Voice, review: Review) -> str:
    if review.verdict is None:
        return voice.say("review.failed" if review.failed else "review.waiting", number=review.number)
    sentiment = review.verdict.sentiment
    mark = voice.say(f"mark.{sentiment}")
    return voice.say("review.heading", mark=mark, sentiment=voice.name(sentiment), number=review.number)


def praise_name(voice: Voice, attribute: Attribute) -> str:
    return voice.say(f"praised.{attribute}") if attribute in _PRAISED_BY_ANOTHER_NAME else voice.name(attribute)


def short_name(name: str) -> str:
    """A name that fits a line. A listing's title is cut between its words, where it has any."""
    words = name[: _LONGEST_NAME + 1].rpartition(" ")[0] if len(name) > _LONGEST_NAME else name
    return clip(words if len(words) >= _LONGEST_NAME // 2 else name, _LONGEST_NAME)


def whole(voice: Voice, review: Review, today: date) -> str:
    reply = review.seller_reply and voice.quote(review.seller_reply, _LONGEST_REPLY)
    return lines(
        verdict(voice, review),
        _particulars(voice, review, today, partial(clip, longest=MAX_CHARACTERS)),
        " · ".join(value for facet, value in review.facets.items() if facet not in _NAMED_ELSEWHERE),
        review.first_text,
        voice.say("review.follow_up_text", text=review.follow_up) if review.follow_up else None,
        voice.say("review.seller_reply", reply=reply) if reply else None,
    )


def entry(voice: Voice, review: Review, today: date, passage: tuple[int, int] | None) -> str:
    """One review in a list. Of a long one it shows the part around the passage that the list is about."""
    start = 0
    if passage and len(review.text) > _LONGEST_EXCERPT and passage[1] > _LONGEST_EXCERPT - 5:
        start = max(0, min(passage[0] - 10, len(review.text) - _LONGEST_EXCERPT + 1))
    excerpt = voice.quote(("…" if start else "") + review.text[start:], _LONGEST_EXCERPT)
    return lines(_dated_heading(voice, review, today), excerpt)


def stars(review: Review) -> str | None:
    return "★" * review.stars + "☆" * (5 - review.stars) if review.stars else None


def member_name(voice: Voice, names: Mapping[int, str], member_id: int) -> str:
    return clip(names.get(member_id) or voice.say("review.former_member"), _LONGEST_NAME)


def doubt_buttons(voice: Voice, number: int) -> tuple[Button, ...]:
    return buttons(
        (voice.say("doubt.confirm_button", number=number), f"/unsafe {number}"),
        (voice.say("doubt.dismiss_button", number=number), f"/safe {number}"),
    )


def shortcuts(voice: Voice, review: Review) -> tuple[Button, ...]:
    if review.verdict is None:
        return ()
    fix = (voice.say("review.fix_button"), f"/fix {review.number}")
    done = (voice.say("review.done_button"), f"/done {review.number}")
    reply = (voice.say("review.reply_button"), f"/reply {review.number}")
    if review.competitor:
        return buttons(fix)
    is_open = (review.priority or review.assignee_id) and not review.handled
    doubt = doubt_buttons(voice, review.number) if review.verdict.maybe_unsafe else ()
    return doubt + (buttons(fix, done, reply) if is_open else buttons(fix, reply))


def refused(voice: Voice, reason: Refusal) -> str:
    return voice.say(f"refusal.{reason}", limit=MAX_CHARACTERS)


def marks(voice: Voice, review: Review) -> list[str]:
    flags = {"review.corrected": review.correction is not None, "review.handled": review.handled}
    return [voice.say(key) for key, is_set in flags.items() if is_set]


def _complaints(voice: Voice, review: Review) -> list[str]:
    complaints = review.verdict.side(Polarity.COMPLAINT) if review.verdict else []
    return [
        voice.say(
            "review.complaint",
            attribute=voice.complaint_name(opinion),
            quote=voice.quote(opinion.quote(review.text), _LONGEST_EXCERPT),
        )
        for opinion in sorted(complaints, key=lambda opinion: opinion.attribute is not Attribute.SAFETY)
    ]


def _dated_heading(voice: Voice, review: Review, today: date) -> str:
    return f"{heading(voice, review)} · {_particulars(voice, review, today, short_name)}"


def _particulars(voice: Voice, review: Review, today: date, shown: Callable[[str], str]) -> str:
    undated = review.dating is Dating.UNKNOWN
    day = voice.say("review.undated") if undated else voice.day(voice.local(review.at).date(), today)
    competitor = review.competitor and voice.say("review.competitor", name=review.competitor)
    names = [shown(name) for name in (competitor, review.product, review.store) if name]
    return " · ".join(filter(None, (day, *names, stars(review), *marks(voice, review))))

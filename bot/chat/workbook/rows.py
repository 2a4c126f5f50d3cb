"""A review as a row of the workbook."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache, lru_cache

from bot.actions.exporting import ExportDetails
from bot.chat.replies.rates import facet_name
from bot.chat.replies.review import marks, praise_name
from bot.chat.replies.voice import Voice
from bot.chat.workbook.sheet import Cell
from bot.domain.facets import Facet
from bot.domain.reviews import Dating, Review
from lexicons.labels import Opinion, Polarity
from lexicons.rules import subject_of

# Each column's name in the wording, and its width. Formulas may point at them, so a new one goes at the end.
_WIDTHS = {
    "number": 8, "date": 17, "product": 18, "store": 14, "stars": 6, "review": 60, "verdict": 9, "complaints": 36,
    "praise": 30, "subjects": 14, "notes": 14, "faults": 18, "order": 22, "follow_up": 36, "follow_up_date": 17,
    "seller_reply": 30, "assignee": 10, "handled_by": 10, "handled_at": 17, "handling_note": 20, "competitor": 12,
}  # fmt: skip
_FACET_WIDTH = 12
_subject_of: Callable[[str], str | None] = lru_cache(maxsize=10_000)(subject_of)


class ReviewColumns:
    """The fixed columns, and then one for each other facet that the shop has."""

    def __init__(self, voice: Voice, details: ExportDetails) -> None:
        self._voice, self._details = voice, details
        self._facets = [facet for facet in details.facets if facet not in (Facet.PRODUCT, Facet.STORE)]
        self._name = cache(voice.name)
        self.headers = [voice.say(f"heading.{name}") for name in _WIDTHS] + [facet_name(voice, f) for f in self._facets]
        self.widths = [*_WIDTHS.values(), *(_FACET_WIDTH for _ in self._facets)]

    def cells(self, review: Review, note: str) -> list[Cell]:
        voice, verdict, names = self._voice, review.verdict, self._details.member_names
        complaints, praises = (verdict.side(Polarity.COMPLAINT), verdict.side(Polarity.PRAISE)) if verdict else ([], [])
        subjects = (_subject_of(opinion.quote(review.text)) for opinion in complaints)
        handled = self._details.handlings.get(review.id)
        return [
            review.number,
            None if review.dating is Dating.UNKNOWN else self._moment(review.at),
            review.title,
            review.store,
            review.stars,
            review.first_text,
            self._name(verdict.sentiment)
            if verdict
            else voice.say("workbook.failed" if review.failed else "workbook.waiting"),
            self._quoted(review, ((voice.heading_of(opinion), opinion) for opinion in complaints)),
            self._quoted(review, ((praise_name(voice, opinion.attribute), opinion) for opinion in praises)),
            self._series(subjects),
            self._series([note, *marks(voice, review)]),
            self._series(self._name(fault) for opinion in complaints for fault in opinion.faults),
            review.order,
            review.follow_up,
            self._moment(review.followed_at) if review.follow_up and review.followed_at else None,
            review.seller_reply,
            names.get(review.assignee_id),
            *((names.get(handled.member_id), self._moment(handled.at), handled.value) if handled else (None,) * 3),
            review.competitor,
            *map(review.facets.get, self._facets),
        ]

    def _moment(self, at: float) -> datetime:
        return self._voice.local(at).replace(tzinfo=None, microsecond=0)

    def _quoted(self, review: Review, named: Iterable[tuple[str, Opinion]]) -> str:
        say = self._voice.say
        return "\n".join(say("workbook.opinion", attribute=name, quote=one.quote(review.text)) for name, one in named)

    def _series(self, parts: Iterable[str | None]) -> str:
        distinct = list(dict.fromkeys(filter(None, parts)))
        return self._voice.series(distinct) if distinct else ""

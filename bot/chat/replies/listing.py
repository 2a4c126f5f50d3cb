"""A page of reviews."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bot.actions.listing import Page
from bot.chat.replies.review import entry
from bot.chat.replies.scopes import scope_name
from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.messages import Button
from bot.domain.replies import Reply
from bot.domain.reviews import Review
from bot.domain.scope import Scope, Selection
from lexicons.labels import Polarity


@dataclass(frozen=True, slots=True)
class Paging:
    page: Page
    command: str
    words: tuple[str, ...]  # that ask for the same list again

    def text(self, voice: Voice, heading: str, entries: Sequence[str], *hints: str | None) -> str:
        if not entries:
            return voice.say("list.past_the_end", pages=self.page.pages)
        heading += voice.say("list.page", page=self.page.number, pages=self.page.pages) if self.page.pages > 1 else ""
        onwards = voice.say("list.next", command=voice.command(self.command, *self._next_words(voice)))
        closing = lines(*hints, onwards if self.page.number < self.page.pages else None)
        return "\n\n".join(filter(None, (heading, *entries, closing)))

    def next_button(self, voice: Voice) -> tuple[Button, ...]:
        command = " ".join((f"/{self.command}", *self._next_words(voice)))
        return buttons((voice.say("list.next_button"), command)) if self.page.number < self.page.pages else ()

    def _next_words(self, voice: Voice) -> tuple[str, ...]:
        return *self.words, voice.say("list.page_word", page=self.page.number + 1)


def scope_page(voice: Voice, scope: Scope, found: Page, command: str, today: date, *, is_whole_shop: bool) -> Reply:
    """A page of a scope's reviews, under the scope's name. `command` with the scope's words lists them again."""
    name, yours = scope_name(voice, scope, today), None if is_whole_shop else voice.say("list.yours_only")
    if not found.total:
        wider = voice.say("scope.try_all", command=voice.command(command, *scope.words, "全部"))
        is_default = scope.period and not scope.period_given
        return Reply(lines(voice.say("scope.none_listed", scope=name), wider if is_default else None, yours))
    paging = Paging(found, command, scope.words)
    entries = [entry(voice, review, today, _passage(review, scope.timeless)) for review in found.reviews]
    older = voice.say("list.followed_up", count=found.followed_up) if found.followed_up else None
    clipped = voice.say("list.whole") if any("…" in entry for entry in entries) else None
    text = paging.text(voice, voice.say("scope.listed", scope=name, count=found.total), entries, older, yours, clipped)
    return Reply(text, buttons=paging.next_button(voice))


def _passage(review: Review, selection: Selection) -> tuple[int, int] | None:
    """Where a review says what the list is about."""
    if selection.word and (start := review.text.lower().find(selection.word.lower())) >= 0:
        return start, start + len(selection.word)
    side = review.verdict.side(Polarity.PRAISE if selection.praise else Polarity.COMPLAINT) if review.verdict else []
    about = {selection.praise, *selection.complaints, *(fault.attribute for fault in selection.faults)} - {None}
    return next(((opinion.start, opinion.end) for opinion in side if not about or opinion.attribute in about), None)

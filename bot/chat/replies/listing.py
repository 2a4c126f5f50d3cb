"""A page of reviews."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.actions.listing import Page
from bot.chat.replies.review import praise_name
from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.messages import Button
from bot.domain.scope import Selection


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


def topic_name(voice: Voice, selection: Selection) -> str:
    if selection.praise:
        return voice.say("list.praise_for", attribute=praise_name(voice, selection.praise))
    names = [*map(voice.name, sorted(selection.complaints)), *map(voice.name, sorted(selection.faults))]
    about = voice.say("list.complaints_about", attribute=voice.series(names)) if names else None
    feeling = selection.sentiment and voice.name(selection.sentiment)
    return " · ".join(filter(None, (feeling, about))) or voice.say("list.complaining")

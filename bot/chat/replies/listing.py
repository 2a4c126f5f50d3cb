"""A page of reviews."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.messages import Button
from bot.ledger.reviews import Selection

PAGE_SIZE = 8


@dataclass(frozen=True, slots=True)
class Paging:
    page: int
    count: int
    command: str
    words: tuple[str, ...]  # that ask for the same list again

    @property
    def pages(self) -> int:
        return -(-self.count // PAGE_SIZE)

    @property
    def skip(self) -> int:
        return (self.page - 1) * PAGE_SIZE

    def text(self, voice: Voice, heading: str, entries: Sequence[str], *hints: str | None) -> str:
        if not entries:
            return voice.say("list.past_the_end", pages=self.pages)
        heading += voice.say("list.page", page=self.page, pages=self.pages) if self.pages > 1 else ""
        onwards = voice.say("list.next", command=voice.command(self.command, *self._next_words(voice)))
        closing = lines(*hints, onwards if self.page < self.pages else None)
        return "\n\n".join(filter(None, (heading, *entries, closing)))

    def next_button(self, voice: Voice) -> tuple[Button, ...]:
        command = " ".join((f"/{self.command}", *self._next_words(voice)))
        return buttons((voice.say("list.next_button"), command)) if self.page < self.pages else ()

    def _next_words(self, voice: Voice) -> tuple[str, ...]:
        return *self.words, voice.say("list.page_word", page=self.page + 1)


def topic_name(voice: Voice, selection: Selection) -> str:
    if selection.praise:
        return voice.say("list.praise_for", attribute=voice.name(selection.praise))
    about = selection.complaint and voice.say("list.complaints_about", attribute=voice.name(selection.complaint))
    feeling = selection.sentiment and voice.name(selection.sentiment)
    return " · ".join(filter(None, (feeling, about))) or voice.say("list.complaining")

"""What the bot says, before any platform's limits are applied."""

from dataclasses import dataclass

from bot.domain.messages import Button, Document


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    documents: tuple[Document, ...] = ()
    buttons: tuple[Button, ...] = ()  # shortcuts only: the text says how to do without them
    after_scrub: bool = False  # held back until deleted text is gone from the ledger's files

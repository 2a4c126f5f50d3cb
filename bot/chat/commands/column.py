"""/column: which column holds the reviews, and what a table's other columns hold."""

import re
from functools import partial

from bot.actions import columns
from bot.actions.uploading import choose_column
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import LIST, REMOVE, RESET, number_of, split_words
from bot.chat.mentions import FACET_WORDS
from bot.chat.replies.columns import choices_listed, column_changed
from bot.chat.replies.guidance import usage
from bot.domain.facets import Facet
from bot.domain.replies import Reply
from bot.domain.shops import Role
from bot.intake.tables import headers
from bot.ledger import batches

_IGNORE = frozenset({"忽略", "不用", "不要", "ignore"})
_EQUALS = frozenset({"=", "是", "就是", "当作", "当成", "→", "->", "as", "is"})
_FIELDS = (headers.Role.ORDER, headers.Role.DATE, headers.Role.STARS, headers.Role.FOLLOW_UP, headers.Role.REPLY)
_OWN_NAME = re.compile(r"[^\W\d_][\w ]{1,11}")
_LONGEST_HEADER = 40


def offered_column(call: Call, words: list[str]) -> str | None:
    """The column that a bare number or name picks, where the sender was asked to pick one."""
    batch = batches.asking(call.tx, call.actor)
    number = number_of(words[0]) if len(words) == 1 else None
    offers = enumerate(batch.failure.details if batch and batch.failure else (), 1)
    return next((name for place, name in offers if place == number or split_words(name) == words), None)


def _parse(call: Call, words: list[str]) -> Handler:
    is_asked = batches.asking(call.tx, call.actor) is not None
    if words and is_asked and ((offered := offered_column(call, words)) or not _names_another_table(call, words)):
        return partial(_choose, call, offered or " ".join(words))
    words = [word for word in " ".join(words).replace("=", " ").split() if word not in _EQUALS]
    if not words or (len(words) == 1 and words[0].lower() in LIST):
        if is_asked or not call.actor.has(Role.ADMIN):
            raise NotUnderstood
        return partial(_list, call)
    if call.actor.has(Role.ADMIN) and (header := columns.known_header(call.tx, call.actor, " ".join(words))):
        return partial(_set, call, _header(call, [header]), _facet(call, header))
    if len(words) == 1:
        raise NotUnderstood(f"{call.voice.say('refused.no_question')}\n\n{usage(call.voice, 'column')}")
    if words[0].lower() in _IGNORE | REMOVE | RESET:
        words = [*words[1:], words[0]]
    header, last = _header(call, words[:-1]), words[-1].lower()
    if last in RESET:
        return partial(_reset, call, header)
    return partial(_set, call, header, "" if last in _IGNORE | REMOVE else _facet(call, words[-1]))


def _names_another_table(call: Call, words: list[str]) -> bool:
    """Whether the words open with a header of a table that was read, and so answer no question about a waiting one."""
    return call.actor.has(Role.ADMIN) and bool(columns.known_header(call.tx, call.actor, words[0]))


def _header(call: Call, words: list[str]) -> str:
    """The header that the words name. A letter is none: the next table has another column there."""
    header = " ".join(words)
    if len(header) > _LONGEST_HEADER or re.fullmatch(r"(?i)第?(?:[a-z]|\d*)列?", headers.spelling(header)):
        raise NotUnderstood(call.voice.say("columns.needs_header"))
    return header


def _facet(call: Call, word: str) -> str:
    """The facet or field that a word names. Any other short name makes a facet of the shop's own."""
    if facet := FACET_WORDS.get(word.lower()):
        return Facet.PROVINCE.value if facet == Facet.REGION else str(facet)
    heading = headers.heading_of(word)
    if heading and (heading.role in _FIELDS or headers.is_facet(heading.role)):
        return heading.role.value
    if word.lower() in _FIELDS:
        return word.lower()
    if not (_OWN_NAME.fullmatch(word) and headers.is_facet(word)) or (heading and heading.role is headers.Role.REVIEW):
        raise NotUnderstood(call.voice.say("columns.bad_name", name=call.voice.quote(word)))
    return word


def _choose(call: Call, column: str) -> Reply:
    choose_column(call.tx, call.actor, column)
    return Reply()


def _list(call: Call) -> Reply:
    listed = choices_listed(call.voice, columns.list_choices(call.tx, call.actor))
    return Reply(f"{listed}\n\n{usage(call.voice, 'column')}".strip())


def _set(call: Call, header: str, facet: str) -> Reply:
    return Reply(column_changed(call.voice, columns.set_column(call.tx, call.actor, header, facet)))


def _reset(call: Call, header: str) -> Reply:
    return call.reply("columns.reset", header=call.voice.quote(columns.reset_column(call.tx, call.actor, header)))


COMMAND = Command("column", _parse, unmistakable=True)
